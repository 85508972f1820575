//! What all pages share.

use std::sync::Arc;

use anyhow::Result;
use arena_league::lineup::Player;
use arena_league::settings::Settings;
use arena_league::store::ratings;
use arena_league::time;
use arena_view::web::{Line, LinePlot, line_plot};
use axum::response::Html;

use crate::visit::Visit;

const PLOT_POINTS: i64 = 60;

/// What the handler of a page returns.
pub type Page = crate::error::Result<Html<String>>;

/// The header of an answer that is JSON already.
pub const JSON: [(&str, &str); 1] = [("content-type", "application/json")];

pub fn render(template: &impl askama::Template) -> Result<Html<String>> {
    Ok(Html(template.render()?))
}

/// What `base.html` shows around a page, and the ways in which pages write figures.
pub struct Frame<'a> {
    pub visit: &'a Visit,
    pub root: &'a str,
    pub title: String,
    pub settings: Arc<Settings>,
}

impl<'a> Frame<'a> {
    pub fn new(visit: &'a Visit, title: impl Into<String>) -> Self {
        Self {
            visit,
            root: &visit.root,
            title: title.into(),
            settings: visit.league().settings(),
        }
    }

    pub fn is_staff(&self) -> bool {
        self.visit.caller.is_staff()
    }

    pub fn is_own(&self, player: &Player) -> bool {
        let own = self.visit.caller.team();
        own.is_some_and(|own| own.id == player.team.id)
    }

    pub fn time(&self, time: &i64) -> String {
        self.settings.show_time(*time)
    }

    /// The time of day at which the page is made.
    pub fn clock(&self) -> String {
        time::format(time::now(), &self.settings.zone(), "%H:%M:%S %Z")
    }

    /// As a `datetime-local` field holds it.
    pub fn local_time(&self, time: &Option<i64>) -> String {
        let show = |time| time::format(time, &self.settings.zone(), "%Y-%m-%dT%H:%M");
        time.map(show).unwrap_or_default()
    }

    /// Such as `1,000,000`.
    pub fn count(&self, number: impl ToString) -> String {
        let mut digits = number.to_string();
        for at in (1..digits.len()).rev().skip(2).step_by(3) {
            digits.insert(at, ',');
        }
        digits
    }

    /// An error's message as a sentence.
    pub fn sentence(&self, text: &str) -> String {
        let mut chars = text.trim_end_matches('.').chars();
        let first: String = chars.next().iter().flat_map(|c| c.to_uppercase()).collect();
        let stop = if text.ends_with('?') { "" } else { "." };
        format!("{first}{}{stop}", chars.as_str())
    }
}

/// A plot of some players' ratings over time, as HTML. `None` until there is a line to draw.
pub fn history_plot(visit: &Visit, players: &[&Player]) -> Result<Option<String>> {
    let ratings = ratings::sample(&*visit.db()?, PLOT_POINTS)?;
    let line = |player: &&Player| {
        let own = ratings
            .iter()
            .filter(|(_, team, _)| *team == player.team.id);
        Line {
            name: player.team.pseudonym.clone(),
            points: own.map(|&(time, _, elo)| (time as f64, elo)).collect(),
        }
    };
    let mut lines: Vec<Line> = players.iter().map(line).collect();
    lines.retain(|line| line.points.len() > 1);
    let times = || {
        lines
            .iter()
            .flat_map(|line| &line.points)
            .map(|p| p.0 as i64)
    };
    let (Some(first), Some(last)) = (times().min(), times().max()) else {
        return Ok(None);
    };
    let codes = match last - first {
        ..600 => "%H:%M:%S",
        span if span < time::DAY => "%H:%M",
        span if span < 5 * time::DAY => "%a %H:%M",
        _ => "%-d %b",
    };
    let zone = visit.league().settings().zone();
    let tick = |eighths: i64| {
        let time = first + (last - first) * eighths / 8;
        (time as f64, time::format(time, &zone, codes))
    };
    Ok(Some(line_plot(&LinePlot {
        x_label: &time::format(last, &zone, "Time (%Z)"),
        y_label: "Elo",
        x_ticks: [1, 4, 7].map(tick).into(),
        lines,
    })))
}
