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
