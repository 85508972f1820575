//! Makes the nodes of a tree, from the game's rules and the network's opinion.

use game_api::position::{Move, Position};
use games::{Phase, Rng};

use super::{Aim, Edge, Kind, Node, Tree};
use crate::model::Model;
use crate::table::{Guess, guess_once};

/// The most outcomes of a roll that are all tried at once.
const FEW_OUTCOMES: usize = 6;
/// A roll that follows another gets the same, unless its chance to be reached is below this.
const MIN_REACH: f32 = 0.05;

impl Tree {
    /// Makes the root.
    pub(super) fn plant(&mut self, model: &Model, guess: Guess, aim: Aim, rng: &mut Rng) {
        let (game, is_hidden) = guess_once(guess, rng);
        self.guesses.clear();
        self.guesses.extend(is_hidden.then(|| game.clone()));
        self.nodes.clear();
        self.edges.clear();
        self.shares.clear();
        self.opinions.clear();
        self.room.reset(model);
        (self.root, self.seats) = (0, game.seats());
        self.moves.resize(game.info().max_moves, Move(0));
        model.features.observer.prepare(&*game);
        let Phase::Move(seat) = game.phase() else {
            unreachable!("a search begins at a decision");
        };
        let count = match aim {
            Aim::Judge => game.write_moves(&mut self.moves),
            _ => game.write_distinct_moves(&mut self.moves),
        };
        match self.games.first_mut() {
            Some(root) => *root = game,
            None => self.games.push(game),
        }
        self.add_turn(model, seat, count);
        self.nodes[0].visits = 1;
        if let Some(index) = self.winning_move(model, 0, seat, count) {
            // It is tried first, and that proves it.
            self.edges[index].weight = f32::from(u8::MAX);
            self.edges[index].claim = f32::from(u8::MAX);
        }
    }

    pub(super) fn child_by_move(&mut self, model: &Model, at: usize, edge: usize) -> usize {
        let Edge { legal, child, .. } = self.edges[edge];
        if child != 0 {
            return child as usize;
        }
        let is_hidden = at == self.root && !self.guesses.is_empty();
        let game = self.next_game(at);
        let child = if is_hidden {
            self.push(Kind::Hidden(edge as u32), |_| 0.0)
        } else {
            game.play(legal);
            self.add_node(model)
        };
        self.edges[edge].child = child as u32;
        child
    }

    pub(super) fn add_sampled(&mut self, model: &Model, at: usize, key: u16) -> usize {
        let child = self.add_node(model);
        self.nodes[child].key = key;
        self.nodes[child].sibling =
            std::mem::replace(&mut self.nodes[at].first_child, child as u32);
        child
    }

    /// Gives a new roll a child for each outcome, which leaves no luck in its shares. Once a roll
    /// has had too many, it gives false and does nothing.
    pub(super) fn roll_all(&mut self, model: &Model, at: usize, reach: f32, rng: &mut Rng) -> bool {
        let outcomes = self.rolls_all.then(|| self.games[at].chances());
        let Some(outcomes) = outcomes.filter(|all| all.len() <= FEW_OUTCOMES) else {
            self.rolls_all = false;
            return false;
        };
        for (chance, odds) in outcomes {
            let odds = (odds as f32).max(f32::MIN_POSITIVE);
            self.next_game(at).resolve(chance);
            let child = self.add_sampled(model, at, chance.0);
            // It falls at every roll, so that this ends even among rolls that are certain.
            let reach = reach * odds.min(0.5);
            let is_roll = self.nodes[child].kind == Kind::Chance;
            if is_roll && (reach < MIN_REACH || !self.roll_all(model, child, reach, rng)) {
                self.roll_once(model, child, rng);
            }
            (self.nodes[child].odds, self.nodes[child].visits) = (odds, 1);
        }
        self.update_sampled(at);
        true
    }

    /// Follows a new roll at random to a decision or an end. Each node on the way follows its parent.
    fn roll_once(&mut self, model: &Model, first: usize, rng: &mut Rng) {
        let mut last = first;
        while self.nodes[last].kind == Kind::Chance {
            let chance = self.games[last].sample_chance(rng);
            self.next_game(last).resolve(chance);
            last = self.add_sampled(model, last, chance.0);
            self.nodes[last].visits = 1;
        }
        (first..last).rev().for_each(|at| self.update_sampled(at));
    }

    /// The game of the next node, as a copy of its parent's.
    pub(super) fn next_game(&mut self, parent: usize) -> &mut Position {
        let next = self.nodes.len();
        if next == self.games.len() {
            self.games.push(self.games[parent].clone());
        } else {
            let (earlier, rest) = self.games.split_at_mut(next);
            rest[0].clone_from(&earlier[parent]);
        }
        &mut self.games[next]
    }

    /// Makes the node of the next game, after its forced moves.
    fn add_node(&mut self, model: &Model) -> usize {
        let at = self.nodes.len();
        loop {
            let game = &mut self.games[at];
            model.features.observer.prepare(&**game);
            match game.phase() {
                Phase::Chance(_) => return self.push(Kind::Chance, |_| 0.0),
                Phase::Move(seat) => match game.write_distinct_moves(&mut self.moves) {
                    0 => game.pass(),
                    1 => game.play(self.moves[0]),
                    count if self.winning_move(model, at, seat, count).is_some() => {
                        return self.push(Kind::End, |whose| f32::from(whose == seat));
                    }
                    count => return self.add_turn(model, seat, count),
                },
                Phase::Over => {
                    let outcome = game.outcome().expect("the game is over");
                    return self.push(Kind::End, |seat| outcome.score(seat) as f32);
                }
            }
        }
    }

    /// One among the first `count` of `moves` that wins at once, in a game where looking pays.
    fn winning_move(
        &mut self,
        model: &Model,
        at: usize,
        seat: usize,
        count: usize,
    ) -> Option<usize> {
        // Where something is hidden, the move might win in this guess alone.
        self.guesses.is_empty().then_some(())?;
        let (game, moves) = (&self.games[at], &self.moves[..count]);
        (model.features.observer).winning_move(game, seat, moves, &mut self.trial)
    }

    /// Asks the network about the next game, whose moves are the first `count` of `moves`.
    fn add_turn(&mut self, model: &Model, seat: usize, count: usize) -> usize {
        let (at, moves, seats) = (self.nodes.len(), &self.moves[..count], self.seats);
        model.evaluate(&*self.games[at], seat, moves, &mut self.room);
        self.evaluations += 1;
        let from = self.edges.len() as u32;
        let edge = |(&legal, &weight)| Edge {
            legal,
            weight,
            child: 0,
            visits: 0.0,
            share: 0.0,
            claim: weight,
            say: 0.0,
        };
        let said = std::mem::take(&mut self.room.said);
        self.edges
            .extend(moves.iter().zip(&said[seats..]).map(edge));
        let from_mover = |whose| if whose < seat { whose + seats } else { whose } - seat;
        self.push(Kind::Turn(seat as u8), |whose| said[from_mover(whose)]);
        self.room.said = said;
        self.nodes[at].edges = (from, from + count as u32);
        at
    }

    #[inline]
    fn push(&mut self, kind: Kind, share: impl Fn(usize) -> f32) -> usize {
        self.nodes.push(Node {
            kind,
            is_proved: kind == Kind::End,
            visits: 0,
            edges: (0, 0),
            squares: 0.0,
            key: 0,
            odds: 0.0,
            first_child: 0,
            sibling: 0,
        });
        for seat in 0..self.seats {
            self.shares.push(share(seat));
            self.opinions.push(share(seat));
        }
        self.nodes.len() - 1
    }
}
