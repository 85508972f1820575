//! The text and numbers in one cell.

use std::borrow::Cow;

use arena_core::text::printable;
use encoding_rs::WINDOWS_1252;

/// A cell's text, without the space around it. What is not UTF-8 is read as Windows-1252, in which
/// Excel saves plain "CSV".
pub fn text(cell: &[u8]) -> Cow<'_, str> {
    let text = match str::from_utf8(cell) {
        Ok(text) => Cow::Borrowed(text),
        Err(_) => WINDOWS_1252.decode_without_bom_handling(cell).0,
    };
    match text {
        Cow::Borrowed(text) => trimmed(text).into(),
        Cow::Owned(text) => trimmed(&text).to_owned().into(),
    }
}

fn trimmed(text: &str) -> &str {
    // 0x1a is the end-of-file mark of DOS, and a power cut can leave zeros.
    let padding = |c: char| c.is_whitespace() || "\u{feff}\u{200b}\x1a\0".contains(c);
    let inner = text.trim_matches(padding);
    // After `, ` a quote is not the first thing in its cell, so the CSV reader has left it there.
    match inner.strip_prefix('"').and_then(|t| t.strip_suffix('"')) {
        Some(unquoted) if text.starts_with(' ') => unquoted.trim(),
        _ => inner,
    }
}

/// A column's name in lower case, without spaces or marks: `Bot 1` and `bot_1` are both `bot1`.
pub fn plain(name: &[u8]) -> String {
    let name = text(name).to_lowercase();
    name.chars().filter(|c| c.is_alphanumeric()).collect()
}

/// Whether a cell holds nothing but space.
pub fn is_blank(cell: &[u8]) -> bool {
    cell.is_empty() || text(cell).is_empty()
}

/// Whether a cell is blank, or holds what R, pandas or a database writes for a missing value.
pub fn is_missing(cell: &[u8]) -> bool {
    const MARKS: [&str; 9] = ["", "-", "na", "n/a", "#n/a", "nan", "null", "none", "\\n"];
    let is_mark = |text: Cow<str>| MARKS.iter().any(|mark| text.eq_ignore_ascii_case(mark));
    cell.is_empty() || is_mark(text(cell))
}

/// A cell as an error message shows it.
pub fn quoted(cell: &[u8]) -> String {
    let start: String = text(cell).chars().take(40).collect();
    format!("`{}`", printable(&start))
}

/// A number from 0 to 1, such as `0.5`, `0,5`, `50 %`, `1/2` or `½`.
#[inline]
pub fn score(cell: &[u8]) -> Option<f64> {
    match cell {
        [digit @ b'0'..=b'1'] => Some((digit - b'0').into()),
        b"0.5" => Some(0.5),
        _ => real(&text(cell)).filter(|score| (0.0..=1.0).contains(score)),
    }
}

/// Any finite number, such as `-2`, `0,5`, `50 %`, `1/2` or `½`.
pub fn real(text: &str) -> Option<f64> {
    let decimal = |text: &str| {
        let respelled = || text.trim().replace(',', ".").replace('−', "-").parse();
        text.parse::<f64>().or_else(|_| respelled()).ok()
    };
    let value = if let Some(percent) = text.strip_suffix('%') {
        decimal(percent)? / 100.0
    } else if let Some((above, below)) = text.split_once('/') {
        decimal(above)? / decimal(below)?
    } else if text == "½" {
        0.5
    } else {
        decimal(text)?
    };
    value.is_finite().then_some(value)
}

/// A number of plain digits, as the arena writes it.
#[inline]
pub fn digits(cell: &[u8]) -> Option<u64> {
    let append = |value: u64, digit: &u8| {
        let is_digit = digit.is_ascii_digit();
        is_digit.then(|| value * 10 + u64::from(digit - b'0'))
    };
    let fits = (1..=19).contains(&cell.len());
    fits.then(|| cell.iter().try_fold(0, append))?
}

/// A whole number such as `-1234`, `1234.0`, `1,234` or `1 234`.
pub fn whole(cell: &[u8]) -> Option<i128> {
    let text = &*text(cell);
    let with_zero_fraction = || {
        let (digits, fraction) = text.rsplit_once(['.', ','])?;
        let zero = fraction.bytes().all(|digit| digit == b'0');
        ungrouped(digits).filter(|_| zero)
    };
    let exact = |value: &f64| value.fract() == 0.0 && value.abs() < 1e15;
    let as_real = || real(text).filter(exact).map(|value| value as i128);
    ungrouped(text).or_else(with_zero_fraction).or_else(as_real)
}

/// Digits, which one kind of mark may set in groups of three.
fn ungrouped(text: &str) -> Option<i128> {
    const MARKS: [char; 7] = [',', '.', ' ', '\'', '’', '\u{a0}', '\u{202f}'];
    let Some(mark) = text.chars().find(|c| MARKS.contains(c)) else {
        return text.parse().ok();
    };
    let mut groups = text.split(mark);
    let first = groups.next()?.trim_start_matches('-');
    let grouped = (1..=3).contains(&first.len()) && groups.all(|group| group.len() == 3);
    grouped.then(|| text.replace(mark, "").parse().ok())?
}

/// Whether a cell is like `7.000` or `7,000`, which is seven in one country and seven thousand
/// in the next.
pub fn is_ambiguous(cell: &[u8]) -> bool {
    let before = match cell.trim_ascii() {
        [before @ .., b'.' | b',', b'0', b'0', b'0'] => before,
        _ => return false,
    };
    matches!(whole(before), Some(-999..=-1 | 1..=999))
}
