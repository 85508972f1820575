"""What `run`, `compare` and `stats` return. Each table is a list of dicts, as pandas takes them."""

from __future__ import annotations

import csv
import functools
from pathlib import Path
from typing import Any, Callable, Dict, List

Table = List[Dict[str, Any]]

# How to read a column of a run's CSV files, by its name without a seat's number. Others are text.
COLUMN_TYPES: dict[str, Callable[[str], object]] = {
    "game_id": int,
    "deal": int,
    "turns": int,
    "points": int,
    "score": float,
    "forfeit": lambda text: text == "true",
}


class Results:
    """Standings and pairings. `print` shows them as the `arena` command does."""

    def __init__(self, results: dict[str, Any]) -> None:
        self._text: str = results["text"]
        self.json: dict[str, Any] = results["figures"]
        """All that the command prints with `--json`."""
        self.standings: Table = self.json["standings"]
        """A row for each bot, the best first."""
        self.pairings: Table = self.json["pairings"]
        """A row for each pair of bots that met."""
        self.notes: list[str] = self.json["notes"]
        """What to know before trusting the figures."""

    def __repr__(self) -> str:
        return self._text.rstrip()


class Run(Results):
    """A finished run."""

    def __init__(self, results: dict[str, Any], left_out: Table) -> None:
        super().__init__(results)
        self.folder = Path(results["folder"]).absolute()
        """Where its files are."""
        self.left_out = left_out
        """A row for each bot that could not play: `bot` and `cause`."""

    def __fspath__(self) -> str:
        return str(self.folder)

    @functools.cached_property
    def games(self) -> Table:
        """The rows of `games.csv`, read at first use."""
        return self._read("games.csv")

    @functools.cached_property
    def faults(self) -> Table:
        """The rows of `faults.csv`, read at first use."""
        return self._read("faults.csv")

    def _read(self, name: str) -> Table:
        with open(self.folder / name, newline="", encoding="utf-8") as file:
            rows = csv.reader(file)
            header = next(rows)
            types = [COLUMN_TYPES.get(column.rstrip("_0123456789"), str) for column in header]
            return [
                {key: read(cell) if cell else None for key, read, cell in zip(header, types, row)}
                for row in rows
            ]


class Comparison(Run):
    """A finished comparison of a new bot with an old one."""

    def __init__(self, results: dict[str, Any], left_out: Table) -> None:
        super().__init__(results, left_out)
        self._text += f"\n{results['verdict_text']}"
        self.json = results["finding"]
        self.verdict: str = self.json["verdict"]
        """`better`, `not_better` or `undecided`."""
        self.elo: float = self.json["elo"]
        """The new bot's lead, which is from `elo_low` to `elo_high` with 95% confidence."""
        self.elo_low: float = self.json["elo_low"]
        self.elo_high: float = self.json["elo_high"]
