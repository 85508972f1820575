/* Ends in its store if it can, which earns another move, and otherwise sows nearest the store.
 *
 * `view->pits[seat]` counts the seeds in a seat's pits, in the order of sowing, and `view->stores`
 * is what each seat has stored. A move is the `pit` to sow. */
static int value(const arena_kalah_turn *turn, arena_kalah_move move) {
    const arena_kalah_view *view = turn->view;
    int seeds = view->pits[view->mover][move.pit];
    return 100 * (move.pit + seeds == view->pit_count) + move.pit;
}
