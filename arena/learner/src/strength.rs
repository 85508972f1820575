//! Measures the learner against fixed bots and its earlier self.

use std::time::Duration;

use arena_game_loader::{PythonGame, SearchJob};
use arena_house::{GeneralBot, GeneralTurn};
use game_api::position::{Move, Position};
use games::{Options, Random, Rng};
use rayon::prelude::*;

use crate::clock::Stopwatch;
use crate::file::Score;
use crate::model::Model;
use crate::table::Table;
use crate::tree::{Aim, Effort, Tree};

/// The house bots `random` and `mcts:nodes=100`, and the learner as it was a checkpoint before.
pub const OPPONENTS: [&str; 3] = ["random", "mcts", "earlier"];

/// The learner's, for each move.
const SIMULATIONS: u64 = 32;
const MCTS_NODES: u64 = 100;
const MAX_GAMES: u64 = 200;
/// Without them, two bots that never vary would play one game over and over.
const OPENING_MOVES: usize = 2;

/// What may be spent on one opponent.
#[derive(Clone, Copy)]
pub enum Allowance {
    Time(Duration),
    Games(u64),
}

pub enum Opponent<'a> {
    Random,
    Mcts,
    Earlier(&'a Model),
}

/// The learner in one seat, and an opponent in all the others.
pub struct Match<'a> {
    pub start: &'a Position,
    pub model: &'a Model,
    pub opponent: Opponent<'a>,
    pub seed: u64,
}

impl Match<'_> {
    /// Gives the score, unless there is no time for one game, and the CPU time that it took.
    pub fn play(&self, allowance: Allowance) -> (Option<Score>, Duration) {
        let limit = match allowance {
            Allowance::Time(time) => Some(time),
            Allowance::Games(_) => None,
        };
        let (first, mut cost) = self.play_game(0, limit);
        let Some(mut total) = first else {
            return (None, cost);
        };
        // Each seat equally often, or the score would tell of the seats.
        let (seats, mut games) = (self.start.seats() as u64, 1);
        loop {
            let affordable = match allowance {
                // A coarse clock may show no time at all, so the games no more than double at once.
                Allowance::Time(time) => (games as f64 * time.div_duration_f64(cost)) as u64,
                Allowance::Games(games) => games,
            };
            let next = affordable.min(MAX_GAMES).min(2 * games.max(seats)) / seats * seats;
            if next <= games {
                break;
            }
            let more = (games..next).into_par_iter();
            let more: Vec<_> = more.map(|index| self.play_game(index, None)).collect();
            total += more.iter().flat_map(|(score, _)| score).sum::<f64>();
            cost += more.iter().map(|(_, cost)| cost).sum();
            games = next;
        }
        let score = total / games as f64;
        ((games > 1).then_some(Score { score, games }), cost)
    }

    /// The learner's score, unless the game outlasts the limit, and the CPU time.
    fn play_game(&self, index: u64, limit: Option<Duration>) -> (Option<f64>, Duration) {
        let (watch, seats) = (Stopwatch::start(), self.start.seats() as u64);
        let own_seat = (index % seats) as usize;
        let mut dice = Rng::from_number(self.seed.wrapping_add(index / seats));
        let mut rng = Rng::from_number(dice.bits(32).into());
        let (mut table, mut tree) = (Table::new(self.start), Tree::default());
        table.play_at_random(OPENING_MOVES, &mut dice);
        while let Some((seat, moves)) = table.next_decision(&mut dice) {
            if limit.is_some_and(|limit| watch.elapsed() > limit) {
                return (None, watch.elapsed());
            }
            let mut searched = |model| {
                let effort = Effort::of(SIMULATIONS);
                tree.search(model, &table.guesser(seat), Aim::Play, effort, &mut rng);
                tree.root_move(tree.best())
            };
            let chosen = match self.opponent {
                _ if seat == own_seat => searched(self.model),
                Opponent::Earlier(earlier) => searched(earlier),
                Opponent::Random => moves[rng.below(moves.len())],
                Opponent::Mcts => move_of_mcts(&table, seat, &mut rng),
            };
            table.play(chosen);
        }
        (Some(table.score(own_seat)), watch.elapsed())
    }
}

fn move_of_mcts(table: &Table, seat: usize, rng: &mut Rng) -> Move {
    let bot = GeneralBot::load("mcts", &Options::default().with("nodes", MCTS_NODES));
    let (bot, moves) = (bot.expect("it takes that option"), table.game.moves());
    let turn = GeneralTurn {
        move_count: moves.len(),
        index_of: &|chosen| moves.iter().position(|&legal| legal == chosen).unwrap_or(0),
        guess: &table.guesser(seat),
        clocks: [None; 2],
    };
    let guessed = (turn.guess)(rng);
    let (Some(game), Some((budget, exploration))) = (
        guessed.downcast::<PythonGame>(),
        bot.search_settings(&turn, false),
    ) else {
        return moves[bot.choose(&turn, rng)];
    };
    let merits = game.search(&SearchJob {
        seat,
        playouts: budget.nodes,
        seconds: None,
        exploration,
        seed: rng.bits(32),
        is_judging: false,
    });
    let best = moves.iter().zip(merits).max_by(|a, b| a.1.total_cmp(&b.1));
    *best.expect("the mover has a move").0
}
