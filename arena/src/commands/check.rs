//! `arena check`.

use std::process::ExitCode;

use anyhow::{Result, ensure};
use arena_bots::{Bot, gather};
use arena_core::end::{Fault, FaultKind};
use arena_core::for_game;
use arena_core::text::printable;
use arena_engine::check::{CheckSettings, Fitness, Problem, check};
use arena_seat::Isolation;
use clap::builder::PossibleValuesParser;
use serde_json::{Value, json};

use super::game_args::GameArgs;
use super::seat_args::SeatArgs;

#[derive(clap::Args)]
#[command(after_help = "The exit status is 1 if a bot is unfit.

Examples:
  arena check mybot.so
  arena check submissions --game ur --move-time 100ms --memory 256M")]
pub struct Args {
    /// The bots, named as for `arena run`
    #[arg(value_name = "BOT", required = true)]
    bots: Vec<String>,
    /// The game to check them in [default: each that the bot plays]
    #[arg(long, value_parser = PossibleValuesParser::new(games::names()))]
    game: Option<String>,
    /// An option of the game; `arena games` lists them
    #[arg(long = "set", value_name = "KEY=VALUE", requires = "game")]
    options: Vec<String>,
    /// Games to try a bot in. A slow bot plays fewer
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = super::count::up_to(1_000_000))]
    games: u64,
    /// Build the bot folders that are named, first. This runs their code unguarded
    #[arg(long)]
    build: bool,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    seats: SeatArgs,
}

/// What was found of one bot in one game, or in all of them if it loads in none.
struct Verdict {
    bot: String,
    game: Option<String>,
    found: Result<Fitness, Problem>,
}

impl Verdict {
    fn to_text(&self) -> String {
        let bot = printable(&self.bot);
        let game = self.game.as_ref().map(|game| format!(" for {game}"));
        let game = game.unwrap_or_default();
        match &self.found {
            Ok(fitness) => {
                let moves = fitness.thinking.decisions.max(1) as f64;
                let (games, think) = (fitness.games, fitness.thinking.time.div_f64(moves));
                let note = if fitness.follows_clock {
                    " Its moves depend on the clock, so a timed run will not repeat exactly."
                } else {
                    ""
                };
                format!("{bot} is fit{game}: {games} legal games, at {think:.1?} a move.{note}")
            }
            Err(problem) => {
                let remedy = problem.remedy();
                format!("{bot} is UNFIT{game}: {problem}\n    To fix it: {remedy}.")
            }
        }
    }

    fn to_json(&self) -> Value {
        let problem = self.found.as_ref().err();
        json!({
            "bot": self.bot,
            "game": self.game,
            "fit": problem.is_none(),
            "games": self.found.as_ref().ok().map(|fitness| fitness.games),
            "problem": problem.map(Problem::kind),
            "message": problem.map(Problem::to_string),
            "remedy": problem.map(Problem::remedy),
        })
    }
}

impl Args {
    fn check_in(
        &self,
        game: &str,
        bot: &Bot,
        name: &str,
        settings: &CheckSettings,
    ) -> Result<Verdict> {
        let flags = GameArgs {
            game: game.to_owned(),
            options: self.options.clone(),
        };
        let found = for_game!(game, G => check(bot, &flags.start::<G>()?, settings))?;
        Ok(Verdict {
            bot: name.to_owned(),
            game: Some(flags.game),
            found,
        })
    }

    /// Checks a bot in the game that was named, or else in each that it does not refuse.
    fn check_bot(&self, bot: &Bot, name: &str, settings: &CheckSettings) -> Result<Vec<Verdict>> {
        if let Some(game) = &self.game {
            return Ok(vec![self.check_in(game, bot, name, settings)?]);
        }
        let (mut verdicts, mut refusals) = (Vec::new(), Vec::new());
        for game in games::names() {
            let mut verdict = self.check_in(game, bot, name, settings)?;
            match &verdict.found {
                Ok(_) => verdicts.push(verdict),
                Err(problem) if problem.is_refusal() => refusals.push(verdict),
                Err(problem) => {
                    if matches!(problem, Problem::Load(_)) && verdicts.len() + refusals.len() == 0 {
                        verdict.game = None;
                    }
                    // The other games would most likely find the same, and a hang is slow to find.
                    verdicts.push(verdict);
                    break;
                }
            }
        }
        if verdicts.is_empty() {
            let says_little = |v: &Verdict| v.found.as_ref().is_err_and(Problem::is_other_game);
            verdicts.extend(refusals.into_iter().min_by_key(says_little));
        }
        Ok(verdicts)
    }
}

pub fn run(args: Args) -> Result<ExitCode> {
    let settings = CheckSettings {
        limits: args.seats.limits(),
        hosting: args.seats.hosting(),
        games: args.games,
    };
    ensure!(
        settings.hosting.isolation != Isolation::InProcess,
        "a check needs a fresh process for each try; leave out --in-process"
    );
    let lineup = gather(&args.bots, args.build)?;
    let mut verdicts = Vec::new();
    let mut report = |verdict: Verdict| {
        if !args.json {
            println!("{}", verdict.to_text());
        }
        verdicts.push(verdict);
    };
    for left_out in &lineup.left_out {
        report(Verdict {
            bot: left_out.argument.clone(),
            game: None,
            found: Err(Problem::Load(Fault::new(FaultKind::Crash, &left_out.cause))),
        });
    }
    for (bot, name) in lineup.bots.iter().zip(lineup.names()) {
        (args.check_bot(bot, &name, &settings)?.into_iter()).for_each(&mut report);
    }
    let is_fit = verdicts.iter().all(|verdict| verdict.found.is_ok());
    if args.json {
        let checks: Vec<_> = verdicts.iter().map(Verdict::to_json).collect();
        println!("{:#}", json!({"fit": is_fit, "checks": checks}));
    }
    Ok(ExitCode::from(u8::from(!is_fit)))
}
