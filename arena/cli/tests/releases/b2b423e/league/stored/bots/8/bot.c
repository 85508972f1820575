/* A bot for ur. It plays the move with the highest `value`. arena.h describes every type. */

#include "arena.h"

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

/* Returns an index into turn->moves, which holds two or more legal moves.
 * arena_rng_below(turn->rng, n) gives randomness that repeats. One process plays many games at
 * once, so keep nothing about a game in a global. */
static uint32_t choose(const arena_ur_turn *turn) {
    uint32_t best = 0;
    for (uint32_t i = 1; i < turn->move_count; i++) {
        if (value(turn, turn->moves[i]) > value(turn, turn->moves[best])) best = i;
    }
    return best;
}

ARENA_EXPORT(ur, choose, arena_no_options);
