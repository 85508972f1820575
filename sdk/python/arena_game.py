"""A game that is written in Python: its class, and what the arena makes of its methods.

Both the process that referees such a game and a bot that searches on it use this module.
"""

from __future__ import annotations

import copy
import linecache
import pickle
import sys
from types import ModuleType

from arena_options import read_options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from random import Random
    from typing import Any

MODULE = "game_of_the_arena"
REQUIRED = ("to_move", "moves", "play", "scores")
MAX_SEATS = 32
MAX_MOVES = 8192
MAX_OUTCOMES = 65_535
MAX_STEPS = 100_000
# The step of a seat that has no legal move.
PASS = -1
# The types that JSON holds as they are.
SIMPLE = frozenset([type(None), bool, int, str])


class BrokenRule(Exception):
    """The game did what the arena cannot work with. The message says how to mend it."""


def load_class(source: str, file: str) -> Any:
    """Runs the game's source as a module. It has no folder, as a run keeps nothing but this."""
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    module = sys.modules[MODULE] = ModuleType(MODULE)
    exec(compile(source, file, "exec", dont_inherit=True), vars(module))
    rules: Any = vars(module).get("Game")
    if not isinstance(rules, type):
        raise BrokenRule("it has no class `Game`; `arena new-game mygame.py` writes one")
    missing = [f"`{name}`" for name in REQUIRED if not callable(getattr(rules, name, None))]
    if missing:
        raise BrokenRule(f"its class `Game` has no method {', and no '.join(missing)}")
    return rules


class Rules:
    """The class with one choice of options."""

    def __init__(self, game_class: Any, options: dict[str, str]) -> None:
        self.game_class, self.arguments = game_class, read_options(game_class, options)
        start = self.new()
        self.seats = getattr(start, "seats", 2)
        if type(self.seats) is not int or not 2 <= self.seats <= MAX_SEATS:
            raise BrokenRule(f"`seats` is {self.seats!r}, and not a number from 2 to {MAX_SEATS}")
        self.has_chance = has(start, "chances")
        self.has_secrets = has(start, "view")
        self.can_guess = not self.has_secrets or has(start, "from_view")

    def new(self) -> Any:
        return self.game_class(**self.arguments)

    def guess(self, view: object, seat: int, random: Random) -> Any:
        """A whole game that agrees with what a seat sees."""
        if not self.can_guess:
            raise BrokenRule("the game has `view` but no `from_view`, so it cannot be searched")
        game = self.new()
        made = game.from_view(view, seat, random)
        return game if made is None else made


def has(game: object, method: str) -> bool:
    """An attribute of the same name, such as a list called `board`, is no method."""
    return callable(getattr(game, method, None))


def own_text(game: object) -> str | None:
    """What `str` gives, if the class says what that is."""
    return str(game) if any("__str__" in vars(base) for base in type(game).__mro__[:-1]) else None


def clone(game: Any) -> Any:
    return game.copy() if has(game, "copy") else deep_copy(game)


def deep_copy(game: Any) -> Any:
    try:
        # Several times quicker than `deepcopy`, but it cannot take a lambda.
        return pickle.loads(pickle.dumps(game, pickle.HIGHEST_PROTOCOL))
    except (pickle.PicklingError, AttributeError, TypeError):
        return copy.deepcopy(game)


def outcomes_of(game: Any) -> tuple[list[Any], list[float] | None]:
    """What may be rolled or drawn, with the weights unless all are as likely."""
    if not has(game, "chances"):
        raise BrokenRule(
            "`to_move` gave None, which means a roll or draw, but there is no `chances`; "
            "if the game is over, `scores` must say so"
        )
    given = game.chances()
    outcomes = list(given)
    weights = [float(weight) for weight in given.values()] if isinstance(given, dict) else None
    if not 1 <= len(outcomes) <= MAX_OUTCOMES:
        raise BrokenRule(f"`chances` gave {len(outcomes)} outcomes, and not 1 to {MAX_OUTCOMES}")
    if weights and not all(0 < weight < float("inf") for weight in weights):
        raise BrokenRule("`chances` gave a weight that is not a number above 0")
    first = outcomes[0]
    if not weights and type(first) in (tuple, list) and [type(n) for n in first[1:]] == [float]:
        raise BrokenRule("`chances` gave pairs with probabilities; give a dict of those")
    return outcomes, weights


def winners_of(scores: Any, seats: int) -> int:
    """The seats that share the win, as bits."""
    shares = list(scores) if hasattr(scores, "__iter__") and not isinstance(scores, dict) else []
    if len(shares) != seats or not all(hasattr(share, "__float__") for share in shares):
        raise BrokenRule(f"`scores` gave {scores!r:.200}; give None, or a list of {seats} numbers")
    best = max(shares)
    if not all(share == best or share <= 0 for share in shares):
        raise BrokenRule(
            f"`scores` gave {shares}, but a win is shared equally; give the winners equal "
            "shares and the others 0, and report what each seat has gathered in `points`"
        )
    return sum(1 << seat for seat, share in enumerate(shares) if share == best)


