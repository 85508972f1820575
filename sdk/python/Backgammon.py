"""The rules of backgammon, under the names that course agents import.

A board is 29 numbers. 1 to 24 are the points, positive for player 1, who moves down, and negative
for player -1. 25 and 26 are the players' bars, and 27 and 28 hold the checkers that they bore off.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Board = NDArray[np.float64]
    Pairs = NDArray[np.int64]

# Whether the larger die must be played when only one can be. The arena sets it from the game's options.
LARGER_DIE = True

# A player's own numbering of the places, in which it moves from its bar down to OFF.
_BAR, _HOME, _OFF = 25, 6, 0
# By player, the board's index of each of its places.
_INDICES = {1: [27, *range(1, 25), 25], -1: [28, *range(24, 0, -1), 26]}

# A step is a number, 16 x place + 2 x die + 1 if it hits, so that tables can turn many into arrays.
_STEP_COUNT = 16 * (_BAR + 1)


def _tabulate(player: int) -> tuple[Pairs, Board]:
    """By step, its (from, to) pair, and what it adds to the board."""
    steps, indices = np.arange(_STEP_COUNT), np.array(_INDICES[player], np.int64)
    hits = steps & 1
    start, end = indices[steps >> 4], indices[np.maximum((steps >> 4) - (steps >> 1 & 7), _OFF)]
    changes = np.zeros((_STEP_COUNT, 29))
    changes[steps, start] -= player
    changes[steps, end] += player * (1 + hits)
    changes[steps, _INDICES[-player][_BAR]] -= player * hits
    return np.stack([start, end], axis=1), changes


_TABLES = {player: _tabulate(player) for player in (1, -1)}


def _own_counts(board: Board, player: int) -> list[int]:
    """The checkers on each of the player's places, with the opponent's negative."""
    counts: list[int] = board.astype(np.int64).tolist()
    if player == 1:
        return counts[:26]
    return [0, *[-count for count in counts[24:0:-1]], -counts[26]]


def _occupied(counts: list[int]) -> list[int]:
    """The player's places, the rearmost first."""
    return [place for place in range(_BAR, _OFF, -1) if counts[place] > 0]


def _steps(counts: list[int], places: list[int], die: int) -> list[int]:
    """The steps that one die allows, from these occupied places."""
    if not places:
        return []
    rearmost, base = places[0], 2 * die
    steps = []
    for place in places if rearmost != _BAR else (_BAR,):
        if place > die:
            there = counts[place - die]
            if there >= -1:
                steps.append(16 * place + base + (there == -1))
        elif rearmost <= _HOME and (place == die or place == rearmost):
            steps.append(16 * place + base)
    return steps


def _steps_after(counts: list[int], places: list[int], first: int, die: int) -> list[int]:
    """The steps that one die allows once the step `first` is made."""
    start = first >> 4
    end = start - (first >> 1 & 7)
    if counts[start] == 1:
        places = places.copy()
        places.remove(start)
    if end > _OFF and counts[end] <= 0:
        places = sorted([*places, end], reverse=True)
        if first & 1:
            counts = counts.copy()
            counts[end] = 1
    return _steps(counts, places, die)


def legal_moves(board: Any, dice: Any, player: int) -> tuple[list[Pairs], list[Board]]:
    """Every way to play both dice, one for each order, and the board after each.

    A double counts as two dice, as its turn is played in two halves.
    """
    board = np.asarray(board)
    counts = _own_counts(board, player)
    places = _occupied(counts)
    one, other = int(dice[0]), int(dice[1])
    firsts: list[int] = []
    seconds: list[int] = []
    singles = {}
    for die, next_die in {one: other, other: one}.items():
        singles[die] = _steps(counts, places, die)
        for first in singles[die]:
            following = _steps_after(counts, places, first, next_die)
            firsts += [first] * len(following)
            seconds += following

    pairs, changes = _TABLES[player]
    if seconds:
        plays = np.array((firsts, seconds))
        boards = changes.take(plays[0], 0)
        boards += changes.take(plays[1], 0)
    else:
        larger = singles[max(one, other)] if LARGER_DIE else []
        plays = np.array([larger or sum(singles.values(), [])], np.int64)
        boards = changes.take(plays[0], 0)
    boards += board
    return list(pairs.take(plays.T, 0)), list(boards)


def legal_move(board: Any, die: int, player: int) -> list[Pairs]:
    """The (from, to) pairs that one die allows."""
    counts = _own_counts(np.asarray(board), player)
    steps = _steps(counts, _occupied(counts), int(die))
    return list(_TABLES[player][0].take(np.array(steps, np.int64), 0))


def update_board(board: Any, move: Any, player: int) -> Board:
    """A copy of the board after one (from, to) pair, or after none if `move` is empty."""
    after: Board = np.array(board)
    if len(move) > 0:
        start, end = int(move[0]), int(move[1])
        if end < _BAR and after[end] == -player:
            after[end] = 0
            after[_INDICES[-player][_BAR]] -= player
        after[start] -= player
        after[end] += player
    return after


def after_steps(board: Any, pairs: list[list[int]], die: int, player: int) -> Board | None:
    """The board after up to two pairs of one die, or None if no order of them is legal."""
    for order in (pairs, pairs[::-1]):
        after = np.array(board, np.float64)
        for pair in order:
            if pair not in [legal.tolist() for legal in legal_move(after, die, player)]:
                break
            after = update_board(after, pair, player)
        else:
            return after
    return None


def init_board() -> Board:
    """The board at the start of a game."""
    board = np.zeros(29)
    for point, count in ((24, 2), (13, 5), (8, 3), (6, 5)):
        board[point], board[25 - point] = count, -count
    return board


def roll_dice() -> Pairs:
    """Two dice from `numpy.random`. They have no bearing on the dice of the game."""
    return np.random.randint(1, 7, 2)


def game_over(board: Any) -> bool:
    """Whether a player has borne off every checker."""
    return bool(board[27] == 15 or board[28] == -15)


def check_for_error(board: Any) -> bool:
    """True if either player does not have 15 checkers."""
    board = np.asarray(board)
    return bool(board[board > 0].sum() != 15 or board[board < 0].sum() != -15)


def pretty_print(board: Any) -> None:
    """Prints the two halves of the board, then the bars and the checkers borne off."""
    for row in (board[1:13], board[24:12:-1], board[25:29]):
        print(" ".join(f"{int(count):3}" for count in row))


def random_agent(board: Any, dice: Any, player: int, i: int) -> Pairs | list[Pairs]:
    """One of the legal moves, each as likely."""
    moves, _ = legal_moves(board, dice, player)
    return moves[np.random.randint(len(moves))] if moves else []
