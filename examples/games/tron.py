"""Two light cycles move at once, and whoever hits a wall or a trail is out."""

from __future__ import annotations

STEPS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}


class Game:
    def __init__(self, size: int = 7) -> None:
        self.cells = [[""] * size for _ in range(size)]
        self.heads = [(size // 2, 1), (size // 2, size - 2)]
        self.is_out = [False, False]
        for letter, (row, column) in zip("AB", self.heads):
            self.cells[row][column] = letter

    def to_move(self) -> list[int]:
        return [0, 1]

    def target(self, seat: int, move: str) -> tuple[int, int]:
        return self.heads[seat][0] + STEPS[move][0], self.heads[seat][1] + STEPS[move][1]

    def moves(self, seat: int) -> list[str]:
        inside = range(len(self.cells))
        targets = ((move, *self.target(seat, move)) for move in STEPS)
        return [m for m, r, c in targets if r in inside and c in inside and not self.cells[r][c]]

    def play(self, moves: list[str | None]) -> None:
        """A seat that has no legal move passes, which is None here."""
        targets = [self.target(seat, move) if move else None for seat, move in enumerate(moves)]
        for seat, target in enumerate(targets):
            self.is_out[seat] = target is None or targets[0] == targets[1]
            if target:
                row, column = self.heads[seat]
                self.cells[row][column] = "ab"[seat]
                self.cells[target[0]][target[1]] = "AB"[seat]
                self.heads[seat] = target

    def scores(self) -> list[float] | None:
        if all(self.is_out):
            return [0.5, 0.5]
        return [float(not is_out) for is_out in self.is_out] if any(self.is_out) else None

    def board(self) -> list[list[str]]:
        return self.cells
