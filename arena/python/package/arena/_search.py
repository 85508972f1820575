"""`arena.mcts`: AlphaZero's tree search over many states at once."""

from __future__ import annotations

import random
from typing import Any, Callable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from ._arguments import real, whole
from ._native import Search, State

# Each takes a few hundred bytes.
MAX_NODES = 10_000_000
# The noise's concentration, shared among the legal actions, as AlphaZero's was in its three games.
CONCENTRATION = 10.0

Floats = NDArray[np.float32]


def checked(answer: Any, masks: NDArray[np.bool_]) -> tuple[Floats, Floats]:
    """The network's priors, with 0 for each illegal action, and its values."""
    if not isinstance(answer, (tuple, list)) or len(answer) != 2:
        raise TypeError(f"`evaluate` returned {answer!r:.80}; return priors and values")
    priors, values = (np.asarray(each, np.float32) for each in answer)
    rows = len(masks)
    if priors.shape != masks.shape or values.shape not in [(rows,), (rows, 1)]:
        given, wanted = f"{priors.shape} and {values.shape}", f"{masks.shape} and ({rows},)"
        raise ValueError(f"`evaluate` returned the shapes {given}, not {wanted}")
    priors = np.where(masks, priors, np.float32(0))
    if not (priors.min() >= 0 and priors.max() < np.inf):
        raise ValueError("`evaluate` returned a negative or NaN prior; return chances, not logits")
    if not np.isfinite(values).all():
        raise ValueError("`evaluate` returned a value that is NaN or infinite")
    return priors, values


def with_noise(priors: Floats, masks: NDArray[np.bool_], share: float, seed: int) -> Floats:
    shape = CONCENTRATION / masks.sum(axis=1, keepdims=True)
    noise = np.random.default_rng(seed).gamma(shape, size=masks.shape) * masks
    noise *= priors.sum(axis=1, keepdims=True) / noise.sum(axis=1, keepdims=True)
    return np.asarray((1 - share) * priors + share * noise, np.float32)


def mcts(
    states: Iterable[State],
    evaluate: Callable[[Floats, NDArray[np.bool_]], Any],
    simulations: int = 100,
    *,
    exploration: float = 2.5,
    noise: float = 0.0,
    actions: Sequence[Sequence[int]] | None = None,
    seed: int | None = None,
) -> Floats:
    """Searches each state, and gives a row for each with every action's share of the visits.

    `evaluate(observations, masks)` returns a row of priors and a value from -1 to 1 for each row,
    both for the seat to move there. `noise` is the share of the first priors that Dirichlet noise
    replaces. `actions` are those already taken in each state's turn. The states do not change.
    """
    if isinstance(states, State):
        raise TypeError("`states` is a list; for one state, give `[state]`")
    states = list(states)
    taken = [()] * len(states) if actions is None else actions
    if len(taken) != len(states):
        raise ValueError(f"`actions` has {len(taken)} lists for {len(states)} states")
    whole("simulations", simulations, 1, MAX_NODES // max(len(states), 1))
    real("exploration", exploration, 0, 1000, "a number")
    real("noise", noise, 0, 1, "a share")
    seed = random.getrandbits(64) if seed is None else seed
    search = Search(list(zip(states, taken)), exploration, seed)
    for done in range(simulations + 1):
        if done:
            search.simulate()
        observations, legal = search.leaves()
        if len(legal):
            masks = legal.view(np.bool_)
            priors, values = checked(evaluate(observations, masks.copy()), masks)
            if noise and not done:
                priors = with_noise(priors, masks, noise, seed)
            search.back_up(priors.tobytes(), values.tobytes())
    return search.shares()
