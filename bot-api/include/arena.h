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
#include <time.h>

#ifdef __cplusplus
#include <exception>
extern "C" {
#endif

/* BEGIN GENERATED. To renew: UPDATE_HEADER=1 cargo test -p bot-api --test header */

/* ---- 1. The ABI ---- */

/* Nothing went wrong. */
#define ARENA_FAILURE_NONE 0
/* `load` refuses this game or these options. */
#define ARENA_FAILURE_DECLINED 1
/* The bot met an error that it cannot go on from. */
#define ARENA_FAILURE_PANIC 2
/* `load` leaves this game to others, and nothing is wrong. */
#define ARENA_FAILURE_SITS_OUT 3
/* The room for a failure's message, in bytes. */
#define ARENA_MESSAGE_CAPACITY 1020
/* A seat moved. */
#define ARENA_EVENT_MOVE 0
/* A seat had no legal move. */
#define ARENA_EVENT_PASS 1
/* A seat rolled or drew. */
#define ARENA_EVENT_CHANCE 2
/* The `chance` of an event that has none, or whose result this player may not know. */
#define ARENA_CHANCE_UNKNOWN 4294967295

/* What `choose` and `win_chances` are told. Its pointers hold until the call returns. */
typedef struct arena_turn {
    /* The size of this struct, in bytes. */
    uint32_t size;
    /* The player's seat, from 0. */
    uint32_t seat;
    /* The game's view. */
    const void *view;
    /* The legal moves. */
    const void *moves;
    /* Every move so far, in the games that share them. */
    const void *history;
    /* The length of `moves`: two or more for `choose`, and one or more for `win_chances`. */
    uint32_t move_count;
    /* The length of `history`. */
    uint32_t history_count;
    /* The CPU time allowed for this move, in nanoseconds; 0 if the user set no such clock. */
    uint64_t move_time;
    /* The CPU time left for this game, in nanoseconds; 0 if the user set no such clock. */
    uint64_t time_left;
} arena_turn;

/* Where a callback says what went wrong. The arena passes it with `kind` 0. */
typedef struct arena_failure {
    /* One of the `FAILURE_` numbers. */
    uint32_t kind;
    /* UTF-8, ended by a zero byte or by the end of the room. */
    char message[ARENA_MESSAGE_CAPACITY];
} arena_failure;

/* What `create` is told. */
typedef struct arena_start {
    /* The size of this struct, in bytes. */
    uint32_t size;
    /* The player's seat, from 0. */
    uint32_t seat;
    /* Random bytes for this player alone, the same whenever its game is played. */
    uint8_t seed[32];
} arena_start;

/* An option, as two UTF-8 strings. */
typedef struct arena_key_value {
    /* The key. */
    const char *key;
    /* The value. */
    const char *value;
} arena_key_value;

/* What `load` is told. Its pointers hold until `load` returns. */
typedef struct arena_setup {
    /* The size of this struct, in bytes. */
    uint32_t size;
    /* The number of seats. */
    uint32_t seats;
    /* Every option of the game, defaults included. */
    const arena_key_value *game_options;
    /* The options that the user gave the bot. */
    const arena_key_value *bot_options;
    /* The length of `game_options`. */
    uint32_t game_option_count;
    /* The length of `bot_options`. */
    uint32_t bot_option_count;
    /* The folder that holds the library. */
    const char *folder;
    /* The CPU time allowed for a move, in nanoseconds; 0 if the user set no such clock. */
    uint64_t move_time;
    /* The CPU time allowed for a game, in nanoseconds; 0 if the user set no such clock. */
    uint64_t game_time;
} arena_setup;

/* What `on_event` is told. Its pointers hold until the call returns. */
typedef struct arena_event {
    /* The size of this struct, in bytes. */
    uint32_t size;
    /* One of the `EVENT_` numbers. Ignore an event of a kind that you do not know. */
    uint32_t kind;
    /* The seat that moved, passed, rolled or drew, from 0. */
    uint32_t seat;
    /* The game's number for what was rolled or drawn, or `CHANCE_UNKNOWN`. */
    uint32_t chance;
    /* The game's move, or null if the event is no move. */
    const void *played;
    /* The move's text, `pass`, or words such as `rolls 3`. */
    const char *text;
} arena_event;

/* What `on_game_over` is told. Its pointers hold until the call returns. */
typedef struct arena_game_over {
    /* The size of this struct, in bytes. */
    uint32_t size;
    /* The length of `scores` and of `points`. */
    uint32_t seats;
    /* Each seat's share of the win. */
    const double *scores;
    /* The game's own count, by seat. */
    const int32_t *points;
    /* The rule that ended the game, such as `normal` or `move_limit`. */
    const char *ending;
} arena_game_over;

/* How a library plays one game. It may end after `choose` or any later field; the arena takes
 * what is missing as null. A null callback is skipped. */
typedef struct arena_table {
    /* The size of this struct, in bytes. */
    uint32_t size;
    /* The version of the game's view and move. */
    uint32_t game_version;
    /* The game's name. */
    const char *game;
    /* The size of the game's view, in bytes. */
    uint32_t view_size;
    /* The size of the game's move, in bytes. */
    uint32_t move_size;
    /* Returns the index of a legal move. Required. */
    uint32_t (*choose)(void *player, const arena_turn *turn, arena_failure *failure);
    /* Returns the player of one game. Without it, every player is what `load` returned. */
    void *(*create)(void *bot, const arena_start *start, arena_failure *failure);
    /* Frees what `create` returned. */
    void (*destroy)(void *player, arena_failure *failure);
    /* Returns what all players share, which lives as long as the process. */
    void *(*load)(const arena_setup *setup, arena_failure *failure);
    /* Names what wrote the two layouts. The arena checks them only if it knows the tag. */
    const char *layout_tag;
    /* The layout of the view. */
    const void *view_layout;
    /* The layout of the move. */
    const void *move_layout;
    /* Writes the mover's chance to win after each legal move and returns 1, or returns 0 if it has
     * no opinion. `chances` has room for `turn->move_count` numbers. */
    uint32_t (*win_chances)(void *player, const arena_turn *turn, double *chances, arena_failure *failure);
    /* Is told of every move, pass, roll and draw, before the player's next decision or its end. */
    void (*on_event)(void *player, const arena_event *event, arena_failure *failure);
    /* Is told how the game ended, just before `destroy`. */
    void (*on_game_over)(void *player, const arena_game_over *result, arena_failure *failure);
} arena_table;

#if UINTPTR_MAX == UINT64_MAX
static_assert(sizeof(arena_failure) == 1024, "arena_failure has the wrong size");
static_assert(sizeof(arena_key_value) == 16, "arena_key_value has the wrong size");
static_assert(sizeof(arena_setup) == 56, "arena_setup has the wrong size");
static_assert(sizeof(arena_start) == 40, "arena_start has the wrong size");
static_assert(sizeof(arena_turn) == 56, "arena_turn has the wrong size");
static_assert(sizeof(arena_event) == 32, "arena_event has the wrong size");
static_assert(sizeof(arena_game_over) == 32, "arena_game_over has the wrong size");
static_assert(sizeof(arena_table) == 104, "arena_table has the wrong size");
#endif

/* ---- 2. The games ---- */

/* Applies a macro to every game. */
#define ARENA_EACH_GAME(X) X(ur) X(backgammon) X(quoridor) X(oware) X(oware_abapa) X(dominoes) X(connect_four) X(othello) X(kalah)

/* -- ur -- */

#define arena_ur_name "ur"
#define arena_ur_version 1
/* The place of a token that has not entered the board. */
#define ARENA_UR_WAITING (-1)
/* The place of a token that has left the board. */
#define ARENA_UR_HOME 14
/* The most tokens that a side may have. */
#define ARENA_UR_MAX_PIECES 7

/* What the seat to move sees, which is everything. */
typedef struct arena_ur_view {
    /* The places of the mover's tokens: -1 waiting, a tile, or 14 home. Those past `pieces` are home. */
    int8_t mine[7];
    /* The roll, from 0 to 4. */
    uint8_t roll;
    /* The places of the opponent's tokens. */
    int8_t theirs[7];
    /* How many tokens each side has. */
    uint8_t pieces;
} arena_ur_view;

/* One token moved by the whole roll, written `2:w-2` or `1:12-h`. */
typedef struct arena_ur_move {
    /* The token's index in the view. Its text counts from 1. */
    uint8_t token;
    /* The place that it leaves; -1 if it enters the board. */
    int8_t from;
    /* The place that it reaches; 14 if it goes home. */
    int8_t to;
    /* The roll, which is `to - from`. */
    uint8_t roll;
} arena_ur_move;

static_assert(sizeof(arena_ur_view) == 16, "arena_ur_view has the wrong size");
static_assert(sizeof(arena_ur_move) == 4, "arena_ur_move has the wrong size");

/* -- backgammon -- */

#define arena_backgammon_name "backgammon"
#define arena_backgammon_version 1
/* The place of a checker that is borne off. */
#define ARENA_BACKGAMMON_OFF 0
/* The place of a checker that was hit. */
#define ARENA_BACKGAMMON_BAR 25
/* How many checkers each side has. */
#define ARENA_BACKGAMMON_CHECKERS 15

/* What the seat to move sees, which is everything, as if it were player 1. */
typedef struct arena_backgammon_view {
    /* The mover's checkers count up and the opponent's down. 1 to 24 are the points, and the mover
     * heads for 1. 25 is the mover's bar and 26 the opponent's; 27 and 28 are their checkers borne off. */
    int8_t board[29];
    /* The roll, the larger die first. */
    uint8_t dice[2];
    /* 1 if the larger die must be played when only one can be, and otherwise 0. */
    uint8_t larger_die;
} arena_backgammon_view;

/* A whole turn of one to four steps, in an order in which they can be played. It is written
 * `8/5 6/5`, `bar/22*` or `6/off`, in the mover's numbering. */
typedef struct arena_backgammon_move {
    /* The point that each step leaves, or 25 for the bar. Those past `count` are 0. */
    uint8_t from[4];
    /* Step `n` goes down by `dice[n % 2]`, and bears off if that takes it below 1. */
    uint8_t dice[2];
    /* The number of steps. */
    uint8_t count;
    /* Bit `n` is set if step `n` hits. */
    uint8_t hits;
} arena_backgammon_move;

static_assert(sizeof(arena_backgammon_view) == 32, "arena_backgammon_view has the wrong size");
static_assert(sizeof(arena_backgammon_move) == 8, "arena_backgammon_move has the wrong size");

/* -- quoridor -- */

#define arena_quoridor_name "quoridor"
#define arena_quoridor_version 1
/* The most cells that a side of the board may have. */
#define ARENA_QUORIDOR_MAX_SIZE 25

/* A cell, counted from 0 at the bottom left: `e8` is column 4, row 7. */
typedef struct arena_quoridor_cell {
    /* The column, from the left. */
    uint8_t column;
    /* The row, from the bottom. */
    uint8_t row;
} arena_quoridor_cell;

/* A set of walls, by their centres. Bit `c` of entry `r` is the wall whose centre lies between
 * rows `r` and `r + 1` and between columns `c` and `c + 1`. So `a2h` is bit 0 of `horizontal[0]`. */
typedef struct arena_quoridor_walls {
    /* The walls that part two rows. */
    uint32_t horizontal[24];
    /* The walls that part two columns. */
    uint32_t vertical[24];
} arena_quoridor_walls;

/* What the seat to move sees, which is everything. */
typedef struct arena_quoridor_view {
    /* Where black's pawn and white's stand. Black heads for row 0, and white for the top row. */
    arena_quoridor_cell pawns[2];
    /* The walls that black and white have in stock. */
    uint8_t walls_left[2];
    /* The cells along a side of the board. */
    uint8_t size;
    /* The walls that each seat began with. */
    uint8_t walls_each;
    /* The moves of both seats so far. */
    uint32_t moves_played;
    /* The game is drawn once this many moves are played. */
    uint32_t max_moves;
    /* The walls on the board. */
    arena_quoridor_walls walls;
} arena_quoridor_view;

/* A pawn move such as `e8`, or a wall such as `a3h`. In JSON it has a `kind`, a `column` and a `row`. */
typedef struct arena_quoridor_move {
    /* column + 32 x row + 1024 x kind, where kind is 0 for the pawn, 1 horizontal and 2 vertical. */
    uint16_t code;
} arena_quoridor_move;

static_assert(sizeof(arena_quoridor_view) == 208, "arena_quoridor_view has the wrong size");
static_assert(sizeof(arena_quoridor_move) == 2, "arena_quoridor_move has the wrong size");

/* -- oware -- */

#define arena_oware_name "oware"
#define arena_oware_version 1
/* The seeds in a game, the two special ones included. */
#define ARENA_OWARE_SEEDS 74
/* The colour of a sowing in which red falls first. */
#define ARENA_OWARE_RED 0
/* The colour of a sowing in which black falls first. */
#define ARENA_OWARE_BLACK 1
/* The colour of a move that places a special seed. */
#define ARENA_OWARE_SPECIAL 2

/* What the seat to move sees, which is everything. */
typedef struct arena_oware_view {
    /* The red seeds in each pit, in the order of sowing. Seat 0 owns pits 0 to 5. */
    uint8_t red[12];
    /* The black seeds in each pit. */
    uint8_t black[12];
    /* The special seeds in each pit. */
    uint8_t special[12];
    /* The seeds that each seat has taken. */
    uint8_t points[2];
    /* The seat to move, 0 or 1. */
    uint8_t mover;
    /* The special seeds still to be placed: 2, 1, and then 0. */
    uint8_t unplaced;
} arena_oware_view;

/* A special seed placed (`4S`), or a sowing (`10B`, `3R2`). */
typedef struct arena_oware_move {
    /* The pit's index in the view. Its text counts from 1. */
    uint8_t pit;
    /* The colour that falls first, 0 for red or 1 for black; 2 places a special seed. */
    uint8_t colour;
    /* The place of the pit's special seeds in the order of falling, from 1; 0 if none is sown. */
    uint8_t place;
} arena_oware_move;

static_assert(sizeof(arena_oware_view) == 40, "arena_oware_view has the wrong size");
static_assert(sizeof(arena_oware_move) == 3, "arena_oware_move has the wrong size");

/* -- oware-abapa -- */

#define arena_oware_abapa_name "oware-abapa"
#define arena_oware_abapa_version 1
/* The seeds in a game. */
#define ARENA_OWARE_ABAPA_SEEDS 48

/* What the seat to move sees, which is everything. */
typedef struct arena_oware_abapa_view {
    /* The seeds in each pit, in the order of sowing. Seat 0 owns pits 0 to 5. */
    uint8_t pits[12];
    /* The seeds that each seat has taken. */
    uint8_t points[2];
    /* The seat to move, 0 or 1. */
    uint8_t mover;
    /* Bit `n` is set if pit `6 * mover + n` may be sown. */
    uint8_t sowable;
} arena_oware_abapa_view;

/* A sowing, written as its pit's number: `1` to `12`. */
typedef struct arena_oware_abapa_move {
    /* The pit's index in the view. Its text counts from 1. */
    uint8_t pit;
} arena_oware_abapa_move;

static_assert(sizeof(arena_oware_abapa_view) == 16, "arena_oware_abapa_view has the wrong size");
static_assert(sizeof(arena_oware_abapa_move) == 1, "arena_oware_abapa_move has the wrong size");

/* -- dominoes -- */

#define arena_dominoes_name "dominoes"
#define arena_dominoes_version 1
/* The left end of the line. */
#define ARENA_DOMINOES_LEFT 0
/* The right end of the line. */
#define ARENA_DOMINOES_RIGHT 1

/* A tile played, and the passes that followed. Seats take turns from the leader on. */
typedef struct arena_dominoes_play {
    /* Ten times the lower number, plus the higher: 35 is `3-5`. */
    uint8_t tile;
    /* 0 for the left end, 1 for the right. */
    uint8_t end;
    /* 1 if the tile was drawn in the same turn, and otherwise 0. */
    uint8_t drew;
    /* How many turns were passed after it. Each drew a tile, as long as one was left. */
    uint8_t passes;
} arena_dominoes_play;

/* What the seat to move sees. No byte of it depends on a hidden tile. */
typedef struct arena_dominoes_view {
    /* Bit `high` of `hand[low]` is set for each of the mover's tiles. */
    uint16_t hand[10];
    /* The numbers at the left and right ends of the line; 0 before the lead. */
    uint8_t ends[2];
    /* The seat to move, from 0. */
    uint8_t mover;
    /* 1 if the mover drew a tile in this turn, and otherwise 0. */
    uint8_t drew;
    /* How many tiles are left to draw. */
    uint8_t boneyard;
    /* The number of seats. */
    uint8_t players;
    /* How many tiles each seat was dealt. */
    uint8_t dealt;
    /* The highest number in the set. */
    uint8_t max_pip;
    /* The seat that leads. */
    uint8_t leader;
    /* How many tiles were drawn to find a double, from seat 0 on; 0 if a double was dealt. */
    uint8_t lead_draws;
    /* How many tiles are in the line. */
    uint8_t played;
    /* How many tiles each seat holds. */
    uint8_t sizes[27];
    /* The tiles of the line in the order of play, then zeros. */
    arena_dominoes_play plays[55];
} arena_dominoes_view;

/* A tile laid at an end, written `3-5L` or `3-5R`. */
typedef struct arena_dominoes_move {
    /* The tile's lower number. */
    uint8_t low;
    /* The tile's higher number. */
    uint8_t high;
    /* 0 for the left end, 1 for the right. */
    uint8_t end;
} arena_dominoes_move;

static_assert(sizeof(arena_dominoes_view) == 278, "arena_dominoes_view has the wrong size");
static_assert(sizeof(arena_dominoes_move) == 3, "arena_dominoes_move has the wrong size");

/* -- connect-four -- */

#define arena_connect_four_name "connect-four"
#define arena_connect_four_version 1
/* The most columns that a board may have. */
#define ARENA_CONNECT_FOUR_MAX_COLUMNS 12
/* The most rows that a board may have. */
#define ARENA_CONNECT_FOUR_MAX_ROWS 8

/* What the seat to move sees, which is everything. */
typedef struct arena_connect_four_view {
    /* By column and then row, from the bottom: 0 if empty, 1 for seat 0's disc, 2 for seat 1's.
     * Cells beyond the board are 0. */
    uint8_t cells[ARENA_CONNECT_FOUR_MAX_COLUMNS][ARENA_CONNECT_FOUR_MAX_ROWS];
    /* The board's width. */
    uint8_t columns;
    /* The board's height. */
    uint8_t rows;
    /* The seat to move, 0 or 1. */
    uint8_t mover;
    /* The discs on the board. */
    uint8_t played;
} arena_connect_four_view;

/* A disc dropped into a column, written as the column's number from 1. */
typedef struct arena_connect_four_move {
    /* The column, from 0 at the left. */
    uint8_t column;
} arena_connect_four_move;

static_assert(sizeof(arena_connect_four_view) == 100, "arena_connect_four_view has the wrong size");
static_assert(sizeof(arena_connect_four_move) == 1, "arena_connect_four_move has the wrong size");

/* -- othello -- */

#define arena_othello_name "othello"
#define arena_othello_version 1

/* What the seat to move sees, which is everything. */
typedef struct arena_othello_view {
    /* By row and then column: 0 if empty, 1 for seat 0's black disc, 2 for seat 1's white one. */
    uint8_t cells[8][8];
    /* The number of discs that each seat has. */
    uint8_t discs[2];
    /* The seat to move, 0 or 1. */
    uint8_t mover;
    /* The number of empty squares. */
    uint8_t empty;
} arena_othello_view;

/* A disc placed on a square, written as the column's letter and the row's number: `d3`. */
typedef struct arena_othello_move {
    /* From 0 at the top. Its text counts from 1. */
    uint8_t row;
    /* From 0 at the left, which is `a`. */
    uint8_t column;
} arena_othello_move;

static_assert(sizeof(arena_othello_view) == 68, "arena_othello_view has the wrong size");
static_assert(sizeof(arena_othello_move) == 2, "arena_othello_move has the wrong size");

/* -- kalah -- */

#define arena_kalah_name "kalah"
#define arena_kalah_version 1
/* The most pits that a seat may have. */
#define ARENA_KALAH_MAX_PITS 10

/* What the seat to move sees, which is everything. */
typedef struct arena_kalah_view {
    /* The seeds in each seat's pits, in the order of sowing. Pits beyond `pit_count` are 0. */
    uint8_t pits[2][ARENA_KALAH_MAX_PITS];
    /* The seeds in each seat's store. */
    uint8_t stores[2];
    /* The seat to move, 0 or 1. */
    uint8_t mover;
    /* The pits that each seat has. Pit `n` faces the other seat's pit `pit_count - 1 - n`. */
    uint8_t pit_count;
} arena_kalah_view;

/* A sowing, written as its pit's number from 1. */
typedef struct arena_kalah_move {
    /* One of the mover's pits, from 0 for the furthest from its store. */
    uint8_t pit;
} arena_kalah_move;

static_assert(sizeof(arena_kalah_view) == 24, "arena_kalah_view has the wrong size");
static_assert(sizeof(arena_kalah_move) == 1, "arena_kalah_move has the wrong size");

/* END GENERATED */

/* ---- 3. Conveniences ---- */

/* The one function that a library exports. It gives the tables by their index from 0, and NULL
 * past the last. ARENA_EXPORT defines it. */
#ifdef _WIN32
__declspec(dllexport)
#else
__attribute__((visibility("default")))
#endif
const arena_table *arena_bot_table(uint32_t index);

/* Whether a struct that the arena passed is long enough to have a field. An older arena's may end
 * before a field that a later release added. */
#define ARENA_HAS(TYPE, POINTER, FIELD)                                                           \
    ((POINTER)->size >= offsetof(TYPE, FIELD) + sizeof((POINTER)->FIELD))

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

/* The CPU time of all the bot's threads so far, in nanoseconds. `move_time` and `time_left` count
 * this, and not the time in which a busy machine ran others. A reading takes a system call.
 * On Windows, it counts all the time that passes. */
static inline uint64_t arena_cpu_time(void) {
    return (uint64_t)clock() * (1000000000 / CLOCKS_PER_SEC);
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
        const arena_##GAME##_move *moves;   /* The legal moves. */                                \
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
    ARENA_PRIVATE_ENTRY_POINT

/* Like ARENA_EXPORT, for a bot that also offers an evaluation to reviews and `arena analyse`.
 *
 *     bool WIN_CHANCES(const arena_GAME_turn *turn, double *chances);
 *
 * It writes the mover's chance to win after each legal move, of which there may be only one, and
 * gives true. With no opinion, it gives false. */
#define ARENA_EXPORT_WITH_WIN_CHANCES(GAME, CHOOSE, LOAD, WIN_CHANCES)                            \
    ARENA_TABLE_WITH_WIN_CHANCES(arena_private_table, GAME, CHOOSE, LOAD, WIN_CHANCES);           \
    ARENA_PRIVATE_ENTRY_POINT

/* Like those two, but these define only the table NAME. A bot for several games makes one for each,
 * and gives them out from an arena_bot_table of its own. */
#define ARENA_TABLE(NAME, GAME, CHOOSE, LOAD) ARENA_PRIVATE_TABLE(NAME, GAME, CHOOSE, LOAD, NULL)
#define ARENA_TABLE_WITH_WIN_CHANCES(NAME, GAME, CHOOSE, LOAD, WIN_CHANCES)                       \
    static uint32_t NAME##_win_chances(void *arena_p, const arena_turn *arena_t, double *arena_c, \
                                       arena_failure *arena_f) {                                  \
        const arena_##GAME##_turn arena_typed = ARENA_PRIVATE_TYPED(GAME, arena_p, arena_t);      \
        ARENA_PRIVATE_RETURN(WIN_CHANCES(&arena_typed, arena_c) ? 1u : 0u, arena_f)               \
    }                                                                                             \
    ARENA_PRIVATE_TABLE(NAME, GAME, CHOOSE, LOAD, NAME##_win_chances)

#define ARENA_PRIVATE_ENTRY_POINT                                                                 \
    const arena_table *arena_bot_table(uint32_t arena_index) {                                    \
        return arena_index == 0 ? &arena_private_table : NULL;                                    \
    }                                                                                             \
    const arena_table *arena_bot_table(uint32_t)

#define ARENA_PRIVATE_TYPED(GAME, PLAYER, TURN)                                                   \
    {(const arena_##GAME##_view *)TURN->view, (const arena_##GAME##_move *)TURN->moves,           \
     (const arena_##GAME##_move *)TURN->history, TURN->move_count, TURN->history_count,           \
     TURN->seat, ARENA_HAS(arena_turn, TURN, move_time) ? TURN->move_time : 0,                    \
     ARENA_HAS(arena_turn, TURN, time_left) ? TURN->time_left : 0,                                \
     &((arena_private_player *)PLAYER)->rng, ((arena_private_player *)PLAYER)->bot}

#define ARENA_PRIVATE_TABLE(NAME, GAME, CHOOSE, LOAD, WIN_CHANCES)                                \
    static uint32_t NAME##_choose(void *arena_p, const arena_turn *arena_t,                       \
                                  arena_failure *arena_f) {                                       \
        const arena_##GAME##_turn arena_typed = ARENA_PRIVATE_TYPED(GAME, arena_p, arena_t);      \
        ARENA_PRIVATE_RETURN(CHOOSE(&arena_typed), arena_f)                                       \
    }                                                                                             \
    static void *NAME##_load(const arena_setup *arena_s, arena_failure *arena_f) {                \
        ARENA_PRIVATE_RETURN(LOAD(arena_s, arena_f), arena_f)                                     \
    }                                                                                             \
    static const arena_table NAME = {                                                             \
        sizeof(arena_table), arena_##GAME##_version, arena_##GAME##_name,                         \
        sizeof(arena_##GAME##_view), sizeof(arena_##GAME##_move),                                 \
        NAME##_choose, arena_private_create, arena_private_destroy, NAME##_load,                  \
        NULL, NULL, NULL, WIN_CHANCES, NULL, NULL}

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