def shares_of(scores: Any, seats: int) -> list[float]:
    winners = winners_of(scores, seats)
    return [(winners >> seat & 1) / bin(winners).count("1") for seat in range(seats)]


def points_of(game: Any, seats: int) -> list[int]:
    points = getattr(game, "points", [0] * seats)
    if callable(points):
        points = [points(seat) for seat in range(seats)]
    if not isinstance(points, (list, tuple)) or len(points) != seats:
        return [0] * seats
    return [round(count) for count in points]


def view_of(game: Any, seat: int) -> Any:
    """What a seat may know, as JSON can hold it."""
    return plain(game.view(seat) if has(game, "view") else game)


def plain(value: Any) -> Any:
    if type(value) in SIMPLE:
        return value
    if type(value) is list:
        return [item if type(item) in SIMPLE else plain(item) for item in value]
    if isinstance(value, float):
        return value if abs(value) < float("inf") else str(value)
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, (set, frozenset)):
        return sorted(map(plain, value), key=repr)
    if hasattr(value, "tolist"):
        return plain(value.tolist())
    if isinstance(value, (list, tuple, range)) or type(value).__name__ == "deque":
        return [plain(item) for item in value]
    if callable(value) or hasattr(value, "_name_") or not hasattr(value, "__dict__"):
        return getattr(value, "__name__", None) or str(value)
    return {name: plain(item) for name, item in vars(value).items() if not name.startswith("_")}


class Live:
    """A game in progress, which is told its steps by their place among those that are legal.

    A step is an index, or for a round a list with one for each of its seats, from the lowest.
    """

    __slots__ = ("game", "seats", "log", "scores", "who", "legal", "weights")

    def __init__(self, game: Any, seats: int) -> None:
        self.game, self.seats = game, seats
        self.log: list[Any] = []
        self.weights: list[float] | None = None

    def look(self) -> Live:
        """Finds out what the game waits for."""
        game = self.game
        self.scores = game.scores()
        if self.scores is not None:
            return self
        who = self.who = game.to_move()
        self.legal: Any
        if type(who) is int and 0 <= who < self.seats:
            self.legal = list(game.moves(who))
        elif who is None:
            self.legal, self.weights = outcomes_of(game)
        elif hasattr(who, "__index__") and 0 <= who < self.seats:
            self.who = int(who)
            self.legal = list(game.moves(self.who))
        else:
            self.who = self._seats_of_round(who)
            self.legal = {seat: list(game.moves(seat)) for seat in sorted(self.who)}
        return self

    def _seats_of_round(self, who: Any) -> list[int]:
        seats = list(who) if isinstance(who, (list, tuple, range)) else []
        if not seats or len(set(seats) & set(range(self.seats))) != len(seats):
            raise BrokenRule(
                f"`to_move` gave {who!r:.200}; give a seat from 0 to {self.seats - 1}, "
                "a list of seats that move at once, or None for a roll or draw"
            )
        return seats

    def take(self, step: Any) -> None:
        try:
            if self.scores is not None:
                raise IndexError
            if type(step) is int:
                move = None if step == PASS else self.legal[step]
            else:
                chosen = dict(zip(self.legal, step))
                move = [None if chosen[n] == PASS else self.legal[n][chosen[n]] for n in self.who]
        except (IndexError, KeyError, TypeError):
            raise BrokenRule(
                "the same moves led to another position the second time; take all randomness "
                "from `chances`, and keep the whole game in `self`"
            ) from None
        self.log.append(move)
        self.game.play(move)
        self.look()

    def moves(self, seat: int) -> list[Any]:
        moves: list[Any] = self.legal[seat] if type(self.who) is list else self.legal
        return moves

    def random_step(self, random: Random) -> Any:
        if self.who is None:
            return random.choices(range(len(self.legal)), self.weights)[0]
        rounds = self.legal.values() if type(self.who) is list else [self.legal]
        steps = [random.randrange(len(moves)) if moves else PASS for moves in rounds]
        return steps if type(self.who) is list else steps[0]

    def movers(self) -> list[int]:
        if self.scores is not None or self.who is None:
            return []
        return list(self.legal) if type(self.who) is list else [self.who]

    def branch(self) -> Live:
        """A game of its own at this position."""
        other = Live(clone(self.game), self.seats)
        other.log = self.log[:]
        return other.look()

    def way_here(self) -> str:
        """The moves so far, for a message."""
        texts = ["pass" if move is None else str(move) for move in self.log]
        shown = texts if len(texts) <= 200 else ["...", *texts[-200:]]
        return f"after the moves: {'; '.join(shown)}" if texts else "at the start of a game"
