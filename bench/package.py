"""The Python package beside OpenSpiel and beside plain Python, on one core."""

from __future__ import annotations

import importlib
import math
import os
import random
import statistics
import subprocess
import sys
import time
from typing import Any, Callable

from measure import ARENA, ROOT, ROUNDS, SCRATCH, show
from proofs import BASELINE, baseline_source

SECONDS = 0.5
NUM_ENVS = 1024
DEPTH = 7
SEARCHES, SIMULATIONS, EXPLORATION = 256, 100, 2.5
OPEN_SPIEL_NAMES = {"oware-abapa": "oware", "backgammon": "backgammon"}
PIP_INSTALL = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]


def install() -> None:
    """Builds the package for this Python."""
    environment = {**os.environ, "ARENA_COMMAND": str(ARENA)}
    subprocess.run([*PIP_INSTALL, str(ROOT)], env=environment, check=True)
    importlib.invalidate_caches()


def rates(*trials: Callable[[], int]) -> list[float]:
    """Calls the trials in turn, and gives each one's median count a CPU second."""

    def rate(trial: Callable[[], int]) -> float:
        began, count = time.process_time(), 0
        while time.process_time() < began + SECONDS:
            count += trial()
        return count / (time.process_time() - began)

    rounds = [[rate(trial) for trial in trials] for _ in range(ROUNDS)]
    return [statistics.median(each) for each in zip(*rounds)]


def our_steps(game: str, opponent: str | None = "builtin:random") -> Callable[[], int]:
    """Counts only the agent's actions: not the opponent's moves, nor the steps that reset."""
    import arena

    env = arena.vector_env(game, NUM_ENVS, opponent)
    env.reset(seed=1)

    def step() -> int:
        _, _, terminated, truncated, _ = env.step(env.action_space.sample())
        return NUM_ENVS - int((terminated | truncated).sum())

    return step


def their_steps(name: str) -> Callable[[], int]:
    """Counts the moves of both seats, each with its observation and its legal actions."""
    import pyspiel

    game = pyspiel.load_game(name)

    def play() -> int:
        state, steps = game.new_initial_state(), 0
        while not state.is_terminal():
            if state.is_chance_node():
                actions, weights = zip(*state.chance_outcomes())
                state.apply_action(random.choices(actions, weights)[0])
            else:
                state.observation_tensor()
                state.apply_action(random.choice(state.legal_actions()))
                steps += 1
        return steps

    return play


def vector_env() -> None:
    """Steps of `arena.vector_env` with random legal actions, beside OpenSpiel's."""
    for game, name in OPEN_SPIEL_NAMES.items():
        ours, theirs = rates(our_steps(game), their_steps(name))
        basis = f"{ours:,.0f} and {theirs:,.0f} steps a second"
        show(f"vector_env in {game}, to OpenSpiel", ours / theirs, "times", basis, least=20)
    show("vector_env in ur", rates(our_steps("ur"))[0] / 1e6, "M/s", least=1)


def self_play() -> None:
    """The agent's steps in self-play, beside the last release's against `builtin:random`."""
    baseline = SCRATCH / f"baseline-{BASELINE}/package"
    if not baseline.exists():
        words = ["--no-deps", "--target", str(baseline), str(baseline_source())]
        subprocess.run([*PIP_INSTALL, *words], check=True)

    def rate(game: str, opponent: str | None, folder: object = "") -> float:
        source = f"from package import *; print(*rates(our_steps({game!r}, {opponent!r})))"
        paths = os.pathsep.join([str(ROOT / "bench"), str(folder)])
        command, environment = [sys.executable, "-c", source], {**os.environ, "PYTHONPATH": paths}
        return float(subprocess.check_output(command, env=environment))

    for game in ["connect-four", "oware-abapa", "ur"]:
        alone, against = rate(game, None), rate(game, "builtin:random", baseline)
        basis = f"{alone:,.0f} and {against:,.0f} steps a second"
        title = f"self-play in {game}, to builtin:random of {BASELINE}"
        show(title, alone / against, "times", basis, least=1)


