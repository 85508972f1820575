/* The arena's interface for bots in C (11 or later) and C++ (11 or later). MIT licence.
 *
 *     #include "arena.h"
 *
 *     static uint32_t choose(const arena_ur_turn *turn) {
 *         return arena_rng_below(turn->rng, turn->move_count);
 *     }
 *
 *     ARENA_EXPORT(ur, choose, arena_no_options);
 *
 * Part 1 is the ABI, and part 2 each game's view and move. Part 3 is conveniences, which are
 * compiled into the bot: the arena knows nothing of them. */

#ifndef ARENA_H
#define ARENA_H

#include <assert.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __cplusplus
#include <exception>
extern "C" {
#endif

/* BEGIN GENERATED. To renew: UPDATE_HEADER=1 cargo test -p bot-api --test header */
/* END GENERATED */

/* ---- 3. Conveniences ---- */

/* The one function that a library exports. It gives the tables by their index from 0, and NULL
 * past the last. ARENA_EXPORT defines it. */
__attribute__((visibility("default"))) const arena_table *arena_bot_table(uint32_t index);

/* A generator (xoshiro256++) that gives the same numbers as a Rust bot's. */
typedef struct arena_rng {
    uint64_t state[4];
} arena_rng;

/* A generator with the seed that `create` is told. */
static inline arena_rng arena_rng_new(const uint8_t seed[32]) {
    arena_rng rng = {{0}};
    for (int byte = 0; byte < 32; byte++) {
        rng.state[byte / 8] |= (uint64_t)seed[byte] << 8 * (byte % 8);
    }
    return rng;
}

/* The next 64 bits. */
static inline uint64_t arena_rng_next(arena_rng *rng) {
    uint64_t *s = rng->state;
    uint64_t first = s[0], sum = first + s[3], shifted = s[1] << 17;
    s[2] ^= s[0];
    s[3] ^= s[1];
    s[1] ^= s[2];
    s[0] ^= s[3];
    s[2] ^= shifted;
    s[3] = s[3] << 45 | s[3] >> 19;
    return (sum << 23 | sum >> 41) + first;
}

/* A number from 0 to `bound - 1`, each as likely. `bound` is at least 1. */
static inline uint32_t arena_rng_below(arena_rng *rng, uint32_t bound) {
    for (;;) {
        uint64_t product = (arena_rng_next(rng) >> 32) * bound;
        if ((uint32_t)product >= (0u - bound) % bound) return (uint32_t)(product >> 32);
    }
}

/* A number from 0 up to, but not including, 1. */
static inline double arena_rng_unit(arena_rng *rng) {
    return (double)(arena_rng_next(rng) >> 32) / 4294967296.0;
}

/* Refuses to play, from `load`, with a reason as for printf. It gives NULL, for `load` to return. */
__attribute__((format(printf, 2, 3))) static inline void *
arena_decline(arena_failure *failure, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure->message, sizeof failure->message, format, arguments);
    va_end(arguments);
    failure->kind = ARENA_FAILURE_DECLINED;
    return NULL;
}

static inline const char *arena_private_find(const arena_key_value *options, uint32_t count,
                                             const char *key) {
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(options[i].key, key) == 0) return options[i].value;
    }
    return NULL;
}

/* The value that the user gave one of the bot's options, or NULL. It holds until `load` returns. */
static inline const char *arena_bot_option(const arena_setup *setup, const char *key) {
    return arena_private_find(setup->bot_options, setup->bot_option_count, key);
}

/* The value of one of the game's options, or NULL. It holds until `load` returns. */
static inline const char *arena_game_option(const arena_setup *setup, const char *key) {
    return arena_private_find(setup->game_options, setup->game_option_count, key);
}

/* Whether each of the bot's options is among `known`, such as "depth nodes". If not, it declines. */
static inline bool arena_allow_options(const arena_setup *setup, arena_failure *failure,
                                       const char *known) {
    for (uint32_t i = 0; i < setup->bot_option_count; i++) {
        const char *key = setup->bot_options[i].key, *word = known;
        size_t length;
        while ((length = strcspn(word, " ")) != strlen(key) || strncmp(word, key, length) != 0) {
            if (word[length] == '\0') {
                arena_decline(failure, "unknown option `%s`; %s%s", key,
                              *known ? "the options are: " : "there are no options", known);
                return false;
            }
            word += length + 1;
        }
    }
    return true;
}

/* The `load` of a bot that has no options and nothing to load. */
static inline void *arena_no_options(const arena_setup *setup, arena_failure *failure) {
    arena_allow_options(setup, failure, "");
    return NULL;
}

/* What the `choose` of ARENA_EXPORT is told: an arena_turn with the game's own types. There is one
 * for each game: arena_ur_turn, arena_oware_abapa_turn and so on. */
