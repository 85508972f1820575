use bot_api::games::dominoes::{Dominoes, Move, View};

/// Plays a heavy tile, and likes one whose numbers it holds more of.
///
/// `view.tiles()` is its hand, and `view.turns()` all that has happened. `view.ends` are the
/// numbers at the ends of the line, and `view.sizes` counts each seat's tiles. A move lays the tile
/// `low`-`high` at an `end`: 0 for left, 1 for right.
fn value(view: &View, _seat: usize, candidate: Move) -> i32 {
    let (low, high) = (candidate.low, candidate.high);
    let hand = view.tiles().iter().map(|tile| tile.halves());
    let alike = hand.filter(|tile| tile.contains(&low) || tile.contains(&high));
    i32::from(low + high) + alike.count() as i32
}
