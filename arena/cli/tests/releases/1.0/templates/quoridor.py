"""A bot for quoridor. It plays the move with the highest `value`."""

from typing import Any


def value(turn: Any, move: Any) -> int:
    """Steps towards its goal, and places no walls. It cannot yet find its way round one.

    `view.pawns` and `view.walls_left` are by seat, and `view.walls` holds the walls on
    the board. Seat 0 heads for row 0, and seat 1 for row `view.size - 1`. A move has a
    `column`, a `row` and a `kind`: "pawn", "horizontal" or "vertical".
    """
    view = turn.view
    goal = 0 if turn.seat == 0 else view.size - 1
    return -int(abs(move.row - goal)) if move.kind == "pawn" else -100


class Bot:
    """Each game gets its own instance. Keyword arguments of `__init__` become options."""

    GAMES = ("quoridor",)

    def choose(self, turn: Any) -> Any:
        # `turn.moves` holds two or more legal moves, and `turn.after(move)` says where one leads.
        # `random` is seeded for each game, and what you print goes to the run's logs.
        return max(turn.moves, key=lambda move: value(turn, move))
