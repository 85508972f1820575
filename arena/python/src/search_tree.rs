//! The trees of AlphaZero's search. All those of one call lie in the same few lists.
//!
//! A node is a turn as its seat sees it. Each simulation rolls its own dice and guesses the hidden
//! hands anew, so an action may lead to several nodes, and the search never uses a secret.

use std::cell::Cell;
use std::hint::select_unpredictable;
use std::mem::take;
use std::num::NonZeroU32;
use std::ops::Range;

use arena_encoding::{Encoder, MAX_ACTIONS, Step, Turn};
use game_api::position::{Move, Position};
use games::{GameInfo, Phase, Rng};

use crate::episode::reward;
use crate::settled::settle;

const WORD: usize = size_of::<u64>();
/// The most memory that a thread keeps for its next call.
const MAX_SPARE_BYTES: usize = 64 << 20;

thread_local! {
    /// The emptied lists of the last call. Fresh memory from the system would cost half as much
    /// again as the search.
    static SPARE: Cell<(Vec<Node>, Vec<Edge>, Vec<u64>)> = Cell::default();
}

struct Node {
    game: Position,
    /// The word at which its packed moves begin. Its view follows them.
    first_word: usize,
    move_bytes: u32,
    view_bytes: u32,
    /// Those already taken in its turn.
    actions: [u32; MAX_ACTIONS - 1],
    action_count: u8,
    seat: u8,
    /// Its legal actions. There are none until it is evaluated.
    edges: Range<usize>,
    visits: u32,
    /// The next node that the same action has led to.
    sibling: Link,
}

/// A node's index. The first node is a root, to which nothing leads.
type Link = Option<NonZeroU32>;

struct Edge {
    action: u32,
    prior: f32,
    visits: u32,
    /// The mean of its values for the seat that takes it; until it is tried, its node's value.
    value: f32,
    child: Link,
}

/// One state's search.
pub struct Tree {
    root: usize,
    /// The node that was made last.
    leaf: usize,
    /// The edges of this simulation, each with the seat that took it.
    path: Vec<(usize, u8)>,
}

/// The nodes of every tree.
pub struct Forest {
    pub encoder: Encoder,
    info: GameInfo,
    seats: usize,
    exploration: f32,
    rng: Rng,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    /// The nodes' moves and views. In words, as packed moves must be aligned.
    words: Vec<u64>,
    moves: Vec<Move>,
}

impl Drop for Forest {
    fn drop(&mut self) {
        let bytes =
            size_of_val(&*self.nodes) + size_of_val(&*self.edges) + size_of_val(&*self.words);
        if bytes <= MAX_SPARE_BYTES {
            self.nodes.clear();
            self.edges.clear();
            self.words.clear();
            let lists = (
                take(&mut self.nodes),
                take(&mut self.edges),
                take(&mut self.words),
            );
            // It is gone already if the thread is ending.
            let _ = SPARE.try_with(|spare| spare.set(lists));
        }
    }
}

impl Forest {
    pub fn new(start: &Position, encoder: Encoder, exploration: f32, seed: u64) -> Self {
        let (nodes, edges, words) = SPARE.take();
        Self {
            encoder,
            info: start.info(),
            seats: start.seats(),
            exploration,
            rng: Rng::from_number(seed),
            nodes,
            edges,
            words,
            moves: vec![Move(0); start.info().max_moves],
        }
    }

    /// A tree whose root waits for the network, unless no seat has a move.
    pub fn plant(&mut self, game: Position, actions: &[u32]) -> Option<Tree> {
        let root = self.node_at(game, actions, false).ok()?;
        self.nodes.push(root);
        let (root, path) = (self.nodes.len() - 1, Vec::new());
        Some(Tree {
            root,
            leaf: root,
            path,
        })
    }

