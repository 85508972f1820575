"""Noughts and crosses. Change it into your game, and run `arena check --game` on it."""

from __future__ import annotations


class Game:
    # There are two seats, 0 and 1, unless you set `seats`.

    def __init__(self, size: int = 3) -> None:
        """Keyword arguments are the game's options, as in `--set size=4`."""
        self.size = size
        self.cells = [""] * size * size
        self.turns = 0
        self.winner: int | None = None

    def to_move(self) -> int:
        """The seat to move; or a list of seats that move at once; or None for a roll or draw."""
        return self.turns % 2

    def moves(self, seat: int) -> list[str]:
        """That seat's legal moves. They may be any values, and `str` gives their text."""
        return [self.name(index) for index, cell in enumerate(self.cells) if not cell]

    def play(self, move: str) -> None:
        seat, size = self.to_move(), self.size
        row, column = int(move[1:]) - 1, ord(move[0]) - ord("a")
        self.cells[size * row + column] = "XO"[seat]
        self.turns += 1
        across, down = self.cells[size * row : size * (row + 1)], self.cells[column::size]
        diagonals = self.cells[:: size + 1], self.cells[size - 1 : -1 : size - 1]
        if ["XO"[seat]] * size in (across, down, *diagonals):
            self.winner = seat

    def scores(self) -> list[float] | None:
        """None while the game goes on, and then each seat's share of the win."""
        if self.winner is not None:
            return [1, 0] if self.winner == 0 else [0, 1]
        return [0.5, 0.5] if all(self.cells) else None

    def board(self) -> list[list[str]]:
        """Optional: the rows of a grid, which the arena draws and lets people click."""
        return [
            self.cells[start : start + self.size] for start in range(0, len(self.cells), self.size)
        ]

    def name(self, index: int) -> str:
        return f"{chr(ord('a') + index % self.size)}{index // self.size + 1}"
