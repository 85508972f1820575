"""What students wait for on a league's site, while 40 teams' games for the ranking are played."""

from __future__ import annotations

import json
import random
import time
import urllib.parse
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, Iterator

from league import BOT, CLIENT, Server, import_python_bots, new_league, wait_until
from measure import show

TEAMS = 40


@contextmanager
def busy_site() -> Iterator[tuple[Server, list[str]]]:
    """A site and its teams' tokens. The ranking's games must go on to the end."""
    tokens = new_league(TEAMS)
    import_python_bots(TEAMS)
    server = Server()
    try:
        wait_until(lambda: server.games() > 0)
        yield server, tokens
        before, limit = server.games(), time.monotonic() + 120
        wait_until(lambda: server.games() > before or time.monotonic() > limit)
        assert server.games() > before, "the ranking's games ended too soon"
    finally:
        server.stop()


def post(server: Server, path: str, token: str, **fields: object) -> Any:
    form = urllib.parse.urlencode(fields).encode()
    request = urllib.request.Request(server.url + path, form, {"Authorization": f"Bearer {token}"})
    with CLIENT.open(request) as answer:
        return json.load(answer)


def trial(server: Server, team: int, token: str) -> tuple[float, float, int]:
    """The seconds to its first board and to its end, and the furthest place that it was told."""
    began, first_board, place = time.monotonic(), 0.0, 0
    trial_id = server.ask("api/trials", token, BOT.format(team=team, version=2))["id"]
    # As often as the page asks.
    pause = 0.1
    while True:
        time.sleep(pause)
        pause = min(1, pause * 1.15)
        state = server.ask(f"api/trials/{trial_id}", token)
        place = max(place, state["place"] or 0)
        if state["games"] and not first_board:
            assert server.ask(f"trials/{trial_id}/games/0", token)["games"][0]["frames"]
            first_board = time.monotonic() - began
        if state["state"] != "waiting":
            assert state["state"] == "done" and state["games"] == 4, state
            return first_board, time.monotonic() - began, place


def one_trial() -> None:
    """From the button to the first game on the board, for a quick Python bot."""
    with busy_site() as (server, tokens):
        slowest = max(trial(server, team, tokens[team])[0] for team in range(5))
    show("One trial: its first game on the board", slowest, "s", "the slowest of 5", most=2)


def all_trials() -> None:
    """Forty teams press the button in the same second."""
    with busy_site() as (server, tokens), ThreadPoolExecutor(TEAMS) as pool:
        _, ends, places = zip(*pool.map(trial, [server] * TEAMS, range(TEAMS), tokens))
    basis = f"the last in the queue was told place {max(places)}"
    show(f"{TEAMS} trials at once: the last result", max(ends), "s", basis, most=60)


def person(server: Server, token: str, against: str, seconds: float) -> list[float]:
    """The time of each answer to someone who thinks for 1 to 3 s, and then clicks."""
    rng, end, times = random.Random(token), time.monotonic() + seconds, []
    while time.monotonic() < end:
        path = f"play/{post(server, 'play', token, against=against, seat=1)['id']}"
        table = server.ask(f"{path}?step=0", token)
        while table["result"] is None and time.monotonic() < end:
            time.sleep(rng.uniform(1, 3))
            began, move = time.monotonic(), rng.randrange(len(table["moves"]))
            table = post(server, path, token, step=table["step"], move=move)
            times.append(time.monotonic() - began)
    return times


def clicks(seconds: float = 15) -> None:
    """Forty people play by hand, against house bots."""
    with busy_site() as (server, tokens), ThreadPoolExecutor(TEAMS) as pool:
        for against in ["simple", "heuristic"]:
            people = [pool.submit(person, server, token, against, seconds) for token in tokens]
            times = sorted(each for one in people for each in one.result())
            what = f"A click against {against}, at the 95th percentile"
            basis = f"{len(times)} clicks by {TEAMS} people"
            show(what, 1000 * times[len(times) * 95 // 100], "ms", basis, most=300)
