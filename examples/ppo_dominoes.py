"""Trains a dominoes agent with MaskablePPO, from the package sb3-contrib.

Run this file to train it and play a match: python examples/ppo_dominoes.py
From then on, the same file is a bot, which needs only numpy.
"""

from __future__ import annotations

import argparse
import functools
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

WEIGHTS = Path(__file__).with_suffix(".npz")


def train(steps: int, seed: int) -> list[NDArray[np.float32]]:
    """Gives the matrix and the bias of each layer of the policy."""
    # Imported here, so that the bot does not wait for torch.
    import torch
    from sb3_contrib import MaskablePPO

    import arena

    torch.set_num_threads(1)
    env = arena.sb3_env("dominoes", 64, "builtin:heuristic")
    model = MaskablePPO(
        "MlpPolicy",
        env,
        n_steps=128,
        batch_size=1024,
        n_epochs=4,
        learning_rate=0.001,
        gamma=1.0,
        seed=seed,
        device="cpu",
        verbose=1,
    )
    model.learn(steps, log_interval=10)
    layers = [model.policy.mlp_extractor.policy_net, model.policy.action_net]
    return [each.detach().numpy() for layer in layers for each in layer.parameters()]


@functools.lru_cache(maxsize=None)
def trained_layers() -> list[tuple[NDArray[np.float32], NDArray[np.float32]]]:
    if not WEIGHTS.exists():
        raise FileNotFoundError(f"there is no {WEIGHTS.name} yet; run this file to train it")
    with np.load(WEIGHTS) as file:
        arrays = list(file.values())
    return list(zip(arrays[::2], arrays[1::2]))


class Policy:
    GAMES = ("dominoes",)

    def __init__(self) -> None:
        self.layers = trained_layers()

    def choose_batch(self, batch: Any) -> NDArray[np.intp]:
        *hidden, (matrix, bias) = self.layers
        rows = batch.observations
        for hidden_matrix, hidden_bias in hidden:
            rows = np.tanh(rows @ hidden_matrix.T + hidden_bias)
        preferences = np.where(batch.masks, rows @ matrix.T + bias, -np.inf)
        return np.asarray(preferences.argmax(axis=1))


def main() -> None:
    import arena

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=200_000, help="moves to train on")
    parser.add_argument("--match", type=int, default=10_000, help="games against each house bot")
    parser.add_argument("--seed", type=int, default=0)
    flags = parser.parse_args()
    np.savez(WEIGHTS, *train(flags.steps, flags.seed))
    bots = [__file__, "builtin:heuristic", "builtin:random"]
    print(arena.run(bots, game="dominoes", games=flags.match))


if __name__ == "__main__":
    main()
