//! Plays a new bot against an old one, until it is clear whether it is better.

use anyhow::{Result, ensure};
use arena_entrants::identical_bots;
use arena_stats::{Finding, Model, Sprt};
use serde_json::{Value, json};

use crate::cancel::Cancel;
use crate::event::{Event, Events};
use crate::format::Sequential;
use crate::judge::{About, RunJudge};
use crate::request::RunOptions;
use crate::tournament::{self, Conclusion};

/// A comparison to play. `options.games` is the most games that it takes.
pub struct Compare {
    pub options: RunOptions,
    pub new: String,
    /// With more than two seats, copies of it fill the others.
    pub old: String,
    pub sprt: Sprt,
    /// With one, the luck is taken out of the scores.
    pub judge: Option<RunJudge>,
}

pub struct Compared {
    pub conclusion: Conclusion,
    /// `None` if no game was played.
    pub finding: Option<Finding>,
    judge: Option<About>,
}

/// The format of a sequential test, on adjusted scores or on plain ones.
pub(crate) fn sequential(sprt: Sprt, is_adjusted: bool) -> Result<Sequential> {
    ensure!(
        !is_adjusted || sprt.model == Model::Logistic,
        "--adjusted needs logistic bounds: normalized ones are in units of the spread, which it shrinks"
    );
    Ok(Sequential::new(sprt, is_adjusted))
}

impl Compare {
    pub fn play(&self, cancel: &Cancel, events: Events) -> Result<Compared> {
        let mut format = sequential(self.sprt, self.judge.is_some())?;
        let mut request = self.options.request()?;
        request.luck = self.judge.as_ref().map(|judge| judge.luck.clone());
        request.lineup = self.options.one_bot(&self.new)?;
        let old = self.options.one_bot(&self.old)?.bots.remove(0);
        request.lineup.bots.resize(request.settings.seats, old);
        for message in identical_bots(&request.lineup.bots[..2]) {
            events(Event::Warning { message });
        }

        let conclusion = tournament::play(&request, &mut format, cancel, events)?;
        let bots = &conclusion.run.manifest.bots;
        Ok(Compared {
            finding: format.finding(&bots[0].name, &bots[1].name),
            judge: self.judge.as_ref().map(|judge| judge.about.clone()),
            conclusion,
        })
    }
}

impl Compared {
    /// As `arena compare --json` prints it.
    pub fn to_json(&self) -> Option<Value> {
        let mut result = self.finding.as_ref()?.to_json();
        result["notes"] = json!(self.conclusion.summary.notes);
        if let Some(judge) = &self.judge {
            result["judge"] = json!(judge);
        }
        Some(result)
    }

    /// The verdict in words, after who took out the luck.
    pub fn verdict_text(&self) -> Option<String> {
        let luck = self.judge.as_ref().map(|judge| judge.on_luck() + "\n");
        Some(format!(
            "{}{}",
            luck.unwrap_or_default(),
            self.finding.as_ref()?
        ))
    }
}
