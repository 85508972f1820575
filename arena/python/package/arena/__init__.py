"""Board games at native speed: states to search, environments to train in, and tournaments.

>>> import arena
>>> state = arena.State("oware-abapa")
>>> state.play("4")
>>> [move.text for move in state.moves]
['7', '8', '9', '10', '11', '12']
"""

from ._native import VERSION as _VERSION
from ._native import BotError, Chance, Move, State, games
from ._registry import register_now_or_later as _register_now_or_later

# A bot imports this package for `turn.state()`, so what needs other packages loads at first use.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._bot import Bot
    from ._gymnasium import GymEnv, VectorEnv, gym_env, vector_env
    from ._pettingzoo import AECEnv, env
    from ._results import Comparison, Results, Run
    from ._sb3 import sb3_env as sb3_env
    from ._search import mcts
    from ._tournaments import compare, run, stats
else:
    _MODULES = {
        "_bot": ["Bot"],
        "_gymnasium": ["GymEnv", "VectorEnv", "gym_env", "vector_env"],
        "_pettingzoo": ["AECEnv", "env"],
        "_results": ["Comparison", "Results", "Run"],
        "_sb3": ["sb3_env"],
        "_search": ["mcts"],
        "_tournaments": ["compare", "run", "stats"],
    }

    def __getattr__(name: str) -> object:
        from importlib import import_module

        for module, names in _MODULES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module 'arena' has no attribute '{name}'")

    def __dir__() -> "list[str]":
        return __all__


_register_now_or_later()

__version__: str = _VERSION
# `sb3_env` is left out, so that `import *` needs no Stable-Baselines3.
__all__ = [
    "AECEnv",
    "Bot",
    "BotError",
    "Chance",
    "Comparison",
    "GymEnv",
    "Move",
    "Results",
    "Run",
    "State",
    "VectorEnv",
    "compare",
    "env",
    "games",
    "gym_env",
    "mcts",
    "run",
    "stats",
    "vector_env",
]
