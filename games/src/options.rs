//! `KEY=VALUE` options, of games and of bots.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use thiserror::Error;

/// One option of a game, as `arena games` lists it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct OptionSpec {
    /// The key that `--set` takes.
    pub key: &'static str,
    /// The default, as a value or in words.
    pub default: &'static str,
    /// What it means, and which values it takes.
    pub help: &'static str,
}

impl OptionSpec {
    /// Describes an option.
    pub const fn new(key: &'static str, default: &'static str, help: &'static str) -> Self {
        Self { key, default, help }
    }
}

/// An option that is unknown or has a wrong value.
#[derive(Clone, Debug, Error, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum OptionError {
    /// The text has no `=`.
    #[error("`{0}` is not an option: write KEY=VALUE")]
    Malformed(String),
    /// Nothing takes this key.
    #[error("unknown option `{key}`; {}", list_valid(valid))]
    Unknown {
        /// The key that was given.
        key: String,
        /// The keys that are taken.
        valid: Vec<String>,
    },
    /// The value breaks a rule.
    #[error("`{key}={value}` is not allowed: {rule}")]
    Invalid {
        /// The option's key.
        key: String,
        /// The value that was given.
        value: String,
        /// The rule that it breaks.
        rule: String,
    },
}

fn list_valid(valid: &[String]) -> String {
    match valid {
        [] => "there are no options".to_owned(),
        _ => format!("the valid ones are {}", valid.join(", ")),
    }
}

impl OptionError {
    /// An error for a value that breaks a rule.
    pub fn invalid(key: &str, value: impl Display, rule: impl Into<String>) -> Self {
        Self::Invalid {
            key: key.to_owned(),
            value: value.to_string(),
            rule: rule.into(),
        }
    }
}

/// Keys with their values, in order. Setting a key again replaces its value.
///
/// ```
/// let options = games::Options::parse(["pieces=3"])?;
/// assert_eq!(options.number("pieces", 1..=7)?, Some(3));
/// assert!(options.number("pieces", 4..=7).is_err());
/// # Ok::<(), games::OptionError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options(Vec<(String, String)>);

impl Options {
    /// Reads `KEY=VALUE` texts.
    pub fn parse<S: AsRef<str>>(pairs: impl IntoIterator<Item = S>) -> Result<Self, OptionError> {
        pairs
            .into_iter()
            .try_fold(Self::default(), |options, pair| {
                match pair.as_ref().split_once('=') {
                    Some((key, value)) if !key.trim().is_empty() => {
                        Ok(options.with(key.trim(), value.trim()))
                    }
                    _ => Err(OptionError::Malformed(pair.as_ref().to_owned())),
                }
            })
    }

    /// These options with one more.
    #[must_use]
    pub fn with(mut self, key: &str, value: impl Display) -> Self {
        self.0.retain(|(other, _)| other != key);
        self.0.push((key.to_owned(), value.to_string()));
        self
    }

    /// Every key with its value.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(key, value)| (&**key, &**value))
    }

    /// The value of a key, as text.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.iter()
            .find_map(|(k, value)| (k == key).then_some(value))
    }

    /// The value of a key, as a number in a range.
    pub fn number<T>(&self, key: &str, range: RangeInclusive<T>) -> Result<Option<T>, OptionError>
    where
        T: FromStr + PartialOrd + Display,
    {
        let read = |text: &str| {
            let number = text.parse().ok().filter(|number| range.contains(number));
            number.ok_or_else(|| {
                let rule = format!(
                    "it takes a number from {} to {}",
                    range.start(),
                    range.end()
                );
                OptionError::invalid(key, text, rule)
            })
        };
        self.get(key).map(read).transpose()
    }

    /// The value of a key, as `true` or `false`.
    pub fn flag(&self, key: &str) -> Result<Option<bool>, OptionError> {
        let read = |text: &str| {
            let flag = text.to_ascii_lowercase().parse();
            flag.map_err(|_| OptionError::invalid(key, text, "it takes true or false"))
        };
        self.get(key).map(read).transpose()
    }

    /// Fails if a key is not among `valid`.
    pub fn allow_only<'a>(
        &self,
        valid: impl IntoIterator<Item = &'a str>,
    ) -> Result<(), OptionError> {
        let valid: Vec<String> = valid.into_iter().map(str::to_owned).collect();
        match self.0.iter().find(|(key, _)| !valid.contains(key)) {
            Some((key, _)) => Err(OptionError::Unknown {
                key: key.clone(),
                valid,
            }),
            None => Ok(()),
        }
    }

    /// Fails if a key is not among a game's options.
    pub fn allow_specs(&self, specs: &[OptionSpec]) -> Result<(), OptionError> {
        self.allow_only(specs.iter().map(|spec| spec.key))
    }
}

impl Display for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pairs: Vec<String> = self.iter().map(|(k, v)| format!("{k}={v}")).collect();
        f.write_str(&pairs.join(","))
    }
}
