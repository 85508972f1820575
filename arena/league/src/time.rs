//! Times, which are whole seconds since 1970 everywhere but in text.

use anyhow::{Context, Result, ensure};
use jiff::civil::DateTime;
use jiff::fmt::temporal::{DateTimeParser, Pieces};
use jiff::tz::TimeZone;
use jiff::{Timestamp, Zoned};

/// In seconds.
pub const HOUR: i64 = 3600;
/// In seconds.
pub const DAY: i64 = 24 * HOUR;

/// The time by the system's clock.
pub fn now() -> i64 {
    Timestamp::now().as_second()
}

fn timestamp(time: i64) -> Timestamp {
    Timestamp::from_second(time).unwrap_or(Timestamp::MAX)
}

/// Such as `2030-06-30T21:59:00Z`.
pub fn rfc_3339(time: i64) -> String {
    timestamp(time).to_string()
}

/// Writes a time as [`rfc_3339`] does.
pub(crate) fn serialize<S: serde::Serializer>(time: &i64, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(&rfc_3339(*time))
}

/// A length of time to two units, such as `11h 24m`.
pub fn show_seconds(seconds: f64) -> String {
    match seconds.ceil() as i64 {
        seconds @ ..60 => format!("{seconds}s"),
        seconds @ ..HOUR => format!("{}m {}s", seconds / 60, seconds % 60),
        seconds if seconds < 2 * DAY => format!("{}h {}m", seconds / HOUR, seconds % HOUR / 60),
        seconds => format!("{}d {}h", seconds / DAY, seconds % DAY / HOUR),
    }
}

/// Reads a zone's name or an offset. `UTC+2` is two hours ahead, as people mean it, though POSIX
/// has the sign the other way round.
fn zone(text: &str) -> Option<TimeZone> {
    let upper = text.to_uppercase().replace('\u{2212}', "-");
    let after = ["UTC", "GMT"]
        .iter()
        .find_map(|name| upper.strip_prefix(name));
    let offset = after.unwrap_or(&upper);
    let Some(digits) = offset.strip_prefix(['+', '-']) else {
        return TimeZone::get(text)
            .ok()
            .or((upper == "Z").then_some(TimeZone::UTC));
    };
    let zero = if digits.split(':').next()?.len() % 2 == 1 {
        "0"
    } else {
        ""
    };
    let padded = format!("{}{zero}{digits}", &offset[..1]);
    DateTimeParser::new().parse_time_zone(padded).ok()
}

/// A time in a zone, with `strftime`'s codes.
pub fn format(time: i64, zone: &TimeZone, codes: &str) -> String {
    let zoned = timestamp(time).to_zoned(zone.clone());
    zoned.strftime(codes).to_string()
}

/// Reads a date and a time of day, with a zone's name or an offset unless there is a `default`.
pub fn parse(text: &str, default: Option<&TimeZone>) -> Result<Zoned> {
    let advice = || format!("write the time as `2030-06-30 23:59 Europe/Madrid`, not `{text}`");
    let words: Vec<&str> = text.split_whitespace().collect();
    let (words, named) = match words.split_last() {
        Some((last, rest)) if last.starts_with(|c: char| !c.is_ascii_digit()) => {
            let unknown = || format!("`{last}` is not a known time zone; {}", advice());
            (rest, Some(zone(last).with_context(unknown)?))
        }
        _ => (&words[..], None),
    };
    let joined = words.join("T");
    let pieces = Pieces::parse(&joined).ok().with_context(advice)?;
    let clock = pieces.time().with_context(advice)?;
    let offset = pieces.to_numeric_offset().map(TimeZone::fixed);
    ensure!(named.is_none() || offset.is_none(), advice());
    let zone = named.or(pieces.to_time_zone()?).or(offset);
    let zone = zone.or(default.cloned());
    let zone = zone.with_context(|| format!("the time has no zone; {}", advice()))?;
    let local = zone.into_ambiguous_zoned(DateTime::from_parts(pieces.date(), clock));
    local.unambiguous().ok().with_context(|| {
        format!("the clocks change at `{text}`; write an offset, such as +01:00, for the zone")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_read_with_its_zone_or_offset() {
        for text in [
            "2030-06-30 23:59 Europe/Madrid",
            " 2030-06-30  23:59:00  europe/madrid",
            "2030-06-30 23:59 +02:00",
            "2030-06-30T23:59:00+02:00",
            "2030-06-30T21:59:00Z",
            "2030-06-30 21:59 UTC",
            "2030-06-30 23:59 UTC+2",
            "2030-06-30 18:59 GMT-3",
            "2030-07-01 03:29 utc+5:30",
            "2030-06-30T23:59[Europe/Madrid]",
        ] {
            let time = parse(text, None).unwrap().timestamp().as_second();
            assert_eq!(rfc_3339(time), "2030-06-30T21:59:00Z", "{text}");
        }
    }

    #[test]
    fn zones_are_known_on_a_machine_without_tzdata() {
        let own = jiff::tz::TimeZoneDatabase::bundled();
        assert!(own.get("Europe/Madrid").is_ok());
    }

    #[test]
    fn a_time_that_could_mean_two_things_is_refused() {
        for (text, cause) in [
            ("2030-06-30 23:59", "has no zone"),
            ("2030-06-30 Europe/Madrid", "write the time as"),
            ("01/02/2030 23:59 UTC", "write the time as"),
            ("2030-06-30 23:59 Madrid", "not a known time zone"),
            ("2030-06-30 23:59 CET+1", "not a known time zone"),
            ("2030-10-27 02:30 Europe/Madrid", "the clocks change"),
        ] {
            let error = parse(text, None).unwrap_err().to_string();
            assert!(error.contains(cause), "{text}: {error}");
        }
    }
}
