"""A bot for oware. It plays the move with the highest `value`."""

from typing import Any


def value(turn: Any, move: Any) -> int:
    """Sows the pit nearest to the opponent's row, with the colour that it has more of first.

    `view.red`, `view.black` and `view.special` count the seeds in each of the 12 pits.
    Seat 0 owns pits 0 to 5, and `view.points` is what each seat has taken. A move has a
    `pit`, the `colour` that falls first (0 red, 1 black, or 2 to place a special seed),
    and the `place` at which the pit's special seeds fall.
    """
    view = turn.view
    larger = int(view.black[move.pit] > view.red[move.pit])
    return int(2 * move.pit + (move.colour == larger))


class Bot:
    """Each game gets its own instance. Keyword arguments of `__init__` become options."""

    GAMES = ("oware",)

    def choose(self, turn: Any) -> Any:
        # `turn.moves` holds two or more legal moves, and `turn.after(move)` says where one leads.
        # `random` is seeded for each game, and what you print goes to the run's logs.
        return max(turn.moves, key=lambda move: value(turn, move))
