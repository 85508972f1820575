"""Gymnasium environments, in which the caller plays one seat against an opponent, or every seat."""

from __future__ import annotations

import copy
import numbers
import os
import re
from typing import Any, Literal, Sequence

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.envs.registration import EnvSpec
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from ._arguments import (
    RENDER_MODES,
    checked_actions,
    checked_render_mode,
    refuse_options,
    render,
    whole,
)
from ._games import Games, Settings
from ._native import pick_legal

Observation = NDArray[np.float32]
Mask = NDArray[np.int8]
Flags = NDArray[np.bool_]
OnIllegal = Literal["raise", "lose"]


def as_plain(space: object, kind: type, size: object) -> tuple[Any, ...]:
    """Pickles a space as Gymnasium's own, so that a model saved with it loads without `arena`."""
    return kind, (size,), {key: value for key, value in vars(space).items() if key != "legal"}


class LegalActions(spaces.Discrete):
    """The actions of a `GymEnv`, of which `sample()` draws only those that are legal now."""

    legal: Mask | None = None

    def sample(self, mask: Mask | None = None, probability: Mask | None = None) -> np.int64:
        if mask is not None or probability is not None:
            return np.int64(super().sample(mask, probability))
        return np.int64(super().sample(self.legal))

    def __reduce__(self) -> tuple[Any, ...]:
        return as_plain(self, spaces.Discrete, int(self.n))


class LegalActionRows(spaces.MultiDiscrete):
    """The actions of a `VectorEnv`, of which `sample()` draws only those that are legal now."""

    legal: bytes | None = None

    def sample(self, mask: Any = None, probability: Any = None) -> NDArray[np.int64]:
        if mask is not None or probability is not None or self.legal is None:
            return np.asarray(super().sample(mask, probability), np.int64)
        return pick_legal(self.legal, self.np_random.random(len(self.nvec)).tobytes())

    def __reduce__(self) -> tuple[Any, ...]:
        return as_plain(self, spaces.MultiDiscrete, self.nvec)


class Copyable:
    """Gives the copy of an environment its own games, and a space that knows what is legal."""

    _actions: Any

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_actions": (type(self._actions), vars(self._actions))}

    def __setstate__(self, state: dict[str, Any]) -> None:
        kind, fields = state["_actions"]
        actions = kind.__new__(kind)
        vars(actions).update(fields)
        vars(self).update(state, _actions=actions, action_space=actions)

    def __copy__(self) -> Any:
        return copy.deepcopy(self)


class GymEnv(Copyable, gymnasium.Env[Observation, Any]):
    """What `arena.gym_env` returns."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": 2}

    def __init__(self, games: Games, render_mode: str | None) -> None:
        self._games, self._over = games, False
        self.render_mode = checked_render_mode(render_mode)
        self.encoding_version = games.encoding_version
        self.observation_space = games.observation_space
        self.action_space = self._actions = LegalActions(games.action_count)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        refuse_options(options)
        super().reset(seed=whole("seed", seed, 0, 2**64 - 1))
        self._games.reset([seed], self.np_random)
        self._over = False
        return self._observe()

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if self._over:
            raise RuntimeError("the game is over; call `reset` before `step`")
        self._games.step(checked_actions(action, ()))
        reward, terminated, truncated = (each[0] for each in self._games.native.outcomes())
        self._over = bool(terminated or truncated)
        observation, info = self._observe()
        return observation, float(reward), bool(terminated), bool(truncated), info

    def _observe(self) -> tuple[Observation, dict[str, Any]]:
        info = {key: rows[0] for key, rows in self._games.info().items()}
        mask = info["action_mask"]
        self._actions.legal = mask.copy()
        if self._over:
            mask[:] = 0
        if self.render_mode == "human":
            self.render()
        return self._games.native.observations()[0], info

    def action_masks(self) -> Flags:
        """Which actions are legal, as sb3-contrib's `MaskablePPO` asks for them."""
        return np.asarray(self._games.native.masks()[0].view(np.bool_) & (not self._over))

    def render(self) -> Any:
        return render(self.render_mode, self._games.native.draw(0))

    def close(self) -> None:
        self._games.close()


