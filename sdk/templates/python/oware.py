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
