//! Why a bot is unfit, and what its author can do about it.

use std::fmt::{self, Display};

use arena_core::end::{Cause, Fault, FaultKind};
use arena_core::text::printable_lines;

#[derive(Debug, PartialEq, Eq)]
pub enum Problem {
    Load(Fault),
    /// In a game that it had to itself. Turn 0 is the making of its player.
    Fault {
        fault: Fault,
        seat: usize,
        turn: u32,
    },
    /// A fault that does not recur alone.
    FaultInCompany(Fault),
    /// It answers with a number of the move's own where an index is due, as this explains.
    MoveNumber(String),
}

impl Problem {
    /// Whether the bot only said that the game is not for it.
    pub fn is_refusal(&self) -> bool {
        self.is_other_game() || matches!(self, Self::Load(fault) if fault.cause == Cause::Declined)
    }

    pub fn is_other_game(&self) -> bool {
        matches!(self, Self::Load(fault) if fault.cause == Cause::OtherGame)
    }

    /// A word for programs to test.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Load(_) => "load",
            Self::Fault { fault, .. } | Self::FaultInCompany(fault) => fault.kind.name(),
            Self::MoveNumber(_) => "move_number",
        }
    }

    pub fn remedy(&self) -> &'static str {
        match self {
            Self::Load(fault) | Self::Fault { fault, .. } if fault.cause == Cause::Forbidden => {
                "the sandbox lets it read only its own files, so put its data in its folder and enter the folder, or add :with=PATH; and it cannot write files or use the network"
            }
            Self::Load(fault) => match fault.kind {
                FaultKind::Timeout => {
                    "do less while loading: work out tables beforehand, and read them from a file beside the bot"
                }
                FaultKind::Memory | FaultKind::Panic => remedy(fault.kind),
                _ => {
                    "mend what the message names, in the bot's path, its options or the code that runs as it loads"
                }
            },
            Self::Fault { fault, .. } => remedy(fault.kind),
            Self::FaultInCompany(fault) if fault.kind == FaultKind::Memory => {
                "free what a game takes when that game ends, and put a bound on any cache"
            }
            Self::FaultInCompany(_) => {
                "keep what changes in the player, and none of it in global or static variables: one process plays many games at once"
            }
            Self::MoveNumber(_) => remedy(FaultKind::IllegalMove),
        }
    }
}

fn remedy(kind: FaultKind) -> &'static str {
    match kind {
        FaultKind::IllegalMove => {
            "answer with one of the legal moves that it is given; an index into them counts from 0"
        }
        FaultKind::Panic => "mend the code at the place that the message names",
        FaultKind::Crash | FaultKind::Disqualified => {
            "look for a bad pointer or index, recursion without end, or a call that exits; `arena run`, then `arena replay --rerun`, shows the game and what the bot prints"
        }
        FaultKind::Timeout => {
            "look for a loop or a wait without end, build with optimisation, and search less or stop within the time that it is told; --move-time and --game-time set the clocks"
        }
        FaultKind::Memory => {
            "look for a list or a search that grows without end, and make its tables smaller; --memory sets the limit"
        }
    }
}

impl Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A run's files call any error that a bot reports a panic, which is only Rust's word for it.
        let kind = Some(self.kind())
            .filter(|&kind| kind != FaultKind::Panic.name())
            .unwrap_or("an error");
        f.write_str(&printable_lines(&match self {
            Self::Load(fault) => format!("it does not load: {}", fault.message),
            Self::Fault { fault, seat, turn } => {
                let (seat, message) = (seat + 1, &fault.message);
                match turn {
                    0 => format!("{kind} in seat {seat}, as its player was made: {message}"),
                    _ => format!("{kind} in seat {seat}, at turn {turn}: {message}"),
                }
            }
            Self::FaultInCompany(fault) => format!(
                "{kind} among other games, but not when that game is played alone: {}",
                fault.message
            ),
            Self::MoveNumber(explanation) => explanation.clone(),
        }))
    }
}
