//! `arena run`.

use std::process::ExitCode;

use anyhow::{Result, bail};
use arena_cluster::Submission;
use arena_core::plan::Shard;
use arena_engine::Tournament;
use arena_engine::format::FormatResults;
use arena_run::Settings;
use arena_view::rounds::RoundsText;

use super::conclusion::{conclude, stop_on_signals};
use super::match_args::MatchArgs;
use super::monitor::Monitor;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// Every bot meets every other
    RoundRobin,
    /// In each round, bots with equal points meet
    Swiss,
    /// The loser of each match is out
    Knockout,
}

#[derive(Clone, clap::Args)]
#[command(after_help = "Examples:
  arena run bots/*.so --game ur --games 10000
  arena run bots --build --game dominoes --set players=3
  arena run bots/negamax.so:depth=4,name=d4 builtin:simple --game oware --seed 1
  arena run submissions --game ur --move-time 100ms --out results/league
  arena run submissions --game ur --games 200 --format knockout")]
pub struct Args {
    /// Each a FILE, a FOLDER of bots, builtin:NAME, RUN@NAME, or a command after exec:, qtp: or gtp:, with :KEY=VALUE,... for options [default: the built-in baselines]
    #[arg(value_name = "BOT")]
    bots: Vec<String>,
    /// Games for each pairing, table or match. A larger number with the same --out plays the rest
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = super::count::up_to(Settings::MAX_GAMES))]
    games: u64,
    /// Play only this bot's pairings. It is one of the bots' names, or a bot to add. Repeat it for several
    #[arg(long, value_name = "BOT")]
    gauntlet: Vec<String>,
    /// Play only this bot's pairings, and let it save what it learns. It runs without the sandbox
    #[arg(long, value_name = "BOT")]
    train: Option<String>,
    /// Who meets whom. In a Swiss or a knockout, name the strongest bot first
    #[arg(long, default_value = "round-robin", ignore_case = true)]
    format: Format,
    /// The rounds of a Swiss tournament [default: as many as a knockout would take]
    #[arg(long, value_name = "R", value_parser = clap::value_parser!(u32).range(1..))]
    rounds: Option<u32>,
    /// Play only part I of N, for `arena merge` to join
    #[arg(long, value_name = "I/N", requires = "a_seed")]
    shard: Option<Shard>,
    #[command(flatten)]
    pub flags: MatchArgs,
}

impl Args {
    pub fn tournament(&self) -> Result<Tournament> {
        let baselines = ["builtin:random", "builtin:simple"].map(String::from);
        let bots = if self.bots.is_empty() {
            &baselines[..]
        } else {
            &self.bots
        };
        let mut tournament = Tournament::new(&self.flags.game.game, bots);
        tournament.options = self.flags.options(self.games);
        tournament.shard = self.shard;
        if let Some(out) = self.flags.out.as_ref().filter(|_| self.shard.is_some())
            && let Some(submission) = Submission::of_shard(out)?
        {
            tournament.submitted = Some(submission.settings);
        }
        let tournament = self.gauntlet.iter().fold(tournament, Tournament::gauntlet);
        let tournament = self.train.iter().fold(tournament, Tournament::train);
        Ok(match (self.format, self.rounds) {
            (Format::Swiss, rounds) => tournament.swiss(rounds.unwrap_or(0)),
            (_, Some(_)) => bail!("--rounds is for --format swiss"),
            (Format::Knockout, None) => tournament.knockout(),
            (Format::RoundRobin, None) => tournament,
        })
    }
}

pub fn run(args: Args) -> Result<ExitCode> {
    let mut monitor = Monitor::new(&args.flags)?;
    let conclusion = args
        .tournament()?
        .play(&stop_on_signals()?, |event| monitor.show(event))?;
    let mut text = conclusion.summary.to_string();
    if let Some(FormatResults::Rounds(rounds)) = &conclusion.format_results {
        text += &format!("\n{}", RoundsText(rounds));
    }
    monitor.print_results(&conclusion, conclusion.to_json(), text);
    conclude(conclusion, &args.flags)
}
