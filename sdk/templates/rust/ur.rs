use bot_api::games::ur::{Move, Ur, View, is_shared};

/// Captures if it can, and otherwise moves its leading token.
///
/// A place is -1 for waiting, a tile from 0 to 13, or 14 for home. `view.mine` and `view.theirs`
/// hold the places of the tokens, and `view.roll` is the roll. A move takes a `token` `from` one
/// place `to` another. Both sides share tiles 4 to 11. The rosettes 3, 7 and 13 give another roll.
fn value(view: &View, _seat: usize, candidate: Move) -> i32 {
    let captures = is_shared(candidate.to) && view.theirs.contains(&candidate.to);
    20 * i32::from(captures) + i32::from(candidate.to)
}
