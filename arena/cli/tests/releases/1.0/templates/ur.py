"""A bot for ur. It plays the move with the highest `value`."""

from typing import Any


def value(turn: Any, move: Any) -> int:
    """Captures if it can, and otherwise moves its leading token.

    A place is -1 for waiting, a tile from 0 to 13, or 14 for home. `view.mine` and
    `view.theirs` hold the places of the tokens, and `view.roll` is the roll. A move
    takes a `token` `from` one place `to` another. Both sides share tiles 4 to 11. The
    rosettes 3, 7 and 13 give another roll.
    """
    view = turn.view
    captures = 4 <= move.to <= 11 and move.to in view.theirs
    return int(20 * captures + move.to)


class Bot:
    """Each game gets its own instance. Keyword arguments of `__init__` become options."""

    GAMES = ("ur",)

    def choose(self, turn: Any) -> Any:
        # `turn.moves` holds two or more legal moves, and `turn.after(move)` says where one leads.
        # `random` is seeded for each game, and what you print goes to the run's logs.
        return max(turn.moves, key=lambda move: value(turn, move))
