//! A run from start to finish. A format plans the games, the pool plays them in any order, and
//! this thread writes them in the order of the plan.

mod conclusion;
mod opening;
mod progress;
mod recorder;
mod repeats;
mod roster;
mod scorer;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use anyhow::Result;
use arena_entrants::Bot;
use arena_run::Folder;
use arena_seat::Isolation;

pub use conclusion::Conclusion;
pub use recorder::{Recorder, save_summary};
pub use repeats::RepeatFinder;
pub use scorer::Scorer;

use crate::cancel::Cancel;
use crate::event::{Event, Events};
use crate::format::Format;
use crate::pool::{Launchers, with_pool};
use crate::request::Request;
use progress::Progress;
use roster::Roster;

/// Plays a run, or what is left of it. An error means that nothing was played.
pub fn play(
    request: &Request,
    format: &mut dyn Format,
    cancel: &Cancel,
    events: Events,
) -> Result<Conclusion> {
    cancel.with_stop_flag(|stop| play_until(request, format, stop, events))
}

fn play_until(
    request: &Request,
    format: &mut dyn Format,
    stop: &Arc<AtomicBool>,
    events: Events,
) -> Result<Conclusion> {
    let began = Instant::now();
    // A stored run is locked first. A new folder is made only once there are bots to play in it.
    let mut folder = None;
    if let Some(out) = &request.out
        && opening::stored_run(request, out)?.is_some()
    {
        folder = Some(Folder::lock(out)?);
    }
    let roster = Roster::probe(request, format.takes_every_bot(), stop, events)?;
    let folder = match (folder, &request.out) {
        (Some(folder), _) => folder,
        (None, Some(out)) => Folder::lock(out)?,
        (None, None) => Folder::fresh(&request.settings.game)?,
    };

    let opened = opening::open(request, &roster, &folder, format, events)?;
    for message in folder.take_warnings() {
        events(Event::Warning { message });
    }
    let (entrants, stored_games) = (opened.run.manifest.clone(), opened.played);
    let playing = entrants.bots.iter().filter(|entrant| !entrant.retired);
    events(Event::Started {
        folder: folder.path().to_string_lossy().into(),
        bots: playing.map(|entrant| entrant.name.clone()).collect(),
        played: stored_games,
        planned: entrants.total_games(),
    });

    let by_bot = roster.into_launchers(&opened.ids, &entrants, &folder);
    let mut launchers = Launchers { by_bot };
    // Outside the sandbox, a bot may write beside its file.
    let is_sandboxed = |bot: &Bot| {
        request.hosting.isolation == Isolation::ChildProcess && !request.is_unconfined(bot)
    };
    let mut progress = Progress::new(opened, &entrants, &folder, format, &is_sandboxed, events);
    let played = loop {
        let played = with_pool(request, &entrants, &launchers, stop, |pool| {
            progress.drive(pool)
        });
        // The pool has set the flag. If the caller has cancelled, it is soon set again.
        stop.store(false, Relaxed);
        if played.is_ok() || !progress.switch_to_copies(&mut launchers) {
            break played;
        }
    };
    Ok(progress.conclude(played, began.elapsed()))
}
