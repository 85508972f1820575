/* Likes the edges, and so the corners most.
 *
 * `turn->view->cells[row][column]` is 0 if empty, and otherwise 1 more than the seat that owns it.
 * A move is a `row` and a `column`, each from 0 to 7. */
static int value(const arena_othello_turn *turn, arena_othello_move move) {
    (void)turn;
    return (move.row == 0 || move.row == 7) + (move.column == 0 || move.column == 7);
}
