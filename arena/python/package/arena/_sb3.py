"""A vector environment for Stable-Baselines3."""

from __future__ import annotations

import copy
import os
from typing import TYPE_CHECKING, Any, Iterable, Union

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ._arguments import checked_actions, refuse_options
from ._games import Games, Settings

try:
    from stable_baselines3.common.vec_env import VecEnv, VecMonitor
except ModuleNotFoundError as error:
    raise ImportError("`arena.sb3_env` needs `pip install sb3-contrib`") from error

if TYPE_CHECKING:
    from ._gymnasium import OnIllegal

Indices = Union[int, Iterable[int], None]


class Sb3Env(VecEnv):  # type: ignore[misc]
    """A game that ends starts anew in the same step, as Stable-Baselines3 expects."""

    render_mode = None

    def __init__(self, games: Games) -> None:
        self._games, self._random = games, np.random.default_rng()
        self.encoding_version = games.encoding_version
        actions = spaces.Discrete(games.action_count)
        super().__init__(games.settings.count, games.observation_space, actions)

    def reset(self) -> NDArray[np.float32]:
        for options in self._options:
            refuse_options(options)
        if self._seeds[0] is not None:
            self._random = np.random.default_rng(self._seeds[0])
        self._games.reset(self._seeds, self._random)
        self._reset_seeds()
        return self._games.native.observations()

    def step_async(self, actions: object) -> None:
        self._actions = checked_actions(actions, (self.num_envs,))

    def step_wait(self) -> tuple[Any, ...]:
        native = self._games.native
        try:
            self._games.step(self._actions)
        except ValueError as error:
            advice = "use sb3-contrib's `MaskablePPO`, or give `sb3_env` `on_illegal='lose'`"
            raise ValueError(f"{error}; {advice}") from None
        rewards, terminated, truncated = native.outcomes()
        ended, observations = (terminated | truncated).view(np.bool_), native.observations()
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        if not ended.any():
            return observations, rewards, ended, infos
        forfeits = native.forfeits()
        for index in np.flatnonzero(ended):
            infos[index] = {
                "terminal_observation": observations[index],
                "TimeLimit.truncated": bool(truncated[index]),
                "illegal_action": bool(forfeits[index]),
            }
        self._games.restart_ended()
        return native.observations(), rewards, ended, infos

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal, with a row for each game."""
        return self._games.native.masks().view(np.bool_)

    def env_method(self, method_name: str, *_: Any, indices: Indices = None, **__: Any) -> Any:
        if method_name != "action_masks":
            raise AttributeError(f"a game has no method `{method_name}`, only `action_masks`")
        return list(self.action_masks()[list(self._get_indices(indices))])

    def get_attr(self, attr_name: str, indices: Indices = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: object, indices: Indices = None) -> None:
        raise AttributeError(f"a game has no attribute to set, such as `{attr_name}`")

    def env_is_wrapped(self, wrapper_class: type, indices: Indices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def close(self) -> None:
        self._games.close()


class MonitoredEnv(VecMonitor):  # type: ignore[misc]
    """Adds each episode's figures to its last `info`. Unlike its base, it can be copied."""

    def __reduce__(self) -> tuple[Any, ...]:
        fields = {key: value for key, value in vars(self).items() if key != "class_attributes"}
        return type(self), (self.venv,), fields

    def __copy__(self) -> Any:
        return copy.deepcopy(self)


def sb3_env(
    game: str | os.PathLike[str],
    num_envs: int,
    opponent: object = "builtin:random",
    *,
    seat: int | None = None,
    opening_moves: int = 0,
    on_illegal: OnIllegal = "raise",
    sandbox: bool = True,
    **options: object,
) -> Any:
    """A Stable-Baselines3 `VecEnv` of `num_envs` games. See `gym_env` for the other arguments."""
    if opponent is None:
        raise ValueError(
            "`opponent=None` is not allowed: Stable-Baselines3 takes every reward for one seat's. "
            "For self-play, give a function that calls your model."
        )
    settings = Settings(game, num_envs, opponent, seat, opening_moves, on_illegal, sandbox, options)
    return MonitoredEnv(Sb3Env(Games(settings)))
