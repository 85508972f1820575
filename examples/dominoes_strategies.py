"""A wrapper that makes dominoes a choice among three strategies, for a tabular learner.

Run this file to see how each strategy does by itself: python examples/dominoes_strategies.py
"""

from __future__ import annotations

import sys
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

import arena

# In the order of the encoding, where an action is twice a tile's index, plus its end.
TILES = [(low, high) for low in range(10) for high in range(low, 10)]
LOW, HIGH = np.repeat(TILES, 2, axis=0).T

STRATEGIES = ["heaviest tile", "double first", "commonest numbers"]


def preferences(strategy: int, observation: NDArray[np.float32]) -> Any:
    """How much a strategy likes each action."""
    pips = LOW + HIGH
    held_by_number = observation[130:140]
    return [pips, pips + 100 * (LOW == HIGH), held_by_number[LOW] + held_by_number[HIGH]][strategy]


class Strategies(gymnasium.Wrapper[Any, Any, Any, Any]):
    """Each action is a strategy, which then picks a legal tile. So no action is ever illegal."""

    def __init__(self, env: arena.GymEnv) -> None:
        super().__init__(env)
        self.action_space = gymnasium.spaces.Discrete(len(STRATEGIES))

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        self.observation, info = self.env.reset(seed=seed, options=options)
        self.mask = info.pop("action_mask")
        return self.observation, info

    def step(self, action: int) -> tuple[Any, Any, bool, bool, dict[str, Any]]:
        chosen = np.where(self.mask, preferences(action, self.observation), -1).argmax()
        self.observation, reward, terminated, truncated, info = self.env.step(chosen)
        self.mask = info.pop("action_mask")
        return self.observation, reward, terminated, truncated, info


def main(games: int) -> None:
    env = Strategies(arena.gym_env("dominoes", "builtin:random"))
    for strategy, name in enumerate(STRATEGIES):
        total = 0.0
        for seed in range(games):
            env.reset(seed=seed)
            over = False
            while not over:
                _, reward, over, _, _ = env.step(strategy)
                total += reward
        print(f"{name}: mean reward {total / games:+.2f}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 5000)
