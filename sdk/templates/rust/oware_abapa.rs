use bot_api::games::oware_abapa::{Move, OwareAbapa, View};

/// Aims its last seed at an opponent's pit of one or two, which captures.
///
/// `view.pits` counts the seeds in each of the 12 pits, in the order of sowing. Seat 0 owns pits 0
/// to 5, and `view.points` is what each seat has taken. A move is the `pit` to sow.
fn value(view: &View, seat: usize, candidate: Move) -> i32 {
    let pit = usize::from(candidate.pit);
    let seeds = usize::from(view.pits[pit]);
    let last = (pit + seeds) % 12;
    i32::from(seeds < 12 && last / 6 != seat && matches!(view.pits[last], 1 | 2))
}
