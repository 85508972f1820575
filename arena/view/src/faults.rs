//! A run's faults as people read them: grouped, and with the cause first.

use std::collections::BTreeMap;

use arena_core::end::FaultKind;
use arena_core::text::{printable, restore_lines};
use arena_run::FaultRow;

/// A longer cause is cut. The whole message is always kept beside it.
const MAX_CAUSE_CHARS: usize = 300;

/// What a fault said. Both parts are safe to print.
#[derive(Debug, PartialEq, Eq)]
pub struct Message {
    /// One line, such as `KeyError: 'depth'`.
    pub cause: String,
    /// The rest, on its own lines. It is empty if the cause is all there is.
    pub details: String,
}

impl Message {
    /// Takes a message as a run stores it.
    pub fn new(stored: &str) -> Self {
        let whole = restore_lines(stored);
        let first_line = whole.lines().next().unwrap_or_default();
        let names_it = |exception: &&str| {
            let name = exception.split([':', '\n']).next().unwrap_or_default();
            whole.contains('\n') && first_line.contains(name)
        };
        // What the bot printed follows, and may hold the traceback of an error that it caught.
        let own = whole
            .split("\nThe end of what it printed:")
            .next()
            .unwrap_or_default();
        let exception = python_exception(own).filter(|exception| !names_it(exception));
        let mut cause = printable(exception.unwrap_or(first_line));
        if let Some((cut, _)) = cause.char_indices().nth(MAX_CAUSE_CHARS) {
            cause.replace_range(cut.., "…");
        }
        let details = match whole.strip_prefix(&cause) {
            Some(rest) if rest.is_empty() || rest.starts_with('\n') => rest.trim_matches('\n'),
            _ => &whole,
        };
        let details = details.to_owned();
        Self { cause, details }
    }
}

/// The end of a Python traceback, where it says what went wrong.
fn python_exception(text: &str) -> Option<&str> {
    let last_frame = &text[text.rfind("File \"")?..];
    let mut lines = last_frame
        .match_indices('\n')
        .map(|(at, _)| &last_frame[at + 1..]);
    lines.find(|rest| rest.starts_with(char::is_alphabetic))
}

/// One bot's faults of one kind.
pub struct FaultGroup<'a> {
    /// The first that cost a game, or else the first.
    pub example: &'a FaultRow,
    pub forfeits: u64,
    /// Those that did not recur when their game was played alone.
    pub unconfirmed: u64,
}

impl FaultGroup<'_> {
    /// Whether it only records that the bot was put out of the run.
    pub fn is_disqualification(&self) -> bool {
        self.example.kind == FaultKind::Disqualified.name()
    }
}

/// A group for each value of `key`, in the order of those.
pub fn group_by<'a, K: Ord>(
    faults: impl IntoIterator<Item = &'a FaultRow>,
    key: impl Fn(&'a FaultRow) -> K,
) -> Vec<FaultGroup<'a>> {
    let mut groups = BTreeMap::new();
    for fault in faults {
        let group = groups.entry(key(fault)).or_insert(FaultGroup {
            example: fault,
            forfeits: 0,
            unconfirmed: 0,
        });
        if fault.forfeit && group.forfeits == 0 {
            group.example = fault;
        }
        group.forfeits += u64::from(fault.forfeit);
        group.unconfirmed += u64::from(!fault.forfeit);
    }
    groups.into_values().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const TRACEBACK: &str = "Traceback (most recent call last):\n  File \"a.py\", line 1, in f\n    \
        if x: raise KeyError(x)\nKeyError: 'x y'";

    #[test]
    fn the_cause_is_found_wherever_python_put_it() {
        let printed = format!("exited with status 1; its last output: {TRACEBACK}");
        for whole in [TRACEBACK, &printed] {
            let message = Message::new(whole);
            assert_eq!(
                [&message.cause, &message.details],
                ["KeyError: 'x y'", whole]
            );
        }
        let led = Message::new(&format!("KeyError: 'x y' (a.py, line 1)\n{TRACEBACK}"));
        assert_eq!(
            [&led.cause, &led.details],
            ["KeyError: 'x y' (a.py, line 1)", TRACEBACK]
        );
    }

    #[test]
    fn a_short_message_is_all_cause_and_a_long_one_is_kept_whole() {
        assert_eq!(Message::new("chose move 99 of 3").details, "");
        let long = "é".repeat(400);
        assert_eq!(Message::new(&long).details, long);
    }
}
