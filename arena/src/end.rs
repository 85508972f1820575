//! Why a game ended: the `end` column of `games.csv`.

use games::Ending;

/// The way in which a bot forfeited a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FaultKind {
    IllegalMove,
    Panic,
    Crash,
    Timeout,
    Memory,
    Disqualified,
}

impl FaultKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::IllegalMove => "illegal_move",
            Self::Panic => "panic",
            Self::Crash => "crash",
            Self::Timeout => "timeout",
            Self::Memory => "memory",
            Self::Disqualified => "disqualified",
        }
    }
}

/// A game ends by one of its rules, or by a forfeit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum End {
    Rule(Ending),
    Forfeit(FaultKind),
}

impl End {
    /// Every end. Stored records hold an index into this list, so it only grows at its end.
    pub const ALL: [Self; 11] = [
        Self::Rule(Ending::Normal),
        Self::Rule(Ending::Blocked),
        Self::Rule(Ending::Repetition),
        Self::Rule(Ending::NoMove),
        Self::Rule(Ending::MoveLimit),
        Self::Forfeit(FaultKind::IllegalMove),
        Self::Forfeit(FaultKind::Panic),
        Self::Forfeit(FaultKind::Crash),
        Self::Forfeit(FaultKind::Timeout),
        Self::Forfeit(FaultKind::Memory),
        Self::Forfeit(FaultKind::Disqualified),
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Rule(ending) => ending.name(),
            Self::Forfeit(kind) => kind.name(),
        }
    }

    /// The end with this name, in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        let mut all = Self::ALL.into_iter();
        all.find(|end| end.name().eq_ignore_ascii_case(name))
    }
}
