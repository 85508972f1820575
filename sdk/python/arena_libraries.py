"""Finds the large libraries that a bot will import, by reading its source, and imports them."""

from __future__ import annotations

import ast
import contextlib
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

# These are slow to import, and start no thread as they do, so they still work after a fork.
LIBRARIES = {
    "gymnasium",
    "matplotlib",
    "numpy",
    "pandas",
    "sb3_contrib",
    "scipy",
    "sklearn",
    "stable_baselines3",
    "torch",
    "torchvision",
}
# The arena's own modules, which come before any file of the bot's.
SUPPLIED = {"Backgammon", "BG_Competition", "flipped_agent"}


def preload(path: str) -> None:
    # Elsewhere, numerical libraries use system frameworks that do not survive a fork.
    if sys.platform == "linux":
        for name in libraries_of(path):
            # The bot's own import meets the same error, at a place that means something to its author.
            with contextlib.suppress(Exception):
                __import__(name)


def libraries_of(path: str) -> Iterator[str]:
    """The modules that the file imports as it loads, itself or through its own modules."""
    folder, seen = os.path.dirname(path), {path}
    pending = statements_of(path)[::-1]
    while pending:
        statement = pending.pop()
        if sets_up_libraries(statement):
            return
        for name in imported_by(statement):
            parts = name.split(".")
            own = os.path.join(folder, *parts)
            if parts[0] in SUPPLIED or (parts[0] in LIBRARIES and not is_own(folder, parts[0])):
                yield name
                continue
            for file in (f"{own}.py", os.path.join(own, "__init__.py")):
                if file not in seen:
                    seen.add(file)
                    pending += statements_of(file)[::-1]
        if isinstance(statement, ast.Try):
            pending += statement.body[::-1]
        elif isinstance(statement, ast.FunctionDef) and statement.name == "action":
            yield "arena_course"
        elif "torch" in sys.modules and makes_optimizer(statement):
            # torch imports this for its first optimizer, which takes as long as torch itself.
            yield "torch._dynamo"
    if "numpy" in sys.modules:
        yield "numpy.random"


def statements_of(file: str) -> list[ast.stmt]:
    try:
        with open(file, "rb") as source:
            return ast.parse(source.read()).body
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        return []


def is_own(folder: str, name: str) -> bool:
    module = os.path.join(folder, name)
    return os.path.isfile(f"{module}.py") or os.path.isfile(os.path.join(module, "__init__.py"))


def imported_by(statement: ast.stmt) -> list[str]:
    if isinstance(statement, ast.Import):
        return [alias.name for alias in statement.names]
    if isinstance(statement, ast.ImportFrom) and statement.module and not statement.level:
        inner = [f"{statement.module}.{alias.name}" for alias in statement.names]
        return [statement.module, *inner]
    return []


def makes_optimizer(statement: ast.stmt) -> bool:
    """Whether it calls something in `optim` as the file loads, or as an instance is made."""
    if isinstance(statement, ast.ClassDef):
        return any(map(makes_optimizer, statement.body))
    if isinstance(statement, ast.Assign) or getattr(statement, "name", "") == "__init__":
        called = (node.func for node in ast.walk(statement) if isinstance(node, ast.Call))
        return any(name_of(getattr(function, "value", None)) == "optim" for function in called)
    return False


def name_of(node: object) -> str:
    """The last part of a name such as `os.environ`."""
    return getattr(node, "attr", getattr(node, "id", ""))


def sets_up_libraries(statement: ast.stmt) -> bool:
    """Whether it may set a variable of the environment, which a later import must see."""
    if isinstance(statement, (ast.FunctionDef, ast.ClassDef)):
        return False
    return any(name_of(node) in ("environ", "putenv") for node in ast.walk(statement))
