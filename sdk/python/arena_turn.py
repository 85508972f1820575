"""What `choose` is given. Each part is read from the arena's text only when the bot asks for it."""

from __future__ import annotations

import importlib
import json
import operator
import random
import sys
from time import process_time

from arena_channel import Channel, IllegalMove, Record, decode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

# The fields of a request's line. All kinds have the first three.
KIND, SLOT, EVENTS, TIME_LEFT, VIEW, MOVES, HISTORY = range(7)
# What separates the JSON of the legal moves. JSON itself never has it unescaped.
BETWEEN_MOVES = "\x1f"
MAX_KNOWN_MOVES = 10_000


class KnownMoves(dict):  # type: ignore[type-arg]
    """Moves by their JSON, as copying one costs far less than parsing it again."""

    def __missing__(self, text: str) -> Any:
        move = decode(text)
        # A copy would share a list inside the move, which the bot might change.
        if len(self) < MAX_KNOWN_MOVES and "[" not in text and text.count("{") == 1:
            self[text] = dict(move)
        return move


_known_move = KnownMoves().__getitem__


class lazy:
    """Like `functools.cached_property`, without the lock that costs more than a quick bot."""

    def __init__(self, read: Callable[[Any], Any]) -> None:
        self._read, self._name = read, read.__name__

    def __get__(self, turn: object, _: object = None) -> Any:
        if turn is None:
            return self
        value = self._read(turn)
        setattr(turn, self._name, value)
        return value


class Turn:
    """One decision."""

    # The same for every turn of a process.
    game: str
    game_options: dict[str, str]
    seats: int
    seat: int
    move_time: float | None
    increment: float
    _channel: Channel

    # The legal moves in the arena's order, once the bot has seen them. It may reorder `moves`.
    _legal: tuple[Record, ...] = ()
    _is_over = False

    def __init__(self, fields: list[str]) -> None:
        self._fields = fields

    @classmethod
    def set_up(cls, setup: Record, channel: Channel) -> None:
        cls.game, cls.game_options, cls.move_time = setup.game, setup.game_options, setup.move_time
        cls.seats, cls.seat, cls._channel = setup.seats, setup.seat, channel
        cls.increment = setup.get("increment", 0.0)

    @lazy
    def view(self) -> Any:
        return decode(self._fields[VIEW])

    @lazy
    def moves(self) -> Any:
        moves = list(map(Record, map(_known_move, self._fields[MOVES].split(BETWEEN_MOVES))))
        self._legal = tuple(moves)
        return moves

    @lazy
    def history(self) -> Any:
        return decode(f"[{self._fields[HISTORY]}]")

    @lazy
    def time_left(self) -> float | None:
        return float(self._fields[TIME_LEFT]) or None

    def time_used(self) -> float:
        """The CPU seconds charged to this move so far, less those of processes that the bot started."""
        return process_time() - self._channel.answered_at

    def after(self, move: Any) -> Record:
        """Where one of the legal moves leads. The arena works it out at the first call."""
        result: Record = self._after[self._indices[text_of(move)]]
        return result

    def state(self) -> Any:
        """An `arena.State` to search on. Each call draws what is hidden anew."""
        try:
            arena = importlib.import_module("arena")
            from_view = arena.State._from_view
        except (ImportError, AttributeError) as error:
            raise ImportError(
                f"`turn.state()` needs the arena's Python package; install it for {sys.executable}, "
                "or name another Python in ARENA_PYTHON"
            ) from error
        game, view, history = self._raw
        seed = random.getrandbits(64)
        return from_view(game, self.game_options, self.seat, view, history, seed)

    @lazy
    def _indices(self) -> dict[str, int]:
        moves = map(_known_move, self._fields[MOVES].split(BETWEEN_MOVES))
        return {move["text"]: index for index, move in enumerate(moves)}

    @lazy
    def _after(self) -> Any:
        return self._ask("after").after

    @lazy
    def _raw(self) -> tuple[str, bytes, bytes]:
        raw = self._ask("state")
        return raw.game, bytes(raw.view), bytes(raw.history)

    def _ask(self, what: str) -> Record:
        if self._is_over:
            raise RuntimeError(f"this turn is over; call `{what}` while choosing its move")
        self._channel.send(ask=what, slot=int(self._fields[SLOT]))
        return self._channel.receive()

    def _index_of(self, move: object) -> int | None:
        for place, legal in enumerate(self._legal):
            if legal is move:
                return place
        index: int | None = self._indices.get(text_of(move))
        return index

    def _answer(self, choice: Any) -> str:
        """What `choose` returned, as the JSON of the arena's index or of a move's text."""
        self._is_over = True
        if type(choice) is Record and (index := self._index_of(choice)) is not None:
            return str(index)
        if type(choice) is not int:
            if isinstance(choice, str):
                return json.dumps(choice[:200].encode(errors="replace").decode())
            if hasattr(choice, "__index__") and not isinstance(choice, bool):
                choice = operator.index(choice)
            elif (index := self._index_of(choice)) is not None:
                return str(index)
            else:
                raise IllegalMove(
                    f"`choose` returned {choice!r:.200}; "
                    "return one of `turn.moves`, its index or its text"
                )
        # An index counts in `turn.moves` as the bot has left it.
        moves = self.__dict__.get("moves", ())
        if hasattr(moves, "__getitem__") and 0 <= choice < len(moves):
            index = self._index_of(moves[choice])
            choice = choice if index is None else index
        return str(choice)

    def _answer_chances(self, chances: Any) -> str:
        """What `win_chances` returned, as JSON in the arena's order of moves."""
        self._is_over = True
        if chances is None:
            return "null"
        order = [self._index_of(move) for move in self.moves]
        try:
            values = [float(chance) for chance in chances]
        except (TypeError, ValueError):
            raise IllegalMove(
                f"`win_chances` returned {chances!r:.200}; return a number for each move, or None"
            ) from None
        if len(values) != len(self._legal) or set(order) != set(range(len(values))):
            raise IllegalMove(
                f"`win_chances` gave {len(values)} values for {len(self._legal)} legal moves"
            )
        for value in values:
            if not abs(value) < float("inf"):
                raise IllegalMove(f"`win_chances` gave {value}, but a chance is from 0 to 1")
        return json.dumps([value for _, value in sorted(zip(order, values))])


def text_of(move: object) -> str | None:
    """The text of one of `turn.moves`, or of a move of an `arena.State`."""
    text = move.get("text") if isinstance(move, dict) else getattr(move, "text", None)
    return text if isinstance(text, str) else None
