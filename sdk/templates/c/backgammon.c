/* Hits what it can, and leaves few of its checkers alone on a point.
 *
 * `view->board[1]` to `[24]` are the points. Its own checkers count up and head for point 1; the
 * opponent's count down. `[25]` is its bar, and `view->dice` the roll. A move is a whole turn:
 * `count` steps, where step n leaves `from[n]`, goes down by `dice[n % 2]`, and hits if bit n of
 * `hits` is set. */
static int value(const arena_backgammon_turn *turn, arena_backgammon_move move) {
    const arena_backgammon_view *view = turn->view;
    int8_t board[sizeof view->board];
    memcpy(board, view->board, sizeof board);
    int worth = 0;
    for (int step = 0; step < move.count; step++) {
        int from = move.from[step], to = from - move.dice[step % 2];
        board[from]--;
        if (to >= 1) board[to] = board[to] < 0 ? 1 : board[to] + 1;
        worth += 2 * (move.hits >> step & 1);
    }
    for (int point = 1; point <= 24; point++) worth -= board[point] == 1;
    return worth;
}
