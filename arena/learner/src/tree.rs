//! The search: PUCT over the network's move weights and shares, with proved results backed up.
//!
//! A roll or draw is a node whose children are sampled. So is what the mover cannot see: each of
//! its moves is tried in several games that agree with its view. A forced move gets no node.

use game_api::position::{Move, Position};
use games::{Phase, Random, Rng};

use crate::clock::Timer;
use crate::features::{Room, Sight};
use crate::model::Model;

/// The weight of trying other moves, for each unit of spread in a node's results. Scaling by the
/// spread lets one setting serve games in which a move decides all, and games of small edges.
const EXPLORATION: f32 = 5.0;
/// The spread that a node is taken to have at first, and how many visits that counts for.
const FIRST_SPREAD: (f32, f32) = (0.15, 2.0);
/// A move that is not yet tried is taken to be this many spreads below its node.
const UNTRIED_PENALTY: f32 = 0.2;
/// The part of the root's move weights that is noise, while learning.
const NOISE: f32 = 0.25;
/// The most games that stand for what the mover cannot see.
const GUESSES: u32 = 64;
/// A search ends at this many nodes, or edges, which bounds its memory.
const MAX_SIZE: [usize; 2] = [400_000, 4_000_000];
/// A proved share above this is a win, and one below 1 less this is a loss.
const WON: f32 = 0.999;
const ROOT: usize = 0;

/// Makes a game that agrees with what the mover sees.
pub type Guess<'a> = &'a dyn Fn(&mut Rng) -> Position;

/// What a search is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Aim {
    Play,
    /// Also tries moves that the network thinks little of.
    Learn,
    /// Gives every legal move the same effort.
    Judge,
}

/// When a search ends, unless it proves its result before.
pub struct Effort {
    pub simulations: u64,
    pub timer: Option<Timer>,
}

#[derive(Clone, Copy)]
enum Kind {
    /// With the range of its edges.
    Turn {
        seat: usize,
        edges: (usize, usize),
    },
    /// With the start of the sequence that spreads its samples evenly.
    Chance(u32),
    /// A move of the root, in whichever game is the real one.
    Hidden(Move),
    Over,
}

#[derive(Clone, Copy)]
struct Node {
    kind: Kind,
    is_proved: bool,
    visits: u32,
    /// The sum of the squares of its mover's results.
    squares: f32,
    /// Sampled children form a list, in which each has the key of its sample. 0 ends it.
    key: u16,
    first_child: u32,
    sibling: u32,
}

#[derive(Clone, Copy)]
struct Edge {
    legal: Move,
    weight: f32,
    /// 0 until the move is tried.
    child: u32,
}

/// One tree, whose memory is used again for each search.
#[derive(Default)]
pub struct Tree {
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    /// By node. It keeps those of earlier searches, to copy into.
    games: Vec<Position>,
    /// By node and seat, the sum of the results.
    sums: Vec<f32>,
    /// Empty if the mover sees all.
    guesses: Vec<Position>,
    seats: usize,
    root_sight: Sight,
    path: Vec<usize>,
    /// By seat, the result of the simulation in hand.
    result: Vec<f32>,
    moves: Vec<Move>,
    said: Vec<f32>,
    room: Room,
}

impl Tree {
    /// The mover must have a legal move.
    pub fn search(
        &mut self,
        model: &Model,
        guess: Guess,
        aim: Aim,
        mut effort: Effort,
        rng: &mut Rng,
    ) {
        self.plant(model, guess, aim, rng);
        let count = self.root_edges().len() as u64;
        let least = if aim == Aim::Judge { count } else { 1 };
        for done in 0..effort.simulations.max(least) {
            let is_finished = match aim {
                Aim::Judge if done % count != 0 => false,
                Aim::Judge => self.root_edges().iter().all(|edge| self.is_proved(edge)),
                _ => self.nodes[ROOT].is_proved,
            };
            let is_full = self.nodes.len() > MAX_SIZE[0] || self.edges.len() > MAX_SIZE[1];
            let mut is_late = || effort.timer.as_mut().is_some_and(Timer::has_run_out);
            if done >= least && (is_finished || is_full || is_late()) {
                break;
            }
            let first = (aim == Aim::Judge).then_some((done % count) as usize);
            self.simulate(model, guess, first, rng);
        }
    }