class Node:
    """A position of the plain search, with the statistics of its actions."""

    def __init__(self, state: Any) -> None:
        self.state, self.seat = state, state.seat
        self.actions: list[int] = []
        self.priors: list[float] = []
        self.children: dict[int, Node] = {}
        self.visits, self.total = 0, 0.0

    def best_child(self) -> Node:
        scale, best, highest = EXPLORATION * math.sqrt(self.visits), 0, -math.inf
        for action, prior in zip(self.actions, self.priors):
            child = self.children.get(action)
            visits, total = (child.visits, child.total) if child else (0, 0)
            score = total / (visits or 1) + scale * prior / (1 + visits)
            if score > highest:
                best, highest = action, score
        if best not in self.children:
            state = self.state.copy()
            state.play(state.move_for([best]))
            self.children[best] = Node(state)
        return self.children[best]


def plain_mcts(state: Any, evaluate: Callable[[Any, Any], Any]) -> list[int]:
    """The search of `arena.mcts` for one state of two seats, as a student would write it."""
    root = Node(state)
    for _ in range(SIMULATIONS + 1):
        path = [root]
        while path[-1].actions:
            path.append(path[-1].best_child())
        leaf = path[-1]
        if leaf.state.over:
            seat, value = 0, 2 * leaf.state.scores[0] - 1
        else:
            mask = leaf.state.action_mask()
            priors, values = evaluate(leaf.state.observation()[None], mask[None])
            leaf.actions = mask.nonzero()[0].tolist()
            legal = priors[0][leaf.actions].tolist()
            total = sum(legal)
            leaf.priors = [prior / total for prior in legal]
            seat, value = leaf.seat, float(values[0])
        root.visits += 1
        for parent, child in zip(path, path[1:]):
            child.visits += 1
            child.total += value if parent.seat == seat else -value
    return [root.children[action].visits for action in root.actions]


def mcts() -> None:
    """`arena.mcts` with a trivial network, beside a plain Python search over `State`."""
    import numpy as np

    import arena

    def evaluate(observations: Any, masks: Any) -> Any:
        return masks, np.zeros(len(masks), np.float32)

    state = arena.State("connect-four")

    def ours() -> int:
        return SIMULATIONS * len(arena.mcts([state] * SEARCHES, evaluate, SIMULATIONS))

    native, plain = rates(ours, lambda: sum(plain_mcts(state, evaluate)))
    basis = f"{native:,.0f} and {plain:,.0f} simulations a second"
    show("arena.mcts in connect-four, to plain Python", native / plain, "times", basis, least=20)


def their_search(state: Any, seat: int, depth: int, alpha: float, beta: float) -> float:
    """The example's search on OpenSpiel's Oware, which has no undo."""
    if state.is_terminal():
        return float(1000 * state.returns()[seat])
    if depth == 0:
        # The last two values are the seats' shares of the 48 seeds.
        shares = state.observation_tensor(0)
        return round(48 * float(shares[12 + seat] - shares[13 - seat]))
    for action in state.legal_actions():
        value = -their_search(state.child(action), 1 - seat, depth - 1, -beta, -alpha)
        if value > alpha:
            alpha = value
            if alpha >= beta:
                break
    return alpha


def alpha_beta() -> None:
    """The example's alpha-beta on `arena.State`, beside the same on OpenSpiel's states."""
    import pyspiel

    import arena

    sys.path.append(str(ROOT / "examples"))
    from alpha_beta import search

    ours, theirs = arena.State("oware-abapa"), pyspiel.load_game("oware").new_initial_state()
    for pit in [2, 3, 0, 5, 4, 1]:
        ours.play(str(pit + 1 + 6 * (ours.seat or 0)))
        theirs.apply_action(pit)
    values = set()

    def trial(function: Callable[..., float], state: object) -> int:
        values.add(function(state, 0, DEPTH, -math.inf, math.inf))
        return 1

    speeds = rates(lambda: trial(search, ours), lambda: trial(their_search, theirs))
    if len(values) != 1:
        sys.exit(f"the two searches disagree: {values}")
    basis = f"{speeds[0]:.1f} and {speeds[1]:.1f} searches of depth {DEPTH} a second"
    show("alpha-beta on State, to OpenSpiel", speeds[0] / speeds[1], "times", basis, least=1)