    /// The turn that the network is to be asked about.
    pub fn leaf(&self, tree: &Tree) -> Turn<'_> {
        self.turn(&self.nodes[tree.leaf])
    }

    fn turn<'a>(&'a self, node: &'a Node) -> Turn<'a> {
        let bytes: &[u8] = bytemuck::cast_slice(&self.words[node.first_word..]);
        let (moves, rest) = bytes.split_at(node.move_bytes as usize);
        Turn {
            seat: node.seat.into(),
            view: &rest[..node.view_bytes as usize],
            moves,
            actions: &node.actions[..node.action_count.into()],
        }
    }

    /// The next turn in a game, or else the game if nobody is to move.
    fn node_at(
        &mut self,
        mut game: Position,
        taken: &[u32],
        rolls: bool,
    ) -> Result<Node, Position> {
        let mut count = 0;
        settle(&mut game, rolls.then_some(&mut self.rng), |game| {
            count = game.write_moves(&mut self.moves);
            count > 0
        });
        let (Phase::Move(seat), 1..) = (game.phase(), count) else {
            return Err(game);
        };
        let long_view = game.has_long_views().then(|| game.long_view(seat, true));
        let view_bytes = long_view.as_ref().map_or(self.info.view_size, Vec::len);
        let (first_word, size) = (self.words.len(), game.move_size());
        // Each move is written whole, so the last needs room for its padding.
        let words = (count * size + view_bytes.max(WORD)).div_ceil(WORD);
        self.words.resize(first_word + words, 0);
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut self.words[first_word..]);
        for (index, legal) in self.moves[..count].iter().enumerate() {
            bytes[index * size..][..WORD].copy_from_slice(bytemuck::bytes_of(legal));
        }
        let view = &mut bytes[count * size..][..view_bytes];
        match long_view {
            Some(long_view) => view.copy_from_slice(&long_view),
            None => game.write_view(view),
        }
        Ok(Node {
            game,
            first_word,
            move_bytes: (count * size) as u32,
            view_bytes: view_bytes as u32,
            actions: std::array::from_fn(|index| taken.get(index).copied().unwrap_or(0)),
            action_count: taken.len() as u8,
            seat: seat as u8,
            edges: 0..0,
            visits: 0,
            sibling: None,
        })
    }

    /// The turn that follows an action, with the dice rolled.
    fn after(&mut self, at: usize, action: u32, mut game: Position) -> Result<Node, Position> {
        let turn = self.turn(&self.nodes[at]);
        let step = self.encoder.act(&turn, action.into());
        let mut taken = Vec::new();
        match step.expect("an edge is a legal action") {
            Step::More => taken = [turn.actions, &[action]].concat(),
            Step::Move(index) => {
                let size = game.move_size();
                game.play(Move::from_bytes(&turn.moves[index * size..][..size]));
            }
        }
        self.node_at(game, &taken, true)
    }

    fn select(&self, node: &Node) -> usize {
        let scale = self.exploration * (node.visits as f32).sqrt();
        let (mut best, mut highest) = (0, f32::NEG_INFINITY);
        for (index, edge) in self.edges[node.edges.clone()].iter().enumerate() {
            let score = edge.value + scale * edge.prior / (1 + edge.visits) as f32;
            best = select_unpredictable(score > highest, index, best);
            highest = if score > highest { score } else { highest };
        }
        node.edges.start + best
    }

    /// Plays one simulation. Gives true if it ends at a new node, which needs the network.
    pub fn simulate(&mut self, tree: &mut Tree) -> bool {
        // A game that shares its history hides nothing, and has no chance.
        let may_vary = !self.info.shares_history;
        let mut guess = may_vary.then(|| {
            let (root, mut rng) = (&self.nodes[tree.root], self.rng.clone());
            let guess = (root.game).guess(self.turn(root).view, root.seat.into(), &[], &mut rng);
            self.rng = rng;
            guess
        });
        let mut at = tree.root;
        loop {
            let chosen = self.select(&self.nodes[at]);
            self.nodes[at].visits += 1;
            let Edge { action, child, .. } = self.edges[chosen];
            tree.path.push((chosen, self.nodes[at].seat));
            if let (false, Some(child)) = (may_vary, child) {
                at = child.get() as usize;
                continue;
            }
            let game = guess.take().unwrap_or_else(|| self.nodes[at].game.clone());
            let mut next = match self.after(at, action, game) {
                Ok(next) => next,
                Err(ended) => {
                    // A game in which nobody can ever move counts as an equal share.
                    let (outcome, seats) = (ended.outcome(), self.seats);
                    let value = |seat| outcome.map_or(0.0, |end| reward(end.score(seat), seats));
                    self.back_up(tree, value);
                    return false;
                }
            };
            let sibling = |index: &NonZeroU32| self.nodes[index.get() as usize].sibling;
            let known = std::iter::successors(child, sibling).find(|index| {
                let [one, other] = [&next, &self.nodes[index.get() as usize]].map(|n| self.turn(n));
                (one.seat, one.view, one.moves) == (other.seat, other.view, other.moves)
            });
            let Some(known) = known else {
                (tree.leaf, next.sibling) = (self.nodes.len(), child);
                self.edges[chosen].child = (tree.leaf as u32).try_into().ok();
                self.nodes.push(next);
                return true;
            };
            self.words.truncate(next.first_word);
            (at, guess) = (known.get() as usize, Some(next.game));
        }
    }

    fn back_up(&mut self, tree: &mut Tree, value_for: impl Fn(usize) -> f32) {
        for (index, seat) in tree.path.drain(..) {
            let edge = &mut self.edges[index];
            edge.visits += 1;
            edge.value += (value_for(seat.into()) - edge.value) / edge.visits as f32;
        }
    }

    /// Gives the tree's leaf its edges, and backs up its value.
    pub fn expand(&mut self, tree: &mut Tree, mask: &[i8], priors: &[f32], value: f32) {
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
        }));
        let node = &mut self.nodes[tree.leaf];
        (node.edges, node.visits) = (first..self.edges.len(), 1);
        let (mover, theirs) = (usize::from(node.seat), -value / (self.seats - 1) as f32);
        self.back_up(tree, |seat| if seat == mover { value } else { theirs });
    }

    /// Writes each action's share of the simulations into a row of zeros.
    pub fn write_shares(&self, tree: &Tree, row: &mut [f32]) {
        let root = &self.nodes[tree.root];
        for edge in &self.edges[root.edges.clone()] {
            row[edge.action as usize] = edge.visits as f32 / (root.visits - 1) as f32;
        }
    }
}
