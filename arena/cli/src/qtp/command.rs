//! What a controller asks.

use arena_seat::qtp::COLOURS;

pub const NAMES: [&str; 13] = [
    "name",
    "known_command",
    "list_commands",
    "quit",
    "boardsize",
    "clear_board",
    "walls",
    "playmove",
    "playwall",
    "genmove",
    "undo",
    "winner",
    "showboard",
];

/// Why a command fails, in the protocol's words.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("unknown command")]
    UnknownCommand,
    #[error("invalid syntax")]
    InvalidSyntax,
    #[error("illegal move")]
    IllegalMove,
    #[error("unacceptable size")]
    UnacceptableSize,
    #[error("too many walls")]
    TooManyWalls,
    #[error("cannot undo")]
    CannotUndo,
    #[error("game is over")]
    GameOver,
    #[error("the bot failed: {0}")]
    BotFailed(String),
}

#[derive(Debug, PartialEq, Eq)]
pub enum Command {
    Name,
    Known(bool),
    List,
    Quit,
    BoardSize(usize),
    ClearBoard,
    Walls(usize),
    /// A seat, and its move in the game's own notation.
    Play(usize, String),
    GenMove(usize),
    Undo(usize),
    Winner,
    ShowBoard,
}

impl Command {
    /// Reads one line, whose ending may be left on. An empty line or a comment is `None`.
    /// Control characters other than tabs are discarded.
    pub fn parse(line: &[u8]) -> Option<Result<Self, Refusal>> {
        let mut line = String::from_utf8_lossy(line).to_ascii_lowercase();
        line.retain(|c| c == '\t' || !c.is_ascii_control());
        if line.is_empty() || line.starts_with('#') {
            return None;
        }
        let words = line.split_ascii_whitespace();
        let words: Vec<&str> = words.take_while(|word| !word.starts_with('#')).collect();
        Some(Self::from_words(&words))
    }

    fn from_words(words: &[&str]) -> Result<Self, Refusal> {
        Ok(match *words {
            ["name", ..] => Self::Name,
            ["known_command", name, ..] => Self::Known(NAMES.contains(&name)),
            ["list_commands", ..] => Self::List,
            ["quit", ..] => Self::Quit,
            ["boardsize", size, ..] => Self::BoardSize(number(size)?),
            ["clear_board", ..] => Self::ClearBoard,
            ["walls", count, ..] => Self::Walls(number(count)?),
            ["playmove", colour, at, ..] => Self::Play(seat(colour)?, cell(at)?.to_owned()),
            ["playwall", colour, at, way, ..] => {
                let (seat, way) = (seat(colour)?, one_of(["horizontal", "vertical"], way)?);
                Self::Play(seat, [cell(at)?, ["h", "v"][way]].concat())
            }
            ["genmove", colour, ..] => Self::GenMove(seat(colour)?),
            ["undo"] => Self::Undo(1),
            ["undo", count, ..] => match count.strip_prefix('-') {
                Some(count) => return number(count).and(Err(Refusal::CannotUndo)),
                None => Self::Undo(number(count)?),
            },
            ["winner", ..] => Self::Winner,
            ["showboard", ..] => Self::ShowBoard,
            [name, ..] if NAMES.contains(&name) => return Err(Refusal::InvalidSyntax),
            _ => return Err(Refusal::UnknownCommand),
        })
    }
}

/// A number too large to hold is as good as any other that is too large.
fn number(word: &str) -> Result<usize, Refusal> {
    if !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit()) {
        Ok(word.parse().unwrap_or(usize::MAX))
    } else {
        Err(Refusal::InvalidSyntax)
    }
}

/// The index of the name that a word spells out, or is the initial of.
fn one_of(names: [&str; 2], word: &str) -> Result<usize, Refusal> {
    let index = (names.iter()).position(|&name| word == name || word == &name[..1]);
    index.ok_or(Refusal::InvalidSyntax)
}

fn seat(colour: &str) -> Result<usize, Refusal> {
    one_of(COLOURS, colour)
}

/// The rules read the rest. They would take `a3h` for a wall.
fn cell(word: &str) -> Result<&str, Refusal> {
    let ends_with_row = word.ends_with(|c: char| c.is_ascii_digit());
    ends_with_row.then_some(word).ok_or(Refusal::IllegalMove)
}
