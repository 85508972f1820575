//! What all parts of a report draw on, and how they name bots, games and faults.

use std::collections::HashMap;

use arena_core::text::{printable, with_commas};
use arena_run::{FaultRow, Run};
use arena_stats::Pairing;
use askama::Template;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::figures::Figures;
use super::sample::{Pick, Sample};
use crate::faults::{FaultGroup, Message, group_by};
use crate::replay::SeatNames;
use crate::web::Linked;
use crate::web::local_paths::LocalPaths;

pub struct Content<'a> {
    pub run: &'a Run,
    pub figures: &'a Figures,
    pub sample: &'a Sample,
    /// The bot whose author the report is for.
    pub author: Option<&'a str>,
    pub paths: LocalPaths,
    /// By name, each bot's number in the run.
    pub numbers: HashMap<&'a str, usize>,
    /// By name, each bot's line in the standings.
    pub lines: HashMap<&'a str, usize>,
    /// By name, the pairings that each bot is in.
    pub pairings: HashMap<&'a str, Vec<&'a Pairing>>,
    faults: Vec<FaultGroup<'a>>,
}

/// A game that the reader can choose.
pub struct PickView {
    pub id: u64,
    pub title: &'static str,
    pub bots: String,
    pub link: String,
}

/// One bot's faults of one kind.
#[derive(Template)]
#[template(path = "report/fault.html")]
pub struct FaultView {
    /// `None` in the bot's own view.
    bot: Option<Linked>,
    kind: String,
    /// Such as `: 3 forfeited`.
    counts: String,
    game: Linked,
    message: Message,
}

impl<'a> Content<'a> {
    pub fn new(
        run: &'a Run,
        figures: &'a Figures,
        faults: &'a [FaultRow],
        sample: &'a Sample,
        author: Option<&'a str>,
    ) -> Self {
        let mut pairings: HashMap<_, Vec<_>> = HashMap::new();
        for pairing in &figures.summary.pairings {
            for bot in [&*pairing.a, &*pairing.b] {
                pairings.entry(bot).or_default().push(pairing);
            }
        }
        let standings = figures.summary.standings.iter();
        Self {
            run,
            figures,
            sample,
            author,
            paths: LocalPaths::of(run),
            numbers: run
                .manifest
                .bots
                .iter()
                .map(|e| &*e.name)
                .zip(0..)
                .collect(),
            lines: standings.map(|line| &*line.bot).zip(0..).collect(),
            pairings,
            faults: group_by(faults, |fault| (&fault.bot, &fault.kind)),
        }
    }

    /// A bot's name. Only the report for everybody has a view to lead to.
    pub fn bot_link(&self, name: &str) -> Linked {
        Linked {
            text: printable(name),
            link: self.author.is_none().then(|| bot_address(name)),
        }
    }

    /// A game's id, which leads to that game in a bot's view if the page shows it.
    pub fn game_link(&self, id: u64, bot: &str) -> Linked {
        let link = || format!("{}&game={id}", bot_address(bot));
        Linked {
            text: id.to_string(),
            link: self
                .sample
                .shows_to(self.numbers.get(bot).copied(), id)
                .then(link),
        }
    }

    /// `bot` is the one in whose view the game is offered.
    pub fn pick_view(&self, pick: &Pick, bot: &str) -> PickView {
        let seat_names = SeatNames::of(&self.run.manifest, &pick.game.scheduled);
        let id = pick.game.scheduled.id;
        PickView {
            id,
            title: pick.title,
            bots: seat_names.names().join(" v "),
            link: format!("{}&game={id}", bot_address(bot)),
        }
    }

    pub fn options(&self, options: &str) -> String {
        // With spaces, a long list can wrap, and a path ends where its option does.
        self.paths.hide(&printable(options).replace(',', ", "))
    }

    pub fn message(&self, stored: &str) -> Message {
        Message::new(&self.paths.hide(stored))
    }

    /// The faults of one bot, or of all.
    pub fn fault_views(&self, of: Option<&str>) -> Vec<FaultView> {
        let is_wanted = |group: &&FaultGroup| of.is_none_or(|bot| group.example.bot == bot);
        let view = |group: &FaultGroup| {
            let (fault, forfeits) = (group.example, with_commas(group.forfeits));
            FaultView {
                bot: of.is_none().then(|| self.bot_link(&fault.bot)),
                kind: printable(&fault.kind),
                counts: match group.unconfirmed {
                    _ if group.is_disqualification() => String::new(),
                    0 => format!(": {forfeits} forfeited"),
                    others => format!(": {forfeits} forfeited and {others} unconfirmed"),
                },
                game: self.game_link(fault.game_id, &fault.bot),
                message: self.message(&fault.message),
            }
        };
        self.faults.iter().filter(is_wanted).map(view).collect()
    }
}

/// The address of a bot's view, which stays the same when the report is written again.
pub fn bot_address(name: &str) -> String {
    const ESCAPED: &percent_encoding::AsciiSet =
        &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
    format!("#bot={}", utf8_percent_encode(&printable(name), ESCAPED))
}