    /// Makes the root.
    fn plant(&mut self, model: &Model, guess: Guess, aim: Aim, rng: &mut Rng) {
        let mut untouched = rng.clone();
        let game = guess(rng);
        self.guesses.clear();
        // A game draws at random only what the view hides.
        if untouched.bits(32) != rng.bits(32) {
            self.guesses.push(game.clone());
        }
        self.nodes.clear();
        self.edges.clear();
        self.sums.clear();
        self.seats = game.seats();
        self.result.resize(self.seats, 0.0);
        self.moves.resize(game.info().max_moves, Move(0));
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
        let kind = self.add_edges(model, ROOT, seat, count);
        self.push(kind);
        self.path.clear();
        self.path.push(ROOT);
        self.back_up();
        if aim == Aim::Learn {
            self.root_sight.clone_from(&self.room.sight);
            self.said.clear();
            (self.said).extend((0..count).map(|_| (rng.unit() as f32 + 0.01).powi(3)));
            let total: f32 = self.said.iter().sum();
            for (edge, noise) in self.edges.iter_mut().zip(&self.said) {
                edge.weight += NOISE * (noise / total - edge.weight);
            }
        }
    }

    /// Goes down to a new or proved node, and adds its result to every node on the way.
    fn simulate(&mut self, model: &Model, guess: Guess, mut first: Option<usize>, rng: &mut Rng) {
        self.path.clear();
        let mut at = ROOT;
        loop {
            self.path.push(at);
            let node = self.nodes[at];
            at = match node.kind {
                _ if node.is_proved && first.is_none() => {
                    if node.visits > 0 {
                        self.take_result_of(at);
                    }
                    break;
                }
                Kind::Turn { seat, edges } if node.visits > 0 => {
                    let edge = first.take().unwrap_or_else(|| self.select(at, seat, edges));
                    self.child_by_move(model, at, edge, rng)
                }
                Kind::Turn { .. } | Kind::Over => break,
                Kind::Chance(start) => {
                    // Steps of the golden ratio give each outcome its due sooner than random ones.
                    let mut even = Some(start.wrapping_add(node.visits.wrapping_mul(0x9e37_79b9)));
                    let chance = self.games[at].chance_from_bits(&mut |count| match even.take() {
                        Some(bits) => (u64::from(bits) << count >> 32) as u32,
                        None => rng.bits(count),
                    });
                    self.sampled_child(at, chance.0).unwrap_or_else(|| {
                        self.next_game(at).resolve(chance);
                        self.add_sampled(model, at, chance.0, rng)
                    })
                }
                Kind::Hidden(legal) => {
                    let key = (node.visits % GUESSES) as usize;
                    self.sampled_child(at, key as u16).unwrap_or_else(|| {
                        if key == self.guesses.len() {
                            self.guesses.push(guess(rng));
                        }
                        *self.next_game(ROOT) = self.guesses[key].after(legal);
                        self.add_sampled(model, at, key as u16, rng)
                    })
                }
            };
        }
        self.back_up();
    }

    /// The edge with the best sum of its mean result and its claim to be tried.
    fn select(&self, at: usize, seat: usize, (from, to): (usize, usize)) -> usize {
        let (visits, mean) = (self.nodes[at].visits as f32, self.mean(at, seat));
        let (first, worth) = FIRST_SPREAD;
        let deviations = (self.nodes[at].squares - visits * mean * mean).max(0.0);
        let spread = ((deviations + worth * first * first) / (visits + worth)).sqrt();
        let urge = EXPLORATION * spread * visits.sqrt();
        let (mut best, mut highest) = (from, f32::MIN);
        for (index, edge) in (from..).zip(&self.edges[from..to]) {
            let merit = match edge.child as usize {
                0 => mean - UNTRIED_PENALTY * spread + urge * edge.weight,
                _ if self.is_lost(edge, seat) => continue,
                child => {
                    let claim = urge * edge.weight / (1 + self.nodes[child].visits) as f32;
                    self.mean(child, seat) + claim
                }
            };
            if merit > highest {
                (best, highest) = (index, merit);
            }
        }
        best
    }

