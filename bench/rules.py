"""Whether the rules agree with an independent program's, and what a game costs as a plugin."""

from __future__ import annotations

import re
import sys
from functools import partial
from typing import Any, Callable

from measure import RELEASE, cost, in_turn, plugin, show, tournament

GAMES = 10_000


def same_discs(position: str, state: Any) -> bool:
    ours = "".join(row for row in position.split("/") if len(row) > 1)
    rows = [line for line in str(state).splitlines() if re.fullmatch(r"[-.xo1-8 ]+", line)]
    return ours == re.sub(r"[1-8 ]", "", "".join(rows)).replace("-", ".")


def same_seeds(position: str, state: Any) -> bool:
    *first, store, second = re.split(r"[,:/]", position, maxsplit=7)
    *pits, other_store, _ = re.split(r"[,:/]", second)
    ring = [float(seeds) for seeds in [other_store, *first, store, *pits]]
    return bool(ring == state.observation_tensor(0)[: len(ring)])


def square(text: str, _seat: int) -> int:
    return 64 if text == "pass" else 8 * (int(text[1]) - 1) + "abcdefgh".index(text[0])


def disagreement(
    line: str, state: Any, action: Callable[[str, int], int], same: Callable[[str, Any], bool]
) -> str | None:
    """The first thing in one of our games that OpenSpiel sees otherwise."""
    *turns, score = line.split(";")
    for turn in turns:
        mover, position, played, *legal = turn.split()
        seat = int(mover)
        actions = sorted(action(text, seat) for text in legal or [played])
        if (seat, actions) != (state.current_player(), sorted(state.legal_actions())):
            return f"the seat or the legal moves of {turn}"
        if not same(position, state):
            return f"the board of {turn}"
        state.apply_action(action(played, seat))
    if not state.is_terminal() or state.returns()[0] != 2 * float(score) - 1:
        return "the result"
    return None


def agreement() -> None:
    """Random games of Connect Four, Othello and Kalah, move by move against OpenSpiel."""
    import pyspiel

    for game, theirs, action, same in [
        ("connect-four", "connect_four", lambda text, _: int(text) - 1, same_discs),
        ("othello", "othello", square, same_discs),
        ("kalah", "mancala", lambda text, seat: int(text) + 7 * seat, same_seeds),
    ]:
        rules = pyspiel.load_game(theirs)
        lines = cost(RELEASE / "examples/random-games", game, GAMES).output.splitlines()
        for line in lines:
            state = rules.new_initial_state()
            if found := disagreement(line, state, action, same):
                sys.exit(f"{game}: OpenSpiel disagrees on {found}, at\n{state}")
        turns = f"{sum(line.count(';') for line in lines):,} turns"
        show(f"{game}: games that agree with OpenSpiel", len(lines), "games", turns, least=GAMES)


def plugin_games() -> None:
    """Games as plugins, against the same games built in."""
    bots = [plugin("random"), plugin("random")]
    for game, games in [("connect-four", 1_000_000), ("dominoes", 400_000)]:
        library = RELEASE / f"examples/lib{game.replace('-', '_')}.so"
        loaded, built_in = in_turn(
            partial(tournament, bots, str(library), games),
            partial(tournament, bots, game, games),
            rounds=3,
        )
        basis = f"{loaded.cpu:.2f} CPU-s, built in {built_in.cpu:.2f}"
        ratio = loaded.cpu / built_in.cpu
        show(f"{game}: CPU as a plugin over built in", ratio, "times", basis, most=2)
