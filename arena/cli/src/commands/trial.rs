//! `arena trial`, which a league runs for its teams' trials and comparisons. It is not for users.

use std::process::ExitCode;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use arena_core::deal::fresh_seed;
use arena_core::plan::ScheduledGame;
use arena_core::rules::{Rules, Step};
use arena_engine::check::NumberTest;
use arena_engine::judge::one_bot;
use arena_engine::single::play_single;
use arena_league::students::trial_games::Event;
use arena_seat::{LaunchError, Launcher};
use arena_view::faults::Message;
use arena_view::replay::{Recorded, SeatNames};
use arena_view::web::Animations;

use super::game_args::GameArgs;
use super::seat_args::SeatArgs;
use crate::terminal::{Output, Prints};

/// How much is kept of what a bot prints in one game.
const MAX_PRINTED_BYTES: usize = 32 << 10;

#[derive(clap::Args)]
pub struct Args {
    /// Each plays every deal from every seat
    #[arg(required = true)]
    bots: Vec<String>,
    /// These take the deals in turn, and fill all other seats
    #[arg(long, value_name = "BOT", required = true)]
    against: Vec<String>,
    /// The most games in all
    #[arg(long)]
    games: usize,
    /// No game begins later than this
    #[arg(long)]
    seconds: u64,
    /// Add each game's boards, refuse a bot that answers with a move's number, and stop at the bot's first forfeit
    #[arg(long)]
    boards: bool,
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    seats: SeatArgs,
}

/// A bot's name and its launcher, or why it cannot play.
type Entrant = Result<(String, Launcher), String>;

pub fn run(args: Args) -> Result<ExitCode> {
    let rules = Rules::usual(args.game.start()?, &fresh_seed()?);
    let (limits, hosting) = (args.seats.limits(), args.seats.hosting());
    let enter = |argument: &String, is_draft: bool| -> Entrant {
        let bot = one_bot(argument).map_err(|error| format!("{error:#}"))?;
        let launcher = || Launcher::new(&bot, &rules.start, limits, &hosting, Arc::default());
        // One that does not load is left to its first game, which shows what it printed.
        if is_draft
            && let Ok(Some(mistake)) =
                NumberTest::new(&rules.start).probe(&bot, &Arc::new(launcher()))
        {
            return Err(mistake);
        }
        Ok((bot.label.clone(), launcher()))
    };
    let mut bots: Vec<Entrant> = args
        .bots
        .iter()
        .map(|bot| enter(bot, args.boards))
        .collect();
    let opponents: Vec<Entrant> = args.against.iter().map(|bot| enter(bot, false)).collect();

    let (began, seats, count) = (Instant::now(), rules.start.seats(), bots.len());
    let mut has_failed = vec![false; opponents.len()];
    for id in 0..args.games {
        let (deal, bot, seat) = (id / (seats * count), id / seats % count, id % seats);
        let opponent = deal % opponents.len();
        if has_failed[opponent] {
            continue;
        }
        let game = Game {
            rules: &rules,
            id: id as u64 + 1,
            deal: deal as u64,
            seat,
            has_boards: args.boards,
        };
        let event = game.play((bot, &mut bots[bot]), (opponent, &opponents[opponent]))?;
        println!("{}", serde_json::to_string(&event)?);
        match event {
            Event::BotFailed { .. } => break,
            Event::Game { fault: Some(_), .. } if args.boards => break,
            Event::OpponentFailed { .. } => has_failed[opponent] = true,
            Event::Game { .. } => {}
        }
        if began.elapsed() > Duration::from_secs(args.seconds) {
            break;
        }
    }
    Ok(ExitCode::SUCCESS)
}

struct Game<'a> {
    rules: &'a Rules,
    id: u64,
    deal: u64,
    /// The bot's.
    seat: usize,
    has_boards: bool,
}

impl Game<'_> {
    /// Each entrant comes with its place among the arguments.
    fn play(
        &self,
        (bot, own): (usize, &mut Entrant),
        (opponent, other): (usize, &Entrant),
    ) -> Result<Event> {
        let mut printed = Printed::default();
        if let Ok((name, launcher)) = own {
            launcher.log = printed.new.log(name, Output::Nowhere);
        }
        let (mut names, mut loaded) = (Vec::new(), Vec::new());
        for seat in 0..self.rules.start.seats() {
            let cause = match if seat == self.seat { &*own } else { other } {
                Err(cause) => cause.clone(),
                Ok((name, launcher)) => match launcher.launch(seat) {
                    Ok(bot) => {
                        names.push(name.as_str());
                        loaded.push(bot);
                        continue;
                    }
                    Err(LaunchError::Bot(fault)) => fault.message,
                    Err(error) => return Err(error).context("cannot start a bot"),
                },
            };
            printed.keep(0);
            return Ok(match seat == self.seat {
                true => Event::BotFailed {
                    cause,
                    log: printed.log(),
                },
                false => Event::OpponentFailed { opponent, cause },
            });
        }
        printed.keep(0);
        let mut turn = 0;
        let follow = |step| {
            if !matches!(step, Step::Chance { .. }) {
                turn += 1;
                printed.keep(turn);
            }
        };
        let (record, message) =
            play_single(self.rules, loaded, self.deal, self.seat, None, follow)?;
        printed.keep(turn + 1);

        // An opponent's message could quote its source.
        let fault = message.filter(|_| record.at_fault == Some(self.seat));
        let mut animations = self.has_boards.then(|| Animations::new(&self.rules.start));
        if let Some(animations) = &mut animations {
            let scheduled = ScheduledGame {
                id: self.id,
                deal: self.deal,
                ..ScheduledGame::default()
            };
            let cause = fault.as_ref().map(|message| Message::new(message).cause);
            let (game, names) = (Recorded::new(&scheduled, &record), SeatNames::new(names));
            animations.add(self.rules, &game, &names, cause.as_deref(), &[])?;
            for (turn, line) in &printed.lines {
                animations.add_printed(*turn, line);
            }
        }
        Ok(Event::Game {
            bot,
            deal: self.deal,
            score: record.score(self.seat),
            fault,
            log: printed.log(),
            animations: animations.map(|all| all.to_json()).transpose()?,
        })
    }
}

/// What the bot prints in one game.
#[derive(Default)]
struct Printed {
    new: Prints,
    /// Each with its turn, and its line feed.
    lines: Vec<(u32, String)>,
    bytes: usize,
}

impl Printed {
    fn keep(&mut self, turn: u32) {
        for (_, mut line) in self.new.take() {
            if self.bytes > MAX_PRINTED_BYTES {
                return;
            }
            self.bytes += line.len() + 1;
            if self.bytes > MAX_PRINTED_BYTES {
                line = "[the rest of this game's output is dropped]".to_owned();
            }
            self.lines.push((turn, line + "\n"));
        }
    }

    fn log(&self) -> String {
        self.lines.iter().map(|(_, line)| &**line).collect()
    }
}
