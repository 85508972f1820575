//! Which kind of tournament a run is, as `run.json` stores it.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::plan::is_default;

/// The rule that says who plays next, with its settings.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum FormatSettings {
    /// A gauntlet and a sequential test are parts of a round robin.
    #[default]
    RoundRobin,
    Swiss {
        rounds: u32,
        #[serde(default, skip_serializing_if = "is_default")]
        method: SwissMethod,
    },
    Knockout,
    Tuning {
        /// Each as `NAME=LOW..HIGH@START`.
        parameters: Vec<String>,
        /// Whether the luck is taken out of the scores.
        adjusted: bool,
        /// The bot that estimates that luck, unless it is exact. Another would take the tuning elsewhere.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        judge: Option<String>,
        #[serde(default, skip_serializing_if = "is_default")]
        method: TuningMethod,
    },
}

/// How a Swiss tournament pairs its bots. The default is what a stored run means by naming none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SwissMethod {
    #[default]
    Greedy,
    /// That of every new run.
    Matching,
}

/// How tuning chooses its trials. The default is what a stored run means by naming none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TuningMethod {
    #[default]
    Spsa,
    /// That of every new run.
    SpsaAndDuels,
}

/// As the words that follow `--format`. No flag sets the method: a stored run keeps its own.
impl fmt::Display for FormatSettings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::RoundRobin => f.write_str("round-robin"),
            Self::Swiss { rounds, .. } => write!(f, "swiss --rounds {rounds}"),
            Self::Knockout => f.write_str("knockout"),
            Self::Tuning {
                parameters,
                adjusted,
                judge,
                ..
            } => {
                let adjusted = if *adjusted {
                    ", with the luck taken out"
                } else {
                    ""
                };
                write!(f, "tuning of {}{adjusted}", parameters.join(" "))?;
                judge.iter().try_for_each(|judge| write!(f, " by {judge}"))
            }
        }
    }
}
