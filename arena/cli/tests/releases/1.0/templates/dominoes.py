"""A bot for dominoes. It plays the move with the highest `value`."""

from typing import Any


def value(turn: Any, move: Any) -> int:
    """Plays a heavy tile, and likes one whose numbers it holds more of.

    `view.hand` lists its tiles as `[low, high]`, and `view.history` all that has
    happened. `view.ends` are the numbers at the ends of the line, and `view.sizes`
    counts each seat's tiles. A move lays the tile `low`-`high` at an `end`: 0 for left,
    1 for right.
    """
    view = turn.view
    alike = [tile for tile in view.hand if move.low in tile or move.high in tile]
    return int(move.low + move.high + len(alike))


class Bot:
    """Each game gets its own instance. Keyword arguments of `__init__` become options."""

    GAMES = ("dominoes",)

    def choose(self, turn: Any) -> Any:
        # `turn.moves` holds two or more legal moves, and `turn.after(move)` says where one leads.
        # `random` is seeded for each game, and what you print goes to the run's logs.
        return max(turn.moves, key=lambda move: value(turn, move))
