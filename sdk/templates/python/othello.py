from typing import Any


def value(turn: Any, move: Any) -> int:
    """Likes the edges, and so the corners most.

    `turn.view.cells[row][column]` is 0 if empty, and otherwise 1 more than the seat that
    owns it. A move is a `row` and a `column`, each from 0 to 7.
    """
    return int(move.row in (0, 7)) + int(move.column in (0, 7))
