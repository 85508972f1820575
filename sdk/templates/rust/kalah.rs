use bot_api::games::kalah::{Kalah, Move, View};

/// Ends in its store if it can, which earns another move, and otherwise sows nearest the store.
///
/// `view.pits[seat]` counts the seeds in a seat's pits, in the order of sowing, and `view.stores`
/// is what each seat has stored. A move is the `pit` to sow.
fn value(view: &View, seat: usize, candidate: Move) -> i32 {
    let seeds = view.pits[seat][usize::from(candidate.pit)];
    100 * i32::from(candidate.pit + seeds == view.pit_count) + i32::from(candidate.pit)
}
