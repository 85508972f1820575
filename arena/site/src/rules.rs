//! The page of rules, and the files that it offers.

use std::fs::{self, File};
use std::io;

use anyhow::bail;
use arena_league::refusal::Refusal;
use arena_league::students::example::{self, Example, Python};
use arena_league::students::materials;
use arena_league::units::show_size;
use arena_league::{starter, time};
use askama::Template;
use axum::extract::Path;
use serde_json::Value;

use crate::download::Download;
use crate::error::{Result, blocking};
use crate::markdown;
use crate::page::{Frame, Page, render};
use crate::visit::Visit;

/// A package that the staff install is listed after at most this long.
const SECONDS_PYTHON_IS_KEPT: i64 = 600;

macro_rules! pages {
    ($($game:literal),*) => {
        &[$(($game, include_str!(concat!("../../../docs/games/", $game, ".md")))),*]
    };
}

/// The manual's page for each built-in game.
#[rustfmt::skip]
const MANUAL: &[(&str, &str)] = pages![
    "backgammon", "connect-four", "dominoes", "kalah", "othello", "oware", "oware-abapa", "quoridor", "ur"
];

/// What a game's page in the manual says to a student, as HTML.
#[derive(Default)]
struct Written {
    rules: String,
    fine_points: String,
    fields: String,
}

impl Written {
    fn of(game: Option<&str>) -> Self {
        let page = MANUAL.iter().find(|(name, _)| Some(*name) == game);
        let mut sections = page.map_or("", |(_, page)| page).split("\n## ");
        // What follows the first paragraphs is for a terminal.
        let opening = sections
            .next()
            .and_then(|text| text.split("```").next()?.split_once('\n'));
        let mut parts = Self::default();
        parts.rules += opening.unwrap_or_default().1;
        for (heading, text) in sections.filter_map(|section| section.split_once('\n')) {
            match heading {
                "Rules" => parts.rules += text,
                "Notation" | "Moves" => {
                    parts.rules += &format!("\n## How moves are written\n{text}")
                }
                "Readings" | "The readings we chose" | "Options" => parts.fine_points += text,
                "Positions" => parts.fields += text,
                "For bots" | "What a bot sees" => {
                    parts.fields += text.split("\nIn Rust").next().unwrap_or(text)
                }
                _ => {}
            }
        }
        Self {
            rules: markdown::without_links(&parts.rules),
            fine_points: markdown::without_links(&parts.fine_points),
            fields: markdown::without_links(&parts.fields),
        }
    }
}

/// A value as Python prints it.
fn python(value: &Value) -> String {
    let field = |(name, value): (&String, &Value)| format!("'{name}': {}", python(value));
    match value {
        Value::Null => "None".to_owned(),
        Value::Bool(true) => "True".to_owned(),
        Value::Bool(false) => "False".to_owned(),
        Value::Number(number) => number.to_string(),
        Value::String(text) => format!("'{text}'"),
        Value::Array(items) => format!(
            "[{}]",
            items.iter().map(python).collect::<Vec<_>>().join(", ")
        ),
        Value::Object(fields) => format!(
            "{{{}}}",
            fields.iter().map(field).collect::<Vec<_>>().join(", ")
        ),
    }
}

/// Expressions that a bot may write in the example's turn, each with its value.
fn expressions(example: &Example) -> Vec<(String, String)> {
    let mut all = vec![("turn.seat".to_owned(), example.seat.to_string())];
    match example.view.as_object() {
        Some(view) => all.extend(
            view.iter()
                .map(|(name, value)| (format!("turn.view.{name}"), python(value))),
        ),
        None => all.push(("turn.view".to_owned(), python(&example.view))),
    }
    all.push((
        "len(turn.moves)".to_owned(),
        example.moves.len().to_string(),
    ));
    let moves = example.moves.iter().take(2).enumerate();
    all.extend(moves.map(|(index, legal)| (format!("turn.moves[{index}]"), python(legal))));
    all.push((
        "turn.history".to_owned(),
        python(&example.history.clone().into()),
    ));
    all
}

#[derive(Template)]
#[template(path = "rules.html")]
struct RulesPage<'a> {
    frame: Frame<'a>,
    summary: &'a str,
    seats: usize,
    teachers_text: String,
    handouts: Vec<(String, u64)>,
    starters: Vec<(&'static str, &'static str)>,
    written: Written,
    expressions: Vec<(String, String)>,
    example: Example,
    python: Option<Python>,
}

impl RulesPage<'_> {
    fn has_package(&self) -> bool {
        let mut packages = self.python.iter().flat_map(|python| &python.packages);
        packages.any(|package| package.starts_with("arena "))
    }
}

pub async fn page(visit: Visit) -> Page {
    blocking(move || {
        let league = visit.league();
        let example = example::example(league)?;
        let ask = || {
            let python = example::python(league);
            let report = |error: &anyhow::Error| {
                league.report(format!("Python bots cannot play: {error:#}"))
            };
            anyhow::Ok(python.inspect_err(report).ok())
        };
        let period = time::now() / SECONDS_PYTHON_IS_KEPT;
        render(&RulesPage {
            frame: Frame::new(&visit, "Rules"),
            summary: league.game_summary(),
            seats: league.seats(),
            teachers_text: markdown::with_links(&materials::text(league)?),
            handouts: materials::handouts(league)?,
            starters: starter::offered(league),
            written: Written::of(example.builtin),
            expressions: expressions(&example),
            example,
            python: visit.app.python.get_or_insert_with(&period, ask)?,
        })
    })
    .await
}

pub async fn handout(visit: Visit, Path(name): Path<String>) -> Result<Download> {
    blocking(move || {
        let mut file = File::open(materials::handout(visit.league(), &name)?)?;
        Ok(Download::streamed(visit, &name, move |_, out| {
            Ok(io::copy(&mut file, out).map(drop)?)
        }))
    })
    .await
}

pub async fn check_script(visit: Visit) -> Download {
    let rules = visit.league().settings().rules();
    let script = format!(
        "#!/bin/sh\n# Checks a bot as the league does: sh check.sh BOT\nexec arena check --build {rules} \"$@\"\n"
    );
    Download::new("check.sh", script)
}

pub async fn game_file(visit: Visit) -> Result<Download> {
    blocking(move || {
        let league = visit.league();
        let plugin = league.path(&league.settings().game);
        if !plugin.is_file() {
            bail!(Refusal::not_found("this game is built into the arena"));
        }
        Ok(Download::new(
            &plugin.file_name().unwrap_or_default().to_string_lossy(),
            fs::read(&plugin)?,
        ))
    })
    .await
}

pub async fn starter(visit: Visit, Path(name): Path<String>) -> Result<Download> {
    blocking(move || {
        Ok(Download::new(
            &name,
            starter::starter(visit.league(), &name)?,
        ))
    })
    .await
}
