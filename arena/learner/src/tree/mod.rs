//! The search: PUCT over the network's move weights and shares, with proved results backed up.
//!
//! A roll or draw is a node whose children are sampled, or made all at once if they are few. What the
//! mover cannot see is sampled too: each of its moves is tried in several games that agree with its
//! view. A forced move gets no node.

mod growth;
mod result;

use std::hint::select_unpredictable;

use arena_game_loader::PythonGame;
use game_api::position::{Move, Position};
use games::{Random, Rng};

use crate::clock::Timer;
use crate::model::{Model, Room};
use crate::table::Guess;

/// The weight of trying other moves, for each unit of spread in a node's results. Scaling by the
/// spread lets one setting serve games in which a move decides all, and games of small edges.
const EXPLORATION: f32 = 4.0;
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
/// Python holds a whole game for each node.
const MAX_PYTHON_NODES: usize = 20_000;
/// A proved share above this is a win, and one below 1 less this is a loss.
const WON: f32 = 0.999;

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

impl Effort {
    pub fn of(simulations: u64) -> Self {
        let timer = None;
        Self { simulations, timer }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// With its seat.
    Turn(u8),
    Chance,
    /// A move of the root, by its edge, in whichever game is the real one.
    Hidden(u32),
    /// The game is over, or the mover can win it at once.
    End,
}

#[derive(Clone, Copy)]
struct Node {
    kind: Kind,
    is_proved: bool,
    visits: u32,
    /// The range of a turn's edges.
    edges: (u32, u32),
    /// The sum of the squares of how far each result was from its mover's share.
    squares: f32,
    /// Sampled children form a list, in which each has the key of its sample. 0 ends it.
    key: u16,
    /// The chance of that sample, if all were made at once. Otherwise it is 0, and visits stand in.
    odds: f32,
    first_child: u32,
    sibling: u32,
}

impl Node {
    fn edges(&self) -> std::ops::Range<usize> {
        self.edges.0 as usize..self.edges.1 as usize
    }

    /// How far its results lie from their mean.
    fn spread(&self) -> f32 {
        let (first, worth) = FIRST_SPREAD;
        ((self.squares + worth * first * first) / (self.visits as f32 + worth)).sqrt()
    }
}

#[derive(Clone, Copy)]
struct Edge {
    legal: Move,
    weight: f32,
    /// 0 until the move is tried.
    child: u32,
    /// The rest repeat the child's figures, so that choosing an edge reads nothing else.
    visits: f32,
    /// The mover's share of the win.
    share: f32,
    /// Its claim to be tried next. That of a proved loss is endlessly low.
    claim: f32,
    /// How much it counts in its node's shares. That grows faster than its visits, as only the best
    /// move will be played. A proved loss has none.
    say: f32,
}

impl Edge {
    fn is_lost(&self) -> bool {
        self.claim < 0.0
    }
}

/// One tree, whose memory is used again for each search.
#[derive(Default)]
pub struct Tree {
    root: usize,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    /// By node. It keeps those of earlier searches, to copy into.
    games: Vec<Position>,
    /// By node and seat, the share of the win.
    shares: Vec<f32>,
    /// The same, as it was when the node was made.
    opinions: Vec<f32>,
    /// Empty if the mover sees all.
    guesses: Vec<Position>,
    seats: usize,
    /// Whether a new roll gets all its outcomes at once.
    rolls_all: bool,
    /// How often the network has been asked in this search.
    evaluations: u64,
    /// Decides the order in which rolls are tried.
    salt: u32,
    /// The nodes of the simulation in hand, each turn with the edge that it took.
    path: Vec<(usize, usize)>,
    moves: Vec<Move>,
    /// For trying a move.
    trial: Option<Position>,
    room: Room,
}

impl Tree {
    /// The mover must have a legal move.
    pub fn search(&mut self, model: &Model, guess: Guess, aim: Aim, effort: Effort, rng: &mut Rng) {
        self.plant(model, guess, aim, rng);
        self.grow(model, guess, aim, effort, rng);
    }

    /// Makes what follows a move the root, if that is a decision and nothing is hidden.
    pub fn move_root(&mut self, index: usize) -> bool {
        let child = self.root_edges()[index].child as usize;
        let is_known = child != 0 && matches!(self.nodes[child].kind, Kind::Turn(_));
        // A tree that has grown large is better begun anew.
        let is_kept = is_known && self.nodes.len() < MAX_PYTHON_NODES / 4;
        if is_kept {
            self.root = child;
        }
        is_kept
    }

    /// Searches on to [learn](Aim::Learn), after [`move_root`](Self::move_root).
    pub fn search_on(&mut self, model: &Model, effort: Effort, rng: &mut Rng) {
        self.room.reset(model);
        let guess = |_: &mut Rng| unreachable!("nothing is hidden");
        self.grow(model, &guess, Aim::Learn, effort, rng);
    }

