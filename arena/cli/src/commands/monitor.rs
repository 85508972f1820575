//! Shows a run as it goes: warnings, a progress bar, and the lines of `--events`. Then it prints the results.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Write};

use anyhow::{Context, Result};
use arena_engine::{Conclusion, Event};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};

use super::match_args::MatchArgs;

pub struct Monitor<'a> {
    flags: &'a MatchArgs,
    bar: ProgressBar,
    /// What the bar counts up to, if that is more than has been planned so far.
    pub expected_games: u64,
    /// The games that the folder held at the start.
    stored_games: u64,
    lines: Option<Box<dyn Write>>,
}

impl<'a> Monitor<'a> {
    pub fn new(flags: &'a MatchArgs) -> Result<Self> {
        let lines: Option<Box<dyn Write>> = match &flags.events {
            None => None,
            Some(_) if flags.prints_events() => Some(Box::new(io::stdout())),
            Some(path) => {
                let file = File::options().append(true).create(true).open(path);
                Some(Box::new(file.with_context(|| {
                    format!("cannot write the events to {}", path.display())
                })?))
            }
        };
        let style = ProgressStyle::with_template(
            "{wide_bar} {human_pos}/{human_len} games, {per_sec:0}, {eta} left",
        )?;
        Ok(Self {
            flags,
            bar: ProgressBar::no_length().with_style(style),
            expected_games: 0,
            stored_games: 0,
            lines,
        })
    }

    pub fn show(&mut self, event: Event) {
        self.write_line(|| json!(event));
        match event {
            Event::LeftOut {
                bot,
                cause,
                other_game: true,
                ..
            } => eprintln!("Left out {bot}: {cause}"),
            Event::LeftOut { bot, cause, .. } => eprintln!("warning: left out {bot}: {cause}"),
            Event::Warning { message, .. } => self.bar.suspend(|| eprintln!("warning: {message}")),
            Event::Started {
                played, planned, ..
            } => {
                self.stored_games = played;
                self.set_progress(played, planned);
            }
            Event::Progress {
                played, planned, ..
            } => self.set_progress(played, planned),
            Event::Ended { .. } => self.bar.finish_and_clear(),
            _ => {}
        }
    }

    fn set_progress(&self, played: u64, planned: u64) {
        self.bar
            .set_length(planned.max(self.expected_games) - self.stored_games);
        self.bar.set_position(played - self.stored_games);
    }

    /// A reader that has gone must not cost the run, so the lines just end there.
    fn write_line(&mut self, value: impl FnOnce() -> Value) {
        if let Some(lines) = &mut self.lines
            && let Err(error) = lines.write_all(format!("{}\n", value()).as_bytes())
        {
            eprintln!("warning: no more events are written: {error}");
            self.lines = None;
        }
    }

    /// Prints the results in the form that the flags ask for, unless an error stopped the run.
    pub fn print_results(&mut self, conclusion: &Conclusion, json: Value, text: impl Display) {
        if conclusion.error.is_some() {
            return;
        }
        self.write_line(|| json!({"event": "results", "results": json}));
        if self.flags.prints_events() {
            return;
        }
        if self.flags.json {
            println!("{json:#}");
        } else {
            println!("{text}");
        }
    }
}
