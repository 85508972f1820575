//! The two kinds of report. Their templates escape every value but other templates' output.

use std::{fs, io};

use anyhow::{Context, Result};
use arena_core::text::{printable, restore_lines};
use arena_run::Run;
use arena_stats::Summary;
use askama::Template;

use super::bot_view::BotView;
use super::charts;
use super::content::{Content, FaultView, PickView, bot_address};
use super::format_views;
use super::heading::Heading;
use super::short_names::short_names;
use crate::faults::Message;
use crate::web::axis::Axis;
use crate::web::plot::Plot;
use crate::web::viewer::Viewer;

/// A crosstable of more bots could not be read, and grows with their square.
const MAX_CROSSED: usize = 64;
/// A round robin of ten bots.
const MAX_PAIRINGS: usize = 45;

/// The report for everybody.
#[derive(Template)]
#[template(path = "report/page.html")]
pub struct Page<'a> {
    content: &'a Content<'a>,
    heading: Heading,
    summary: &'a Summary,
    /// The name and the HTML of the section that the run's format adds.
    format: Option<(&'static str, String)>,
    /// In percent of a standing's bar.
    elo_axis: Axis,
    crossed: Vec<CrossedBot>,
    convergence: Option<Plot>,
    histogram: Plot,
    bot_views: Vec<BotView<'a>>,
    picks: Vec<PickView>,
    viewer: Viewer,
    faults: Vec<FaultView>,
    /// Each with its name, what the user wrote for it, and the cause.
    left_out: Vec<(String, String, Message)>,
}

/// A row and a column of the crosstable.
struct CrossedBot {
    name: String,
    short_name: String,
    link: String,
}

impl<'a> Page<'a> {
    pub fn new(content: &'a Content<'a>, viewer: Viewer) -> Self {
        let (summary, manifest) = (&content.figures.summary, &content.run.manifest);
        let rated = summary.standings.iter().filter(|line| !line.disqualified);
        let elos = rated.flat_map(|line| [line.elo.low, line.elo.high]);
        let left_out = manifest.left_out.iter().map(|bot| {
            let [name, argument] =
                [&bot.name, &bot.argument].map(|text| content.paths.hide(&printable(text)));
            (name, argument, content.message(&bot.cause))
        });
        let entrants = manifest.bots.iter().map(|entrant| &*entrant.name);
        let absent = manifest.left_out.iter().map(|bot| bot.name.as_str());
        let names = entrants.chain(absent.filter(|name| !content.numbers.contains_key(name)));
        let picks = content.sample.general.iter();
        Self {
            content,
            heading: Heading::new(content),
            summary,
            format: format_views::section(content),
            elo_axis: Axis::linear(elos.chain([0.0]), [6.0, 94.0]),
            crossed: crossed(summary),
            convergence: charts::convergence(&content.figures.courses),
            histogram: charts::histogram(&summary.histogram),
            bot_views: names.map(|name| BotView::new(content, name)).collect(),
            picks: picks.map(|pick| content.pick_view(pick, "")).collect(),
            viewer,
            faults: content.fault_views(None),
            left_out: left_out.collect(),
        }
    }

    fn lists_pairings(&self) -> bool {
        self.summary.pairings.len() <= MAX_PAIRINGS
    }
}

fn crossed(summary: &Summary) -> Vec<CrossedBot> {
    let lines = summary.standings.iter().take(MAX_CROSSED);
    let names: Vec<_> = lines.map(|line| printable(&line.bot)).collect();
    let bot = |(short_name, name): (String, &String)| CrossedBot {
        link: bot_address(name),
        name: name.clone(),
        short_name,
    };
    short_names(&names)
        .into_iter()
        .zip(&names)
        .map(bot)
        .collect()
}

/// The report for one bot's author.
#[derive(Template)]
#[template(path = "report/author.html")]
pub struct AuthorPage<'a> {
    heading: Heading,
    view: BotView<'a>,
    viewer: Option<Viewer>,
    log: String,
}

impl<'a> AuthorPage<'a> {
    pub fn new(content: &Content, view: BotView<'a>, viewer: Option<Viewer>) -> Result<Self> {
        let log = content
            .author
            .map(|bot| read_log(content.run, bot))
            .transpose()?;
        Ok(Self {
            heading: Heading::new(content),
            view,
            viewer,
            log: content.paths.hide(&restore_lines(&log.unwrap_or_default())),
        })
    }
}

fn read_log(run: &Run, bot: &str) -> Result<String> {
    let path = run.path.join(run.manifest.log_file(bot));
    match fs::read(&path) {
        Ok(bytes) => Ok(String::from_utf8_lossy(&bytes).into()),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(String::new()),
        Err(error) => Err(error).with_context(|| format!("cannot read {}", path.display())),
    }
}
