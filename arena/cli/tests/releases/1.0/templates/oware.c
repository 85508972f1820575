/* A bot for oware. It plays the move with the highest `value`. arena.h describes every type. */

#include "arena.h"

/* Sows the pit nearest to the opponent's row, with the colour that it has more of first.
 *
 * `view->red`, `view->black` and `view->special` count the seeds in each of the 12 pits. Seat 0
 * owns pits 0 to 5, and `view->points` is what each seat has taken. A move has a `pit`, the
 * `colour` that falls first (0 red, 1 black, or 2 to place a special seed), and the `place` at
 * which the pit's special seeds fall. */
static int value(const arena_oware_turn *turn, arena_oware_move move) {
    const arena_oware_view *view = turn->view;
    int larger = view->black[move.pit] > view->red[move.pit];
    return 2 * move.pit + (move.colour == larger);
}

/* Returns an index into turn->moves, which holds two or more legal moves.
 * arena_rng_below(turn->rng, n) gives randomness that repeats. One process plays many games at
 * once, so keep nothing about a game in a global. */
static uint32_t choose(const arena_oware_turn *turn) {
    uint32_t best = 0;
    for (uint32_t i = 1; i < turn->move_count; i++) {
        if (value(turn, turn->moves[i]) > value(turn, turn->moves[best])) best = i;
    }
    return best;
}

ARENA_EXPORT(oware, choose, arena_no_options);
