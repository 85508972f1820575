"""A bot for any game that looks one move ahead."""

import random
from typing import Any, Tuple


class Greedy:
    def __init__(self, explore: float = 0.0) -> None:
        # An option: `examples/greedy.py:explore=0.1` plays one move in ten at random.
        self.explore = explore

    def choose(self, turn: Any) -> Any:
        if random.random() < self.explore:
            return random.choice(turn.moves)

        def value(move: Any) -> Tuple[float, int, float]:
            after = turn.after(move)
            score = after.scores[turn.seat] if after.scores else 0.5
            # Dominoes counts the pips left in a hand, so there fewer points are better.
            points = after.points[turn.seat] * (-1 if turn.game == "dominoes" else 1)
            return score, points, random.random()

        return max(turn.moves, key=value)
