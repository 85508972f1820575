"""Loads one file, serves it as a class or as an agent, and reports how it failed."""

from __future__ import annotations

import os
import sys
from types import ModuleType

import arena_debugger
import arena_kaggle
import arena_locks
import arena_refusals
import arena_seeding
from arena_channel import Channel, Declined, IllegalMove, Record
from arena_imports import when_imported
from arena_player import Server, has_method

# Both are in characters. Even at four bytes each, the arena keeps a message of this length.
MAX_CAUSE = 500
MAX_TRACEBACK = 15_000


def main(path: str, requests: int, answers: int, progress: int, console: int | None = None) -> None:
    channel = Channel(requests, answers, progress)
    try:
        arena_debugger.install(console)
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
    if has_method(module, "action") and (setup.game == "backgammon" or not classes):
        import arena_course

        arena_course.serve(module.action, setup, channel)
    elif len(classes) == 1:
        Server(classes[0], setup, channel).serve()
    elif classes:
        names = ", ".join(sorted(bot.__name__ for bot in classes))
        raise Declined(f"several classes have a `choose` method ({names}); keep one in the file")
    elif arena_kaggle.find_agent(vars(module)):
        Server(arena_kaggle.bot_class(module, setup), setup, channel).serve()
    else:
        raise Declined(
            "it has no class with a `choose` method or a `choose_batch` method, and no function "
            "`action` or `agent`; `arena new --lang python` writes a bot to start from"
        )


def load(path: str) -> ModuleType:
    """Runs the file as a module, so that what it keeps for `__main__` is left out."""
    folder, file = os.path.split(path)
    with open(path, "rb") as stream:
        code = compile(stream.read(), path, "exec", dont_inherit=True)

    name = os.path.splitext(file)[0]
    module = ModuleType(f"{name}_bot" if is_taken(name) else name)
    module.__file__ = path
    sys.modules[module.__name__] = module
    sys.modules["__main__"] = stand_in_for_main(module, folder)
    sys.path.insert(0, folder)
    sys.argv[:] = [path]
    arena_seeding.install()
    when_imported("multiprocessing", prefer_fork)
    arena_locks.install()
    arena_refusals.install(folder)
    exec(code, vars(module))
    arena_seeding.watch_late_imports(folder)
    return module


def prefer_fork(multiprocessing: ModuleType) -> None:
    """Python 3.14 starts processes through a Unix socket by default, which the sandbox forbids."""
    if sys.platform == "linux":
        # Unlike `set_start_method`, this still lets the bot make its own choice.
        multiprocessing.context._default_context._default_context = multiprocessing.get_context(
            "fork"
        )


def stand_in_for_main(bot: ModuleType, folder: str) -> ModuleType:
    """A `__main__` with the names of the bot's files.

    A pickle that `python bot.py` saved looks for the file's classes there.
    """

    def find(name: str) -> object:
        for module in [] if name.startswith("__") else [bot, *sys.modules.values()]:
            names = vars(module) if type(module) is ModuleType else {}
            file = names.get("__file__") or ""
            if name in names and file.startswith(folder + os.sep) and "site-packages" not in file:
                return names[name]
        raise AttributeError(f"none of the bot's modules has defined `{name}` yet")

    main = ModuleType("__main__")
    vars(main)["__getattr__"] = find
    return main


def is_taken(name: str) -> bool:
    """Whether a module of this name exists outside the bot's folder."""
    return name in sys.modules or any(
        finder.find_spec(name, None) for finder in sys.meta_path if hasattr(finder, "find_spec")
    )


def bot_classes(module: ModuleType) -> list[type]:
    """The classes that can choose, less their bases. The file's own come before imported ones."""
    classes = {value for value in vars(module).values() if isinstance(value, type)}
    found = {bot for bot in classes if has_method(bot, "choose")}
    found = found or {bot for bot in classes if has_method(bot, "choose_batch")}
    found = {bot for bot in found if bot.__module__ == module.__name__} or found
    return [bot for bot in found if not any(bot in other.__mro__[1:] for other in found)]


def describe(error: BaseException) -> str:
    """A line with the cause and its place, then the traceback without the host's frames."""
    import traceback

    report = traceback.TracebackException.from_exception(error)
    link: traceback.TracebackException | None = report
    while link:
        link.stack[:] = [frame for frame in link.stack if not frame.filename.startswith("<arena_")]
        link = link.__cause__ or link.__context__
    whole = "".join(report.format())
    if not isinstance(error, (MemoryError, SystemExit)):
        os.write(2, whole.encode(errors="replace"))

    # A syntax error quotes its source, on indented lines, before it says what is wrong.
    cause = next(line for line in report.format_exception_only() if not line.startswith(" "))
    cause = " ".join(cause[:MAX_CAUSE].split())
    if isinstance(error, ModuleNotFoundError):
        cause += f" (install it for {sys.executable}, or name another Python in ARENA_PYTHON)"
    places = [(frame.filename, frame.lineno) for frame in report.stack]
    if isinstance(error, SyntaxError) and error.filename:
        places.append((error.filename, error.lineno))
    own = [place for place in places if place[0].startswith(os.path.dirname(sys.argv[0]) + os.sep)]
    for file, line in (own or places)[-1:]:
        cause += f" ({os.path.basename(file)}, line {line})"

    if len(whole) > MAX_TRACEBACK:
        half = MAX_TRACEBACK // 2
        whole = f"{whole[:half]}\n[the log has the rest]\n{whole[-half:]}"
    return f"{cause}\n{whole.rstrip()}".encode(errors="replace").decode()
