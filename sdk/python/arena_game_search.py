"""The searches that would cost too many round trips if the arena stepped a Python game itself."""

from __future__ import annotations

import time
from math import log, sqrt
from random import Random

from arena_game import (
    MAX_STEPS,
    PASS,
    BrokenRule,
    Live,
    Rules,
    clone,
    outcomes_of,
    shares_of,
    view_of,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable, Optional

    # Is told that a step has begun, and in which game.
    Watch = Callable[[Optional[Live]], None]

NO_END = f"a game has not ended after {MAX_STEPS} steps; add a rule such as a limit on moves"


def count_sequences(live: Live, depth: int, watch: Watch) -> int:
    """Each seat's move in a round counts as one, so `depth` may end within a round."""
    if depth == 0 or live.scores is not None:
        return int(depth == 0)
    watch(live)
    steps: list[list[int]] = [[]]
    for seat in live.movers()[:depth]:
        own = range(len(live.moves(seat))) or [PASS]
        steps = [[*earlier, index] for earlier in steps for index in own]
    if depth <= len(live.movers()):
        return len(steps)
    total = 0
    for step in steps:
        after = live.branch()
        after.take(step if type(live.who) is list else step[0])
        total += count_sequences(after, depth - len(step), watch)
    return total


def play_out(game: Any, random: Random) -> Any:
    """Plays at random to the end, and gives what `scores` says there."""
    unit = random.random

    def pick(moves: Any) -> Any:
        moves = moves if type(moves) is list else list(moves)
        return moves[int(unit() * len(moves))] if moves else None

    for _ in range(MAX_STEPS):
        scores = game.scores()
        if scores is not None:
            return scores
        who = game.to_move()
        if who is None:
            game.play(random.choices(*outcomes_of(game))[0])
        elif hasattr(who, "__index__"):
            game.play(pick(game.moves(who)))
        else:
            game.play([pick(game.moves(seat)) for seat in who])
    raise BrokenRule(NO_END)


def mean_scores(live: Live, count: int, random: Random, watch: Watch) -> list[float]:
    totals = [0.0] * live.seats
    for _ in range(count):
        watch(live)
        shares = shares_of(play_out(clone(live.game), random), live.seats)
        totals = [total + share / count for total, share in zip(totals, shares)]
    return totals


class Arm:
    """One seat's move at one node."""

    __slots__ = ("seat", "visits", "total")

    def __init__(self, seat: int) -> None:
        self.seat, self.visits, self.total = seat, 0, 0.0


class Node:
    """What has followed one sequence of moves, whatever was rolled or hidden on the way."""

    __slots__ = ("visits", "arms", "children")

    def __init__(self) -> None:
        self.visits = 0
        # By seat, and then by the move's key.
        self.arms: dict[int, dict[Any, Arm]] = {}
        self.children: dict[Any, Node] = {}


class Search:
    """Monte Carlo tree search. In a round each seat chooses alone, by its own figures."""

    def __init__(self, rules: Rules, live: Live, job: dict[str, Any], watch: Watch) -> None:
        self.rules, self.live, self.job, self.watch = rules, live, job, watch
        self.seat, self.exploration = job["seat"], job["exploration"]
        self.random = Random(job["seed"])
        self.view = view_of(live.game, self.seat) if rules.has_secrets else None
        # Where the moves at a node never vary, their places tell them apart more cheaply.
        self.by_text = rules.has_chance or rules.has_secrets
        self.shares: dict[tuple[Any, ...], list[float]] = {}
        moves = live.moves(self.seat)
        self.keys: list[Any] = [str(move) if self.by_text else n for n, move in enumerate(moves)]

    def visits(self) -> list[float]:
        """How often each legal move was tried. Its mean score breaks a tie."""
        arms = self.grow(1, None)
        return [
            arms[k].visits + arms[k].total / arms[k].visits if k in arms else 0 for k in self.keys
        ]

    def values(self) -> list[float]:
        """The mean score after each legal move, each with an equal share of the budget."""
        arms = [self.grow(len(self.keys), key)[key] for key in self.keys]
        return [arm.total / arm.visits for arm in arms]

    def grow(self, parts: int, first: Any) -> dict[Any, Arm]:
        playouts, seconds = self.job["playouts"], self.job["seconds"]
        deadline = seconds and time.process_time() + seconds / parts
        root = Node()
        while True:
            self.watch(self.live)
            self.play_once(root, first)
            if playouts and root.visits >= playouts // parts:
                break
            if deadline and time.process_time() > deadline:
                break
        return root.arms[self.seat]

    def play_once(self, node: Node, first: Any) -> None:
        if self.rules.has_secrets:
            game = self.rules.guess(self.view, self.seat, self.random)
        else:
            game = clone(self.live.game)
        path: list[Arm] = []
        while (scores := game.scores()) is None:
            who = game.to_move()
            if who is None:
                game.play(self.random.choices(*outcomes_of(game))[0])
                continue
            node.visits += 1
            if hasattr(who, "__index__"):
                key, move = self.select(node, who, game, first, path)
            else:
                chosen = [self.select(node, seat, game, first, path) for seat in who]
                key, move = tuple(key for key, _ in chosen), [move for _, move in chosen]
            game.play(move)
            first = None
            if key not in node.children:
                node.children[key] = Node()
                scores = play_out(game, self.random)
                break
            node = node.children[key]
        result = tuple(scores)
        if result not in self.shares:
            self.shares[result] = shares_of(scores, self.rules.seats)
        shares = self.shares[result]
        for arm in path:
            arm.visits += 1
            arm.total += shares[arm.seat]

    def select(self, node: Node, seat: int, game: Any, first: Any, path: list[Arm]) -> Any:
        """A move with its key: one that is untried here, or else the most promising."""
        moves = list(game.moves(seat))
        if not moves:
            return None, None
        keys: Any = list(map(str, moves)) if self.by_text else range(len(moves))
        arms = node.arms.setdefault(seat, {})
        if first is not None and seat == self.seat:
            best = first
        elif untried := [key for key in keys if key not in arms]:
            best = untried[int(self.random.random() * len(untried))]
        else:
            weight, highest = self.exploration * sqrt(log(node.visits)), -1.0
            for key in keys:
                arm = arms[key]
                promise = arm.total / arm.visits + weight / sqrt(arm.visits)
                if promise > highest:
                    best, highest = key, promise
        if best not in arms:
            arms[best] = Arm(seat)
        path.append(arms[best])
        return best, moves[keys.index(best)]
