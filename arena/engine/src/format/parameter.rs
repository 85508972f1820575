//! A bot's option that is tuned, with its range.

use std::fmt;
use std::str::FromStr;

/// Beyond this, whole numbers would not survive the tuner's arithmetic.
const MAX_MAGNITUDE: f64 = 1e12;
/// A real value is written with enough decimals to cut its range into this many steps.
const REAL_STEPS: f64 = 10_000.0;
const MAX_CHOICES: usize = 64;

/// Written `NAME=LOW..HIGH` or `NAME=A,B,C`, and then perhaps `@START`.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub name: String,
    pub low: f64,
    pub high: f64,
    /// The middle of the range, unless the user gave one.
    pub start: f64,
    /// Whether it takes only whole numbers, which is so if all its own were written as such, but
    /// for a bare `0..1`.
    pub is_integer: bool,
    /// If it is a choice, what each whole number from 0 stands for.
    pub choices: Vec<String>,
}

impl Parameter {
    fn choice(name: &str, list: &str, start: Option<&str>) -> Result<Self, String> {
        let choices: Vec<String> = list.split(',').map(|each| each.trim().into()).collect();
        let place = |text: &str| choices.iter().position(|each| each == text.trim());
        let is_own = |(at, each): (usize, &String)| !each.is_empty() && place(each) == Some(at);
        if choices.len() > MAX_CHOICES || !choices.iter().enumerate().all(is_own) {
            return Err(format!("list 2 to {MAX_CHOICES} choices, each once"));
        }
        let start = start.map_or(Some(0), place);
        Ok(Self {
            name: name.to_owned(),
            low: 0.0,
            high: choices.len() as f64 - 1.0,
            start: start.ok_or("START must be one of the choices")? as f64,
            is_integer: true,
            choices,
        })
    }

    /// How many values it has, unless it is real.
    pub fn count(&self) -> Option<usize> {
        self.is_integer
            .then_some((self.high - self.low) as usize + 1)
    }

    /// The value at a share of the way from `low` to `high`.
    pub fn at(&self, share: f64) -> f64 {
        self.low + share.clamp(0.0, 1.0) * (self.high - self.low)
    }

    pub fn share_of(&self, value: f64) -> f64 {
        (value - self.low) / (self.high - self.low)
    }

    /// The nearest value that the bot is ever given.
    pub fn rounded(&self, value: f64) -> f64 {
        let decimals = if self.is_integer {
            0.0
        } else {
            libm::log10(REAL_STEPS / (self.high - self.low))
                .ceil()
                .max(0.0)
        };
        let text = format!("{value:.*}", decimals as usize);
        // Adding zero turns -0 into 0.
        text.parse().unwrap_or(value).clamp(self.low, self.high) + 0.0
    }

    /// A value as the bot's option. A real one always has a decimal point.
    pub fn text(&self, value: f64) -> String {
        if let Some(choice) = self.choices.get(value as usize) {
            return choice.clone();
        }
        let has_no_point = !self.is_integer && value.fract() == 0.0;
        format!("{value}{}", if has_no_point { ".0" } else { "" })
    }
}

impl FromStr for Parameter {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        const FORM: &str = "write NAME=LOW..HIGH or NAME=A,B,C, and then perhaps @START, such as depth=1..6, risk=0.0..1.0@0.2 or style=bold,safe";
        let (name, range) = text.split_once('=').ok_or(FORM)?;
        let (range, start) = range
            .split_once('@')
            .map_or((range, None), |(range, start)| (range, Some(start)));
        let name = name.trim();
        if name.is_empty()
            || !name
                .chars()
                .all(|c| c.is_alphanumeric() || "-_.".contains(c))
        {
            return Err(FORM.to_owned());
        }
        if ["name", "with", "move-time", "game-time"].contains(&name) {
            return Err(format!(
                "`{name}` is the arena's own option, and never reaches the bot"
            ));
        }
        let (low, high) = match range.split_once("..") {
            Some((low, high)) if !high.starts_with('.') => (low, high),
            None if range.contains(',') => return Self::choice(name, range, start),
            _ => return Err(FORM.to_owned()),
        };
        let number = |text: &str| {
            let number = text
                .trim()
                .parse()
                .ok()
                .filter(|number: &f64| number.abs() <= MAX_MAGNITUDE);
            number.ok_or(format!(
                "`{}` is not a number from -{MAX_MAGNITUDE:e} to {MAX_MAGNITUDE:e}",
                text.trim()
            ))
        };
        let mut texts = [low, high].into_iter().chain(start);
        let mut parameter = Self {
            name: name.to_owned(),
            low: number(low)?,
            high: number(high)?,
            start: 0.0,
            is_integer: texts.all(|text| text.trim().parse::<i64>().is_ok()),
            choices: Vec::new(),
        };
        if parameter.high - parameter.low < 1.0 / MAX_MAGNITUDE {
            return Err("LOW must be below HIGH".to_owned());
        }
        // `0..1` is far more often a share than a switch.
        parameter.is_integer &= start.is_some() || (parameter.low, parameter.high) != (0.0, 1.0);
        parameter.start = start.map_or(Ok(parameter.rounded(parameter.at(0.5))), number)?;
        if !(parameter.low..=parameter.high).contains(&parameter.start) {
            return Err("START must be from LOW to HIGH".to_owned());
        }
        Ok(parameter)
    }
}

impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [low, high, start] = [self.low, self.high, self.start].map(|value| self.text(value));
        match &self.choices[..] {
            [] => write!(f, "{}={low}..{high}@{start}", self.name),
            choices => write!(f, "{}={}@{start}", self.name, choices.join(",")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_decimal_point_anywhere_or_a_bare_0_to_1_makes_a_parameter_real() {
        for (text, canonical) in [
            ("depth=1..7", "depth=1..7@4"),
            (" x = -3 .. 3 @ -1", "x=-3..3@-1"),
            ("x=0..1.0", "x=0.0..1.0@0.5"),
            ("x=0..1", "x=0.0..1.0@0.5"),
            ("x=0..1@0", "x=0..1@0"),
            ("x=bold, safe", "x=bold,safe@bold"),
            ("x=0..10@2.5", "x=0.0..10.0@2.5"),
            ("x=1e-3..3e-3", "x=0.001..0.003@0.002"),
        ] {
            let parameter: Parameter = text.parse().unwrap();
            assert_eq!(parameter.to_string(), canonical);
            assert_eq!(canonical.parse(), Ok(parameter));
        }
    }

    #[test]
    fn a_range_that_makes_no_sense_is_refused() {
        for text in [
            "x",
            "x=1",
            "=1..2",
            "x=2..1",
            "x=1..1",
            "x=a,a",
            "x=a,",
            "x=a,b@c",
            "x=0,5..1,5",
            "x=0...5",
            "x=0..1@2",
            "x=0..inf",
            "x=nan..1",
            "a,b=0..1",
            "name=0..1",
        ] {
            assert!(text.parse::<Parameter>().is_err(), "{text}");
        }
    }
}
