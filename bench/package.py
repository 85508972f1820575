"""The Python package beside OpenSpiel, both driven from Python on one core."""

from __future__ import annotations

import math
import random
import statistics
import sys
import time
from typing import Any, Callable

from measure import ROOT, ROUNDS, show

SECONDS = 0.5
NUM_ENVS = 1024
DEPTH = 7
OPEN_SPIEL_NAMES = {"oware-abapa": "oware", "backgammon": "backgammon"}


def rates(*trials: Callable[[], int]) -> list[float]:
    """Calls the trials in turn, and gives each one's median count a CPU second."""

    def rate(trial: Callable[[], int]) -> float:
        began, count = time.process_time(), 0
        while time.process_time() < began + SECONDS:
            count += trial()
        return count / (time.process_time() - began)

    rounds = [[rate(trial) for trial in trials] for _ in range(ROUNDS)]
    return [statistics.median(each) for each in zip(*rounds)]


def our_steps(game: str) -> Callable[[], int]:
    """Counts only the agent's actions: not the opponent's moves, nor the steps that reset."""
    import arena

    env = arena.vector_env(game, NUM_ENVS)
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
