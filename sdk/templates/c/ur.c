/* Captures if it can, and otherwise moves its leading token.
 *
 * A place is -1 for waiting, a tile from 0 to 13, or 14 for home. `view->mine` and
 * `view->theirs` hold the places of the tokens, and `view->roll` is the roll. A move takes a
 * `token` `from` one place `to` another. Both sides share tiles 4 to 11. The rosettes 3, 7 and
 * 13 give another roll. */
static int value(const arena_ur_turn *turn, arena_ur_move move) {
    const arena_ur_view *view = turn->view;
    bool captures = false;
    for (int token = 0; token < view->pieces; token++) {
        if (move.to >= 4 && move.to <= 11 && view->theirs[token] == move.to) captures = true;
    }
    return 20 * captures + move.to;
}
