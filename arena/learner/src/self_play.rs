//! The learner's games against itself, and the lessons that they give.

use std::collections::VecDeque;

use game_api::position::Position;
use games::{Random, Rng};

use crate::model::{Lesson, Model};
use crate::table::Table;
use crate::tree::{Aim, Effort, Tree};

/// For each move. The tree of the last move adds to them.
const SIMULATIONS: u64 = 24;
/// A game in Python can afford few positions, and gains most from playing many games with them.
/// Unless luck calls for more, it has one simulation for each legal move, and at least these.
const FEWEST_SIMULATIONS: u64 = 6;
/// A game opens with up to this many random moves, so that it learns positions which good play avoids.
const MAX_OPENING_MOVES: usize = 16;
/// How often a move is drawn by its support in the search, where it would be the best one.
const DRAWN_MOVES: f64 = 0.25;
/// How much of what the later searches found goes into a decision's target, at each move back.
const LAMBDA: f32 = 0.9;

/// What a decision's target needs from the rest of its game. The lists are by seat.
struct Turn {
    seat: usize,
    is_proved: bool,
    /// The shares by the network alone.
    before: Vec<f32>,
    /// The shares that the search expected after the move that was played.
    after: Vec<f32>,
}

fn from_mover(mover: usize, seats: usize) -> impl Iterator<Item = usize> {
    (mover..seats).chain(0..mover)
}

/// An opening that ends the game is drawn again.
fn random_opening(start: &Position, rng: &mut Rng) -> Table {
    loop {
        let mut table = Table::new(start);
        table.play_at_random(rng.below(MAX_OPENING_MOVES + 1), rng);
        if table.game.outcome().is_none() {
            return table;
        }
    }
}

/// Plays one game, and gives a lesson for each decision.
pub fn play_game(start: &Position, model: &Model, tree: &mut Tree, rng: &mut Rng) -> Vec<Lesson> {
    let (mut table, seats) = (random_opening(start, rng), start.seats());
    let is_sparing = model.features.observer.is_python
        && model.features.traits.is_open
        && !start.info().has_chance;

    let (mut lessons, mut turns, mut is_rooted) = (Vec::new(), Vec::new(), false);
    while let Some((seat, moves)) = table.next_decision(rng) {
        let effort = Effort::of(match is_sparing {
            true => (moves.len() as u64).clamp(FEWEST_SIMULATIONS, SIMULATIONS),
            false => SIMULATIONS,
        });
        match is_rooted {
            true => tree.search_on(model, effort, rng),
            false => tree.search(model, &table.guesser(seat), Aim::Learn, effort, rng),
        }
        let best = tree.best();
        let mut targets = Vec::with_capacity(seats + tree.root_move_count());
        targets.extend(from_mover(seat, seats).map(|whose| tree.share(best, whose)));
        targets.extend(tree.policy());

        let is_drawn = rng.unit() < DRAWN_MOVES;
        let drawn = is_drawn.then(|| draw(&targets[seats..], rng));
        let chosen = drawn.flatten().unwrap_or(best);
        turns.push(Turn {
            seat,
            is_proved: tree.is_root_proved(),
            before: tree.first_opinion().to_vec(),
            after: (0..seats).map(|whose| tree.share(chosen, whose)).collect(),
        });
        let room = tree.look_at_root(model);
        lessons.push(Lesson {
            seat,
            levels: room.levels[..].into(),
            actions: room.sight.actions[..].into(),
            targets: targets.into(),
        });
        table.play(tree.root_move(chosen));
        is_rooted = model.features.traits.is_open && tree.move_root(chosen);
    }
    add_hindsight(&mut lessons, &turns, &table);
    lessons
}

/// Corrects each lesson's shares by how much better the next turn proved than it was expected to be.
/// So a move that was worse than the best costs the lesson nothing, and nor does a bad roll.
fn add_hindsight(lessons: &mut [Lesson], turns: &[Turn], ended: &Table) {
    let (seats, has_chance) = (ended.game.seats(), ended.game.info().has_chance);
    let mut later: Vec<f32> = (0..seats).map(|seat| ended.score(seat) as f32).collect();
    let mut after_roll = None;
    for (lesson, turn) in lessons.iter_mut().zip(turns).rev() {
        let (shares, expected) = (
            &mut lesson.targets[..seats],
            after_roll.unwrap_or(&turn.after),
        );
        if !turn.is_proved {
            for (share, whose) in shares.iter_mut().zip(from_mover(turn.seat, seats)) {
                *share = (*share + LAMBDA * (later[whose] - expected[whose])).max(0.0);
            }
        }
        let total: f32 = shares.iter().sum();
        for (share, whose) in shares.iter_mut().zip(from_mover(turn.seat, seats)) {
            *share /= total;
            later[whose] = *share;
        }
        after_roll = has_chance.then_some(&turn.before);
    }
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

    /// Some at random. There must be one.
    pub fn draw(&self, count: usize, rng: &mut Rng) -> Vec<&Lesson> {
        let any = |_| &self.lessons[rng.below(self.lessons.len())];
        let drawn: Vec<_> = (0..count).map(any).collect();
        // Touched all together, they come from memory side by side and not one after another.
        for lesson in &drawn {
            let levels = lesson.levels.iter().step_by(64).chain(lesson.levels.last());
            let levels = levels.fold(0, |all, level| all | level);
            std::hint::black_box((levels, lesson.actions[0], lesson.targets[0]));
        }
        drawn
    }
}
