"""A backgammon network in numpy that learns by playing itself, as TD-Gammon did.

Run this file to train it and play a match: python examples/td_backgammon.py
From then on, the same file is a bot.
"""

from __future__ import annotations

import argparse
import functools
import os
from pathlib import Path
from typing import Any

# The matrices are too small to gain from more threads. numpy reads this when it is imported.
os.environ.setdefault("OMP_NUM_THREADS", "1")

import numpy as np  # noqa: E402
from numpy.typing import NDArray  # noqa: E402

import arena  # noqa: E402

Array = NDArray[np.float32]

WEIGHTS = Path(__file__).with_suffix(".npz")
HIDDEN = 64
GAMES_AT_ONCE = 64
LEARNING_RATE = 0.003


class Network:
    """Gives the chance to win of the seat that has just moved, from its observation."""

    def __init__(self, weights: list[Array]) -> None:
        self.weights = weights

    @classmethod
    def untrained(cls, inputs: int, seed: int) -> Network:
        random = np.random.default_rng(seed)
        shapes = [(inputs, HIDDEN), (HIDDEN,), (HIDDEN,), (1,)]
        return cls([random.normal(0, 0.1, shape).astype(np.float32) for shape in shapes])

    def forward(self, rows: Array) -> tuple[Array, Array]:
        first, first_bias, second, second_bias = self.weights
        hidden = np.maximum(rows @ first + first_bias, 0)
        return hidden, 0.5 + 0.5 * np.tanh((hidden @ second + second_bias) / 2)

    def values(self, rows: Array) -> Array:
        return self.forward(rows)[1]

    def gradients(self, rows: Array, targets: Array) -> list[Array]:
        """Of the mean cross-entropy between the values and the targets."""
        hidden, values = self.forward(rows)
        errors = (values - targets) / len(rows)
        hidden_errors = np.outer(errors, self.weights[2]) * (hidden > 0)
        output = [hidden.T @ errors, errors.sum(keepdims=True)]
        return [rows.T @ hidden_errors, hidden_errors.sum(axis=0), *output]


class Adam:
    """Gradient descent in which each weight's step is scaled by its recent gradients."""

    def __init__(self, network: Network) -> None:
        self.weights = network.weights
        self.means = [np.zeros_like(each) for each in self.weights]
        self.squares = [np.zeros_like(each) for each in self.weights]

    def step(self, gradients: list[Array], rate: float) -> None:
        for weight, gradient, mean, square in zip(
            self.weights, gradients, self.means, self.squares
        ):
            # The tiny terms keep unused weights clear of subnormal numbers, which are slow.
            mean += 0.1 * (gradient + 1e-20 - mean)
            square += 0.01 * (gradient * gradient + 1e-12 - square)
            weight -= rate * mean / np.sqrt(square)


def train(games: int, seed: int) -> Network:
    """TD(0): the value of each position moves towards the value of the next."""
    states = [arena.State("backgammon", seed + number) for number in range(GAMES_AT_ONCE)]
    network = Network.untrained(len(states[0].observation()), seed)
    optimizer = Adam(network)
    # For each game, the seat that moved last and the position that it left.
    previous: dict[int, tuple[int | None, Array]] = {}
    finished = 0
    while finished < games:
        # One call of the network serves every legal play of every game.
        afterstates = [state.afterstates() for state in states]
        values = network.values(np.concatenate(afterstates))
        rows, targets, start = [], [], 0
        for number, (state, plays) in enumerate(zip(states, afterstates)):
            seat, best = state.seat, int(values[start : start + len(plays)].argmax())
            state.play(best)
            value = 1.0 if state.over else float(values[start + best])
            start += len(plays)
            if number in previous:
                last_seat, last_row = previous.pop(number)
                rows.append(last_row)
                # A seat moves twice in a row if the other has to pass.
                targets.append(value if last_seat == seat else 1 - value)
            if not state.over:
                previous[number] = seat, plays[best]
                continue
            rows.append(plays[best])
            targets.append(1.0)
            states[number] = arena.State("backgammon", seed + GAMES_AT_ONCE + finished)
            finished += 1
            if finished % 2000 == 0:
                print(f"{finished} games", flush=True)
        if rows:
            gradients = network.gradients(np.array(rows), np.array(targets, np.float32))
            optimizer.step(gradients, LEARNING_RATE * max(0.05, 1 - finished / games))
    return network


@functools.lru_cache(maxsize=None)
def trained_network() -> Network:
    if not WEIGHTS.exists():
        raise FileNotFoundError(f"there is no {WEIGHTS.name} yet; run this file to train it")
    with np.load(WEIGHTS) as arrays:
        return Network(list(arrays.values()))


class TemporalDifference:
    GAMES = ("backgammon",)

    def __init__(self) -> None:
        self.network = trained_network()

    def choose(self, turn: Any) -> int:
        return int(self.network.values(turn.state().afterstates()).argmax())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=20_000, help="games to train on")
    parser.add_argument("--match", type=int, default=1000, help="games against `heuristic`")
    parser.add_argument("--seed", type=int, default=0)
    flags = parser.parse_args()
    np.savez(WEIGHTS, *train(flags.games, flags.seed).weights)
    print(arena.run([__file__, "builtin:heuristic"], game="backgammon", games=flags.match))


if __name__ == "__main__":
    main()
