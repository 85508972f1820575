//! Why a game ended: the `end` column of `games.csv`.

use games::Ending;

games::named_enum! {
    /// The way in which a bot forfeited a game. Stored runs hold a kind's place in this list, so a
    /// new kind goes at its end.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub enum FaultKind {
        IllegalMove = "illegal_move",
        Panic = "panic",
        Crash = "crash",
        Timeout = "timeout",
        Memory = "memory",
        Disqualified = "disqualified",
    }
}

/// A game ends by one of its rules, or by a forfeit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum End {
    Rule(Ending),
    Forfeit(FaultKind),
}

impl End {
    /// Every end.
    pub fn all() -> impl Iterator<Item = Self> {
        let rules = Ending::ALL.iter().copied().map(Self::Rule);
        rules.chain(FaultKind::ALL.iter().copied().map(Self::Forfeit))
    }

    /// The number that a record of moves holds for it.
    #[inline]
    pub fn code(self) -> u32 {
        match self {
            Self::Rule(ending) => rule_code(ending as u32),
            Self::Forfeit(kind) => forfeit_code(kind as u32),
        }
    }

    /// `None` for a number that only a newer arena writes.
    #[inline]
    pub fn from_code(code: u32) -> Option<Self> {
        Self::all().find(|end| end.code() == code)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Rule(ending) => ending.name(),
            Self::Forfeit(kind) => kind.name(),
        }
    }

    /// The end with this name, in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::all().find(|end| end.name().eq_ignore_ascii_case(name))
    }
}

// The first five endings and then the first six forfeits are numbered in a row. After those, endings take the
// odd numbers and forfeits the even ones, so that either list can grow and move no other's number.
fn rule_code(index: u32) -> u32 {
    if index < 5 { index } else { 2 * index + 1 }
}

fn forfeit_code(index: u32) -> u32 {
    if index < 6 { index + 5 } else { 2 * index }
}

/// Why a fault happened, where that changes what the arena does or advises.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cause {
    #[default]
    Unknown,
    /// The bot does not play this game.
    OtherGame,
    /// The bot refused the game's options, or its own.
    Declined,
    /// The bot's own file cannot be read.
    Unreadable,
    /// The bot tried something that the sandbox forbids.
    Forbidden,
}

impl Cause {
    /// Every cause, each at the index of its number.
    pub const ALL: [Self; 5] = [
        Self::Unknown,
        Self::OtherGame,
        Self::Declined,
        Self::Unreadable,
        Self::Forbidden,
    ];
}

/// What a bot did wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub kind: FaultKind,
    pub cause: Cause,
    pub message: String,
}

impl Fault {
    pub fn new(kind: FaultKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            cause: Cause::Unknown,
            message: message.into(),
        }
    }

    /// The same fault, with its cause known.
    #[must_use]
    pub fn because(self, cause: Cause) -> Self {
        Self { cause, ..self }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn the_ends_of_release_1_0_keep_their_codes() {
        let names = "normal blocked repetition no_move move_limit \
                     illegal_move panic crash timeout memory disqualified";
        for (code, name) in (0..).zip(names.split(' ')) {
            assert_eq!(End::from_code(code).map(End::name), Some(name));
        }
    }

    #[test]
    fn ends_that_are_yet_to_come_all_get_codes_of_their_own() {
        let codes = (0..50).flat_map(|index| [rule_code(index), forfeit_code(index)]);
        assert_eq!(codes.collect::<HashSet<_>>().len(), 100);
    }
}