    fn grow(&mut self, model: &Model, guess: Guess, aim: Aim, mut effort: Effort, rng: &mut Rng) {
        let python = self.games[self.root].downcast::<PythonGame>();
        let _core = python.and_then(PythonGame::share_core);
        self.salt = rng.bits(32);
        // A search to learn is too short to afford that.
        (self.rolls_all, self.evaluations) = (aim != Aim::Learn, 0);
        if aim == Aim::Learn {
            self.add_noise(rng);
        }
        let count = self.root_edges().len() as u64;
        let least = if aim == Aim::Judge { count } else { 1 };
        // The clock is dear to read beside a simulation, unless that is in Python.
        let (max_nodes, unclocked) = match model.features.observer.is_python {
            true => (MAX_PYTHON_NODES, 0),
            false => (MAX_SIZE[0], 7),
        };
        for done in 0..effort.simulations.max(least) {
            let is_finished = match aim {
                Aim::Judge if done % count != 0 => false,
                Aim::Judge => self.root_edges().iter().all(|edge| self.is_proved(edge)),
                _ => self.is_root_proved(),
            };
            let is_full = self.evaluations >= effort.simulations
                || self.nodes.len() > max_nodes
                || self.edges.len() > MAX_SIZE[1];
            let mut is_late =
                || done & unclocked == 0 && effort.timer.as_mut().is_some_and(Timer::has_run_out);
            if done >= least && (is_finished || is_full || is_late()) {
                break;
            }
            let first = (aim == Aim::Judge).then(|| (done % count) as usize);
            self.simulate(model, guess, first, rng);
        }
    }

    fn add_noise(&mut self, rng: &mut Rng) {
        let edges = &mut self.edges[self.nodes[self.root].edges()];
        let noise = &mut self.room.said;
        noise.clear();
        noise.extend(edges.iter().map(|_| (rng.unit() as f32 + 0.01).powi(3)));
        let total: f32 = noise.iter().sum();
        for (edge, noise) in edges.iter_mut().zip(&*noise) {
            edge.weight += NOISE * (noise / total - edge.weight);
            if !edge.is_lost() {
                edge.claim = edge.weight / (1.0 + edge.visits);
            }
        }
    }

    /// Goes down to a new or proved node, and brings every node on the way up to date.
    fn simulate(&mut self, model: &Model, guess: Guess, mut first: Option<usize>, rng: &mut Rng) {
        /// A step of the golden ratio gives each outcome its due sooner than a random one.
        const GOLDEN: u32 = 0x9e37_79b9;
        self.path.clear();
        let (mut at, mut start) = (self.root, self.salt);
        loop {
            let (node, mut edge) = (self.nodes[at], 0);
            let next = match node.kind {
                _ if node.is_proved && first.is_none() => break,
                Kind::Turn(seat) if node.visits > 0 => {
                    edge = first.take().unwrap_or_else(|| self.select(at, seat.into()));
                    self.child_by_move(model, at, edge)
                }
                Kind::Turn(_) | Kind::End => break,
                Kind::Chance if node.visits == 0 && self.roll_all(model, at, 1.0, rng) => break,
                Kind::Chance => {
                    // Every move meets the same rolls in the same order, so luck favours none.
                    start = (start ^ start >> 15)
                        .wrapping_mul(0x2c1b_3c6d)
                        .wrapping_add(1);
                    let mut even = Some(start.wrapping_add(node.visits.wrapping_mul(GOLDEN)));
                    let chance = self.games[at].chance_from_bits(&mut |count| match even.take() {
                        Some(bits) => (u64::from(bits) << count >> 32) as u32,
                        None => rng.bits(count),
                    });
                    self.sampled_child(at, chance.0).unwrap_or_else(|| {
                        self.next_game(at).resolve(chance);
                        self.add_sampled(model, at, chance.0)
                    })
                }
                Kind::Hidden(edge) => {
                    let key = (node.visits % GUESSES) as usize;
                    self.sampled_child(at, key as u16).unwrap_or_else(|| {
                        if key == self.guesses.len() {
                            self.guesses.push(guess(rng));
                        }
                        let legal = self.edges[edge as usize].legal;
                        *self.next_game(at) = self.guesses[key].after(legal);
                        self.add_sampled(model, at, key as u16)
                    })
                }
            };
            self.path.push((at, edge));
            at = next;
        }
        self.back_up(at);
    }

