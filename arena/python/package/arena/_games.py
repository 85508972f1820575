"""The games and the opponents that every environment but PettingZoo's is made of."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import Any, Callable, Sequence

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ._command import COMMAND, offer_this_python
from ._native import VERSION, BotError, Environments, State
from ._objects import Arguments, argument_of, batch_chooser, chooses_by_turn, name_of


@dataclass
class Settings:
    """The arguments that the games are made from."""

    game: str | os.PathLike[str]
    count: int
    opponent: object
    seat: int | None
    opening_moves: int
    on_illegal: str
    sandbox: bool
    options: dict[str, Any]


@dataclass
class Batch:
    """What `choose_batch` is given, as in a tournament."""

    game: str
    game_options: dict[str, str]
    seats: int
    encoding_version: int
    seat: int
    game_ids: NDArray[np.int64]
    random: NDArray[np.float64]
    masks: NDArray[np.int8]
    observations: NDArray[np.float32]

    def __len__(self) -> int:
        return len(self.masks)


def is_policy(opponent: Any) -> bool:
    """Whether it can play in this process: it takes arrays, and asks to be told nothing."""
    if argument_of(opponent) is not None or chooses_by_turn(opponent):
        return False
    return not hasattr(opponent, "on_event") and not hasattr(opponent, "on_game_over")


class Policies:
    """Calls the opponents that play in this process."""

    def __init__(self, opponents: Sequence[object], start: State) -> None:
        self._rules = (start.game, start.options, start.seats, start.encoding_version)
        self._policies: dict[int, tuple[str, Callable[[Batch], Any]]] = {
            place: (name_of(opponent), batch_chooser(opponent))
            for place, opponent in enumerate(opponents)
            if is_policy(opponent)
        }

    def __call__(self, place: int, seat: int, arrays: tuple[Any, Any, Any, Any]) -> bytes:
        (name, choose), (ids, random, masks, observations) = self._policies[place], arrays
        batch = Batch(*self._rules, seat, ids[:, 0], random[:, 0], masks, observations)
        actions = np.asarray(choose(batch))
        if actions.shape != (len(ids),) or actions.dtype.kind not in "iu":
            raise BotError(
                f"{name} returned an array of {actions.dtype} with shape {actions.shape}; "
                f"return one whole number for each row, in the shape ({len(ids)},)"
            )
        return actions.astype(np.int64).tobytes()


def opponents_of(settings: Settings) -> list[object]:
    if settings.opponent is None:
        if settings.seat is not None:
            raise ValueError("`seat` is not allowed with `opponent=None`: you take every seat")
        return []
    if not isinstance(settings.opponent, (list, tuple)):
        return [settings.opponent]
    if not settings.opponent:
        raise ValueError("the list of opponents is empty; for self-play, give `opponent=None`")
    return list(settings.opponent)


class Games:
    """The native games, with what they call back. A copy loads the opponents anew."""

    def __init__(self, settings: Settings) -> None:
        if settings.on_illegal not in ("raise", "lose"):
            given = f"`on_illegal={settings.on_illegal!r}`"
            raise ValueError(f"{given} is not allowed: it takes 'raise' or 'lose'")
        offer_this_python()
        opponents, arguments, game = opponents_of(settings), Arguments(), os.fspath(settings.game)
        self._native: Environments | None = Environments(
            game,
            settings.options,
            count=settings.count,
            seat=settings.seat,
            opening_moves=settings.opening_moves,
            opponents=[
                (name_of(each), True) if is_policy(each) else (arguments.one(each), False)
                for each in opponents
            ],
            illegal_loses=settings.on_illegal == "lose",
            sandbox=settings.sandbox,
            command=COMMAND,
        )
        self._policies = Policies(opponents, State(game, 0, **settings.options))
        self.settings = settings
        self.encoding_version, size, self.action_count = self.native.encoding()
        self.observation_space = spaces.Box(0, 1, (size,), np.float32)

    @property
    def native(self) -> Environments:
        if self._native is None:
            raise RuntimeError("this environment is closed")
        return self._native

    def reset(self, seeds: Sequence[int | None] | None, random: np.random.Generator) -> None:
        """Starts each game from its seed, or else from one that is drawn."""
        numbers = random.integers(2**63, size=self.settings.count, dtype=np.uint64)
        for index, seed in enumerate(seeds or ()):
            if seed is not None:
                numbers[index] = int(seed) % 2**64
        self.native.reset(numbers.tobytes(), self._policies)

    def step(self, actions: NDArray[np.int64]) -> None:
        self.native.step(actions.tobytes(), self._policies)

    def restart_ended(self) -> None:
        self.native.restart_ended(self._policies)

    def info(self) -> dict[str, NDArray[Any]]:
        """The arrays of `info`, with a row for each game."""
        info: dict[str, NDArray[Any]] = {"action_mask": self.native.masks()}
        if self.settings.opponent is None:
            info["seat"], info["rewards"] = self.native.seats(), self.native.rewards()
        if self.settings.on_illegal == "lose":
            info["illegal_action"] = self.native.forfeits().view(np.bool_)
        return info

    def close(self) -> None:
        """Ends the opponents' processes."""
        self._native = None

    def __reduce__(self) -> tuple[Any, ...]:
        return load, (VERSION, self.settings, self.native.save())


def load(version: str, settings: Settings, saved: str) -> Games:
    """Pickles name this, so it keeps its name."""
    if version != VERSION:
        raise ValueError(f"this environment was pickled by arena {version}, and this is {VERSION}")
    games = Games(settings)
    games.native.load(saved, games._policies)
    return games
