/* A bot for backgammon. It plays the move with the highest `value`. arena.h describes every type. */

#include "arena.h"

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

/* Returns an index into turn->moves, which holds two or more legal moves.
 * arena_rng_below(turn->rng, n) gives randomness that repeats. One process plays many games at
 * once, so keep nothing about a game in a global. */
static uint32_t choose(const arena_backgammon_turn *turn) {
    uint32_t best = 0;
    for (uint32_t i = 1; i < turn->move_count; i++) {
        if (value(turn, turn->moves[i]) > value(turn, turn->moves[best])) best = i;
    }
    return best;
}

ARENA_EXPORT(backgammon, choose, arena_no_options);