#define ARENA_PRIVATE_TURN(GAME)                                                                  \
    typedef struct arena_##GAME##_turn {                                                          \
        const arena_##GAME##_view *view;    /* All that the seat may know. */                     \
        const arena_##GAME##_move *moves;   /* The legal moves: two or more. */                   \
        const arena_##GAME##_move *history; /* Every move so far, if the game shares them. */     \
        uint32_t move_count, history_count;                                                       \
        uint32_t seat;                 /* From 0. */                                              \
        uint64_t move_time, time_left; /* CPU nanoseconds; 0 if the user set no such clock. */    \
        arena_rng *rng;                /* Take all randomness here, and games repeat. */          \
        void *bot;                     /* What `load` returned. All games share it. */            \
    } arena_##GAME##_turn;
ARENA_EACH_GAME(ARENA_PRIVATE_TURN)

/* Makes a library a bot for one game. A `-` in the game's name is written `_`.
 *
 *     uint32_t CHOOSE(const arena_GAME_turn *turn);    gives the index of a legal move
 *     void *LOAD(const arena_setup *setup, arena_failure *failure);    runs once a process
 *
 * In C++, an exception from either is reported as a panic. */
#define ARENA_EXPORT(GAME, CHOOSE, LOAD)                                                          \
    ARENA_TABLE(arena_private_table, GAME, CHOOSE, LOAD);                                         \
    const arena_table *arena_bot_table(uint32_t arena_index) {                                    \
        return arena_index == 0 ? &arena_private_table : NULL;                                    \
    }                                                                                             \
    const arena_table *arena_bot_table(uint32_t)

/* Like ARENA_EXPORT, but defines only the table NAME. A bot for several games makes one for each,
 * and gives them out from an arena_bot_table of its own. */
#define ARENA_TABLE(NAME, GAME, CHOOSE, LOAD)                                                     \
    static uint32_t NAME##_choose(void *arena_p, const arena_turn *arena_t,                       \
                                  arena_failure *arena_f) {                                       \
        const arena_##GAME##_turn arena_typed = {                                                 \
            (const arena_##GAME##_view *)arena_t->view,                                           \
            (const arena_##GAME##_move *)arena_t->moves,                                          \
            (const arena_##GAME##_move *)arena_t->history,                                        \
            arena_t->move_count, arena_t->history_count, arena_t->seat,                           \
            arena_t->move_time, arena_t->time_left,                                               \
            &((arena_private_player *)arena_p)->rng, ((arena_private_player *)arena_p)->bot};     \
        ARENA_PRIVATE_RETURN(CHOOSE(&arena_typed), arena_f)                                       \
    }                                                                                             \
    static void *NAME##_load(const arena_setup *arena_s, arena_failure *arena_f) {                \
        ARENA_PRIVATE_RETURN(LOAD(arena_s, arena_f), arena_f)                                     \
    }                                                                                             \
    static const arena_table NAME = {                                                             \
        sizeof(arena_table), arena_##GAME##_version, arena_##GAME##_name,                         \
        sizeof(arena_##GAME##_view), sizeof(arena_##GAME##_move),                                 \
        NAME##_choose, arena_private_create, arena_private_destroy, NAME##_load, NULL, NULL, NULL}

typedef struct arena_private_player {
    arena_rng rng;
    void *bot;
} arena_private_player;

static inline void arena_private_panic(arena_failure *failure, const char *message) {
    snprintf(failure->message, sizeof failure->message, "%s", message);
    failure->kind = ARENA_FAILURE_PANIC;
}

static inline void *arena_private_create(void *bot, const arena_start *start,
                                         arena_failure *failure) {
    arena_private_player *player = (arena_private_player *)malloc(sizeof *player);
    if (player == NULL) {
        arena_private_panic(failure, "no memory is left for another player");
        return NULL;
    }
    player->rng = arena_rng_new(start->seed);
    player->bot = bot;
    return player;
}

static inline void arena_private_destroy(void *player, arena_failure *failure) {
    (void)failure;
    free(player);
}

/* An exception must not unwind into the arena. */
#ifdef __cpp_exceptions
#define ARENA_PRIVATE_RETURN(VALUE, FAILURE)                                                      \
    try {                                                                                         \
        return VALUE;                                                                             \
    } catch (const std::exception &arena_error) {                                                 \
        arena_private_panic(FAILURE, arena_error.what());                                         \
    } catch (...) {                                                                               \
        arena_private_panic(FAILURE, "an exception that is not a std::exception");                \
    }                                                                                             \
    return {};
#else
#define ARENA_PRIVATE_RETURN(VALUE, FAILURE) (void)FAILURE; return VALUE;
#endif

#ifdef __cplusplus
}
#endif

#endif
