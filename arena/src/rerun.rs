//! Plays a recorded game again with its bots.

use std::io::Write;
use std::sync::Arc;

use anyhow::{Context, Result};
use arena_core::end::{End, FaultKind};
use arena_core::record::GameRecord;
use arena_core::rules::{Rules, Step};
use arena_core::text::printable;
use arena_engine::single::play_single;
use arena_run::{Entrant, Manifest};
use arena_seat::{Hosting, Launcher, LoadedBot, Log};
use arena_view::replay::{Narrator, Recorded};
use games::Game;

use crate::terminal::Terminal;

/// Shows the game and the bots' output, and whether it went as it did in the run.
pub fn rerun<G: Game>(
    manifest: &Manifest,
    rules: &Rules<G>,
    recorded: &Recorded,
    hosting: &Hosting,
    terminal: &Terminal<G>,
) -> Result<()> {
    let seat_bot = |(seat, &bot): (usize, &usize)| {
        let mut entrant = manifest.bots[bot].clone();
        entrant.bot = manifest.bot_in(&recorded.scheduled, seat);
        loaded_bot(&entrant, seat, manifest, &rules.start, hosting).with_context(|| {
            let name = printable(&entrant.name);
            format!("cannot seat {name}, so this game can be shown only without --rerun")
        })
    };
    let scheduled = &recorded.scheduled;
    let loaded_bots = scheduled.bots.iter().enumerate().map(seat_bot);
    let loaded_bots = loaded_bots.collect::<Result<_>>()?;

    let mut narrator = Narrator::new(&rules.start, rules.opening_moves, None);
    let mut codes = recorded.record.codes(G::CODE_BITS);
    let (mut turn, mut parting) = (0, None);
    terminal.show_board(&rules.start);
    let on_step = |step: Step<G>| {
        turn += u32::from(!matches!(step, Step::Chance { .. }));
        if let Step::Move { played, .. } = step
            && codes.next() != Some(G::encode(played))
        {
            parting.get_or_insert(turn);
        }
        terminal.show(&narrator.follow(step));
    };
    let (record, message) = play_single(
        rules,
        loaded_bots,
        scheduled.deal,
        scheduled.rotation,
        on_step,
    )?;
    terminal.show(&narrator.flush());

    println!("{}", comparison(&recorded.record, &record, parting));
    terminal.show_result(&record, message.as_deref());
    Ok(())
}

fn loaded_bot<G: Game>(
    entrant: &Entrant,
    seat: usize,
    manifest: &Manifest,
    start: &G,
    hosting: &Hosting,
) -> Result<LoadedBot> {
    let bot = &entrant.bot;
    let file = bot.source.file().map(|path| path.to_string_lossy());
    let file = printable(file.as_deref().unwrap_or(&bot.argument));
    let has_changed = bot.has_changed();
    if has_changed.with_context(|| format!("{file} is gone or unreadable"))? {
        eprintln!("warning: {file} has changed since the run, so the game may go differently");
    }
    let limits = manifest.settings.limits;
    let mut launcher = Launcher::new(bot, start, limits, hosting, Arc::default());
    launcher.probe()?;
    let name = printable(&entrant.name);
    // A closed output must not cost a game.
    let show = move |line: &str| _ = writeln!(std::io::stdout(), "[{name}] {line}");
    launcher.log = Arc::new(Log::lines(show));
    Ok(launcher.launch(seat)?)
}

/// `parting` is the first turn whose move is not the recorded one.
fn comparison(recorded: &GameRecord, played: &GameRecord, parting: Option<u32>) -> String {
    if recorded == played {
        return "The game went exactly as it did in the run.".to_owned();
    }
    if recorded.end == End::Forfeit(FaultKind::Disqualified) {
        return "The run did not play this game, as one of its bots was disqualified.".to_owned();
    }
    let (turn, end) = (parting.unwrap_or(played.turns), recorded.end.name());
    format!(
        "The game went differently from turn {turn} on. In the run it ended at turn {} ({end}).",
        recorded.turns
    )
}
