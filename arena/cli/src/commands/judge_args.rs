//! The flags that choose who judges positions.

use anyhow::Result;
use arena_engine::judge::{Judge, one_bot};
use arena_seat::{Hosting, Isolation};
use game_api::position::Position;

use super::seat_args::hosting;

/// For a command that needs a judge.
#[derive(Clone, clap::Args)]
pub struct JudgeChoice {
    /// The bot that judges positions; it must offer win chances [default: the solved game if there is one, else the strongest house bot]
    #[arg(long, value_name = "BOT")]
    pub judge: Option<String>,
}

impl JudgeChoice {
    pub fn judge(&self, start: &Position, hosting: &Hosting) -> Result<Judge> {
        let bot = self.judge.as_deref().map(one_bot).transpose()?;
        Judge::new(start, bot.as_ref(), hosting)
    }
}

/// For a command that can do without a judge.
#[derive(Clone, clap::Args)]
pub struct JudgeArgs {
    #[command(flatten)]
    choice: JudgeChoice,
    /// Leave out the judge's chances to win, which is quicker
    #[arg(long, conflicts_with = "judge")]
    no_judge: bool,
}

impl JudgeArgs {
    /// A judge that the user named must work. If the default one does not, that is only a warning.
    pub fn if_available(&self, start: &Position) -> Result<Option<Judge>> {
        if self.no_judge {
            return Ok(None);
        }
        match self.choice.judge(start, &hosting(Isolation::ChildProcess)) {
            Err(error) if self.choice.judge.is_none() => {
                eprintln!("warning: chances to win are left out, as {error:#}");
                Ok(None)
            }
            judge => judge.map(Some),
        }
    }
}
