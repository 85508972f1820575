/* Steps towards its goal, and places no walls. It cannot yet find its way round one.
 *
 * `view->pawns` and `view->walls_left` are by seat, and `view->walls` holds the walls on the
 * board. Seat 0 heads for row 0, and seat 1 for row `view->size - 1`. A move's `code` is column
 * + 32 x row + 1024 x kind: 0 for the pawn, 1 for a horizontal wall and 2 for a vertical one. */
static int value(const arena_quoridor_turn *turn, arena_quoridor_move move) {
    const arena_quoridor_view *view = turn->view;
    int row = move.code / 32 % 32, kind = move.code / 1024;
    int goal = turn->seat == 0 ? 0 : view->size - 1;
    return kind == 0 ? -abs(row - goal) : -100;
}
