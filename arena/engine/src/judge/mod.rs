//! The judge: what says how good a position is, for reviews and for scores with the luck taken out.
//!
//! Ur with its table, and Connect Four on the standard board, are exact. Elsewhere it proves what it
//! can, and a bot that offers win chances estimates the rest. `docs/review.md` gives the methods.

mod about;
mod for_run;
mod luck;
mod mistakes;
mod playouts;
mod proofs;
mod session;
mod solved;
mod turns;
mod verdict;

use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use arena_core::limits::Limits;
use arena_core::text::printable;
use arena_entrants::{Bot, Source};
use arena_game_loader::AnyGame;
use arena_seat::{Hosting, Launcher};
use game_api::position::Position;
use games::Phase;
use rayon::prelude::*;

pub use about::{About, LuckSource};
pub use for_run::RunJudge;
pub use mistakes::{Assessment, Mistake, SeatLoss};
pub use session::{Session, Value};
pub use turns::{Commentary, TurnReview};

use session::{Advisors, Purpose};
use solved::Solution;

/// Values the positions of one game, with one set of options.
pub struct Judge {
    about: About,
    method: Method,
    start: Position,
    /// Those that no session is using, so that a bot's processes serve many games.
    idle: Mutex<Vec<Advisors>>,
}

enum Method {
    Solved(Box<dyn Solution>),
    /// Every position can be proved.
    Proved,
    Bot {
        bot: Box<Bot>,
        for_moves: Arc<Launcher>,
        /// Luck asks about every roll that might have come, so it may have a quicker bot.
        for_rolls: Option<Arc<Launcher>>,
    },
}

impl Judge {
    /// The judge of games that begin at `start`. Without a `bot`, it is the solved game if there
    /// is one, and otherwise the strongest house bot.
    pub fn new(start: &Position, bot: Option<&Bot>, hosting: &Hosting) -> Result<Self> {
        let is_perfect = |bot: &Bot| {
            matches!(&bot.source, Source::Builtin(name) if name == "perfect")
                && bot.options.is_empty()
        };
        if let Some(bot) = bot.filter(|bot| !is_perfect(bot)) {
            return Self::of_bots(start, bot, None, hosting);
        }
        let exact = |method, luck| Self {
            about: About::solved(luck),
            method,
            start: start.clone(),
            idle: Mutex::default(),
        };
        if proofs::of_everything(start).is_some() {
            return Ok(exact(Method::Proved, LuckSource::None));
        }
        let remedy = match solved::look_up(start)? {
            solved::Lookup::Found(table) => {
                return Ok(exact(Method::Solved(table), LuckSource::Judge));
            }
            solved::Lookup::Missing { remedy } => remedy,
        };
        if let Some(bot) = bot {
            return Self::of_bots(start, bot, None, hosting);
        }
        let strongest = arena_house::strongest(AnyGame::of(&**start).argument());
        let quick = (strongest == "neural").then_some("builtin:neural:plies=0");
        let (bot, quick) = (
            one_bot(&format!("builtin:{strongest}"))?,
            quick.map(one_bot).transpose()?,
        );
        let mut judge = Self::of_bots(start, &bot, quick.as_ref(), hosting)?;
        judge.about.remedy = remedy;
        Ok(judge)
    }

    fn of_bots(
        start: &Position,
        bot: &Bot,
        quick: Option<&Bot>,
        hosting: &Hosting,
    ) -> Result<Self> {
        let launcher = |bot| {
            let (limits, stop) = (Limits::default(), Arc::default());
            Arc::new(Launcher::new(bot, start, limits, hosting, stop))
        };
        let for_moves = launcher(bot);
        let cannot = || format!("{} cannot be the judge", printable(&bot.argument));
        for_moves.probe().with_context(cannot)?;
        let judge = Self {
            about: About::bot(
                name_of(bot),
                playouts::luck_source(start),
                proofs::of_endgames(start).is_some(),
            ),
            start: start.clone(),
            method: Method::Bot {
                bot: Box::new(bot.clone()),
                for_moves,
                for_rolls: quick.map(launcher),
            },
            idle: Mutex::default(),
        };
        judge.ask_a_first_question(start)?;
        Ok(judge)
    }

    /// Finds out now, rather than after a run's first games, whether the bot offers win chances.
    fn ask_a_first_question(&self, start: &Position) -> Result<()> {
        let can_move =
            |game: &Position| matches!(game.phase(), Phase::Move(_)) && !game.moves().is_empty();
        match playouts::sample_game(start).find(can_move) {
            Some(game) => self
                .session()
                .estimates(Purpose::Moves, &game, &[])
                .map(drop),
            None => Ok(()),
        }
    }

    /// Who the judge is, and how far to trust it.
    pub fn about(&self) -> &About {
        &self.about
    }

    /// Whether this is the bot whose estimates the judge gives.
    pub fn is(&self, other: &Bot) -> bool {
        matches!(&self.method, Method::Bot { bot, .. } if bot.is_same_build(other))
    }

    /// A way to ask the judge from one thread.
    pub fn session(&self) -> Session<'_> {
        Session::new(self)
    }

    /// Does a job for each item, on all of rayon's threads, and gives the results in order. It
    /// stops soon after an item fails.
    pub fn map<T: Sync, R: Send>(
        &self,
        items: &[T],
        job: impl Fn(&mut Session, &T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        items
            .par_iter()
            .map(|item| job(&mut self.session(), item))
            .collect()
    }
}

/// The bot that an argument names, such as `builtin:mcts:nodes=100` or `mybot.so`.
pub fn one_bot(argument: &str) -> Result<Bot> {
    Ok(crate::request::lineup_of_one(argument)?.bots.remove(0))
}

/// The bot's name with its options. It holds no path, as it goes into reports.
fn name_of(bot: &Bot) -> String {
    let prefix = match bot.source {
        Source::Builtin(_) => "builtin:",
        _ => "",
    };
    let options = bot.options.iter();
    let options: Vec<_> = options
        .map(|(key, value)| format!("{key}={value}"))
        .collect();
    let colon = if options.is_empty() { "" } else { ":" };
    printable(&format!(
        "{prefix}{}{colon}{}",
        bot.label,
        options.join(",")
    ))
}
