"""Makes a bot of an agent for Kaggle's Connect X.

What the agent is given follows the package kaggle-environments, and a test holds it to that.
"""

from __future__ import annotations

import operator
from types import FunctionType, ModuleType

from arena_channel import Declined, IllegalMove, Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

    from arena_turn import Turn

# Kaggle's own limits, in seconds. An agent is told these where the user set no clock.
ACT_TIMEOUT, OVERAGE = 2, 60


class Fields(dict):  # type: ignore[type-arg]
    """A dictionary whose keys are also its attributes."""

    def __init__(self, **fields: Any) -> None:
        super().__init__(fields)
        self.__dict__ = self


def parameters(function: object) -> tuple[str, ...]:
    if not isinstance(function, FunctionType):
        return ()
    return function.__code__.co_varnames[: function.__code__.co_argcount]


def find_agent(names: dict[str, Any]) -> Callable[..., Any] | None:
    """Kaggle plays a file's last function, whatever its name. Failing that, it is `agent`."""
    functions: list[Callable[..., Any]] = [value for value in names.values() if callable(value)]
    last = parameters(functions[-1]) if functions else ()
    takes_observation = bool(last) and last[0].startswith("obs")
    if takes_observation and len(last) == 2 and last[1].startswith("conf"):
        return functions[-1]
    named = [names[name] for name in ("agent", "my_agent", "act") if callable(names.get(name))]
    found = named or (functions[-1:] if takes_observation and len(last) <= 2 else [])
    return found[0] if found else None


def bot_class(module: ModuleType, setup: Record) -> type:
    if setup.game != "connect-four":
        raise Declined(f"a Kaggle agent plays connect-four, not {setup.game}")
    path = str(module.__file__)
    with open(path, "rb") as stream:
        code = compile(stream.read(), path, "exec", dont_inherit=True)
    unused = [vars(module)]

    class KaggleAgent:
        def __init__(self) -> None:
            self._agent: Any = None

        def choose(self, turn: Turn) -> str:
            if self._agent is None:
                # As on Kaggle, each game runs the file anew, so none finds another's globals.
                names = unused.pop() if unused else run_again()
                self._agent = find_agent(names)
            arguments = [observation(turn), configuration(turn, path)]
            if isinstance(self._agent, FunctionType):
                del arguments[len(parameters(self._agent)) :]
            return move_text(self._agent(*arguments), turn.view)

    def run_again() -> dict[str, Any]:
        names = {"__name__": module.__name__, "__file__": path}
        exec(code, names)
        return names

    return KaggleAgent


def observation(turn: Turn) -> Fields:
    view = turn.view
    from_the_top = reversed(range(view.rows))
    return Fields(
        remainingOverageTime=turn.time_left or (0 if turn.move_time else OVERAGE),
        step=view.played,
        board=[view.cells[column][row] for row in from_the_top for column in range(view.columns)],
        mark=turn.seat + 1,
    )


def configuration(turn: Turn, path: str) -> Fields:
    view = turn.view
    moves_left = (view.rows * view.columns - view.played + 1) // 2
    clocks = [turn.move_time, turn.time_left and turn.time_left / moves_left]
    timeout = min((clock for clock in clocks if clock), default=ACT_TIMEOUT)
    return Fields(
        episodeSteps=1000,
        actTimeout=timeout,
        runTimeout=1200,
        columns=view.columns,
        rows=view.rows,
        inarow=4,
        agentTimeout=OVERAGE,
        timeout=timeout,
        __raw_path__=path,
    )


def move_text(answer: Any, view: Any) -> str:
    """Kaggle counts columns from 0, and the arena's text from 1."""
    is_whole = hasattr(answer, "__index__") and not isinstance(answer, bool)
    column = operator.index(answer) if is_whole else -1
    if not 0 <= column < view.columns:
        raise IllegalMove(
            f"the agent returned {answer!r:.200}; return a column from 0 to {view.columns - 1}"
        )
    if view.cells[column][view.rows - 1]:
        raise IllegalMove(f"the agent returned {column}, but that column is full")
    return str(column + 1)
