//! The learner's games against itself, and the lessons that they give.

use std::collections::VecDeque;

use game_api::position::{Move, Position};
use games::{Phase, Random, Rng};

use crate::model::{Lesson, Model};
use crate::tree::{Aim, Effort, Tree};

/// For each move, while it learns and while its strength is measured.
const SIMULATIONS: u64 = 32;
/// A game opens with up to this many random moves.
const MAX_OPENING_MOVES: usize = 8;
/// How often a move is drawn by its support in the search, where it would be the best one.
const DRAWN_MOVES: f64 = 0.25;
/// The part of a position's target that comes from later in its game, and not from its own search.
const LAMBDA: f32 = 0.7;

/// A real game, of which a search is shown only what the mover sees.
pub struct Table {
    pub game: Position,
    history: Vec<Move>,
}

impl Table {
    pub fn new(start: &Position) -> Self {
        let (game, history) = (start.clone(), Vec::new());
        Self { game, history }
    }

    /// Goes on to the next real choice, and gives its seat and moves. `None` at the end.
    pub fn next_decision(&mut self, dice: &mut Rng) -> Option<(usize, Vec<Move>)> {
        loop {
            match self.game.phase() {
                Phase::Over => return None,
                Phase::Chance(_) => {
                    let chance = self.game.sample_chance(dice);
                    self.game.resolve(chance);
                }
                Phase::Move(seat) => match self.game.distinct_moves() {
                    moves if moves.len() > 1 => return Some((seat, moves)),
                    moves if moves.is_empty() => self.game.pass(),
                    moves => self.play(moves[0]),
                },
            }
        }
    }

    pub fn play(&mut self, legal: Move) {
        self.history
            .extend(self.game.info().shares_history.then_some(legal));
        self.game.play(legal);
    }

    pub fn play_at_random(&mut self, count: usize, rng: &mut Rng) {
        for _ in 0..count {
            if let Some((_, moves)) = self.next_decision(rng) {
                self.play(moves[rng.below(moves.len())]);
            }
        }
    }

    /// Makes games that agree with what the seat to move sees.
    pub fn guesser(&self, seat: usize) -> impl Fn(&mut Rng) -> Position {
        let view = self.game.view();
        move |rng| self.game.guess(&view, seat, &self.history, rng)
    }

    pub fn search(&self, seat: usize, model: &Model, aim: Aim, tree: &mut Tree, rng: &mut Rng) {
        let effort = Effort {
            simulations: SIMULATIONS,
            timer: None,
        };
        tree.search(model, &self.guesser(seat), aim, effort, rng);
    }

    /// Once the game is over.
    pub fn score(&self, seat: usize) -> f64 {
        self.game.outcome().expect("the game is over").score(seat)
    }
}

/// Plays one game, and gives a lesson for each decision.
pub fn play_game(start: &Position, model: &Model, tree: &mut Tree, rng: &mut Rng) -> Vec<Lesson> {
    let (mut table, seats) = (Table::new(start), start.seats());
    let from_mover = |mover: usize| (mover..seats).chain(0..mover);
    table.play_at_random(rng.below(MAX_OPENING_MOVES + 1), rng);

    let (mut lessons, mut turns) = (Vec::new(), Vec::new());
    while let Some((seat, _)) = table.next_decision(rng) {
        table.search(seat, model, Aim::Learn, tree, rng);
        let (best, count) = (tree.best(), tree.root_move_count());
        let mut targets = Vec::with_capacity(seats + count);
        targets.extend(from_mover(seat).map(|whose| tree.share(best, whose)));
        let total: f32 = (0..count).map(|index| tree.support(index)).sum();
        targets.extend((0..count).map(|index| tree.support(index) / total));

        let is_drawn = rng.unit() < DRAWN_MOVES;
        let chosen = is_drawn
            .then(|| draw(&targets[seats..], rng))
            .flatten()
            .unwrap_or(best);
        // What follows a worse move says nothing of the position, and adds nothing to a proof.
        let is_borne_out = chosen == best && !tree.is_root_proved();
        turns.push((seat, if is_borne_out { LAMBDA } else { 0.0 }));
        let sight = tree.root_sight().clone();
        lessons.push(Lesson { sight, targets });
        table.play(tree.root_move(chosen));
    }

    let mut later: Vec<f32> = (0..seats).map(|seat| table.score(seat) as f32).collect();
    for (lesson, &(seat, lambda)) in lessons.iter_mut().zip(&turns).rev() {
        for (target, whose) in lesson.targets.iter_mut().zip(from_mover(seat)) {
            *target += lambda * (later[whose] - *target);
            later[whose] = *target;
        }
    }
    lessons
}

fn draw(shares: &[f32], rng: &mut Rng) -> Option<usize> {
    let mut rest = rng.unit() as f32;
    shares.iter().position(|share| {
        rest -= share;
        rest < 0.0
    })
}

/// One thread's latest lessons.
pub struct Memory {
    lessons: VecDeque<Lesson>,
    seen: usize,
    bytes: usize,
    max_bytes: usize,
}

impl Memory {
    /// Below this, no lesson is forgotten for its age.
    const FEW: usize = 4000;

    pub fn new(max_bytes: usize) -> Self {
        Self {
            lessons: VecDeque::new(),
            seen: 0,
            bytes: 0,
            max_bytes,
        }
    }

    /// Only the latest third is kept, as a weaker player gave the others.
    pub fn add(&mut self, lessons: Vec<Lesson>) {
        self.seen += lessons.len();
        self.bytes += lessons.iter().map(Lesson::bytes).sum::<usize>();
        self.lessons.extend(lessons);
        let most = Self::FEW.max(self.seen / 3);
        while self.lessons.len() > most || self.bytes > self.max_bytes && self.lessons.len() > 1 {
            self.bytes -= self.lessons.pop_front().map_or(0, |oldest| oldest.bytes());
        }
    }

    /// There must be one.
    pub fn any(&self, rng: &mut Rng) -> &Lesson {
        &self.lessons[rng.below(self.lessons.len())]
    }
}
