"""A Python game as arrays for a network: an observation, and a fixed set of actions."""

from __future__ import annotations

from random import Random

from arena_game import BrokenRule, Live, Rules, has, plain
from arena_game_board import grid

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from arena_game_search import Watch

# The steps of random play that show which moves and cells there are. Trained networks depend on it.
SAMPLE_STEPS = 10_000


class Arrays:
    def __init__(self, rules: Rules, watch: Watch) -> None:
        self.seats, start = rules.seats, rules.new()
        self.has_observation = has(start, "observation")
        self.is_possible = self.has_observation or grid(start, 0) is not None
        texts: set[str] = set()
        cells: set[str] = set()
        if self.is_possible and not (self.has_observation and has(start, "actions")):
            self.sample(rules, watch, texts, cells)
        ordered = sorted(texts, key=lambda text: (len(text), text))
        if has(start, "actions"):
            ordered = [str(move) for move in start.actions()]
        self.actions = {text: action for action, text in enumerate(ordered)}
        self.planes = {cell: plane for plane, cell in enumerate(sorted(cells))}
        self.size = 0
        self.size = len(self.observe(start, 0)) if self.is_possible else 0

    def sample(self, rules: Rules, watch: Watch, texts: set[str], cells: set[str]) -> None:
        random, live = Random(0), Live(rules.new(), self.seats).look()
        for step in range(SAMPLE_STEPS):
            watch(live)
            for seat in live.movers():
                texts.update(map(str, live.moves(seat)))
            if not self.has_observation:
                cells.update(
                    cell for row in grid(live.game, step % self.seats) or [] for cell in row
                )
            if live.scores is None:
                live.take(live.random_step(random))
            else:
                live = Live(rules.new(), self.seats).look()

    def sizes(self) -> list[int] | None:
        return [self.size, len(self.actions)] if self.is_possible else None

    def observe(self, game: Any, seat: int) -> list[float]:
        if self.has_observation:
            values = flat(plain(game.observation(seat)))
        else:
            cells = [cell for row in grid(game, seat) or [] for cell in row]
            # Whole numbers are the quicker to write as JSON.
            values = [0] * (len(self.planes) * len(cells) + self.seats)
            values[seat - self.seats] = 1
            planes, count = self.planes, len(cells)
            try:
                for place, cell in enumerate(cells):
                    values[planes[cell] * count + place] = 1
            except KeyError:
                cause = f"random play never showed the cell `{cell}`; add `observation`"
                raise BrokenRule(cause) from None
        if self.size not in (0, len(values)):
            raise BrokenRule(f"an observation has {len(values)} values, and the first {self.size}")
        return values

    def action(self, text: str) -> int:
        if text not in self.actions:
            raise BrokenRule(f"the move `{text}` has no action; list every move in `actions`")
        return self.actions[text]


def flat(values: Any) -> list[float]:
    if isinstance(values, list):
        return [number for item in values for number in flat(item)]
    return [float(values)]


_known: dict[Rules, Arrays] = {}


def of(rules: Rules, watch: Watch) -> Arrays:
    if rules not in _known:
        _known[rules] = Arrays(rules, watch)
    return _known[rules]
