"""AlphaZero in numpy: a network learns from its own searches, and then guides the next ones.

Run this file to train it and play a match: python examples/alpha_zero.py --game connect-four
From then on, the same file is a bot for that game. It suits games with one action a move.
"""

from __future__ import annotations

import argparse
import functools
import random
from pathlib import Path
from typing import Any

import numpy as np

import arena

WEIGHTS = Path(__file__).with_suffix(".npz")
HIDDEN, BATCH, RATE = 128, 256, 0.003
GAMES_A_ROUND, ROUNDS_KEPT, SIMULATIONS = 256, 4, 32
# These first moves are drawn by their visits, so that games differ. Later ones are the best.
DRAWN_MOVES = 10


class Network:
    """One hidden layer. The last output is the value, and the others are the policy's logits."""

    def __init__(self, layers: list[Any]) -> None:
        self.layers = layers
        self.squares = [np.zeros_like(each) for each in layers]

    @classmethod
    def untrained(cls, state: arena.State, rng: np.random.Generator) -> Network:
        inputs, outputs = len(state.observation()), len(state.action_mask()) + 1
        first = rng.normal(0, inputs**-0.5, (inputs, HIDDEN))
        layers = [first, np.zeros(HIDDEN), np.zeros((HIDDEN, outputs)), np.zeros(outputs)]
        return cls([each.astype(np.float32) for each in layers])

    def forward(self, observations: Any, masks: Any) -> tuple[Any, Any, Any]:
        hidden = np.maximum(observations @ self.layers[0] + self.layers[1], 0)
        outputs = hidden @ self.layers[2] + self.layers[3]
        logits = np.where(masks, outputs[:, :-1], -np.inf)
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True), np.tanh(outputs[:, -1]), hidden

    def evaluate(self, observations: Any, masks: Any) -> tuple[Any, Any]:
        return self.forward(observations, masks)[:2]

    def learn(self, observations: Any, masks: Any, shares: Any, returns: Any) -> None:
        """One step of RMSProp, towards the search's visits and the game's result."""
        priors, values, hidden = self.forward(observations, masks)
        errors = np.column_stack([priors - shares, values - returns]) / len(values)
        inner = errors @ self.layers[2].T * (hidden > 0)
        slopes = [observations.T @ inner, inner.sum(0), hidden.T @ errors, errors.sum(0)]
        for layer, square, slope in zip(self.layers, self.squares, slopes):
            square += 0.05 * (slope**2 - square)
            layer -= RATE * slope / (np.sqrt(square) + 1e-5)


def self_play(game: str, network: Network) -> list[Any]:
    """Plays a round of games at once. Gives a row for each move."""
    states = [arena.State(game) for _ in range(GAMES_A_ROUND)]
    turns: list[list[Any]] = [[] for _ in states]
    while live := [(state, seen) for state, seen in zip(states, turns) if not state.over]:
        searched = arena.mcts([each[0] for each in live], network.evaluate, SIMULATIONS, noise=0.25)
        for (state, seen), shares in zip(live, searched):
            seen.append((state.observation(), state.action_mask(), shares, state.seat))
            weights = shares if len(seen) <= DRAWN_MOVES else shares == shares.max()
            state.play(move_for(state, random.choices(range(len(shares)), weights)[0]))
    return [
        (*arrays, np.float32((state.scores[seat] * state.seats - 1) / (state.seats - 1)))
        for state, seen in zip(states, turns)
        for *arrays, seat in seen
        if state.scores
    ]


def move_for(state: arena.State, action: int) -> arena.Move:
    move = state.move_for([action])
    if move is None:
        raise ValueError(f"a move of {state.game} takes several actions")
    return move


def train(game: str, rounds: int, seed: int) -> Network:
    random.seed(seed)
    rng = np.random.default_rng(seed)
    network, kept = Network.untrained(arena.State(game), rng), []
    for done in range(rounds):
        kept.append(self_play(game, network))
        rows = [row for each in kept[-ROUNDS_KEPT:] for row in each]
        columns = [np.array(column) for column in zip(*rows)]
        for batch in rng.integers(len(rows), size=(8 * len(kept[-1]) // BATCH, BATCH)):
            network.learn(*(column[batch] for column in columns))
        del kept[:-ROUNDS_KEPT]
        print(f"round {done + 1} of {rounds}: learned from {len(rows):,} moves")
    return network


@functools.lru_cache(maxsize=None)
def trained() -> Network:
    if not WEIGHTS.exists():
        raise FileNotFoundError(f"there is no {WEIGHTS.name} yet; run this file to train it")
    with np.load(WEIGHTS) as file:
        return Network(list(file.values()))


class AlphaZero:
    def __init__(self, simulations: int = 100) -> None:
        self.network, self.simulations = trained(), simulations

    def choose(self, turn: Any) -> arena.Move:
        state = turn.state()
        shares = arena.mcts([state], self.network.evaluate, self.simulations)[0]
        return move_for(state, int(shares.argmax()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", default="connect-four")
    parser.add_argument("--rounds", type=int, default=60, help="rounds of self-play")
    parser.add_argument("--match", type=int, default=100, help="games against the house bot")
    parser.add_argument("--seed", type=int, default=0)
    flags = parser.parse_args()
    np.savez(WEIGHTS, *train(flags.game, flags.rounds, flags.seed).layers)
    print(arena.run([__file__, "builtin:heuristic"], flags.game, flags.match))


if __name__ == "__main__":
    main()
