/* A bot for quoridor. It plays the move with the highest `value`. arena.h describes every type. */

#include "arena.h"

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

/* Returns an index into turn->moves, which holds two or more legal moves.
 * arena_rng_below(turn->rng, n) gives randomness that repeats. One process plays many games at
 * once, so keep nothing about a game in a global. */
static uint32_t choose(const arena_quoridor_turn *turn) {
    uint32_t best = 0;
    for (uint32_t i = 1; i < turn->move_count; i++) {
        if (value(turn, turn->moves[i]) > value(turn, turn->moves[best])) best = i;
    }
    return best;
}

ARENA_EXPORT(quoridor, choose, arena_no_options);
