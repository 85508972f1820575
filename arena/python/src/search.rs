//! AlphaZero's tree search, in many games at once, with the caller's network.

use arena_encoding::{Encoder, Turn};
use game_api::position::Position;

use crate::error::in_game;
use crate::search_tree::{Forest, Tree};
use crate::{Error, Result, State};

/// The searches of several states of one game. Their roots wait for the network first.
pub struct Search {
    trees: Vec<Tree>,
    forest: Forest,
    /// The trees whose leaf waits for the network.
    waiting: Vec<usize>,
    /// A row for each of those.
    masks: Vec<i8>,
}

impl Search {
    /// Each state comes with the actions already taken in its turn.
    pub fn new(roots: &[(State, Vec<i64>)], exploration: f32, seed: u64) -> Result<Self> {
        let (first, _) = roots.first().ok_or(Error::value("`states` is empty"))?;
        let mut forest = Forest::new(first.position(), first.encoder().clone(), exploration, seed);
        let mut tree = |(state, actions): &(State, Vec<i64>)| {
            if !state.has_the_rules_of(first) {
                return Err(Error::value(
                    "its game or its options differ from the first's",
                ));
            }
            if state.with_turn(state.mover()?, actions, |_, done| done.is_some())? {
                return Err(Error::value("its actions complete a move; play it first"));
            }
            let actions: Vec<_> = actions.iter().map(|&action| action as u32).collect();
            let tree = forest.plant(Position::clone(state.position()), &actions);
            tree.ok_or_else(|| Error::value("no seat has a move"))
        };
        let trees = roots.iter().enumerate().map(|(index, root)| {
            in_game(|| tree(root)).map_err(|error| match error {
                Error::Value(cause) => Error::Value(format!("in state {index}, {cause}")),
                other => other,
            })
        });
        let mut search = Self {
            trees: trees.collect::<Result<_>>()?,
            forest,
            waiting: (0..roots.len()).collect(),
            masks: Vec::new(),
        };
        search.write_masks();
        Ok(search)
    }

    /// The game's encoding.
    pub fn encoder(&self) -> &Encoder {
        &self.forest.encoder
    }

    /// The number of states.
    pub fn count(&self) -> usize {
        self.trees.len()
    }

    /// The legal actions of each turn that waits for the network.
    pub fn masks(&self) -> &[i8] {
        &self.masks
    }

    fn leaves(&self) -> impl Iterator<Item = Turn<'_>> {
        (self.waiting.iter()).map(|&index| self.forest.leaf(&self.trees[index]))
    }

    fn write_masks(&mut self) {
        let count = self.encoder().action_count();
        let mut masks = vec![0; self.waiting.len() * count];
        for (leaf, row) in self.leaves().zip(masks.chunks_exact_mut(count)) {
            self.encoder().mask(&leaf, row);
        }
        self.masks = masks;
    }

    /// Writes the observation of each turn that waits for the network.
    pub fn observe(&self, rows: &mut [f32]) {
        let rows = rows.chunks_exact_mut(self.encoder().observation_size());
        for (leaf, row) in self.leaves().zip(rows) {
            self.encoder().observe(&leaf, row);
        }
    }

    /// Takes the network's row of priors and its value for each turn that waits.
    pub fn back_up(&mut self, priors: &[f32], values: &[f32]) {
        let count = self.encoder().action_count();
        assert_eq!(priors.len(), self.masks.len());
        assert_eq!(values.len(), self.waiting.len());
        let rows = self.masks.chunks_exact(count).zip(priors.chunks(count));
        for ((index, (mask, priors)), &value) in self.waiting.drain(..).zip(rows).zip(values) {
            (self.forest).expand(&mut self.trees[index], mask, priors, value);
        }
        self.masks.clear();
    }

    /// Plays one simulation in each tree. None may be waiting.
    pub fn simulate(&mut self) -> Result<()> {
        assert!(self.waiting.is_empty());
        in_game(|| {
            let indices = 0..self.trees.len();
            let waiting = indices.filter(|&index| self.forest.simulate(&mut self.trees[index]));
            self.waiting.extend(waiting);
            self.write_masks();
            Ok(())
        })
    }

    /// Writes each action's share of the simulations into a row of zeros for each state.
    pub fn write_shares(&self, rows: &mut [f32]) {
        let rows = rows.chunks_exact_mut(self.encoder().action_count());
        for (tree, row) in self.trees.iter().zip(rows) {
            self.forest.write_shares(tree, row);
        }
    }
}
