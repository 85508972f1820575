//! The lines of the Quoridor Text Protocol that both an engine and its referee need.

use games::quoridor::{Kind, Move};

/// By seat.
pub const COLOURS: [&str; 2] = ["black", "white"];

/// A reply's text, as bytes: engines have been seen to answer with uninitialised memory.
#[derive(Debug, PartialEq, Eq)]
pub enum Reply {
    Success(Vec<u8>),
    Failure(Vec<u8>),
}

impl Reply {
    /// The reply that a line begins, if it begins one.
    pub fn parse(line: &[u8]) -> Option<Self> {
        match line.trim_ascii() {
            // A rule in a banner or a diagram.
            [b'=', b'=', ..] => None,
            [b'=', text @ ..] => Some(Self::Success(text.trim_ascii().into())),
            [b'?', text @ ..] => Some(Self::Failure(text.trim_ascii().into())),
            _ => None,
        }
    }

    /// The whole reply, with the empty line that closes it. Several lines start below the sign.
    pub fn to_bytes(&self) -> Vec<u8> {
        let (sign, text): (&[u8], _) = match self {
            Self::Success(text) if text.contains(&b'\n') => (b"=\n", text),
            Self::Success(text) => (b"= ", text),
            Self::Failure(text) => (b"? ", text),
        };
        [sign, text, b"\n\n"].concat()
    }
}

/// A `genmove` reply in the game's own notation: `D9 horizontal # best` becomes `D9 h`.
pub fn without_remarks(text: &str) -> &str {
    let text = text.split('#').next().unwrap_or_default().trim_end();
    let lower = text.to_ascii_lowercase();
    let spelt = ["horizontal", "vertical"].into_iter();
    let initial = spelt.filter_map(|word| lower.strip_suffix(word)).next();
    initial.map_or(text, |before| &text[..=before.len()])
}

/// A move's cell, with a capital column, and its orientation if it is a wall.
pub fn move_words(played: Move) -> (String, Option<&'static str>) {
    let way = match played.kind() {
        Kind::Pawn => None,
        Kind::Horizontal => Some("horizontal"),
        Kind::Vertical => Some("vertical"),
    };
    (played.cell().to_string().to_uppercase(), way)
}

/// The command that tells an engine of a move, in the form that every engine has been tried with.
pub fn play_command(seat: usize, played: Move) -> String {
    match move_words(played) {
        (cell, None) => format!("playmove {} {cell}", COLOURS[seat]),
        (cell, Some(way)) => format!("playwall {} {cell} {way}", COLOURS[seat]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_sign_begins_a_reply() {
        let success = |text: &[u8]| Some(Reply::Success(text.into()));
        assert_eq!(Reply::parse(b" = E8\r\n"), success(b"E8"));
        assert_eq!(Reply::parse(b"= \xc014\n"), success(b"\xc014"));
        assert_eq!(Reply::parse(b"=\n"), success(b""));
        assert_eq!(Reply::parse(b"? no\n"), Some(Reply::Failure(b"no".into())));
        assert_eq!(Reply::parse(b"# = e8\n"), None);
        assert_eq!(Reply::parse(b"=== Engine 1.0 ===\n"), None);
    }

    #[test]
    fn an_orientation_may_be_spelt_out() {
        assert_eq!(without_remarks("D9 Horizontal # best"), "D9 H");
        assert_eq!(without_remarks("é vertical"), "é v");
        assert_eq!(without_remarks("E8"), "E8");
    }
}
