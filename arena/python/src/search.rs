//! AlphaZero's tree search, in many games at once, with the caller's network.
//!
//! A node is a turn as its seat sees it. Each simulation rolls its own dice and guesses the hidden
//! hands anew, so an action may lead to several nodes, and the search never uses a secret.

use std::ops::Range;

use arena_encoding::{Encoder, Step, Turn};
use game_api::position::{Move, Position};
use games::{Phase, Rng};

use crate::episode::reward;
use crate::error::in_game;
use crate::settled::Settled;
use crate::{Error, Result, State};

struct Node {
    game: Position,
    seat: usize,
    view: Vec<u8>,
    moves: Vec<u8>,
    actions: Vec<u32>,
    /// Its legal actions. There are none until it is evaluated.
    edges: Range<usize>,
    visits: u32,
    /// The next node that the same action has led to.
    sibling: Option<u32>,
}

impl Node {
    fn turn(&self) -> Turn<'_> {
        Turn {
            seat: self.seat,
            view: &self.view,
            moves: &self.moves,
            actions: &self.actions,
        }
    }
}

struct Edge {
    action: u32,
    prior: f32,
    visits: u32,
    /// The mean of its values for the seat that takes it; until it is tried, its node's value.
    value: f32,
    child: Option<u32>,
    /// Whether it always leads to `child`.
    is_certain: bool,
}

/// One state's search.
#[derive(Default)]
struct Tree {
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    /// The edges of this simulation, each with the seat that took it.
    path: Vec<(usize, usize)>,
}

/// What a simulation needs, apart from its tree.
struct Tools {
    encoder: Encoder,
    exploration: f32,
    rng: Rng,
}

impl Tree {
    fn select(&self, node: &Node, exploration: f32) -> usize {
        let scale = exploration * (node.visits as f32).sqrt();
        let (mut best, mut highest) = (0, f32::NEG_INFINITY);
        for (index, edge) in self.edges[node.edges.clone()].iter().enumerate() {
            let score = edge.value + scale * edge.prior / (1 + edge.visits) as f32;
            if score > highest {
                (best, highest) = (index, score);
            }
        }
        node.edges.start + best
    }

    /// Plays one simulation. Gives true if it ends at a new node, which is then the last one and
    /// needs the network.
    fn simulate(&mut self, tools: &mut Tools) -> bool {
        let root = &self.nodes[0];
        // A game that shares its history hides nothing.
        let may_hide = !root.game.info().shares_history;
        let mut guess =
            may_hide.then(|| (root.game).guess(&root.view, root.seat, &[], &mut tools.rng));
        let mut at = 0;
        loop {
            let chosen = self.select(&self.nodes[at], tools.exploration);
            self.nodes[at].visits += 1;
            let (node, edge) = (&self.nodes[at], &self.edges[chosen]);
            self.path.push((chosen, node.seat));
            if let (true, Some(child)) = (edge.is_certain, edge.child) {
                at = child as usize;
                continue;
            }
            let game = guess.take().unwrap_or_else(|| node.game.clone());
            let mut next = match after(node, edge.action, game, tools) {
                Ok(next) => next,
                Err(ended) => {
                    // A game in which nobody can ever move counts as an equal share.
                    let (outcome, seats) = (ended.outcome(), ended.seats());
                    self.back_up(|seat| outcome.map_or(0.0, |end| reward(end.score(seat), seats)));
                    return false;
                }
            };
            let sibling = |&index: &u32| self.nodes[index as usize].sibling;
            let known = std::iter::successors(edge.child, sibling).find(|&index| {
                let other = &self.nodes[index as usize];
                (other.seat, &other.view, &other.moves) == (next.seat, &next.view, &next.moves)
            });
            let Some(known) = known else {
                let edge = &mut self.edges[chosen];
                edge.is_certain = !may_hide && !next.game.info().has_chance;
                next.sibling = edge.child.replace(self.nodes.len() as u32);
                self.nodes.push(next);
                return true;
            };
            (at, guess) = (known as usize, may_hide.then_some(next.game));
        }
    }

    fn back_up(&mut self, value_for: impl Fn(usize) -> f32) {
        for (index, seat) in self.path.drain(..) {
            let edge = &mut self.edges[index];
            edge.visits += 1;
            edge.value += (value_for(seat) - edge.value) / edge.visits as f32;
        }
    }

    /// Gives the last node its edges, and backs up its value.
    fn expand(&mut self, mask: &[i8], priors: &[f32], value: f32) {
        let legal = || (0..mask.len()).filter(|&action| mask[action] != 0);
        let total: f32 = legal().map(|action| priors[action]).sum();
        let first = self.edges.len();
        self.edges.extend(legal().map(|action| Edge {
            action: action as u32,
            prior: match total {
                0.0 => 1.0 / legal().count() as f32,
                _ => priors[action] / total,
            },
            visits: 0,
            value,
            child: None,
            is_certain: false,
        }));
        let node = self.nodes.last_mut().expect("a tree has a root");
        (node.edges, node.visits) = (first..self.edges.len(), 1);
        let (mover, others) = (node.seat, node.game.seats() as f32 - 1.0);
        self.back_up(|seat| {
            if seat == mover {
                value
            } else {
                -value / others
            }
        });
    }
}

