//! A learned bot at play.

use std::path::Path;
use std::time::Duration;

use arena_house::GeneralTurn;
use game_api::position::Position;
use games::{Options, Rng};
use search::Budget;

use crate::clock::Timer;
use crate::error::Error;
use crate::file;
use crate::model::Model;
use crate::tree::{Aim, Effort, Tree};

/// A millisecond or two.
const DEFAULT_NODES: u64 = 1000;
/// For a game in Python, whose every position costs a question to its process.
const DEFAULT_PYTHON_NODES: u64 = 100;
/// Judging every move takes this many times the nodes of choosing one.
const JUDGING_EFFORT: u64 = 8;

/// A network from `arena train`, with its search.
pub struct LearnedBot {
    model: Model,
    start: Position,
    nodes: Option<u64>,
    tree: Tree,
}

impl LearnedBot {
    /// The bot in a file, for the game that has this start. Its one option is `nodes`.
    pub fn load(path: &Path, start: &Position, options: &Options) -> Result<Self, Error> {
        options.allow_only(["nodes"])?;
        Ok(Self {
            nodes: options.number("nodes", 1..=u64::from(u32::MAX))?,
            model: file::load(path, start)?.0,
            start: start.clone(),
            tree: Tree::default(),
        })
    }

    /// The index of its move.
    pub fn choose(&mut self, turn: &GeneralTurn, rng: &mut Rng) -> usize {
        self.search(turn, Aim::Play, rng);
        (turn.index_of)(self.tree.root_move(self.tree.best()))
    }

    /// The share of the win that the mover, in this seat, expects after each legal move.
    pub fn win_chances(&mut self, turn: &GeneralTurn, seat: usize, rng: &mut Rng) -> Vec<f64> {
        self.search(turn, Aim::Judge, rng);
        let chance = |index| f64::from(self.tree.share(index, seat)).clamp(0.0, 1.0);
        (0..self.tree.root_move_count()).map(chance).collect()
    }

    fn search(&mut self, turn: &GeneralTurn, aim: Aim, rng: &mut Rng) {
        let [move_time, time_left] = turn.clocks;
        let time: Option<Duration> = Budget::default().or_clocks(move_time, time_left).time;
        let usual = match time {
            Some(_) => u64::from(u32::MAX),
            None if self.start.has_long_views() => DEFAULT_PYTHON_NODES,
            None => DEFAULT_NODES,
        };
        let times = if aim == Aim::Judge { JUDGING_EFFORT } else { 1 };
        // Sums in `f32` stay exact enough up to here.
        let simulations = (self.nodes.unwrap_or(usual) * times).min(1 << 20);
        let timer = time.map(Timer::start);
        let effort = Effort { simulations, timer };
        self.tree.search(&self.model, turn.guess, aim, effort, rng);
    }
}
