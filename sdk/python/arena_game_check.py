"""Finds the slips that a game makes only in Python. The arena holds it to the general rules."""

from __future__ import annotations

from random import Random

from arena_game import MAX_STEPS, BrokenRule, Live, Rules, has, own_text, plain, view_of
from arena_game_search import NO_END

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable, Iterator

    from arena_game_search import Watch

# The draws of one game that get a twin, and the steps for which a twin is followed.
TWINS, TWIN_STEPS = 12, 200
# A seat may miss its turn in a few short games, but hardly in this many.
GAMES_WITHOUT_TURN = 100


def witnesses(live: Live) -> list[int]:
    """The seats that are told the outcome of the roll or draw that is due."""
    if has(live.game, "seen_by"):
        seats = live.game.seen_by()
        return [seats] if isinstance(seats, int) else sorted(seats)
    return [] if has(live.game, "view") else list(range(live.seats))


def random_game(rules: Rules, seed: int, watch: Watch) -> Iterator[tuple[Live, Any]]:
    """The game before each of its steps, with that step."""
    live, random = Live(rules.new(), rules.seats), Random(seed)
    watch(live)
    live.look()
    while live.scores is None:
        if len(live.log) == MAX_STEPS:
            raise BrokenRule(NO_END)
        step = live.random_step(random)
        yield live, step
        watch(live)
        live.take(step)


def choices(live: Live) -> list[list[str]]:
    """The text of all that may happen next."""
    if live.scores is not None:
        return [[str(plain(live.scores))]]
    lists = [live.legal] if live.who is None else [live.moves(seat) for seat in live.movers()]
    return [[str(move) for move in moves] for moves in lists]


def transcripts(rules: Rules, games: int, watch: Watch) -> list[list[str]]:
    """What could happen at each step of some random games, for a second process to agree with."""
    return [
        [str(choices(live)) for live, _ in random_game(rules, seed, watch)] for seed in range(games)
    ]


def state_of(live: Live) -> object:
    """All that can be read of a game, whether or not it keeps that in plain attributes."""
    game = live.game
    return plain(game), own_text(game), choices(Live(game, live.seats).look())


def copies(rules: Rules, seed: int, watch: Watch) -> str | None:
    for live, step in random_game(rules, seed, watch):
        before, twin = state_of(live), live.branch()
        if state_of(twin) != before:
            return f"a copy differs from its game {live.way_here()}"
        twin.take(step)
        if state_of(live) != before:
            return (
                f"a move in a copy changes the game itself, {live.way_here()}. `copy` shares a "
                "list or a dict; copy each, at every depth, or leave `copy` out"
            )
    return None


def orders(rules: Rules, seed: int, watch: Watch) -> str | None:
    for live, _ in random_game(rules, seed, watch):
        given = [live.game.moves(seat) for seat in live.movers()] or [live.game.chances()]
        if any(isinstance(moves, (set, frozenset)) for moves in given):
            method = "moves" if live.movers() else "chances"
            return f"`{method}` gives a set, whose order may change; give `sorted(...)`"
    return None


def texts(rules: Rules, seed: int, watch: Watch) -> str | None:
    for live, _ in random_game(rules, seed, watch):
        for moves in choices(live) if live.movers() else []:
            folded = [" ".join(text.lower().split()) for text in moves]
            for text, short in zip(moves, folded) if len(set(folded)) < len(folded) else []:
                if folded.count(short) > 1:
                    return f"two legal moves have the text `{text}` {live.way_here()}"
    return None


def secrets(rules: Rules, seed: int, watch: Watch) -> str | None:
    """A twin of the game takes another draw, and a seat that is told neither must see no change."""
    played = [(live.branch(), step) for live, step in random_game(rules, seed, watch)]
    draws = [n for n, (live, _) in enumerate(played) if live.who is None and live.legal[1:]]
    random, shown_draws, hidden_draws = Random(seed), 0, 0
    for number in random.sample(draws, min(TWINS, len(draws))):
        before, drawn = played[number]
        for seat in sorted(set(range(rules.seats)) - set(witnesses(before))):
            twin = before.branch()
            twin.take(random.choice([n for n in range(len(twin.legal)) if n != drawn]))
            shown = shows_difference(twin, played[number + 1 :][:TWIN_STEPS], seat)
            if shown and has(before.game, "seen_by"):
                return (
                    f"seat {seat} is not told the draw {before.way_here()}, but its `view` "
                    f"changes with it:\n{shown}"
                )
            shown_draws += bool(shown)
            hidden_draws += shown == ""
    if shown_draws > 1 and not hidden_draws:
        return "every seat's `view` changes with every draw; if that is meant, say so in `seen_by`"
    return None


def shows_difference(twin: Live, later: list[tuple[Live, Any]], seat: int) -> str | None:
    """Both views at the seat's next turn, or nothing if they are equal.

    `None` if the same steps do not lead there.
    """
    for live, step in later:
        if twin.scores is not None or twin.who != live.who:
            return None
        if seat in live.movers():
            views = view_of(live.game, seat), view_of(twin.game, seat)
            return "" if views[0] == views[1] else f"{views[0]}\n{views[1]}"
        steps = step if type(step) is list else [step]
        same = []
        for index, ours, theirs in zip(steps, choices(live), choices(twin)):
            if (ours[index] not in theirs) if ours else theirs:
                return None
            same.append(theirs.index(ours[index]) if ours else index)
        twin.take(same if type(step) is list else same[0])
    return None


def idle_seat(rules: Rules, watch: Watch) -> str | None:
    idle = set(range(rules.seats))
    for seed in range(GAMES_WITHOUT_TURN):
        for live, _ in random_game(rules, seed, watch):
            idle -= set(live.movers())
            if not idle:
                return None
    return f"`to_move` never gives seat {min(idle)} in {GAMES_WITHOUT_TURN} random games"


def check(rules: Rules, games: int, watch: Watch) -> list[dict[str, Any]]:
    suite: list[tuple[str, str, Callable[[Rules, int, Watch], str | None]]] = [
        ("copies", "A copy of a game shares nothing with it", copies),
        ("order", "Moves keep their order in every process", orders),
        ("names", "Each legal move has a text of its own", texts),
    ]
    if rules.has_secrets:
        suite.append(("secrets", "A view hides what its seat is not shown", secrets))
    found = []
    for name, rule, try_game in suite:
        problems = ((seed, try_game(rules, seed, watch)) for seed in range(games))
        first = (f"in random game {seed + 1}, {text}" for seed, text in problems if text)
        found.append({"name": name, "rule": rule, "problem": next(first, None)})
    problem = idle_seat(rules, watch)
    return [*found, {"name": "turns", "rule": "Every seat gets a turn", "problem": problem}]
