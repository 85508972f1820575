"""Loads one file, serves it as a class or as a course agent, and reports how it failed."""

from __future__ import annotations

import os
import random
import re
import sys
from types import ModuleType

from arena_channel import Channel, Declined, IllegalMove, Record

# The arena keeps 2,048 bytes of a fault's message.
MOST_MESSAGE_CHARS = 1600


def main(path: str) -> None:
    channel = Channel()
    channel.send()
    try:
        serve(path, channel.receive(), channel)
    except Declined as reason:
        channel.send(decline=str(reason))
    except IllegalMove as rule:
        channel.send(error=str(rule), fault="illegal_move")
    except MemoryError as error:
        channel.send(error=describe(error), fault="memory")
    except SystemExit as error:
        channel.send(error=describe(error), fault="crash")
    except BaseException as error:
        channel.send(error=describe(error))


def serve(path: str, setup: Record, channel: Channel) -> None:
    module = load(path)
    classes = bot_classes(module)
    has_action = callable(getattr(module, "action", None))
    if has_action and (setup.game == "backgammon" or not classes):
        import arena_course

        arena_course.serve(module.action, setup, channel)
    elif len(classes) == 1:
        import arena_player

        arena_player.serve(classes[0], setup, channel)
    elif classes:
        names = ", ".join(sorted(bot.__name__ for bot in classes))
        raise Declined(f"several classes have a `choose` method ({names}); keep one in the file")
    else:
        raise Declined(
            "it has no class with a `choose` method, and no function `action`; "
            "`arena new --lang python` writes a bot to start from"
        )


def load(path: str) -> ModuleType:
    """Runs the file as a module, so that what it keeps for `__main__` is left out."""
    folder, file = os.path.split(path)
    with open(path, "rb") as stream:
        source = stream.read()
    code = compile(source, path, "exec", dont_inherit=True)

    # What the file draws as it loads, such as a net's first weights, must be the same every time.
    random.seed(0)
    if re.search(rb"import (numpy|Backgammon|flipped_agent)|from numpy", source):
        seed_numpy_if_installed()

    name = os.path.splitext(file)[0]
    module = ModuleType(f"{name}_bot" if is_taken(name) else name)
    module.__file__ = path
    sys.modules[module.__name__] = module
    sys.path.insert(0, folder)
    sys.argv[:] = [path]
    exec(code, vars(module))
    return module


def seed_numpy_if_installed() -> None:
    try:
        import numpy
    except ImportError:
        return  # The bot's own import will say so, unless it can do without.
    numpy.random.seed(0)


def is_taken(name: str) -> bool:
    """Whether a module of this name exists outside the bot's folder."""
    return name in sys.modules or any(
        finder.find_spec(name, None) for finder in sys.meta_path if hasattr(finder, "find_spec")
    )


def bot_classes(module: ModuleType) -> list[type]:
    """The classes with a `choose` method, less their bases. The file's own come before imported ones."""
    found = {
        value
        for value in vars(module).values()
        if isinstance(value, type) and callable(getattr(value, "choose", None))
    }
    found = {bot for bot in found if bot.__module__ == module.__name__} or found
    return [bot for bot in found if not any(bot in other.__mro__[1:] for other in found)]


def describe(error: BaseException) -> str:
    """The error, then its traceback without the host's frames. The log gets all of it."""
    import traceback

    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if not frame.filename.startswith("<arena_")]
    trace = "".join(traceback.format_list(own))
    cause = "".join(traceback.format_exception_only(type(error), error))
    if isinstance(error, ModuleNotFoundError):
        cause += f"(install it for {sys.executable}, or name another Python in ARENA_PYTHON)\n"
    heading = "Traceback (most recent call last):\n" if trace else ""
    if not isinstance(error, (MemoryError, SystemExit)):
        os.write(2, f"{heading}{trace}{cause}".encode(errors="replace"))

    cause = cause[: MOST_MESSAGE_CHARS // 2]
    trace = trace[len(cause) - MOST_MESSAGE_CHARS :]
    lines = f"{heading}{trace}{cause}".encode(errors="replace").decode().splitlines()
    # A fault is one line, where the carets under a line of source would point at nothing.
    return " ".join(line.strip() for line in lines if line.strip(" ^~"))
