"""Drop discs into columns, until one seat has four in a row."""

from __future__ import annotations


class Game:
    def __init__(self, columns: int = 7, rows: int = 6) -> None:
        if columns < 4 or rows < 4:
            raise ValueError("a board has at least 4 columns and 4 rows")
        self.rows = rows
        # Each column from the bottom up, as the seats whose discs lie in it.
        self.columns: list[list[int]] = [[] for _ in range(columns)]
        self.turns = 0
        self.winner: int | None = None

    def to_move(self) -> int:
        return self.turns % 2

    def moves(self, seat: int) -> list[int]:
        return [n for n, column in enumerate(self.columns, 1) if len(column) < self.rows]

    def play(self, move: int) -> None:
        seat, x, y = self.to_move(), move - 1, len(self.columns[move - 1])
        self.columns[x].append(seat)
        self.turns += 1
        for dx, dy in (1, 0), (0, 1), (1, 1), (1, -1):
            if self.run(x, y, dx, dy) + self.run(x, y, -dx, -dy) >= 3:
                self.winner = seat

    def run(self, x: int, y: int, dx: int, dy: int) -> int:
        """How many discs of the same seat follow this one in a direction."""
        seat, count = self.columns[x][y], 0
        x, y = x + dx, y + dy
        while 0 <= x < len(self.columns) and 0 <= y < len(self.columns[x]):
            if self.columns[x][y] != seat:
                break
            x, y, count = x + dx, y + dy, count + 1
        return count

    def scores(self) -> list[float] | None:
        if self.winner is not None:
            return [1, 0] if self.winner == 0 else [0, 1]
        return [0.5, 0.5] if self.turns == self.rows * len(self.columns) else None

    def board(self) -> list[list[str]]:
        heights = range(self.rows - 1, -1, -1)
        return [["XO"[c[y]] if y < len(c) else "" for c in self.columns] for y in heights]
