//! `arena run`.

use std::ops::ControlFlow;
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use arena_bots::{Lineup, gather};
use arena_core::for_game;
use arena_core::plan::Shard;
use arena_engine::tournament::{self, Request};
use arena_run::Settings;
use games::Game;

use super::conclusion::{conclude, print_summary, stop_on_signals};
use super::match_args::MatchArgs;

#[derive(Clone, clap::Args)]
#[command(after_help = "Examples:
  arena run bots/*.so --game ur --games 10000
  arena run bots --build --game dominoes --set players=3
  arena run bots/negamax.so:depth=4,name=d4 builtin:simple --game oware --seed 1
  arena run submissions --game ur --move-time 100ms --out results/league")]
pub struct Args {
    /// Each a FILE, a FOLDER of bots or builtin:NAME, with :KEY=VALUE,... for options [default: the built-in baselines]
    #[arg(value_name = "BOT")]
    bots: Vec<String>,
    /// Games for each pairing or table
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u64).range(1..=Settings::MAX_GAMES))]
    games: u64,
    /// Play only this bot's pairings. It is one of the bots' names, or a bot to add
    #[arg(long, value_name = "BOT")]
    gauntlet: Option<String>,
    /// Play only part I of N, for `arena merge` to join
    #[arg(long, value_name = "I/N", requires = "seed")]
    shard: Option<Shard>,
    #[command(flatten)]
    pub flags: MatchArgs,
}

impl Args {
    /// `start` is the game that the flags name.
    pub fn request<G: Game>(&self, start: &G) -> Result<Request> {
        let baselines = ["builtin:random", "builtin:simple"].map(String::from);
        let named = if self.bots.is_empty() {
            &baselines[..]
        } else {
            &self.bots
        };
        let mut lineup = gather(named, self.flags.build)?;
        let gauntlet = self.gauntlet.as_ref();
        let gauntlet = gauntlet.map(|bot| find_or_add(&mut lineup, bot, self.flags.build));
        let gauntlet = gauntlet.transpose()?;
        let mut request = self.flags.request(start, lineup, self.games);
        (request.gauntlet, request.settings.shard) = (gauntlet, self.shard);
        Ok(request)
    }
}

/// The index of the bot that `--gauntlet` names.
fn find_or_add(lineup: &mut Lineup, argument: &str, build: bool) -> Result<usize> {
    if let Some(index) = lineup.names().iter().position(|name| name == argument) {
        return Ok(index);
    }
    let mut named = gather(&[argument.to_owned()], build)?;
    if let Some(bot) = named.left_out.first() {
        bail!("--gauntlet {bot}");
    }
    ensure!(
        named.bots.len() == 1,
        "--gauntlet takes one bot, but {argument} holds several"
    );
    let bot = named.bots.remove(0);
    Ok(lineup
        .bots
        .iter()
        .position(|other| other.is_same_as(&bot))
        .unwrap_or_else(|| {
            lineup.bots.push(bot);
            lineup.bots.len() - 1
        }))
}

pub fn run(args: Args) -> Result<ExitCode> {
    let conclusion = for_game!(&args.flags.game.game, G => {
        let start: G = args.flags.game.start()?;
        let request = args.request(&start)?;
        tournament::play(&request, &start, &stop_on_signals()?, &mut |_, _, _| ControlFlow::Continue(()))
    })?;
    if conclusion.error.is_none() {
        print_summary(&conclusion.summary, args.flags.json);
    }
    conclude(conclusion, &args.flags)
}
