/* Aims its last seed at an opponent's pit of one or two, which captures.
 *
 * `view->pits` counts the seeds in each of the 12 pits, in the order of sowing. Seat 0 owns pits
 * 0 to 5, and `view->points` is what each seat has taken. A move is the `pit` to sow. */
static int value(const arena_oware_abapa_turn *turn, arena_oware_abapa_move move) {
    const arena_oware_abapa_view *view = turn->view;
    int seeds = view->pits[move.pit], last = (move.pit + seeds) % 12;
    return seeds < 12 && last / 6 != view->mover && view->pits[last] >= 1 && view->pits[last] <= 2;
}
