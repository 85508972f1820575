"""Bots that are given as a class, an object or a function, where others are named by a file."""

from __future__ import annotations

import copy
import functools
import hashlib
import inspect
import os
import re
import site
import sys
import tempfile
from pathlib import Path
from types import ModuleType
from typing import Any, Callable

import cloudpickle

from ._bot import Bot

# What the arena reads of a bot's class.
MEMBERS = ("choose", "choose_batch", "win_chances", "on_event", "on_game_over", "GAMES")
LOADER = """import pathlib
import pickle

Bot = pickle.loads(pathlib.Path(__file__).with_name("bot.pickle").read_bytes())
"""
KINDS = (
    "give a bot's name, a class or an object with `choose` or `choose_batch`, a model with "
    "`predict`, a function of a turn, or a function of observations and masks"
)


def argument_of(bot: object) -> str | None:
    """What names the bot on the command line, if anything does."""
    if isinstance(bot, Bot):
        return bot.name
    return os.fsdecode(bot) if isinstance(bot, (str, os.PathLike)) else None


def name_of(bot: object) -> str:
    name: str = getattr(bot, "__name__", type(bot).__name__)
    return re.sub(r"\W", "", name) or "bot"


def chooses_by_turn(bot: object) -> bool:
    """Whether it takes a turn at a time, rather than arrays."""
    if hasattr(bot, "choose_batch") or hasattr(bot, "choose"):
        return not hasattr(bot, "choose_batch")
    if hasattr(bot, "predict") and not isinstance(bot, type):
        return False
    if callable(bot) and not isinstance(bot, type):
        signature = inspect.signature(bot)
        for count in (1, 2):
            try:
                signature.bind(*range(count))
            except TypeError:
                continue
            return count == 1
    raise TypeError(f"{bot!r:.80} is not a bot; {KINDS}")


def batch_chooser(bot: Any) -> Callable[[Any], Any]:
    """The `choose_batch` of a bot that takes arrays."""
    if hasattr(bot, "choose_batch"):
        method: Callable[[Any], Any] = (bot() if isinstance(bot, type) else bot).choose_batch
        return method
    if not hasattr(bot, "predict"):
        return lambda batch: bot(batch.observations, batch.masks.view(bool))
    if "action_masks" not in inspect.signature(bot.predict).parameters:
        return lambda batch: bot.predict(batch.observations, deterministic=True)[0]
    return lambda batch: bot.predict(
        batch.observations, action_masks=batch.masks.view(bool), deterministic=True
    )[0]


def class_of(bot: Any) -> type:
    """The class that a bot's file would hold."""
    by_turn = chooses_by_turn(bot)
    if isinstance(bot, type):
        return bot
    if hasattr(bot, "choose") or hasattr(bot, "choose_batch"):
        members = {name: getattr(bot, name) for name in MEMBERS if hasattr(bot, name)}
        # Each game has a copy of its own to remember things in, but a batch spans many games.
        members["__new__"] = lambda _: copy.deepcopy(bot) if by_turn else bot
        return type("Bot", (), members)
    if by_turn:
        return type("Bot", (), {"choose": staticmethod(bot)})
    # A Stable-Baselines3 model also holds its environment, which cannot be pickled.
    if hasattr(getattr(bot, "policy", None), "predict"):
        bot = bot.policy
    return type("Bot", (), {"choose_batch": staticmethod(batch_chooser(bot))})


def own_modules() -> list[ModuleType]:
    """The loaded modules that are not installed, and which a bot's process could not import."""
    standard = os.path.dirname(os.__file__)
    folders = [standard, os.path.dirname(__file__), site.getusersitepackages()]
    installed = tuple(os.path.join(each, "") for each in folders + site.getsitepackages())

    def is_own(name: str, module: ModuleType) -> bool:
        file = vars(module).get("__file__") or ""
        return module.__name__ == name and file.endswith(".py") and not file.startswith(installed)

    loaded = list(sys.modules.items())
    return [each for name, each in loaded if type(each) is ModuleType and is_own(name, each)]


def pickled(bot: object) -> bytes:
    """The bot's class, with all of the user's own code that it needs."""
    wrapped, already = class_of(bot), cloudpickle.list_registry_pickle_by_value()
    modules = [module for module in own_modules() if module.__name__ not in already]
    try:
        for module in modules:
            cloudpickle.register_pickle_by_value(module)
        return bytes(cloudpickle.dumps(wrapped))
    except Exception as error:
        raise TypeError(f"{name_of(bot)} cannot be copied to a bot's process: {error}") from error
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)


@functools.lru_cache(maxsize=None)
def scratch() -> tempfile.TemporaryDirectory[str]:
    """A folder that lasts as long as this Python."""
    return tempfile.TemporaryDirectory(prefix="arena-bots-")


class Arguments:
    """Names the bots of one call as on the command line, and writes a folder for each object."""

    def __init__(self) -> None:
        self._written: list[tuple[object, Path]] = []

    def one(self, bot: object) -> str:
        named = argument_of(bot)
        return str(self._folder(bot)) if named is None else named

    def all(self, bots: Any) -> list[str]:
        is_one = argument_of(bots) is not None or not hasattr(bots, "__iter__")
        return [self.one(bot) for bot in ([bots] if is_one else bots)]

    def _folder(self, bot: object) -> Path:
        for other, folder in self._written:
            if other is bot:
                return folder
        name, content = name_of(bot), pickled(bot)
        alike = sum(name_of(other).lower() == name.lower() for other, _ in self._written)
        # The same bot has the same folder, so that the same call goes on with a run.
        folder = Path(scratch().name, hashlib.sha256(content).hexdigest()[:16])
        folder /= f"{name}-{alike + 1}" if alike else name
        if not folder.exists():
            folder.mkdir(parents=True)
            (folder / "bot.pickle").write_bytes(content)
            (folder / "bot.py").write_text(LOADER)
        self._written.append((bot, folder))
        return folder
