/* A bot for every game, written against release 1.0. It plays at random, as `random` does, and
 * aborts if a view is not laid out as that release's header says. */

#include "arena.h"

#define PLAY(GAME, HOLDS)                                                                         \
    static uint32_t choose_##GAME(const arena_##GAME##_turn *turn) {                              \
        const arena_##GAME##_view *view = turn->view;                                             \
        const arena_##GAME##_move *last = &turn->moves[turn->move_count - 1];                     \
        if (!(HOLDS)) abort();                                                                    \
        return arena_rng_below(turn->rng, turn->move_count);                                      \
    }                                                                                             \
    ARENA_TABLE(GAME##_table, GAME, choose_##GAME, arena_no_options)

PLAY(ur, view->mine[last->token] == last->from && last->to - last->from == view->roll);
PLAY(backgammon, view->board[last->from[0]] > 0 && last->count > 0);
PLAY(quoridor, view->size == 9 && view->moves_played == turn->history_count && last->code < 3072);
PLAY(oware, view->mover == turn->seat && last->pit < 12);
PLAY(oware_abapa, view->pits[last->pit] > 0 && view->mover == turn->seat);
PLAY(dominoes, view->mover == turn->seat && last->low <= last->high && last->high <= view->max_pip);

const arena_table *arena_bot_table(uint32_t index) {
    const arena_table *tables[] = {&ur_table,    &backgammon_table,  &quoridor_table,
                                   &oware_table, &oware_abapa_table, &dominoes_table};
    return index < 6 ? tables[index] : NULL;
}
