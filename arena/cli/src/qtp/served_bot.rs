//! Asks a bot for one move at a time, in whatever position an engine's board is in.

use std::env;
use std::sync::Arc;

use anyhow::Result;
use arena_core::limits::Limits;
use arena_entrants::Bot;
use arena_seat::{Advisor, Hosting, Launcher, Question, SEATED_VARIABLE};
use game_api::position::{Position, Typed};
use games::quoridor::{Move, Quoridor};
use games::{Game, Options};
use rand::RngCore;

use super::board::Board;

pub struct ServedBot {
    bot: Bot,
    limits: Limits,
    hosting: Hosting,
    seeds: games::Rng,
    /// With the options of the game that it is for.
    advisor: Option<(Options, Advisor)>,
    /// By seat: the number of its game, and the moves that it has been told of that.
    games: [(u64, Option<Vec<Move>>); 2],
}

impl ServedBot {
    pub fn new(bot: Bot, limits: Limits, hosting: Hosting, seed: [u8; 32]) -> Self {
        Self {
            bot,
            limits,
            hosting,
            seeds: games::Rng::from_seed(seed),
            advisor: None,
            games: Default::default(),
        }
    }

    pub(super) fn name(&self) -> &str {
        &self.bot.label
    }

    fn advisor(&self, start: &Quoridor) -> Advisor {
        let start = Position::of(*start);
        let launcher = Launcher::new(
            &self.bot,
            &start,
            self.limits,
            &self.hosting,
            Arc::default(),
        );
        let mut advisor = Advisor::new(Arc::new(launcher));
        // An arena that another has seated is under that one's guards, and may not make a seat.
        advisor.loads_here = env::var_os(SEATED_VARIABLE).is_some();
        advisor
    }

    pub(super) fn probe(&self, start: &Quoridor) -> Result<()> {
        Ok(self.advisor(start).abilities(0).map(drop)?)
    }

    pub(super) fn choose(&mut self, board: &Board, seat: usize) -> Result<Move> {
        let (game, history) = (board.turn_of(seat), board.moves());
        let moves = game.moves();
        if let [forced] = moves[..] {
            return Ok(forced);
        }
        let options = board.start().options();
        let kept = self.advisor.take().filter(|(known, _)| *known == options);
        let advisor = kept.unwrap_or_else(|| (options, self.advisor(board.start())));
        let (_, advisor) = self.advisor.insert(advisor);

        // A bot cannot be told to take a move back, so any other history starts a new game.
        let (number, told) = &mut self.games[seat];
        let goes_on = |told: Vec<Move>| told.len() < history.len() && history.starts_with(&told);
        *number += u64::from(!told.replace(history.to_vec()).is_some_and(goes_on));
        let question = Question {
            place: 0,
            number: *number,
            game: &Typed(game),
            moves: bytemuck::cast_slice(&moves),
            history: bytemuck::cast_slice(history),
            start: &Typed(*board.start()),
            steps: &[],
        };
        let mut draw_seed = || {
            let mut seed = [0; 32];
            self.seeds.fill_bytes(&mut seed);
            seed
        };
        Ok(moves[advisor.choose_in_games(seat, &[question], &mut draw_seed)?[0]])
    }
}
