"""Noughts and crosses."""


class Game:
    def __init__(self) -> None:
        self.cells = [""] * 9

    def to_move(self) -> int:
        return 1 - self.cells.count("") % 2

    def moves(self, seat: int) -> "list[int]":
        return [cell for cell in range(9) if not self.cells[cell]]

    def play(self, move: int) -> None:
        self.cells[move] = "XO"[self.to_move()]

    def scores(self) -> "list[float] | None":
        for a, step in (0, 1), (3, 1), (6, 1), (0, 3), (1, 3), (2, 3), (0, 4), (2, 2):
            if self.cells[a] and self.cells[a] == self.cells[a + step] == self.cells[a + 2 * step]:
                return [1, 0] if self.cells[a] == "X" else [0, 1]
        return [0.5, 0.5] if all(self.cells) else None

    def board(self) -> "list[list[str]]":
        return [self.cells[0:3], self.cells[3:6], self.cells[6:9]]
