"""The process that holds a Python game for one thread of the arena.

A request is a line of JSON: the games to forget, a question with its arguments, and the games that
it is about. Each of those is its number, its origin if it is new, and the steps to take first. The
reply is the CPU time since the last one, and an answer for each game.
arena/game-loader/src/python/host.rs is the other end.
"""

from __future__ import annotations

import inspect
import json
import os
import pickle
import random
import signal
import sys
import time
import traceback

import arena_game_arrays
import arena_game_board
import arena_game_check
import arena_game_search
from arena_channel import Declined, decode
from arena_game import (
    MAX_MOVES,
    MODULE,
    BrokenRule,
    Live,
    Rules,
    clone,
    has,
    load_class,
    plain,
    points_of,
    view_of,
    winners_of,
)
from arena_system import every_second

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any, Callable, Iterator, NoReturn

# A game that takes this long over one step is taken to hang. Loading it may import large libraries.
STEP_SECONDS, LOAD_SECONDS = 10, 120
MAX_MESSAGE = 15_000
# With more moves, trying them all for a win costs more than it saves.
MAX_TRIED_MOVES = 64
# The kinds of summary.
OVER, TURN, ROUND, EVEN_CHANCE, WEIGHTED_CHANCE = range(5)


class Host:
    def __init__(self, file: str) -> None:
        self.file = file
        self.requests, self.replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(0), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        self.game_class: Any = None
        self.rules: dict[str, Rules] = {}
        self.games: dict[int, Live] = {}
        self.in_hand: Live | None = None
        # How long the step in hand has taken. `None` between requests.
        self.seconds: int | None = None

    def serve(self) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        every_second(self.tick)
        self.reply("[0,null]")
        read, charged = json.JSONDecoder().raw_decode, time.process_time()
        write = json.JSONEncoder(separators=(",", ":"), allow_nan=False).encode
        for line in self.requests:
            self.seconds, self.in_hand = 0, None
            try:
                forgotten, question, arguments, games = read(line.decode())[0]
                for number in forgotten:
                    del self.games[number]
                ask = getattr(self, f"ask_{question}")
                if games is None:
                    answers = ask(*arguments)
                else:
                    answers = [ask(self.reach(*game), *arguments) for game in games]
                before, charged = charged, time.process_time()
                reply = write((charged - before, answers))
            except BaseException as error:
                self.fail(error)
            self.seconds = None
            self.reply(reply)

    def reply(self, line: str) -> None:
        self.replies.write(f"{line}\n".encode())
        self.replies.flush()

    def watch(self, live: Live | None) -> None:
        """Says that a step has begun, and in which game."""
        self.seconds, self.in_hand = 0, live

    def tick(self, _: int, frame: FrameType | None) -> None:
        if self.seconds is None:
            return
        self.seconds += 1
        limit = STEP_SECONDS if self.game_class else LOAD_SECONDS
        if self.seconds > limit:
            frames = traceback.extract_stack(frame)
            self.stop(f"hangs: one step has taken {limit} s", frames, "")
        # An empty line tells the arena that this process can still look after itself.
        self.reply("")

    def fail(self, error: BaseException) -> NoReturn:
        frames = traceback.extract_tb(error.__traceback__)
        if isinstance(error, BrokenRule):
            self.stop(f"is broken: {error}", frames, "")
        lines = traceback.format_exception_only(type(error), error)
        cause = next(line for line in lines if not line.startswith(" ")).strip()
        if isinstance(error, ModuleNotFoundError):
            cause += f" (a game is one file, with what is installed for {sys.executable})"
        self.stop(f"failed: {cause}", frames, "".join(lines))

    def stop(self, deed: str, frames: list[traceback.FrameSummary], ending: str) -> NoReturn:
        self.seconds = None
        frames = [frame for frame in frames if not frame.filename.startswith(("<arena_", "<str"))]
        lines = [deed[:1000]]
        if self.in_hand:
            lines.append(f"That was {self.in_hand.way_here()}"[:MAX_MESSAGE])
        if frames or ending:
            whole = "".join(traceback.format_list(frames)) + ending
            lines += ["Traceback (most recent call last):", whole[-MAX_MESSAGE:].rstrip()]
        self.reply("!" + json.dumps("\n".join(lines).encode(errors="replace").decode()))
        os._exit(1)

    def rules_with(self, options: str) -> Rules:
        if options not in self.rules:
            self.rules[options] = Rules(self.game_class, json.loads(options))
        return self.rules[options]

    def reach(self, number: int, origin: list[Any] | int | None, steps: list[Any]) -> Live:
        self.seconds = 0
        if isinstance(origin, int):
            self.in_hand = self.games[origin]
            self.games[number] = self.in_hand.branch()
        elif origin:
            rules, self.in_hand = self.rules_with(origin[0]), None
            if origin[1]:
                view, seat, seed = origin[1]
                game = rules.guess(decode(view), seat, random.Random(seed))
            else:
                game = rules.new()
            self.in_hand = self.games[number] = Live(game, rules.seats)
            self.in_hand.look()
        live = self.in_hand = self.games[number]
        for step in steps:
            self.seconds = 0
            live.take(step)
        return live

    def ask_load(self, source: str) -> dict[str, Any]:
        forbid_randomness(lambda: self.game_class is None)
        game_class = self.game_class = load_class(source, self.file)
        about = vars(game_class).get("__doc__") or sys.modules[MODULE].__doc__
        options = [[each.name, option_text(each.default)] for each in parameters(game_class)]
        return {"summary": (about or "").strip().split("\n")[0], "options": options}

    def ask_variant(self, options: str) -> dict[str, Any]:
        """A `ValueError` is how a game refuses an option."""
        given = json.loads(options)
        defaults = {each.name: each.default for each in parameters(self.game_class)}
        try:
            rules = self.rules_with(options)
        except (Declined, ValueError) as error:
            if not given:
                raise
            return {"Err": str(error).rpartition(" is not allowed: ")[2]}
        values = {**defaults, **rules.arguments}
        variant = {
            # An option whose default has no text is listed only if it was given.
            "options": [
                [name, option_text(value)]
                for name, value in values.items()
                if isinstance(value, (int, float, str))
            ],
            "seats": rules.seats,
            "has_chance": rules.has_chance,
            "has_secrets": rules.has_secrets,
            "can_guess": rules.can_guess,
        }
        return {"Ok": variant}

    def ask_summary(self, live: Live) -> tuple[int, list[Any]]:
        if live.scores is not None:
            return OVER, [winners_of(live.scores, live.seats), *points_of(live.game, live.seats)]
        who = live.who
        if type(who) is int and len(live.legal) <= MAX_MOVES:
            return TURN, [who, len(live.legal)]
        if who is None:
            if live.weights:
                return WEIGHTED_CHANCE, live.weights
            return EVEN_CHANCE, [len(live.legal)]
        counts = [number for seat in live.movers() for number in (seat, len(live.moves(seat)))]
        if max(counts) > MAX_MOVES:
            raise BrokenRule(f"`moves` gave {max(counts)} moves, and the most is {MAX_MOVES}")
        return ROUND, counts

    def ask_points(self, live: Live) -> list[int]:
        return points_of(live.game, live.seats)

    def ask_moves(self, live: Live, seat: int) -> list[tuple[str, str]]:
        """The text of each legal move, and its fields as JSON."""
        moves = live.moves(seat)
        texts = [str(move) for move in moves]
        if len(set(texts)) < len(texts):
            twice = next(text for text in texts if texts.count(text) > 1)
            raise BrokenRule(f"two legal moves have the text `{twice}`; give each its own `str`")
        if texts and " at 0x" in texts[0]:
            raise BrokenRule(f"a move's text is `{texts[0]}`; give its class a `__str__`")
        return [(text, json.dumps({"value": plain(move)})) for text, move in zip(texts, moves)]

    def ask_turn(self, live: Live, seat: int, options: str | None) -> dict[str, Any]:
        """What a bot is told. With the game's options, that includes its arrays."""
        is_mover = seat in live.movers()
        listed = self.ask_moves(live, seat) if is_mover else []
        turn = {
            "view": view_of(live.game, seat),
            "moves": [{"text": text, **json.loads(fields)} for text, fields in listed],
        }
        if options:
            arrays = arena_game_arrays.of(self.rules_with(options), self.watch)
            self.watch(live)
            turn["observation"] = arrays.observe(live.game, seat)
            turn["actions"] = [arrays.action(text) for text, _ in listed]
        return turn

    def ask_arrays(self, live: Live, options: str, finds_win: bool) -> tuple[Any, list[Any]]:
        """The summary, and for each mover its observation, its moves' actions and a winning move."""
        arrays = arena_game_arrays.of(self.rules_with(options), self.watch)
        self.watch(live)
        win = winning_move(live) if finds_win else None
        turns = []
        for seat in live.movers():
            actions = [arrays.action(str(move)) for move in live.moves(seat)]
            turns.append((arrays.observe(live.game, seat), actions, win))
        return self.ask_summary(live), turns

    def ask_array_sizes(self, options: str) -> list[int] | None:
        return arena_game_arrays.of(self.rules_with(options), self.watch).sizes()

    def ask_outcome(self, live: Live, index: int) -> tuple[str, list[int]]:
        """The text of a roll or draw, and the seats that see it."""
        return str(live.legal[index]), arena_game_check.witnesses(live)

    def ask_taker(self, live: Live) -> int:
        """The seat that a roll or draw is for: the one that sees it, or else the next to move."""
        seats = arena_game_check.witnesses(live)
        if len(seats) != 1:
            after = live.branch()
            after.take(0)
            seats = after.movers()
        return seats[0] if seats else 0

    def ask_text(self, live: Live, viewer: int | None) -> str:
        return arena_game_board.text(live, viewer)

    def ask_picture(self, live: Live, mover: int | None, viewer: int | None) -> dict[str, Any]:
        return arena_game_board.picture(live, mover, viewer)

    def ask_perft(self, live: Live, depth: int) -> int:
        return arena_game_search.count_sequences(live, depth, self.watch)

    def ask_playouts(self, live: Live, count: int, seed: int) -> list[float]:
        return arena_game_search.mean_scores(live, count, random.Random(seed), self.watch)

    def ask_search(self, live: Live, options: str, job: dict[str, Any]) -> list[float]:
        search = arena_game_search.Search(self.rules_with(options), live, job, self.watch)
        return search.values() if job["is_judging"] else search.visits()

    def ask_check(self, options: str, games: int) -> list[dict[str, Any]]:
        return arena_game_check.check(self.rules_with(options), games, self.watch)

    def ask_transcripts(self, options: str, games: int) -> list[list[str]]:
        return arena_game_check.transcripts(self.rules_with(options), games, self.watch)


