"""A bot for backgammon. It plays the move with the highest `value`."""

from typing import Any


def value(turn: Any, move: Any) -> int:
    """Hits what it can, and leaves few of its checkers alone on a point.

    `view.board[1]` to `[24]` are the points. Its own checkers count up and head for
    point 1; the opponent's count down. `[25]` is its bar, and `view.dice` the roll. A
    move is a whole turn: `count` steps, where step n leaves `from[n]`, goes down by
    `dice[n % 2]`, and hits if bit n of `hits` is set.
    """
    view = turn.view
    board = list(view.board)
    for step in range(move.count):
        start = move["from"][step]
        end = max(start - move.dice[step % 2], 0)
        board[start] -= 1
        board[end] = max(board[end], 0) + 1
    return 2 * bin(move.hits).count("1") - board[1:25].count(1)


class Bot:
    """Each game gets its own instance. Keyword arguments of `__init__` become options."""

    GAMES = ("backgammon",)

    def choose(self, turn: Any) -> Any:
        # `turn.moves` holds two or more legal moves, and `turn.after(move)` says where one leads.
        # `random` is seeded for each game, and what you print goes to the run's logs.
        return max(turn.moves, key=lambda move: value(turn, move))
