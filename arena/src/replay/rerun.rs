//! Plays a recorded game again with its bots.

use std::sync::Arc;

use anyhow::{Context, Result};
use games::Game;

use super::{Narrator, Recorded, Terminal, play_single};
use crate::end::{End, FaultKind};
use crate::referee::{Rules, Step};
use crate::run::{Entrant, Entry, Manifest};
use crate::seat::{Chair, Isolation, Launcher, Log};
use crate::text::printable;

/// Shows the game and the bots' output, and whether it went as it did in the run.
pub fn rerun<G: Game>(
    manifest: &Manifest,
    rules: &Rules<G>,
    recorded: &Recorded,
    isolation: Isolation,
    terminal: &Terminal<G>,
) -> Result<()> {
    let seat_bot = |(seat, &bot): (usize, &usize)| {
        let entrant: &Entrant = &manifest.bots[bot];
        chair(entrant, seat, manifest, &rules.start, isolation).with_context(|| {
            let name = printable(&entrant.name);
            format!("cannot seat {name}, so this game can be shown only without --rerun")
        })
    };
    let placing = &recorded.placing;
    let chairs = placing.bots.iter().enumerate().map(seat_bot);
    let chairs = chairs.collect::<Result<_>>()?;

    let mut narrator = Narrator::new(&rules.start, rules.opening_moves, None);
    let mut codes = recorded.entry.codes(G::CODE_BITS);
    let (mut turn, mut parting) = (0, None);
    terminal.show_board(&rules.start);
    let witness = |step: Step<G>| {
        turn += u32::from(!matches!(step, Step::Chance { .. }));
        if let Step::Move { played, .. } = step
            && codes.next() != Some(G::encode(played))
        {
            parting.get_or_insert(turn);
        }
        terminal.show(&narrator.follow(step));
    };
    let (entry, message) = play_single(rules, chairs, placing.deal, placing.rotation, witness)?;
    terminal.show(&narrator.flush());

    println!("{}", comparison(&recorded.entry, &entry, parting));
    terminal.show_result(&entry, message.as_deref());
    Ok(())
}

fn chair<G: Game>(
    entrant: &Entrant,
    seat: usize,
    manifest: &Manifest,
    start: &G,
    isolation: Isolation,
) -> Result<Chair> {
    let bot = &entrant.bot;
    let file = bot.source.file().map(|path| path.to_string_lossy());
    let file = printable(file.as_deref().unwrap_or(&bot.argument));
    let hash = bot.source.hash();
    if hash.with_context(|| format!("{file} is gone or unreadable"))? != bot.hash {
        eprintln!("warning: {file} has changed since the run, so the game may go differently");
    }
    let limits = manifest.settings.limits;
    let mut launcher = Launcher::new(bot, start, limits, isolation, Arc::default());
    launcher.probe()?;
    launcher.log = Arc::new(Log::terminal(&entrant.name));
    Ok(launcher.launch(seat)?)
}

/// `parting` is the first turn whose move is not the recorded one.
fn comparison(recorded: &Entry, played: &Entry, parting: Option<u32>) -> String {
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
