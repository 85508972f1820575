//! Finds good values for a bot's options, and tests them against those that it started from.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use arena_core::format::{FormatSettings, TuningMethod};
use arena_core::text::printable;
use arena_entrants::Bot;
use arena_run::Folder;
use arena_stats::{Finding, Sprt};
use serde_json::{Map, Value, json};

use crate::cancel::Cancel;
use crate::compare::sequential;
use crate::event::Events;
use crate::format::{Parameter, Tuning};
use crate::request::{Luck, Request, RunOptions};
use crate::tournament::{self, Conclusion};

/// As many as a bot may have options.
const MAX_PARAMETERS: usize = 64;

/// A tuning run to play. `options.games` is for all its trials together.
pub struct Tune {
    pub options: RunOptions,
    pub bot: String,
    pub parameters: Vec<Parameter>,
    /// With none, the bot plays itself.
    pub opponents: Vec<String>,
    /// The closing test, and the most games that it takes.
    pub sprt: Sprt,
    pub test_games: u64,
    /// With one, a new run takes the luck out of its scores. A stored run goes on as it began.
    pub luck: Option<Arc<dyn Luck>>,
}

pub struct Tuned {
    pub conclusion: Conclusion,
    /// Each parameter with its tuned value, or the answer so far.
    pub best: Vec<(Parameter, f64)>,
    /// The bot with those values, as a command takes it.
    pub argument: String,
    /// The test of those values against the start, once it has a game.
    pub finding: Option<Finding>,
}

impl Tune {
    pub fn play(&self, cancel: &Cancel, events: Events) -> Result<Tuned> {
        let names: HashSet<&str> = self.parameters.iter().map(|each| &*each.name).collect();
        ensure!(
            (1..=MAX_PARAMETERS).contains(&self.parameters.len()),
            "tuning takes 1 to {MAX_PARAMETERS} parameters"
        );
        ensure!(
            names.len() == self.parameters.len(),
            "a parameter is named twice"
        );

        let mut request = self.options.request()?;
        let (may_adjust, method) = self
            .as_it_began()
            .unwrap_or((true, TuningMethod::SpsaAndDuels));
        request.luck = self.luck.clone().filter(|_| may_adjust);
        let adjusted = request.luck.is_some();
        let parameters = self.parameters.iter().map(Parameter::to_string).collect();
        request.settings.format = FormatSettings::Tuning {
            parameters,
            adjusted,
            judge: request.luck.as_ref().and_then(|luck| luck.estimated_by()),
            method,
        };

        request.lineup = self.options.one_bot(&self.bot)?;
        let bot = request.lineup.bots.remove(0);
        self.check_ranges(&request, &bot, cancel)?;
        let start = self.with_values(&bot, |parameter| parameter.start);
        request.lineup.bots.extend(Tuning::ROLES.map(|role| Bot {
            label: role.to_owned(),
            ..start.clone()
        }));
        let opponents = self.options.gather(&self.opponents)?;
        ensure!(
            opponents.left_out.is_empty(),
            "--against {}",
            opponents.left_out[0]
        );

        let (test, seats) = (sequential(self.sprt, adjusted)?, request.settings.seats);
        let mut format = Tuning::new(
            self.parameters.clone(),
            method,
            opponents.bots.len(),
            seats,
            self.options.games,
            test,
            self.test_games,
        )?;
        request.lineup.bots.extend(opponents.bots);
        let conclusion = tournament::play(&request, &mut format, cancel, events)?;

        let best: Vec<_> = format
            .best()
            .map(|(parameter, value)| (parameter.clone(), value))
            .collect();
        Ok(Tuned {
            conclusion,
            argument: argument(&self.bot, &bot, &best),
            best,
            finding: format.finding(),
        })
    }

    /// Whether the stored run, if there is one, takes the luck out, and its method.
    fn as_it_began(&self) -> Option<(bool, TuningMethod)> {
        let stored = Folder::stored_manifest(self.options.out.as_deref()?).ok()??;
        match stored.settings.format {
            FormatSettings::Tuning {
                adjusted, method, ..
            } => Some((adjusted, method)),
            _ => None,
        }
    }

    fn with_values(&self, bot: &Bot, value: impl Fn(&Parameter) -> f64) -> Bot {
        let mut bot = bot.clone();
        bot.options.extend(
            self.parameters
                .iter()
                .map(|each| (each.name.clone(), each.text(value(each)))),
        );
        bot
    }

    /// Loads the bot at the start, at both ends of the ranges and with each choice, so that no trial forfeits for a value.
    fn check_ranges(&self, request: &Request, bot: &Bot, cancel: &Cancel) -> Result<()> {
        let values: [fn(&Parameter) -> f64; 3] =
            [|each| each.start, |each| each.low, |each| each.high];
        let most_choices = self.parameters.iter().map(|each| each.choices.len()).max();
        let between = (1..most_choices.unwrap_or(0).saturating_sub(1))
            .map(|step| self.with_values(bot, |each| each.high.min(each.low + step as f64)));
        let ends = values.map(|value| self.with_values(bot, value));
        cancel.with_stop_flag(|stop| {
            for bot in ends.into_iter().chain(between) {
                let loaded = request.launcher(&bot, stop)?.probe();
                let loaded = loaded.map_err(|error| anyhow::anyhow!(printable(&error.to_string())));
                loaded.with_context(|| {
                    printable(&format!(
                        "{} does not load with {}",
                        bot.label,
                        list(&bot.options)
                    ))
                })?;
            }
            Ok(())
        })
    }
}

fn list(options: &BTreeMap<String, String>) -> String {
    let pairs: Vec<String> = options
        .iter()
        .map(|(key, value)| format!("{key}={value}"))
        .collect();
    pairs.join(",")
}

/// The bot as the user wrote it, with the tuned values in place of its own, or after them.
fn argument(written: &str, bot: &Bot, best: &[(Parameter, f64)]) -> String {
    let has_options = !bot.options.is_empty() || written.ends_with(&format!(":name={}", bot.label));
    let (mut text, mut separator) = (written.to_owned(), if has_options { ',' } else { ':' });
    for (parameter, value) in best {
        let (key, value) = (&parameter.name, parameter.text(*value));
        let mut starts = text.rmatch_indices([':', ',']).map(|(at, _)| at + 1);
        let own = starts.find(|&at| text[at..].starts_with(&format!("{key}=")));
        match own.filter(|_| bot.options.contains_key(key)) {
            Some(start) => {
                let end = text[start..].find(',').map_or(text.len(), |at| start + at);
                text.replace_range(start..end, &format!("{key}={value}"));
            }
            None => text += &format!("{separator}{key}={value}"),
        }
        separator = ',';
    }
    text
}

impl Tuned {
    /// As `arena tune --json` prints it.
    pub fn to_json(&self) -> Value {
        let mut result = self
            .finding
            .as_ref()
            .map_or(json!({"verdict": "undecided"}), Finding::to_json);
        let field = |(each, value): &(Parameter, f64)| {
            (
                each.name.clone(),
                if !each.choices.is_empty() {
                    json!(each.text(*value))
                } else if each.is_integer {
                    json!(*value as i64)
                } else {
                    json!(value)
                },
            )
        };
        result["best"] = self.best.iter().map(field).collect::<Map<_, _>>().into();
        result["argument"] = json!(self.argument);
        result
    }
}
