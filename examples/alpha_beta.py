"""Alpha-beta search for both Owares, on the arena's own rules.

Name this file as a bot, or run it to watch it play a match: python examples/alpha_beta.py
"""

from __future__ import annotations

import math
from typing import Any

import arena

# More than any difference in seeds.
WIN = 1000


def search(state: arena.State, seat: int, depth: int, alpha: float, beta: float) -> float:
    """The value for `seat`, which is to move, of best play for `depth` more moves."""
    scores = state.scores
    if scores is not None:
        return WIN * (scores[seat] - scores[1 - seat])
    if depth == 0:
        points = state.points
        return points[seat] - points[1 - seat]
    for move in state.moves:
        state.play(move)
        value = -search(state, 1 - seat, depth - 1, -beta, -alpha)
        state.undo()
        if value > alpha:
            alpha = value
            if alpha >= beta:
                break
    return alpha


class AlphaBeta:
    GAMES = ("oware", "oware-abapa")

    def __init__(self, depth: int = 4) -> None:
        if depth < 1:
            raise ValueError("the depth is 1 or more")
        self.depth = depth

    def choose(self, turn: Any) -> arena.Move:
        state: arena.State = turn.state()
        best, alpha = state.moves[0], -math.inf
        for move in state.moves:
            state.play(move)
            value = -search(state, 1 - turn.seat, self.depth - 1, -math.inf, -alpha)
            state.undo()
            if value > alpha:
                best, alpha = move, value
        return best


if __name__ == "__main__":
    print(arena.run([__file__, "builtin:heuristic"], game="oware-abapa", games=100))
