//! Sizes and times, as the settings have them and as pages show them.

use std::time::Duration;

use arena_core::limits::DefaultLimits;
use jiff::Zoned;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use crate::time;

/// Rules with each limit written in one way, so that `0.2s` is `200ms`.
pub(crate) fn one_spelling(rules: &str) -> String {
    let words: Vec<&str> = rules.split(" --").collect();
    let respell = |flag: &str| {
        let (name, rest) = flag.split_once(' ')?;
        let (value, after) = rest.split_at(rest.find(" # ").unwrap_or(rest.len()));
        let value = value.trim_matches('\'');
        let time = |part| {
            humantime::parse_duration(part)
                .ok()
                .map(|time| format!("{time:?}"))
        };
        Some(match name {
            "memory" if parse_size(value)? == DefaultLimits::USUAL.memory => after.to_owned(),
            "memory" => format!(" --memory {}{after}", parse_size(value)?),
            _ if name.ends_with("-time") => {
                let parts: Option<Vec<_>> = value.split('+').map(time).collect();
                format!(" --{name} {}{after}", parts?.join("+"))
            }
            _ => return None,
        })
    };
    let rest = words[1..]
        .iter()
        .map(|flag| respell(flag).unwrap_or(format!(" --{flag}")));
    words[0].to_owned() + &rest.collect::<String>()
}

pub(crate) fn parse_size(text: &str) -> Option<u64> {
    parse_size::Config::new()
        .with_binary()
        .parse_size(text)
        .ok()
}

/// Such as `50 MB`, where a megabyte is 1,024 kilobytes, as in the settings.
pub fn show_size(bytes: u64) -> String {
    let (unit, shift) = match bytes {
        0..0x10_0000 => ("kB", 10),
        0x10_0000..0x4000_0000 => ("MB", 20),
        _ => ("GB", 30),
    };
    let amount = bytes as f64 / f64::from(1 << shift);
    format!("{} {unit}", (amount * 10.0).round() / 10.0)
}

pub(crate) fn deadline<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Zoned>, D::Error> {
    let text = match toml::Value::deserialize(from)? {
        toml::Value::String(text) => text,
        other => other.to_string(),
    };
    time::parse(&text, None).map(Some).map_err(D::Error::custom)
}

pub(crate) fn size<'de, D: Deserializer<'de>>(from: D) -> Result<u64, D::Error> {
    let bytes = parse_size(&String::deserialize(from)?);
    let bytes = bytes.filter(|&bytes| bytes <= 1 << 60);
    bytes.ok_or_else(|| D::Error::custom("write a size with its unit, such as \"50M\""))
}

pub(crate) fn duration<'de, D: Deserializer<'de>>(from: D) -> Result<Duration, D::Error> {
    let time = humantime::parse_duration(&String::deserialize(from)?).ok();
    let time = time.filter(|time| time.as_secs() <= time::DAY as u64);
    time.ok_or_else(|| {
        D::Error::custom("write a time of up to a day with its unit, such as \"5m\"")
    })
}

pub(crate) fn budget<'de, D: Deserializer<'de>>(from: D) -> Result<Duration, D::Error> {
    let time = humantime::parse_duration(&String::deserialize(from)?).ok();
    let time = time.filter(|time| (1..=365 * time::DAY as u64).contains(&time.as_secs()));
    time.ok_or_else(|| {
        D::Error::custom("write a time from a second to a year with its unit, such as \"12h\"")
    })
}