/// The turn in a position, or else the game if nobody is to move.
fn node_at(
    position: Settled,
    actions: Vec<u32>,
    encoder: &Encoder,
) -> std::result::Result<Node, Position> {
    let moves = position.pack(position.moves());
    let game = position.into_game();
    let (Phase::Move(seat), false) = (game.phase(), moves.is_empty()) else {
        return Err(game);
    };
    let view = encoder.view(&*game, seat);
    Ok(Node {
        view: view.expect("the seat to move has a view"),
        game,
        seat,
        moves,
        actions,
        edges: 0..0,
        visits: 0,
        sibling: None,
    })
}

/// The turn that follows an action, with the dice rolled.
fn after(
    node: &Node,
    action: u32,
    mut game: Position,
    tools: &mut Tools,
) -> std::result::Result<Node, Position> {
    let step = tools.encoder.act(&node.turn(), action.into());
    let mut actions = Vec::new();
    match step.expect("an edge is a legal action") {
        Step::More => actions = [&node.actions[..], &[action]].concat(),
        Step::Move(index) => {
            let size = game.move_size();
            game.play(Move::from_bytes(&node.moves[index * size..][..size]));
        }
    }
    let position = Settled::new(game, Some(&mut tools.rng));
    node_at(position, actions, &tools.encoder)
}

/// The searches of several states of one game. Their roots wait for the network first.
pub struct Search {
    trees: Vec<Tree>,
    tools: Tools,
    /// The trees whose last node waits for the network.
    waiting: Vec<usize>,
    /// A row for each of those.
    masks: Vec<i8>,
}

impl Search {
    /// Each state comes with the actions already taken in its turn.
    pub fn new(roots: &[(State, Vec<i64>)], exploration: f32, seed: u64) -> Result<Self> {
        let (first, _) = roots.first().ok_or(Error::value("`states` is empty"))?;
        let encoder = first.encoder().clone();
        let tree = |(state, actions): &(State, Vec<i64>)| {
            if !state.has_the_rules_of(first) {
                return Err(Error::value(
                    "its game or its options differ from the first's",
                ));
            }
            if state.with_turn(state.mover()?, actions, |_, done| done.is_some())? {
                return Err(Error::value("its actions complete a move; play it first"));
            }
            let actions = actions.iter().map(|&action| action as u32).collect();
            let position = Settled::new(Position::clone(state.position()), None);
            let root = node_at(position, actions, &encoder);
            Ok(Tree {
                nodes: vec![root.map_err(|_| Error::value("no seat has a move"))?],
                ..Tree::default()
            })
        };
        let trees = roots.iter().enumerate().map(|(index, root)| {
            in_game(|| tree(root)).map_err(|error| match error {
                Error::Value(cause) => Error::Value(format!("in state {index}, {cause}")),
                other => other,
            })
        });
        let mut search = Self {
            trees: trees.collect::<Result<_>>()?,
            tools: Tools {
                encoder,
                exploration,
                rng: Rng::from_number(seed),
            },
            waiting: (0..roots.len()).collect(),
            masks: Vec::new(),
        };
        search.write_masks();
        Ok(search)
    }

    /// The game's encoding.
    pub fn encoder(&self) -> &Encoder {
        &self.tools.encoder
    }

    /// The number of states.
    pub fn count(&self) -> usize {
        self.trees.len()
    }

    /// The legal actions of each turn that waits for the network.
    pub fn masks(&self) -> &[i8] {
        &self.masks
    }

    fn leaves(&self) -> impl Iterator<Item = &Node> {
        (self.waiting.iter()).filter_map(|&index| self.trees[index].nodes.last())
    }

    fn write_masks(&mut self) {
        let count = self.encoder().action_count();
        let mut masks = vec![0; self.waiting.len() * count];
        for (leaf, row) in self.leaves().zip(masks.chunks_exact_mut(count)) {
            self.encoder().mask(&leaf.turn(), row);
        }
        self.masks = masks;
    }

    /// Writes the observation of each turn that waits for the network.
    pub fn observe(&self, rows: &mut [f32]) {
        let rows = rows.chunks_exact_mut(self.encoder().observation_size());
        for (leaf, row) in self.leaves().zip(rows) {
            self.encoder().observe(&leaf.turn(), row);
        }
    }

    /// Takes the network's row of priors and its value for each turn that waits.
    pub fn back_up(&mut self, priors: &[f32], values: &[f32]) {
        let count = self.encoder().action_count();
        assert_eq!(priors.len(), self.masks.len());
        assert_eq!(values.len(), self.waiting.len());
        let rows = self.masks.chunks_exact(count).zip(priors.chunks(count));
        for ((index, (mask, priors)), &value) in self.waiting.drain(..).zip(rows).zip(values) {
            self.trees[index].expand(mask, priors, value);
        }
        self.masks.clear();
    }

    /// Plays one simulation in each tree. None may be waiting.
    pub fn simulate(&mut self) -> Result<()> {
        assert!(self.waiting.is_empty());
        in_game(|| {
            let indices = 0..self.trees.len();
            let waiting = indices.filter(|&index| self.trees[index].simulate(&mut self.tools));
            self.waiting.extend(waiting);
            self.write_masks();
            Ok(())
        })
    }

    /// Writes each action's share of the simulations into a row of zeros for each state.
    pub fn write_shares(&self, rows: &mut [f32]) {
        let rows = rows.chunks_exact_mut(self.encoder().action_count());
        for (tree, row) in self.trees.iter().zip(rows) {
            let root = &tree.nodes[0];
            for edge in &tree.edges[root.edges.clone()] {
                row[edge.action as usize] = edge.visits as f32 / (root.visits - 1) as f32;
            }
        }
    }
}
