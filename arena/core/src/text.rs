//! Making untrusted text safe to show.

use std::borrow::Cow;

/// One line with no control character, so that it cannot steer a terminal.
pub fn printable(text: &str) -> String {
    let reorders = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let safe = |c: char| match c {
        _ if c.is_whitespace() => ' ',
        _ if c.is_control() || reorders(c) => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    text.trim().chars().map(safe).collect()
}

/// As [`printable`], but keeps the lines and their indents, as a traceback needs.
pub fn printable_lines(text: &str) -> String {
    let line = |line: &str| {
        let indent = line.chars().take_while(|c| c.is_whitespace()).count();
        let line = " ".repeat(indent) + &printable(line);
        line.trim_end().to_owned()
    };
    text.trim().lines().map(line).collect::<Vec<_>>().join("\n")
}

/// What stands for a line break where several lines must be stored as one.
const LINE_BREAK: &str = " ↵ ";

/// Like [`printable`], but [`restore_lines`] can bring back the line breaks.
pub fn one_line(text: &str) -> String {
    printable(&text.trim().lines().collect::<Vec<_>>().join(LINE_BREAK))
}

/// Text with its line breaks, those of [`one_line`] included, and each line safe to print.
pub fn restore_lines(text: &str) -> String {
    let indented = |line: &str| {
        let indent = line.trim_end().chars().take_while(|c| c.is_whitespace());
        " ".repeat(indent.count()) + &printable(line)
    };
    let lines = text.trim().lines().flat_map(|line| line.split(LINE_BREAK));
    lines.map(indented).collect::<Vec<_>>().join("\n")
}

/// Text that a spreadsheet will not take for a formula.
pub fn spreadsheet_text(text: &str) -> Cow<'_, str> {
    if text.starts_with(['=', '+', '-', '@']) {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

/// A count as people read it, such as `10,000`.
pub fn with_commas(count: u64) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", with_commas(count / 1000), count % 1000),
    }
}
