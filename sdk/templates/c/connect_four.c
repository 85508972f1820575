/* Plays near the middle, and likes to build on a disc of its own.
 *
 * `view->cells[column][row]` is 0 if empty, and otherwise 1 more than the seat that owns it. Row 0
 * is at the bottom. A move is the `column` to drop a disc into. */
static int value(const arena_connect_four_turn *turn, arena_connect_four_move move) {
    const arena_connect_four_view *view = turn->view;
    int top = 0, off_centre = 2 * move.column + 1 - view->columns;
    for (int row = 0; view->cells[move.column][row] != 0; row++) top = view->cells[move.column][row];
    return 5 * (top == view->mover + 1) - (off_centre < 0 ? -off_centre : off_centre);
}
