"""Checks on the arguments that several calls take."""

from __future__ import annotations

import numbers

import numpy as np
from numpy.typing import NDArray

RENDER_MODES = ["ansi", "human"]


def whole(name: str, value: object, low: int, high: int) -> int | None:
    if value is None:
        return None
    if not isinstance(value, numbers.Integral) or not low <= int(value) <= high:
        rule = f"it takes a whole number from {low:,} to {high:,}"
        raise ValueError(f"`{name}={value!r}` is not allowed: {rule}")
    return int(value)


def real(name: str, value: object, low: float, high: float, what: str) -> float | None:
    if value is None:
        return None
    if not isinstance(value, numbers.Real) or not low <= float(value) <= high:
        raise ValueError(f"`{name}={value!r}` is not allowed: it takes {what} from {low} to {high}")
    return float(value)


def refuse_options(options: object) -> None:
    if options:
        raise ValueError(
            f"`reset` takes no options, such as {options!r:.80}; give the seat and the game's "
            "options when you make the environment"
        )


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