def winning_move(live: Live) -> int | None:
    """The place of a move that wins at once, if one seat is to move and has few."""
    if live.scores is None and type(live.who) is int and len(live.legal) <= MAX_TRIED_MOVES:
        for place, after in enumerate(clones(live.game, len(live.legal))):
            after.play(live.legal[place])
            scores = after.scores()
            if scores is not None and winners_of(scores, live.seats) == 1 << live.who:
                return place
    return None


def clones(game: Any, count: int) -> Iterator[Any]:
    """As `clone` would make them, but the game is pickled only once."""
    if not has(game, "copy"):
        try:
            return map(pickle.loads, [pickle.dumps(game, pickle.HIGHEST_PROTOCOL)] * count)
        except (pickle.PicklingError, AttributeError, TypeError):
            pass
    return map(clone, [game] * count)


def parameters(game_class: Any) -> list[inspect.Parameter]:
    found = inspect.signature(game_class).parameters.values()
    named = [each for each in found if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]
    for each in (each for each in named if each.default is each.empty):
        raise BrokenRule(f"`__init__` takes the option `{each.name}`, which needs a default")
    return named


def option_text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def forbid_randomness(is_loading: Callable[[], bool]) -> None:
    """Makes the game's use of `random` an error, as no seed could then repeat its games.

    A table that the file draws as it loads is always the same, and so is allowed.
    """

    def refuse(caller: FrameType) -> None:
        if caller.f_globals.get("__name__") == MODULE and not is_loading():
            raise BrokenRule(
                "it uses `random`, so no seed could repeat its games; have `to_move` give None, "
                "and list what may be rolled or drawn in `chances`"
            )

    def guarded(function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any, **named: Any) -> Any:
            refuse(sys._getframe(1))
            return function(*arguments, **named)

        return call

    def make_generator(self: random.Random, x: Any = None) -> None:
        if x is None:
            refuse(sys._getframe(1))
        make_as_told(self, 0 if x is None and is_loading() else x)

    random.seed(0)
    make_as_told = random.Random.__init__
    random.Random.__init__ = make_generator  # type: ignore[method-assign]
    for name in random.__all__:
        if hasattr(getattr(random, name), "__self__"):
            setattr(random, name, guarded(getattr(random, name)))


def main(file: str) -> None:
    Host(file).serve()