    /// The edge with the best sum of its share and its claim to be tried.
    fn select(&self, at: usize, seat: usize) -> usize {
        let node = &self.nodes[at];
        let spread = node.spread();
        let urge = EXPLORATION * spread * (node.visits as f32).sqrt();
        let untried = self.share_at(at, seat) - UNTRIED_PENALTY * spread;
        let (mut best, mut highest) = (0, f32::MIN);
        for (index, edge) in self.edges[node.edges()].iter().enumerate() {
            let share =
                select_unpredictable(edge.child == 0, untried.to_bits(), edge.share.to_bits());
            let merit = f32::from_bits(share) + urge * edge.claim;
            best = select_unpredictable(merit > highest, index, best);
            highest = if merit > highest { merit } else { highest };
        }
        node.edges().start + best
    }

    fn sampled_child(&self, at: usize, key: u16) -> Option<usize> {
        (self.sampled_children(at)).find(|&child| self.nodes[child].key == key)
    }

    fn sampled_children(&self, at: usize) -> impl Iterator<Item = usize> {
        let some = |child: u32| (child != 0).then_some(child as usize);
        let first = some(self.nodes[at].first_child);
        std::iter::successors(first, move |&child| some(self.nodes[child].sibling))
    }

    fn back_up(&mut self, leaf: usize) {
        self.nodes[leaf].visits += 1;
        let mut child = leaf;
        while let Some((at, edge)) = self.path.pop() {
            self.nodes[at].visits += 1;
            match self.nodes[at].kind {
                Kind::Turn(seat) => {
                    let surprise =
                        self.share_at(leaf, seat.into()) - self.share_at(at, seat.into());
                    self.nodes[at].squares += surprise * surprise;
                    self.update_turn(at, seat.into(), edge, child);
                }
                _ => self.update_sampled(at),
            }
            child = at;
        }
    }

    fn update_turn(&mut self, at: usize, seat: usize, edge: usize, child: usize) {
        let (
            share,
            Node {
                is_proved, visits, ..
            },
        ) = (self.share_at(child, seat), self.nodes[child]);
        let (edge, visits) = (&mut self.edges[edge], visits as f32);
        (edge.visits, edge.share) = (visits, share);
        (edge.claim, edge.say) = match is_proved && share < 1.0 - WON {
            true => (f32::NEG_INFINITY, 0.0),
            false => (edge.weight / (1.0 + visits), visits * visits.sqrt()),
        };
        let seats = self.seats;
        if is_proved && let Some(best) = self.proof(at) {
            (self.shares).copy_within(best * seats..(best + 1) * seats, at * seats);
            self.nodes[at].is_proved = true;
            return;
        }
        let edges = &self.edges[self.nodes[at].edges()];
        let (mut sum, mut says) = (self.opinions[at * seats + seat], 1.0);
        for edge in edges {
            (sum, says) = (sum + edge.say * edge.share, says + edge.say);
        }
        let mut rest = 1.0 - sum / says;
        self.shares[at * seats + seat] = sum / says;
        // The shares add up to 1, so the last needs no sum.
        let last = if seat == seats - 1 {
            seats - 2
        } else {
            seats - 1
        };
        for other in (0..last).filter(|&other| other != seat) {
            let part = |edge: &Edge| edge.say * self.shares[edge.child as usize * seats + other];
            let sum = self.opinions[at * seats + other] + edges.iter().map(part).sum::<f32>();
            self.shares[at * seats + other] = sum / says;
            rest -= sum / says;
        }
        self.shares[at * seats + last] = rest;
    }

    fn update_sampled(&mut self, at: usize) {
        let say = |child: usize| match self.nodes[child] {
            Node { odds, .. } if odds > 0.0 => odds,
            Node { visits, .. } => visits as f32,
        };
        let says: f32 = self.sampled_children(at).map(say).sum();
        for seat in 0..self.seats {
            let part = |child: usize| say(child) * self.share_at(child, seat);
            let sum: f32 = self.sampled_children(at).map(part).sum();
            self.shares[at * self.seats + seat] = sum / says;
        }
    }

    /// The child that settles a decision: a proved win, or the best if all are proved.
    fn proof(&self, at: usize) -> Option<usize> {
        let edges = &self.edges[self.nodes[at].edges()];
        let proved = edges.iter().filter(|edge| self.is_proved(edge));
        let best = proved.clone().max_by(|a, b| a.share.total_cmp(&b.share))?;
        (best.share > WON || proved.count() == edges.len()).then_some(best.child as usize)
    }

    fn share_at(&self, at: usize, seat: usize) -> f32 {
        self.shares[at * self.seats + seat]
    }

    fn is_proved(&self, edge: &Edge) -> bool {
        edge.child != 0 && self.nodes[edge.child as usize].is_proved
    }

    fn root_edges(&self) -> &[Edge] {
        &self.edges[self.nodes[self.root].edges()]
    }

    pub fn is_root_proved(&self) -> bool {
        self.nodes[self.root].is_proved
    }
}
