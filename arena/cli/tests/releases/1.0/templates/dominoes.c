/* A bot for dominoes. It plays the move with the highest `value`. arena.h describes every type. */

#include "arena.h"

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

/* Returns an index into turn->moves, which holds two or more legal moves.
 * arena_rng_below(turn->rng, n) gives randomness that repeats. One process plays many games at
 * once, so keep nothing about a game in a global. */
static uint32_t choose(const arena_dominoes_turn *turn) {
    uint32_t best = 0;
    for (uint32_t i = 1; i < turn->move_count; i++) {
        if (value(turn, turn->moves[i]) > value(turn, turn->moves[best])) best = i;
    }
    return best;
}

ARENA_EXPORT(dominoes, choose, arena_no_options);
