"""Registers an id such as `arena/connect-four-v1` with Gymnasium for each game.

A bot imports this package too, and should not wait for Gymnasium. So the ids are registered when
both have been imported, in either order.
"""

from __future__ import annotations

import sys

from ._native import State, games

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from typing import Any


def register() -> None:
    from gymnasium.envs import registration

    for game in games():
        name = f"arena/{game}-v{State(game, 0).encoding_version}"
        if name not in registration.registry:
            registration.register(
                name,
                "arena:gym_env",
                vector_entry_point="arena:vector_env",
                kwargs={"game": game},
                # As `gym_env` says of any environment with an opponent.
                nondeterministic=True,
            )


class AfterGymnasium:
    """An import hook that lets the others find Gymnasium, and registers once it has loaded."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name != "gymnasium":
            return None
        others = (finder for finder in sys.meta_path if not isinstance(finder, AfterGymnasium))
        spec = next(filter(None, (each.find_spec(name, path, target) for each in others)), None)
        if spec is not None:
            loader: Any = spec.loader
            load = loader.exec_module

            def load_and_register(module: Any) -> None:
                load(module)
                if module.__name__ == name:
                    register()

            loader.exec_module = load_and_register
        return spec


def register_now_or_later() -> None:
    if sys.modules.get("gymnasium"):
        register()
    else:
        sys.meta_path.insert(0, AfterGymnasium())
