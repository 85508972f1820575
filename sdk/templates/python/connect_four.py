from typing import Any


def value(turn: Any, move: Any) -> int:
    """Plays near the middle, and likes to build on a disc of its own.

    `view.cells[column][row]` is 0 if empty, and otherwise 1 more than the seat that owns
    it. Row 0 is at the bottom. A move is the `column` to drop a disc into.
    """
    discs = [cell for cell in turn.view.cells[move.column] if cell != 0]
    off_centre: int = abs(2 * move.column + 1 - turn.view.columns)
    return 5 * int(discs[-1:] == [turn.seat + 1]) - off_centre
