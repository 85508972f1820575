"""A bot for oware-abapa. It plays the move with the highest `value`."""

from typing import Any


def value(turn: Any, move: Any) -> int:
    """Aims its last seed at an opponent's pit of one or two, which captures.

    `view.pits` counts the seeds in each of the 12 pits, in the order of sowing. Seat 0
    owns pits 0 to 5, and `view.points` is what each seat has taken. A move is the `pit`
    to sow.
    """
    view = turn.view
    seeds = view.pits[move.pit]
    last = (move.pit + seeds) % 12
    return int(seeds < 12 and last // 6 != turn.seat and view.pits[last] in (1, 2))


class Bot:
    """Each game gets its own instance. Keyword arguments of `__init__` become options."""

    GAMES = ("oware-abapa",)

    def choose(self, turn: Any) -> Any:
        # `turn.moves` holds two or more legal moves, and `turn.after(move)` says where one leads.
        # `random` is seeded for each game, and what you print goes to the run's logs.
        return max(turn.moves, key=lambda move: value(turn, move))
