//! Dominoes in words: moves, draws and errors. A move's error is the rule that it breaks.

use std::fmt::{self, Display};

use super::{Dominoes, LEFT, Move, RIGHT, Stage, Tile, Tiles};
use crate::{Game, OptionError, Options};

impl Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let end = if self.end == LEFT { 'L' } else { 'R' };
        write!(f, "{}-{}{end}", self.low, self.high)
    }
}

/// Reads a tile, its numbers in either order, and an end.
fn read(text: &str) -> Option<(Tile, u8)> {
    let text: String = text.split_whitespace().collect();
    let &[a @ b'0'..=b'9', b'-' | b'|', b @ b'0'..=b'9', end] = text.as_bytes() else {
        return None;
    };
    let end = match end.to_ascii_uppercase() {
        b'L' => LEFT,
        b'R' => RIGHT,
        _ => return None,
    };
    Some((Tile::new(a - b'0', b - b'0'), end))
}

pub(super) fn parse_move(game: &Dominoes, text: &str) -> Result<Move, String> {
    let (tile, end) = read(text).ok_or("write a tile and an end, such as 3-5L or 3-5R")?;
    match game.stage {
        Stage::Move => {}
        Stage::Over(_) => return Err("the game is over".to_owned()),
        _ => return Err("a tile must be dealt or drawn first".to_owned()),
    }
    let ends_differ = game.ends().is_some_and(|[left, right]| left != right);
    let wanted = Move::new(tile, if ends_differ { end } else { LEFT });
    if game.moves().contains(&wanted) {
        return Ok(wanted);
    }
    Err(match game.ends() {
        _ if !game.hand(game.mover()).contains(tile) => {
            format!("seat {} does not hold {tile}", game.mover() + 1)
        }
        None => "the highest double must be led".to_owned(),
        Some([left, _]) if end == LEFT => format!("a tile must match the left end, {left}"),
        Some([_, right]) => format!("a tile must match the right end, {right}"),
    })
}

pub(super) fn describe_chance(game: &Dominoes, tile: Tile, viewer: Option<usize>) -> String {
    let tile = match viewer.is_none_or(|viewer| viewer == game.mover()) {
        true => tile.to_string(),
        false => "a tile".to_owned(),
    };
    match game.stage {
        Stage::Deal => format!("is dealt {tile}"),
        _ => format!("draws {tile}"),
    }
}

/// Blames the last option given, as the defaults fit together.
pub(super) fn too_few_tiles(
    options: &Options,
    players: usize,
    hand: usize,
    max_pip: u8,
) -> OptionError {
    let (key, value) = options.iter().last().unwrap_or_default();
    let (needed, tiles) = (players * hand, Tiles::up_to(max_pip).len());
    let rule = format!(
        "players={players} with hand={hand} needs {needed} tiles, \
         but the set for max-pip={max_pip} has only {tiles}"
    );
    OptionError::invalid(key, value, rule)
}
