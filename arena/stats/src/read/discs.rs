//! Whose score comes first in a result between Black and White.
//!
//! Chess gives White's first. Othello counts discs, and gives Black's first.

use super::result::two_scores;

/// The discs of a full Othello board.
const DISCS: f64 = 64.0;

/// What a file shows of its habits, apart from the result itself.
#[derive(Clone, Copy)]
pub struct Habits {
    /// It names Black before White, or the game opens as Othello does.
    pub has_black_first: bool,
    /// `--columns` says which player is `a`.
    pub has_columns: bool,
}

impl Habits {
    /// Whether a result gives player `b`'s count before that of `a`. `columns` are the players'
    /// plain names.
    pub fn is_reversed(self, result: &str, columns: &[String; 2]) -> Result<bool, String> {
        // A win is worth 1 in chess and 2 in draughts. More than that is a count.
        let total = two_scores(result).map_or(0.0, |(first, second)| first + second);
        if total <= 2.0 || *columns != ["white", "black"] {
            return Ok(false);
        }
        if total == DISCS && !self.has_black_first && !self.has_columns {
            return Err(format!(
                "the result {result} may give Black's discs first, as in Othello, or White's; say \
                 whose with --columns a=Black,b=White,result=Result, or with a=White,b=Black"
            ));
        }
        Ok(self.has_black_first)
    }
}

/// Whether a game's moves start with one of Othello's four first moves, such as `1. F5`.
pub fn opens_as_othello(moves: &[u8]) -> bool {
    let moves = moves
        .strip_prefix(b"1.")
        .unwrap_or(moves)
        .trim_ascii_start();
    let is_first = |square: &[u8]| {
        let first_moves = [b"c4", b"d3", b"e6", b"f5"];
        first_moves.iter().any(|m| square.eq_ignore_ascii_case(*m))
    };
    moves.get(..2).is_some_and(is_first)
}
