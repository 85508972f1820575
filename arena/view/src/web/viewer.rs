//! The game viewer: a board to step through, with the chances to win and the mistakes.

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use arena_core::rules::Rules;
use arena_engine::judge::{Judge, TurnReview};
use arena_run::{FaultRow, Run};
use arena_seat::{Hosting, Isolation};
use askama::Template;

use super::animation::Animations;
use super::local_paths::LocalPaths;
use crate::faults::Message;
use crate::replay::{Recorded, SeatNames};

/// One game of a run as a piece of HTML, for a page that has [`STYLE`](super::STYLE) and
/// [`VIEWER_SCRIPT`](super::VIEWER_SCRIPT). It holds no seed and no path of this machine.
///
/// The default judge reviews the game, which can take a second. `shows_fault` adds the message of a
/// forfeit, which can quote its bot's source.
pub fn game_viewer(run: &Run, game_id: u64, shows_fault: bool) -> Result<String> {
    let game = Recorded::find(run, &game_id.to_string())?;
    let faults = if shows_fault {
        run.faults()?
    } else {
        Vec::new()
    };
    Ok(with_default_judge(run, &game, &faults)?.render()?)
}

fn with_default_judge(run: &Run, game: &Recorded, faults: &[FaultRow]) -> Result<Viewer> {
    // The default judge is part of this program, so it needs no process of its own.
    let hosting = Hosting {
        isolation: Isolation::InProcess,
        program: PathBuf::new(),
    };
    let judge = Judge::new(&run.manifest.rules()?.start, None, &hosting).ok();
    let judging = Judging {
        judge: judge.as_ref(),
        progress: &|_, _| (),
    };
    Viewer::new(run, &[game], faults, &judging)
}

/// Who marks the mistakes in the games of a page.
pub struct Judging<'a> {
    pub judge: Option<&'a Judge>,
    /// Is told how many games have been judged, and of how many.
    pub progress: &'a (dyn Fn(usize, usize) + Sync),
}

impl Judging<'_> {
    /// By game, its turns. Without a judge there are no games.
    fn review(&self, rules: &Rules, games: &[&Recorded]) -> Result<Vec<Vec<TurnReview>>> {
        let (Some(judge), done) = (self.judge, AtomicUsize::new(0)) else {
            return Ok(Vec::new());
        };
        judge.map(games, |session, game| {
            let turns = session.turns(rules, game.scheduled.deal, &game.record);
            (self.progress)(done.fetch_add(1, Ordering::Relaxed) + 1, games.len());
            turns
        })
    }

    fn about(&self) -> String {
        match self.judge {
            Some(judge) => judge.about().to_string(),
            None => "No mistakes are marked, as no judge looked at the moves. To get them, run \
                `arena report RUN` without `--no-judge`, or name a bot that offers win chances with `--judge BOT`."
                .into(),
        }
    }
}

#[derive(Template)]
#[template(path = "web/viewer.html")]
pub struct Viewer {
    /// Who judged the games, or how to have them judged.
    about_judge: String,
    json: String,
}

impl Viewer {
    pub fn new(
        run: &Run,
        games: &[&Recorded],
        faults: &[FaultRow],
        judging: &Judging,
    ) -> Result<Self> {
        let (rules, paths) = (run.manifest.rules()?, LocalPaths::of(run));
        let reviews = judging.review(&rules, games)?;
        let mut animations = Animations::new(&rules.start);
        for (index, game) in games.iter().enumerate() {
            let turns = reviews.get(index).map_or(&[][..], Vec::as_slice);
            let seat_names = SeatNames::of(&run.manifest, &game.scheduled);
            let fault = game.fault_message(faults);
            let cause = fault.map(|message| Message::new(&paths.hide(message)).cause);
            animations.add(&rules, game, &seat_names, cause.as_deref(), turns)?;
        }
        Ok(Self {
            about_judge: paths.hide(&judging.about()),
            json: animations.to_json()?,
        })
    }
}
