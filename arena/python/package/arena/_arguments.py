"""Checks on the arguments that all environments take."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

RENDER_MODES = ["ansi", "human"]


def checked_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise ValueError(f"`render_mode={mode!r}` is not allowed: it takes 'ansi' or 'human'")
    return mode


def render(mode: str | None, board: str) -> str | None:
    if mode == "human":
        print(board)
    return board if mode == "ansi" else None


def checked_actions(actions: object, shape: tuple[int, ...]) -> NDArray[np.int64]:
    array = np.asarray(actions)
    if array.shape != shape:
        wanted = f"shape {shape}, one for each environment" if shape else "one number"
        raise ValueError(f"the actions have shape {array.shape}, but `step` takes {wanted}")
    if array.dtype.kind not in "iu":
        raise TypeError(f"an action is a whole number, not {array.dtype}: {actions!r:.80}")
    return array.astype(np.int64, copy=False)
