/* A bot for oware-abapa. It plays the move with the highest `value`. arena.h describes every type. */

#include "arena.h"

/* Aims its last seed at an opponent's pit of one or two, which captures.
 *
 * `view->pits` counts the seeds in each of the 12 pits, in the order of sowing. Seat 0 owns pits
 * 0 to 5, and `view->points` is what each seat has taken. A move is the `pit` to sow. */
static int value(const arena_oware_abapa_turn *turn, arena_oware_abapa_move move) {
    const arena_oware_abapa_view *view = turn->view;
    int seeds = view->pits[move.pit], last = (move.pit + seeds) % 12;
    return seeds < 12 && last / 6 != view->mover && view->pits[last] >= 1 && view->pits[last] <= 2;
}

/* Returns an index into turn->moves, which holds two or more legal moves.
 * arena_rng_below(turn->rng, n) gives randomness that repeats. One process plays many games at
 * once, so keep nothing about a game in a global. */
static uint32_t choose(const arena_oware_abapa_turn *turn) {
    uint32_t best = 0;
    for (uint32_t i = 1; i < turn->move_count; i++) {
        if (value(turn, turn->moves[i]) > value(turn, turn->moves[best])) best = i;
    }
    return best;
}

ARENA_EXPORT(oware_abapa, choose, arena_no_options);
