"""Seeds `random`, `numpy` and `torch`, so that a run's seed repeats its games.

A library is seeded before each game, or as it is imported if that comes later. What a file draws as
it loads, such as a network's first weights, always comes from the seed 0.
"""

from __future__ import annotations

import os
import random
import sys

from arena_imports import around_import, when_imported
from arena_system import on_fork

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any, Callable


class Seeds:
    """The seeds now in force."""

    def __init__(self, seed: int | bytes, number: int) -> None:
        self.seed = seed
        # For the libraries that take only a number.
        self.number = number
        # Tells apart the processes of a bot that forks.
        self.lineage = ""
        self.drawn = 0

    def fresh_bits(self, count: int = 128) -> int:
        """Stands in for the system's entropy, for a generator that is made with no seed."""
        self.drawn += 1
        return random.Random(f"{self.number}{self.lineage}/{self.drawn}").getrandbits(count)


class Library:
    """A library's shared generator."""

    def __init__(
        self, seed: Callable[[int], Any], save: Callable[[], Any], restore: Callable[[Any], Any]
    ) -> None:
        self.seed, self.save, self.restore = seed, save, restore


_seeds = Seeds(0, 0)
_libraries: list[Library] = []


def seed_game(seed: int | bytes, number: int) -> None:
    global _seeds
    _seeds = Seeds(seed, number)
    random.seed(seed)
    for library in _libraries:
        library.seed(number)


def install() -> None:
    """Comes before any of the bot's code."""
    seed_as_told = random.Random.seed

    def seed(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed_as_told(self, _seeds.fresh_bits() if a is None else a, version)

    random.Random.seed = seed  # type: ignore[method-assign]
    seed_game(0, 0)
    when_imported("numpy.random", _add_numpy)
    when_imported("torch", _add_torch)
    on_fork(_count_fork, _enter_fork)


def watch_late_imports(folder: str) -> None:
    """Makes the bot's own modules load alike, whichever game is the first to import them."""

    def is_own(name: str) -> bool:
        path = os.path.join(folder, name.partition(".")[0])
        return os.path.isdir(path) or os.path.isfile(f"{path}.py")

    around_import(is_own, _load_with_seed_zero)


def _load_with_seed_zero(_: ModuleType, run: Callable[[], None]) -> None:
    global _seeds
    seeds, state = _seeds, random.getstate()
    saved = [(library, library.save()) for library in _libraries]
    seed_game(0, 0)
    try:
        run()
    finally:
        # The module may have imported a library, which has no earlier state.
        seed_game(seeds.seed, seeds.number)
        _seeds = seeds
        random.setstate(state)
        for library, earlier in saved:
            library.restore(earlier)


def _add(library: Library) -> None:
    _libraries.append(library)
    library.seed(_seeds.number)


def _add_numpy(module: Any) -> None:
    _add(Library(lambda number: module.seed(number % 2**32), module.get_state, module.set_state))
    # This is where `default_rng()` gets a seed, when it is given none.
    source: Any = sys.modules.get("numpy.random.bit_generator")
    if source:
        source.randbits = lambda count: _seeds.fresh_bits(count)


def _add_torch(module: Any) -> None:
    # `torch.manual_seed` also visits every kind of GPU, which would cost more than a quick game.
    generator = getattr(module, "default_generator", None)
    if generator is not None:
        _add(Library(generator.manual_seed, generator.get_state, generator.set_state))


def _count_fork() -> None:
    _seeds.drawn += 1


def _enter_fork() -> None:
    _seeds.lineage += f"/fork {_seeds.drawn}"
    # Python has just seeded `random` from the system.
    random.seed(_seeds.fresh_bits())
