"""Lets a course agent play either seat as if it were player 1."""

from __future__ import annotations

from typing import Any

import numpy as np

# By index of the board, the same place for the other player.
_MIRROR = np.array([0, *range(24, 0, -1), 26, 25, 28, 27], np.int64)


def flip_board(board: Any) -> Any:
    """A copy of the board with the sides exchanged."""
    # Subtracting, unlike negating, leaves no -0.0 for an agent that hashes the board's bytes.
    return 0 - np.asarray(board)[_MIRROR]


def flip_move(move: Any) -> Any:
    """Mirrors a move's (from, to) pairs in place, and returns them. A tuple gives a new list."""
    if isinstance(move, np.ndarray):
        move[...] = _MIRROR[move.astype(np.int64)]
        return move
    pairs = move if isinstance(move, list) else list(move)
    for number, pair in enumerate(pairs):
        mirrored = [int(_MIRROR[int(index)]) for index in pair]
        if isinstance(pair, tuple):
            pairs[number] = tuple(mirrored)
        else:
            pair[:] = mirrored
    return pairs
