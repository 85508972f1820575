"""A PettingZoo environment, in which the caller plays every seat."""

from __future__ import annotations

from typing import Any

import numpy as np
import pettingzoo
from gymnasium import spaces
from gymnasium.utils import seeding
from numpy.typing import NDArray

from ._arguments import RENDER_MODES, checked_actions, checked_render_mode, refuse_options, render
from ._native import State

# PettingZoo's `api_test` fails an environment that refuses these. They ask for nothing.
API_TEST_OPTIONS = {"options": 1}


class AECEnv(pettingzoo.AECEnv):  # type: ignore[misc]
    """What `arena.env` returns. The agents are `player_0`, `player_1` and so on, by seat."""

    def __init__(self, game: str, render_mode: str | None, options: dict[str, Any]) -> None:
        super().__init__()
        self._game, self._options = game, options
        self._state = State(game, 0, **options)
        self._random: np.random.Generator | None = None
        self._actions: list[int] = []
        self.render_mode = checked_render_mode(render_mode)
        self.encoding_version = self._state.encoding_version
        self.metadata = {
            "name": f"{game}_v{self.encoding_version}",
            "render_modes": RENDER_MODES,
            "is_parallelizable": False,
        }
        self.possible_agents = [f"player_{seat}" for seat in range(self._state.seats)]
        self.agents: list[str] = []
        self._size, self._count = len(self._state.observation()), len(self._state.action_mask())
        # The Gymnasium that Python 3.9 gets takes no type in brackets at run time.
        self.action_spaces: dict[str, spaces.Discrete[np.int64]] = {
            agent: spaces.Discrete(self._count) for agent in self.possible_agents
        }
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, (self._size,), np.float32),
                action_mask=spaces.Box(0, 1, (self._count,), np.int8),
            )
            for agent in self.possible_agents
        }

    @property
    def game_state(self) -> State:
        """A copy of the game as it was when this turn began, hidden hands included."""
        return self._state.copy()

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Discrete[np.int64]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if options != API_TEST_OPTIONS:
            refuse_options(options)
        if seed is not None or self._random is None:
            self._random, _ = seeding.np_random(seed)
        self._state = State(self._game, self._random.integers(2**63), **self._options)
        self._actions = []
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._begin_turn()

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        if agent not in self.possible_agents:
            raise ValueError(f"there is no agent {agent!r}, only {self.possible_agents}")
        seat, state = self.possible_agents.index(agent), self._state
        if seat == state.seat:
            observation = state.observation(seat, self._actions)
            return {"observation": observation, "action_mask": state.action_mask(self._actions)}
        # The general encoding, version 0, shows nothing to a seat that is not to move.
        waiting = state.observation(seat) if self.encoding_version else np.zeros(self._size, "f4")
        return {"observation": waiting, "action_mask": np.zeros(self._count, np.int8)}

    def step(self, action: int | np.integer[Any] | None) -> None:
        if not self.agents:
            raise RuntimeError("call `reset` before `step`")
        if self._state.over:
            self._was_dead_step(action)
            return
        actions = [*self._actions, int(checked_actions(action, ()))]
        move = self._state.move_for(actions)
        self._actions = actions if move is None else []
        if move is not None:
            self._state.play(move)
            self._begin_turn()

    def _begin_turn(self) -> None:
        seat, scores = self._state.seat, self._state.scores
        self.agent_selection = self.agents[seat or 0]
        if scores is not None:
            seats, truncated = len(scores), self._state.end == "move_limit"
            for agent, score in zip(self.agents, scores):
                self.rewards[agent] = (score * seats - 1) / (seats - 1)
                self.terminations[agent] = not truncated
                self.truncations[agent] = truncated
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        return render(self.render_mode, self._state.draw())

    def close(self) -> None:
        """There is nothing to free."""


def env(game: str, *, render_mode: str | None = None, **options: object) -> AECEnv:
    """A PettingZoo AEC environment. Other keyword arguments are the game's options."""
    return AECEnv(game, render_mode, options)
