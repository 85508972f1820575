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

/// What the viewer of one game shows besides its moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Shown {
    /// The message of a forfeit, which can quote its bot's source.
    pub fault: bool,
    /// What the default judge makes of the moves, which can take a second.
    pub review: bool,
}

/// One game of a run, for a page that has [`STYLE`](super::STYLE) and
/// [`VIEWER_SCRIPT`](super::VIEWER_SCRIPT). It holds no seed and no path of this machine.
pub fn game_viewer(run: &Run, game_id: u64, shown: Shown) -> Result<Viewer> {
    let game = Recorded::find(run, &game_id.to_string())?;
    let faults = shown.fault.then(|| run.faults()).transpose()?;
    // The default judge is part of this program, so it needs no process of its own.
    let hosting = Hosting {
        isolation: Isolation::InProcess,
        program: PathBuf::new(),
    };
    let start = run.manifest.rules()?.start;
    let judge = shown
        .review
        .then(|| Judge::new(&start, None, &hosting).ok())
        .flatten();
    let judging = Judging {
        judge: judge.as_ref(),
        progress: &|_, _| (),
    };
    let mut viewer = Viewer::new(run, &[&game], &faults.unwrap_or_default(), &judging)?;
    if judge.is_none() {
        viewer.about_judge.clear();
    }
    Ok(viewer)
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

/// Its `Display` is HTML.
#[derive(Template)]
#[template(path = "web/viewer.html")]
pub struct Viewer {
    /// Who judged the games, or how to have them judged.
    about_judge: String,
    /// The games, as the script's `load` takes them.
    pub json: String,
}

impl Viewer {
    /// For a page that loads its games later.
    pub fn empty() -> Self {
        Self {
            about_judge: String::new(),
            json: "{}".to_owned(),
        }
    }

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