    fn child_by_move(&mut self, model: &Model, at: usize, edge: usize, rng: &mut Rng) -> usize {
        let Edge { legal, child, .. } = self.edges[edge];
        if child != 0 {
            return child as usize;
        }
        let is_hidden = at == ROOT && !self.guesses.is_empty();
        let game = self.next_game(at);
        let child = if is_hidden {
            self.push(Kind::Hidden(legal))
        } else {
            game.play(legal);
            self.add_node(model, rng)
        };
        self.edges[edge].child = child as u32;
        child
    }

    fn sampled_child(&self, at: usize, key: u16) -> Option<usize> {
        let mut child = self.nodes[at].first_child as usize;
        while child != 0 && self.nodes[child].key != key {
            child = self.nodes[child].sibling as usize;
        }
        (child != 0).then_some(child)
    }

    fn add_sampled(&mut self, model: &Model, at: usize, key: u16, rng: &mut Rng) -> usize {
        let child = self.add_node(model, rng);
        self.nodes[child].key = key;
        self.nodes[child].sibling =
            std::mem::replace(&mut self.nodes[at].first_child, child as u32);
        child
    }

    /// The game of the next node, as a copy of its parent's.
    fn next_game(&mut self, parent: usize) -> &mut Position {
        let next = self.nodes.len();
        if next == self.games.len() {
            self.games.push(self.games[parent].clone());
        } else {
            let (earlier, rest) = self.games.split_at_mut(next);
            rest[0].clone_from(&earlier[parent]);
        }
        &mut self.games[next]
    }

    /// Makes the node of the next game, after its forced moves. A decision or an end sets `result`.
    fn add_node(&mut self, model: &Model, rng: &mut Rng) -> usize {
        let at = self.nodes.len();
        let kind = loop {
            let game = &mut self.games[at];
            match game.phase() {
                Phase::Chance(_) => break Kind::Chance(rng.bits(32)),
                Phase::Move(seat) => match game.write_distinct_moves(&mut self.moves) {
                    0 => game.pass(),
                    1 => game.play(self.moves[0]),
                    count => break self.add_edges(model, at, seat, count),
                },
                Phase::Over => {
                    let outcome = game.outcome().expect("the game is over");
                    for (seat, share) in self.result.iter_mut().enumerate() {
                        *share = outcome.score(seat) as f32;
                    }
                    break Kind::Over;
                }
            }
        };
        self.push(kind)
    }

    /// Asks the network about a decision among the first `count` of `moves`.
    fn add_edges(&mut self, model: &Model, at: usize, seat: usize, count: usize) -> Kind {
        let moves = &self.moves[..count];
        model
            .features
            .look(&*self.games[at], seat, moves, &mut self.room);
        self.said.resize(self.seats + count, 0.0);
        model.evaluate(&self.room.sight, &mut self.said);
        let (shares, weights) = self.said.split_at(self.seats);
        for (whose, &share) in (seat..self.seats).chain(0..seat).zip(shares) {
            self.result[whose] = share;
        }
        let from = self.edges.len();
        let edge = |(&legal, &weight)| Edge {
            legal,
            weight,
            child: 0,
        };
        self.edges.extend(moves.iter().zip(weights).map(edge));
        Kind::Turn {
            seat,
            edges: (from, from + count),
        }
    }

    fn push(&mut self, kind: Kind) -> usize {
        self.nodes.push(Node {
            kind,
            is_proved: matches!(kind, Kind::Over),
            visits: 0,
            squares: 0.0,
            key: 0,
            first_child: 0,
            sibling: 0,
        });
        self.sums.resize(self.nodes.len() * self.seats, 0.0);
        self.nodes.len() - 1
    }

