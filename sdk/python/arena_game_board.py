"""Shows a Python game: by its own `picture`, as the grid of its `board`, or as its text."""

from __future__ import annotations

import functools
import inspect
import json
import textwrap

from arena_game import PASS, BrokenRule, Live, has, own_text, plain, view_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

WIDTH, HEIGHT = 600, 400
COLOURS = ("board", "cell", "accent", "light", "dark", "red", "gold")
# Finding the cell of a move costs a copy of the game.
MAX_CLICKED_MOVES = 400
MAX_CELLS = 10_000
MAX_SHAPES = 30_000
# The letters of a text, in rows and columns.
ROWS, COLUMNS = 20, 58


@functools.lru_cache(maxsize=16)
def parameter_count(function: Any) -> int:
    return len(inspect.signature(function).parameters)


def show(game: Any, method: str, viewer: int | None, *arguments: object) -> Any:
    """Calls a method that may take a seat as well. `None` where it would show a seat too much."""
    call = getattr(game, method)
    # Reading a signature costs more than most boards, and a learner asks for millions of those.
    count = parameter_count(call.__func__) - 1 if inspect.ismethod(call) else parameter_count(call)
    if count > len(arguments):
        return call(*arguments, viewer)
    return None if viewer is not None and has(game, "view") else call(*arguments) or True


def grid(game: Any, viewer: int | None) -> list[list[str]] | None:
    """The text of each cell, by row, if the game has a board that the viewer may see."""
    if has(game, "board"):
        rows = plain(show(game, "board", viewer))
    else:
        is_shown = viewer is None or not has(game, "view")
        rows = plain(getattr(game, "board", None)) if is_shown else None
    is_grid = isinstance(rows, list) and all(isinstance(row, (list, str)) for row in rows)
    if is_grid and len(set(map(len, rows))) == 1 and 0 < len(rows[0]) * len(rows):
        # A list of single letters is a flat list of cells, unless a method gave it as rows.
        if len(rows[0]) * len(rows) <= MAX_CELLS and (has(game, "board") or len(rows[0]) > 1):
            return [["" if cell is None else str(cell).strip() for cell in row] for row in rows]
    if rows is not None and has(game, "board"):
        raise BrokenRule(f"`board` must give rows of equal length, with at most {MAX_CELLS} cells")
    return None


def text(live: Live, viewer: int | None) -> str:
    game, lines = live.game, []
    is_hidden = viewer is not None and has(game, "view")
    if not is_hidden and (words := own_text(game)):
        return words.rstrip("\n") + "\n"
    if rows := grid(game, viewer):
        width = max(len(cell) for row in rows for cell in row) or 1
        lines = [" ".join((cell or ".").rjust(width) for cell in row) for row in rows]
    if is_hidden or not rows:
        fields = view_of(game, viewer) if viewer is not None else plain(game)
        fields = fields if isinstance(fields, dict) else {"view": fields}
        lines += [f"{name}: {json.dumps(it, ensure_ascii=False)}" for name, it in fields.items()]
    return "\n".join(lines) + "\n"


class Canvas:
    """What `picture` draws on. It is 600 wide and 400 high, from the top left."""

    def __init__(self, width: int = WIDTH, height: int = HEIGHT) -> None:
        self._size = [width, height]
        self._shapes: list[dict[str, list[Any]]] = []

    def _add(self, kind: str, numbers: list[float], *words: str) -> None:
        if len(self._shapes) == MAX_SHAPES:
            raise BrokenRule(f"`picture` draws over {MAX_SHAPES} shapes")
        self._shapes.append({kind: [[max(-9999, min(round(n), 9999)) for n in numbers], *words]})

    def rect(self, x: float, y: float, width: float, height: float, colour: str = "cell") -> None:
        self._add("rect", [x, y, width, height], paint(colour))

    def disc(self, x: float, y: float, radius: float, colour: str = "dark") -> None:
        self._add("disc", [x, y, radius], paint(colour))

    def text(
        self, x: float, y: float, words: object, size: float = 20, colour: str = "dark"
    ) -> None:
        self._add("text", [x, y, size], paint(colour), str(words))

    def spot(self, x: float, y: float, width: float, height: float, move: object) -> None:
        self._add("spot", [x, y, width, height], str(move))


def paint(colour: str) -> str:
    if colour not in COLOURS:
        raise BrokenRule(f"`picture` uses the colour {colour!r}; there are {', '.join(COLOURS)}")
    return colour.capitalize()


def picture(live: Live, mover: int | None, viewer: int | None) -> dict[str, Any]:
    canvas = Canvas()
    if not (has(live.game, "picture") and show(live.game, "picture", viewer, canvas)):
        if rows := grid(live.game, viewer):
            canvas = draw_grid(rows, {} if mover is None else cells_of_moves(live, mover, viewer))
        else:
            draw_text(canvas, text(live, viewer))
    return {"size": canvas._size, "shapes": canvas._shapes}


def draw_grid(rows: list[list[str]], moves: dict[tuple[int, int], str]) -> Canvas:
    side = max(8, min(96, WIDTH // max(len(rows), len(rows[0]))))
    canvas = Canvas(side * len(rows[0]) + 16, side * len(rows) + 16)
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            x, y = 8 + side * column, 8 + side * row
            canvas.rect(x + 1, y + 1, side - 2, side - 2)
            if cell not in ("", "."):
                colour = ("dark", "red")[sum(cell.encode(errors="replace")) % 2]
                canvas.text(x + side / 2, y + side / 2, cell, side / max(1.5, len(cell)), colour)
            if (row, column) in moves:
                canvas.spot(x, y, side, side, moves[row, column])
    return canvas


def cells_of_moves(live: Live, mover: int, viewer: int | None) -> dict[tuple[int, int], str]:
    """A cell stands for a move if no other move changes it in the same way."""
    moves, before = live.moves(mover), grid(live.game, viewer) or []
    changes: dict[tuple[int, int, str], list[str]] = {}
    for index, move in enumerate(moves if len(moves) <= MAX_CLICKED_MOVES else []):
        step = [index if n == mover else 0 if live.moves(n) else PASS for n in live.movers()]
        after = live.branch()
        after.take(step if type(live.who) is list else index)
        for row, (old, new) in enumerate(zip(before, grid(after.game, viewer) or [])):
            for column, (was, cell) in enumerate(zip(old, new)):
                if cell != was:
                    changes.setdefault((row, column, cell), []).append(str(move))
    return {(row, column): texts[0] for (row, column, _), texts in changes.items() if not texts[1:]}


def draw_text(canvas: Canvas, words: str) -> None:
    """Each letter is set on its own, which keeps the columns of a board that is made of them."""
    canvas.rect(4, 4, WIDTH - 8, HEIGHT - 8)
    lines = [part for line in words.splitlines() for part in textwrap.wrap(line, COLUMNS) or [""]]
    for row, line in enumerate(lines if len(lines) <= ROWS else [*lines[: ROWS - 1], "..."]):
        for column, letter in enumerate(line):
            if not letter.isspace():
                canvas.text(15 + 10 * column, 18 + 19 * row, letter, 16)
