"""Proves, where it can, that one game of a bot cannot affect another.

A process may play many games of such a bot at once, which saves a round trip for each decision and
changes no result. Any other bot plays one game at a time, as it may keep a game's state in a global.

The proof reads the bytecode that the class can reach. It allows only the instance, constants, plain
functions of the same file, `math`, and `random`, which the host swaps for each game.
"""

from __future__ import annotations

import builtins
import dis
import math
import random
from types import CodeType, FunctionType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

PURE_BUILTINS = set(
    "abs all any bin bool chr dict divmod enumerate filter float frozenset int isinstance iter len "
    "list map max min next ord pow range repr reversed round set sorted str sum tuple zip "
    "AssertionError Exception IndexError KeyError RuntimeError ValueError".split()
)
SHARING_OPERATIONS = {"STORE_GLOBAL", "DELETE_GLOBAL", "IMPORT_NAME", "LOAD_BUILD_CLASS"}
ATTRIBUTE_READS = {"LOAD_ATTR", "LOAD_METHOD"}
# What Python itself puts in a class.
CLASS_FIELDS = {"__dict__", "__weakref__", "__annotations__", "__annotate_func__"}


def is_constant(value: object) -> bool:
    if type(value) in (tuple, frozenset):
        return all(map(is_constant, value))  # type: ignore[call-overload]
    return value is None or type(value) in (bool, int, float, str, bytes, range)


class Proof:
    """The search of one bot, whose file has these globals."""

    def __init__(self, bot: type, names: dict[str, Any]) -> None:
        self._names = names
        self._seen: set[FunctionType] = set()
        self.uses_random = False
        self.holds = type(bot) is type and all(
            name in CLASS_FIELDS or self._allows(value)
            for base in bot.__mro__[:-1]
            for name, value in vars(base).items()
        )

    def _allows(self, value: Any) -> bool:
        if isinstance(value, staticmethod):
            value = value.__func__
        if not isinstance(value, FunctionType):
            return is_constant(value)
        if value in self._seen:
            return True
        self._seen.add(value)
        defaults = (*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values())
        return (
            value.__globals__ is self._names
            and not (value.__closure__ or vars(value))
            and is_constant(defaults)
            and self._allows_code(value.__code__)
        )

    def _allows_code(self, code: CodeType) -> bool:
        # `turn.state()` draws from the real `random`, and `__class__` and its like lead anywhere.
        if any(name == "state" or name.startswith("__") for name in code.co_names):
            return False
        steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
        for step, following in zip(steps, steps[1:]):
            if step.opname in SHARING_OPERATIONS:
                return False
            if step.opname == "LOAD_GLOBAL" and not self._allows_global(step.argval, following):
                return False
        return all(self._allows_code(each) for each in code.co_consts if isinstance(each, CodeType))

    def _allows_global(self, name: str, following: dis.Instruction) -> bool:
        if name not in self._names:
            return name in PURE_BUILTINS and hasattr(builtins, name)
        value = self._names[name]
        attribute = following.argval if following.opname in ATTRIBUTE_READS else None
        if value is random and name == "random":
            self.uses_random = True
            return attribute is not None and hasattr(random.Random, attribute)
        if value is math:
            return attribute is not None
        if isinstance(value, FunctionType) and (attribute or following.opname == "STORE_ATTR"):
            return False
        return self._allows(value)
