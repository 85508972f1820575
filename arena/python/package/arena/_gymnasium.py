"""Gymnasium environments, in which the caller plays one seat and a bot plays the others."""

from __future__ import annotations

import os
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.envs.registration import EnvSpec
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from ._arguments import RENDER_MODES, checked_actions, checked_render_mode, render
from ._command import COMMAND, offer_this_python
from ._native import Environments, pick_legal

Observation = NDArray[np.float32]
Mask = NDArray[np.int8]
Flags = NDArray[np.bool_]


class LegalActions(spaces.Discrete):
    """The actions of a `GymEnv`, of which `sample()` draws only those that are legal now."""

    legal: Mask | None = None
    last_sample: object = None

    def sample(self, mask: Mask | None = None, probability: Mask | None = None) -> np.int64:
        if mask is not None or probability is not None:
            return np.int64(super().sample(mask, probability))
        self.last_sample = action = np.int64(super().sample(self.legal))
        return action

    def refresh(self, action: object) -> object:
        """Replaces the last sample with a legal action, if a reset has since made it illegal.

        Gymnasium's own checker draws an action, resets the environment, and then plays it.
        """
        if isinstance(action, np.int64) and action is self.last_sample and self.legal is not None:
            legal = np.flatnonzero(self.legal)
            return action if self.legal[action] else legal[action % len(legal)]
        return action


class LegalActionRows(spaces.MultiDiscrete):
    """The actions of a `VectorEnv`, of which `sample()` draws only those that are legal now."""

    legal: bytes | None = None

    def sample(self, mask: Any = None, probability: Any = None) -> NDArray[np.int64]:
        if mask is not None or probability is not None or self.legal is None:
            return np.asarray(super().sample(mask, probability), np.int64)
        return pick_legal(self.legal, self.np_random.random(len(self.nvec)).tobytes())


class Games:
    """What both kinds of environment are made of."""

    def __init__(
        self,
        game: str,
        count: int,
        opponent: str | os.PathLike[str],
        seat: int | None,
        opening_moves: int,
        sandbox: bool,
        options: dict[str, object],
    ) -> None:
        offer_this_python()
        self._native: Environments | None = Environments(
            game,
            options,
            count=count,
            seat=seat,
            opening_moves=opening_moves,
            opponent=os.fspath(opponent),
            sandbox=sandbox,
            command=COMMAND,
        )
        self.encoding_version, size, self.action_count = self.native.encoding()
        self.observation_space = spaces.Box(0, 1, (size,), np.float32)

    @property
    def native(self) -> Environments:
        if self._native is None:
            raise RuntimeError("this environment is closed")
        return self._native

    def close(self) -> None:
        """Ends the opponent's processes."""
        self._native = None


class GymEnv(gymnasium.Env[Observation, Any]):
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
        super().reset(seed=seed)
        self._games.native.reset(int(self.np_random.integers(2**63)))
        self._over = False
        return self._observe()

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if self._over:
            raise RuntimeError("the game is over; call `reset` before `step`")
        self._games.native.step(checked_actions(self._actions.refresh(action), ()).tobytes())
        reward, terminated, truncated = (each[0] for each in self._games.native.outcomes())
        self._over = bool(terminated or truncated)
        observation, info = self._observe()
        return observation, float(reward), bool(terminated), bool(truncated), info

    def _observe(self) -> tuple[Observation, dict[str, Any]]:
        mask = self._games.native.masks()[0]
        self._actions.legal = mask.copy()
        if self._over:
            mask[:] = 0
        if self.render_mode == "human":
            self.render()
        return self._games.native.observations()[0], {"action_mask": mask}

    def action_masks(self) -> Flags:
        """Which actions are legal, as sb3-contrib's `MaskablePPO` asks for them."""
        return np.asarray(self._games.native.masks()[0].view(np.bool_) & (not self._over))

    def render(self) -> Any:
        return render(self.render_mode, self._games.native.draw(0))

    def close(self) -> None:
        self._games.close()


class VectorEnv(gymnasium.vector.VectorEnv):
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
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        if options and "reset_mask" in options:
            raise ValueError(
                "`reset_mask` is not supported: games that end start anew by themselves"
            )
        super().reset(seed=seed)
        self._games.native.reset(int(self.np_random.integers(2**63)))
        return self._games.native.observations(), self._info()

    def step(
        self, actions: Any
    ) -> tuple[Observation, NDArray[np.float32], Flags, Flags, dict[str, Any]]:
        native = self._games.native
        native.step(checked_actions(actions, (self.num_envs,)).tobytes())
        rewards, terminated, truncated = native.outcomes()
        ended = terminated.view(np.bool_), truncated.view(np.bool_)
        return native.observations(), rewards, *ended, self._info()

    def _info(self) -> dict[str, Any]:
        masks = self._games.native.masks()
        self._actions.legal = masks.tobytes()
        return {"action_mask": masks, "_action_mask": np.ones(self.num_envs, np.bool_)}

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
    game: str,
    opponent: str | os.PathLike[str] = "builtin:random",
    *,
    seat: int | None = None,
    opening_moves: int = 0,
    sandbox: bool = True,
    render_mode: str | None = None,
    **options: object,
) -> GymEnv:
    """A Gymnasium environment against a bot, which is named as on the command line.

    The agent takes `seat`, or else a random one in each game. Each game begins with
    `opening_moves` random moves. Other keyword arguments are the game's options.
    """
    env = GymEnv(Games(game, 1, opponent, seat, opening_moves, sandbox, options), render_mode)
    settings = {"seat": seat, "opening_moves": opening_moves, "sandbox": sandbox, **options}
    env.spec = EnvSpec(
        f"arena/{os.path.basename(game)}-v{env.encoding_version}",
        entry_point="arena:gym_env",
        kwargs={"game": game, "opponent": opponent, "render_mode": render_mode, **settings},
    )
    return env


def vector_env(
    game: str,
    num_envs: int,
    opponent: str | os.PathLike[str] = "builtin:random",
    *,
    seat: int | None = None,
    opening_moves: int = 0,
    sandbox: bool = True,
    render_mode: str | None = None,
    **options: object,
) -> VectorEnv:
    """A Gymnasium vector environment of `num_envs` games. See `gym_env` for the other arguments."""
    games = Games(game, num_envs, opponent, seat, opening_moves, sandbox, options)
    return VectorEnv(games, num_envs, render_mode)