    fn back_up(&mut self) {
        let mut is_child_proved = false;
        while let Some(at) = self.path.pop() {
            self.nodes[at].visits += 1;
            if let Kind::Turn { seat, edges } = self.nodes[at].kind {
                if is_child_proved && let Some(child) = self.proof(seat, edges) {
                    self.take_result_of(child);
                    self.nodes[at].is_proved = true;
                }
                self.nodes[at].squares += self.result[seat] * self.result[seat];
            }
            let Node {
                visits, is_proved, ..
            } = self.nodes[at];
            for (sum, share) in self.sums[at * self.seats..].iter_mut().zip(&self.result) {
                *sum = if is_proved {
                    visits as f32 * share
                } else {
                    *sum + share
                };
            }
            is_child_proved = is_proved;
        }
    }

    /// The child that settles a decision: a proved win, or the best if all are proved.
    fn proof(&self, seat: usize, (from, to): (usize, usize)) -> Option<usize> {
        let proved = self.edges[from..to]
            .iter()
            .filter(|edge| self.is_proved(edge));
        let children = proved.map(|edge| edge.child as usize);
        let best = (children.clone())
            .max_by(|&a, &b| self.mean(a, seat).total_cmp(&self.mean(b, seat)))?;
        (self.mean(best, seat) > WON || children.count() == to - from).then_some(best)
    }

    fn take_result_of(&mut self, at: usize) {
        for seat in 0..self.seats {
            self.result[seat] = self.mean(at, seat);
        }
    }

    fn mean(&self, at: usize, seat: usize) -> f32 {
        self.sums[at * self.seats + seat] / self.nodes[at].visits as f32
    }

    fn is_proved(&self, edge: &Edge) -> bool {
        edge.child != 0 && self.nodes[edge.child as usize].is_proved
    }

    fn is_lost(&self, edge: &Edge, seat: usize) -> bool {
        self.is_proved(edge) && self.mean(edge.child as usize, seat) < 1.0 - WON
    }
}

/// What the last search found. A move is known by its index among the root's.
impl Tree {
    fn root(&self) -> (usize, &[Edge]) {
        match self.nodes[ROOT].kind {
            Kind::Turn { seat, edges } => (seat, &self.edges[..edges.1]),
            _ => unreachable!("the root is a decision"),
        }
    }

    fn root_edges(&self) -> &[Edge] {
        self.root().1
    }

    pub fn root_move(&self, index: usize) -> Move {
        self.root_edges()[index].legal
    }

    pub fn root_move_count(&self) -> usize {
        self.root_edges().len()
    }

    /// After a search to [learn](Aim::Learn).
    pub fn root_sight(&self) -> &Sight {
        &self.root_sight
    }

    pub fn is_root_proved(&self) -> bool {
        self.nodes[ROOT].is_proved
    }

    /// How much the search favours a move: its visits, or none if a proof rules it out.
    pub fn support(&self, index: usize) -> f32 {
        let (seat, edges) = self.root();
        let edge = &edges[index];
        let is_ruled_out = match self.is_root_proved() {
            true => {
                !self.is_proved(edge)
                    || self.share(index, seat) < self.mean(ROOT, seat) - (1.0 - WON)
            }
            false => self.is_lost(edge, seat),
        };
        match edge.child as usize {
            _ if is_ruled_out => 0.0,
            // The weight settles ties, and stands in while every move that was tried is lost.
            0 => 0.01 * edge.weight,
            child => self.nodes[child].visits as f32 + 0.01 * edge.weight,
        }
    }

    pub fn best(&self) -> usize {
        let indices = 0..self.root_move_count();
        let best = indices.max_by(|&a, &b| self.support(a).total_cmp(&self.support(b)));
        best.expect("the mover has a move")
    }

    /// A seat's share of the win after a move.
    pub fn share(&self, index: usize, seat: usize) -> f32 {
        self.mean(self.root_edges()[index].child as usize, seat)
    }
}
