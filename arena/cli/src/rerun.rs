//! Plays a recorded game again with its bots.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use arena_core::end::{End, FaultKind};
use arena_core::record::GameRecord;
use arena_core::rules::{Rules, Step};
use arena_core::text::printable;
use arena_engine::saved_game::has_person;
use arena_engine::single::play_single;
use arena_run::{Entrant, Manifest};
use arena_seat::{Hosting, Launcher, LoadedBot, Log};
use arena_view::replay::Recorded;
use game_api::position::Position;
use serde_json::{Value, json};

use crate::debugger::terminal_debugger;
use crate::terminal::Prints;
use crate::transcript::Transcript;

/// How the game went this time.
pub struct Rerun {
    pub record: GameRecord,
    /// Of its fault.
    pub message: Option<String>,
    /// How it compares with the run, and what the bots printed.
    pub json: Value,
}

/// Shows the game and the bots' output, and whether it went as it did in the run.
pub fn rerun(
    manifest: &Manifest,
    rules: &Rules,
    recorded: &Recorded,
    hosting: &Hosting,
    transcript: &mut Transcript,
) -> Result<Rerun> {
    ensure!(
        !has_person(manifest),
        "a person played this game, so it can be shown only without --rerun; `arena play --run` goes on from any of its turns"
    );
    let (prints, output) = (Prints::default(), transcript.terminal.output);
    let seat_bot = |(seat, &bot): (usize, &usize)| {
        let mut entrant = manifest.bots[bot].clone();
        entrant.bot = manifest.bot_in(&recorded.scheduled, seat);
        let log = prints.log(&entrant.name, output);
        loaded_bot(&entrant, seat, manifest, &rules.start, hosting, log).with_context(|| {
            let name = printable(&entrant.name);
            format!("cannot seat {name}, so this game can be shown only without --rerun")
        })
    };
    let scheduled = &recorded.scheduled;
    let loaded_bots = scheduled.bots.iter().enumerate().map(seat_bot);
    let loaded_bots = loaded_bots.collect::<Result<_>>()?;

    let mut codes = recorded.record.codes(rules.start.info().code_bits);
    let (mut turn, mut first_difference, mut printed) = (0, None, Vec::new());
    let mut keep_prints = |turn: u32| {
        let line = |(bot, line)| json!({"turn": turn, "bot": bot, "line": line});
        printed.extend(prints.take().into_iter().map(line));
    };
    transcript.terminal.show_board(&rules.start);
    let on_step = |step: Step| {
        if !matches!(step, Step::Chance { .. }) {
            turn += 1;
            keep_prints(turn);
        }
        if let Step::Move { played, .. } = step
            && codes.next() != Some(rules.start.encode(played))
        {
            first_difference.get_or_insert(turn);
        }
        transcript.follow(step);
    };
    let (deal, rotation) = (scheduled.deal, scheduled.rotation);
    let (record, message) = play_single(rules, loaded_bots, deal, rotation, None, on_step)?;
    keep_prints(record.turns);
    transcript.finish();

    let differs_from =
        (recorded.record != record).then(|| first_difference.unwrap_or(record.turns));
    output.say(comparison(&recorded.record, differs_from));
    Ok(Rerun {
        record,
        message,
        json: json!({"differs_from": differs_from, "printed": printed}),
    })
}

fn loaded_bot(
    entrant: &Entrant,
    seat: usize,
    manifest: &Manifest,
    start: &Position,
    hosting: &Hosting,
    log: Arc<Log>,
) -> Result<LoadedBot> {
    let file = entrant.bot.source.file().map(|path| path.to_string_lossy());
    let file = printable(file.as_deref().unwrap_or(&entrant.bot.argument));
    // The bot as it is now, so that a fix can be tried on the game that showed the fault.
    let bot = match entrant.bot.as_now() {
        Ok(now) if !now.is_same_build(&entrant.bot) => {
            eprintln!("warning: {file} has changed since the run, so the game may go differently");
            now
        }
        now => (now.or_else(|error| entrant.bot.kept().map_err(|_| error)))
            .with_context(|| format!("{file} is gone or unreadable"))?,
    };
    let bot = &bot;
    let limits = manifest.settings.limits;
    let mut launcher = Launcher::new(bot, start, limits, hosting, Arc::default());
    launcher.debugger = Some(terminal_debugger());
    // Only a plugin that will load into this process needs a trial in another first.
    if matches!(bot.source, arena_entrants::Source::Plugin(_)) {
        launcher.probe()?;
    }
    launcher.log = log;
    Ok(launcher.launch(seat)?)
}

/// `differs_from` is the first turn that did not go as recorded.
fn comparison(recorded: &GameRecord, differs_from: Option<u32>) -> String {
    let Some(turn) = differs_from else {
        return "The game went exactly as it did in the run.".to_owned();
    };
    if recorded.end == End::Forfeit(FaultKind::Disqualified) {
        return "The run did not play this game, as one of its bots was disqualified.".to_owned();
    }
    let (turns, end) = (recorded.turns, recorded.end.name());
    format!(
        "The game went differently from turn {turn} on. In the run it ended at turn {turns} ({end})."
    )
}
