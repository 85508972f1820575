/* Plays a heavy tile, and likes one whose numbers it holds more of.
 *
 * Bit `high` of `view->hand[low]` is set for each of its tiles, and `view->plays` is the line so
 * far. `view->ends` are the numbers at the ends of the line, and `view->sizes` counts each
 * seat's tiles. A move lays the tile `low`-`high` at an `end`: 0 for left, 1 for right. */
static int value(const arena_dominoes_turn *turn, arena_dominoes_move move) {
    const arena_dominoes_view *view = turn->view;
    int alike = 0;
    for (int low = 0; low <= view->max_pip; low++) {
        for (int high = low; high <= view->max_pip; high++) {
            bool held = view->hand[low] >> high & 1;
            alike += held && (low == move.low || low == move.high || high == move.low ||
                              high == move.high);
        }
    }
    return move.low + move.high + alike;
}
