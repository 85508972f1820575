"""`run`, `compare` and `stats`: the commands of those names, as functions."""

from __future__ import annotations

import json
import os
import sys
import warnings
from typing import Any, Iterable, Literal, Mapping, Union

from tqdm.auto import tqdm

from . import _native
from ._arguments import real, whole
from ._command import COMMAND, offer_this_python
from ._objects import Arguments
from ._results import Comparison, Results, Run, Table

PathLike = Union[str, "os.PathLike[str]"]

FORMATS = ("round-robin", "swiss", "knockout")
MAX_SECONDS = 30 * 24 * 3600


def paths(given: PathLike | Iterable[PathLike]) -> list[str]:
    return [
        os.fspath(each) for each in ([given] if isinstance(given, (str, os.PathLike)) else given)
    ]


def common(
    game: str,
    games: int,
    seed: int | str | None,
    out: PathLike | None,
    *,
    opening_moves: int | None = None,
    threads: int | None = None,
    move_time: float | None = None,
    game_time: float | None = None,
    load_time: float | None = None,
    memory: int | None = None,
    sandbox: bool = True,
    **options: object,
) -> dict[str, object]:
    """The settings that `run` and `compare` share. The engine has tighter limits on some."""
    offer_this_python()
    times = {"move_time": move_time, "game_time": game_time, "load_time": load_time}
    return {
        "rules": {
            "game": os.fspath(game),
            "options": [(key, str(value)) for key, value in options.items()],
        },
        "games": whole("games", games, 1, 2**63),
        "seed": None if seed is None else str(seed),
        "out": None if out is None else os.fspath(out),
        "opening_moves": whole("opening_moves", opening_moves, 0, 1000),
        "threads": whole("threads", threads, 1, 1024),
        **{name: real(name, time, 0.001, MAX_SECONDS, "seconds") for name, time in times.items()},
        "memory": whole("memory", memory, 8 << 20, 1 << 44),
        "sandbox": bool(sandbox),
        "command": COMMAND,
    }


class Monitor:
    """Makes a call, and shows its events as a progress bar and as warnings."""

    def __init__(self, progress: bool | None) -> None:
        if progress is None:
            progress = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
        self._shows_bar = progress
        self._folder: str | None = None
        self._warnings: list[str] = []
        self.left_out: Table = []

    def call(self, kind: str, *, has_total: bool = True, **arguments: object) -> dict[str, Any]:
        with tqdm(unit=" games", disable=not self._shows_bar, leave=False) as bar:

            def show(text: str) -> None:
                event = json.loads(text)
                self._note(event)
                if "played" in event:
                    bar.total = event["planned"] if has_total else None
                    bar.update(event["played"] - bar.n)

            try:
                results: dict[str, Any] = json.loads(
                    _native.call(json.dumps({kind: arguments}), show)
                )
            except KeyboardInterrupt as interrupt:
                if self._folder is not None:
                    advice = f"to go on, make the same call with out={self._folder!r}"
                    interrupt.args = (f"the games so far are kept; {advice}",)
                raise
            except ValueError as error:
                # Why bots were left out is why too few remain.
                error.args = ("\n".join([str(error), *self._warnings]),)
                raise
        for message in self._warnings:
            warnings.warn(message, stacklevel=3)
        return results

    def _note(self, event: dict[str, Any]) -> None:
        if event["event"] == "started":
            self._folder = event["folder"]
        elif event["event"] == "warning":
            self._warnings.append(event["message"])
        elif event["event"] == "left_out":
            self.left_out.append({"bot": event["bot"], "cause": event["cause"]})
            self._warnings.append(f"{event['bot']} is left out: {event['cause']}")


def warn_of_forfeits(run: Run) -> None:
    first = {row["bot"]: row for row in reversed(run.faults) if row["forfeit"]}
    for bot, row in first.items():
        fault = f"game {row['game_id']}, {row['kind']}: {row['message'] or '':.300}"
        warnings.warn(f"{bot} has forfeited games; see `.faults`. In {fault}", stacklevel=3)


def run(
    bots: object,
    game: str,
    games: int = 1000,
    seed: int | str | None = None,
    out: PathLike | None = None,
    *,
    format: Literal["round-robin", "swiss", "knockout"] = "round-robin",
    rounds: int | None = None,
    gauntlet: object = (),
    progress: bool | None = None,
    **options: Any,
) -> Run:
    """Plays a tournament, as `arena run` does.

    A bot is named as on the command line, or is a class, an object or a function.
    `games` is for each pairing. A run that is already in `out` goes on. Other keyword arguments are
    `opening_moves`, `threads`, `move_time`, `game_time` and `load_time` in seconds, `memory` in
    bytes, `sandbox`, and the game's options.
    """
    if format not in FORMATS:
        raise ValueError(f"`format={format!r}` is not allowed: it takes one of {FORMATS}")
    if rounds is not None and format != "swiss":
        raise ValueError("`rounds` is only for `format='swiss'`")
    monitor, arguments = Monitor(progress), Arguments()
    results = monitor.call(
        "run",
        common=common(game, games, seed, out, **options),
        bots=arguments.all(bots),
        gauntlet=arguments.all(gauntlet),
        format=format,
        rounds=whole("rounds", rounds, 1, 1000),
    )
    finished = Run(results, monitor.left_out)
    warn_of_forfeits(finished)
    return finished


def compare(
    new: object,
    old: object,
    game: str,
    games: int = 1_000_000,
    seed: int | str | None = None,
    out: PathLike | None = None,
    *,
    sprt: tuple[float, float] = (0, 5),
    alpha: float = 0.05,
    beta: float = 0.05,
    adjusted: bool = False,
    judge: object = None,
    progress: bool | None = None,
    **options: Any,
) -> Comparison:
    """Plays a new bot against an old one until it is clear whether it is better.

    It tests a lead of `sprt[1]` Elo against one of `sprt[0]`, and stops undecided after `games`.
    `adjusted` takes the luck out of each game, which decides in fewer games. So does naming a bot
    as the `judge`. Other keyword arguments are those of `run`.
    """
    if not isinstance(sprt, (tuple, list)) or len(sprt) != 2 or not sprt[0] < sprt[1]:
        raise ValueError(f"`sprt={sprt!r}` is not allowed: it takes two rising bounds, as (0, 5)")
    monitor, arguments = Monitor(progress), Arguments()
    results = monitor.call(
        "compare",
        has_total=False,
        common=common(game, games, seed, out, **options),
        new=arguments.one(new),
        old=arguments.one(old),
        sprt=[real("sprt", bound, -1000, 1000, "Elo") for bound in sprt],
        alpha=real("alpha", alpha, 1e-12, 0.499, "a chance"),
        beta=real("beta", beta, 1e-12, 0.499, "a chance"),
        adjusted=bool(adjusted),
        judge=None if judge is None else arguments.one(judge),
    )
    finished = Comparison(results, monitor.left_out)
    warn_of_forfeits(finished)
    return finished


def stats(
    *inputs: PathLike | Iterable[PathLike],
    columns: Mapping[str, str] | None = None,
    progress: bool | None = None,
) -> Results:
    """Rates the games of runs, CSV files and PGN files together, as `arena stats` does.

    `columns` names another tool's columns, as in `{"a": "White", "b": "Black", "result": "Result"}`.
    """
    files = [path for given in inputs for path in paths(given)]
    if not files:
        raise ValueError("name a run or a file of results")
    named = ",".join(f"{key}={name}" for key, name in columns.items()) if columns else None
    return Results(Monitor(progress).call("stats", inputs=files, columns=named))