class VectorEnv(Copyable, gymnasium.vector.VectorEnv):
    """What `arena.vector_env` returns. A game that has ended starts anew at the next step."""

    metadata = {
        "autoreset_mode": gymnasium.vector.AutoresetMode.NEXT_STEP,
        "render_modes": ["ansi"],
    }

    def __init__(self, games: Games, num_envs: int, render_mode: str | None) -> None:
        self._games = games
        if render_mode not in (None, "ansi"):
            raise ValueError(f"`render_mode={render_mode!r}` is not allowed: it takes 'ansi'")
        self.render_mode = render_mode
        self.num_envs = num_envs
        self.encoding_version = games.encoding_version
        self.single_observation_space = games.observation_space
        self.single_action_space = spaces.Discrete(games.action_count)
        self.observation_space = batch_space(games.observation_space, num_envs)
        self.action_space = self._actions = LegalActionRows([games.action_count] * num_envs)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Observation, dict[str, Any]]:
        refuse_options(options)
        seeds = self._seeds(seed)
        super().reset(seed=next((each for each in seeds if each is not None), None))
        self._games.reset(seeds, self.np_random)
        return self._games.native.observations(), self._info()

    def _seeds(self, seed: Any) -> list[int | None]:
        """A seed for each game. As in Gymnasium, one number stands for those from it upwards."""
        if seed is None:
            return []
        if isinstance(seed, numbers.Integral) or not hasattr(seed, "__len__"):
            first = whole("seed", seed, 0, 2**64 - 1) or 0
            return list(range(first, first + self.num_envs))
        if len(seed) != self.num_envs:
            raise ValueError(f"there are {len(seed)} seeds for {self.num_envs} environments")
        return [whole("seed", each, 0, 2**64 - 1) for each in seed]

    def step(
        self, actions: Any
    ) -> tuple[Observation, NDArray[np.float32], Flags, Flags, dict[str, Any]]:
        native = self._games.native
        self._games.step(checked_actions(actions, (self.num_envs,)))
        rewards, terminated, truncated = native.outcomes()
        ended = terminated.view(np.bool_), truncated.view(np.bool_)
        return native.observations(), rewards, *ended, self._info()

    def _info(self) -> dict[str, Any]:
        info = self._games.info()
        self._actions.legal = info["action_mask"].tobytes()
        return {**info, **{f"_{key}": np.ones(self.num_envs, np.bool_) for key in info}}

    def action_masks(self) -> Flags:
        """Which actions are legal, with a row for each environment."""
        return self._games.native.masks().view(np.bool_)

    def render(self) -> tuple[Any, ...] | None:
        if self.render_mode is None:
            return None
        return tuple(map(self._games.native.draw, range(self.num_envs)))

    def close_extras(self, **_: Any) -> None:
        self._games.close()


def gym_env(
    game: str | os.PathLike[str],
    opponent: object = "builtin:random",
    *,
    seat: int | None = None,
    opening_moves: int = 0,
    on_illegal: OnIllegal = "raise",
    sandbox: bool = True,
    render_mode: str | None = None,
    **options: object,
) -> GymEnv:
    """A Gymnasium environment against a bot.

    `opponent` is a bot's name as on the command line, a class, an object or a function; or a list
    of those, from which each game draws one; or `None`, and then the agent takes every seat.
    Otherwise it takes `seat`, or a random one in each game. Each game begins with `opening_moves`
    random moves. With `on_illegal="lose"`, an illegal action loses the game. Other keyword
    arguments are the game's options.
    """
    settings = Settings(game, 1, opponent, seat, opening_moves, on_illegal, sandbox, options)
    env = GymEnv(Games(settings), render_mode)
    arguments = {"game": game, "opponent": opponent, "seat": seat, "opening_moves": opening_moves}
    arguments.update(on_illegal=on_illegal, sandbox=sandbox, render_mode=render_mode, **options)
    name = re.sub(r"[^\w.-]", "_", os.path.basename(game))
    env.spec = EnvSpec(f"arena/{name}-v{env.encoding_version}", "arena:gym_env", kwargs=arguments)
    # An opponent may go by a clock, or by a randomness of its own.
    env.spec.nondeterministic = opponent is not None
    return env


def vector_env(
    game: str | os.PathLike[str],
    num_envs: int,
    opponent: object = "builtin:random",
    *,
    seat: int | None = None,
    opening_moves: int = 0,
    on_illegal: OnIllegal = "raise",
    sandbox: bool = True,
    render_mode: str | None = None,
    **options: object,
) -> VectorEnv:
    """A Gymnasium vector environment of `num_envs` games. See `gym_env` for the other arguments."""
    settings = Settings(game, num_envs, opponent, seat, opening_moves, on_illegal, sandbox, options)
    return VectorEnv(Games(settings), num_envs, render_mode)
