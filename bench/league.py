"""A league's site: how soon an upload is rated, how fast a large one reads, and what it adds."""

from __future__ import annotations

import asyncio
import itertools
import json
import os
import random
import shutil
import signal
import sqlite3
import struct
import subprocess
import time
import urllib.request
from pathlib import Path
from typing import Any, Callable

from measure import ARENA, RUN, cost, show

LEAGUE = RUN / "league"
BOT = """# Version {version} of team {team}.
import random

class Bot:
    def choose(self, turn):
        return turn.moves[-1] if random.random() < {team} / 50 else random.choice(turn.moves)
"""
CLIENT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Server:
    """`arena serve`, on a free port."""

    def __init__(self) -> None:
        command = [str(ARENA), "serve", str(LEAGUE), "--listen", "127.0.0.1:0", "--json"]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE)
        assert self.process.stdout
        self.url: str = json.loads(self.process.stdout.readline())["url"]

    def ask(self, path: str, token: str = "", bot: str = "") -> Any:
        request = urllib.request.Request(self.url + path)
        if token:
            request.add_header("Authorization", f"Bearer {token}")
        if bot:
            head = 'Content-Disposition: form-data; name="file"; filename="bot.py"'
            request.data = f"--BOUNDARY\r\n{head}\r\n\r\n{bot}\r\n--BOUNDARY--\r\n".encode()
            request.add_header("Content-Type", "multipart/form-data; boundary=BOUNDARY")
        with CLIENT.open(request) as answer:
            return json.load(answer)

    def games(self) -> int:
        return int(self.ask("api/standings")["games"])

    def peak_mb(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) / 1000

    def stop(self) -> float:
        """Gives the CPU time of the server and all that it started."""
        self.process.send_signal(signal.SIGINT)
        _, self.process.returncode, usage = os.wait4(self.process.pid, 0)
        return usage.ru_utime + usage.ru_stime


def wait_until(is_done: Callable[[], bool], pause: float = 0.1) -> None:
    while not is_done():
        time.sleep(pause)


def new_league(teams: int) -> list[str]:
    """A league of Ur with the settings that `init` writes. Gives the teams' tokens."""
    shutil.rmtree(RUN, ignore_errors=True)
    cost(ARENA, "league", "init", LEAGUE, "--game", "ur")
    names = [f"team{team}" for team in range(teams)]
    added = json.loads(cost(ARENA, "league", "add", LEAGUE, "--json", *names).output)
    return [team["token"] for team in added["teams"]]


def import_python_bots(teams: int) -> list[Path]:
    bots = [RUN / f"export/team{team}/bot.py" for team in range(teams)]
    for team, bot in enumerate(bots):
        bot.parent.mkdir(parents=True)
        bot.write_text(BOT.format(team=team, version=1))
    cost(ARENA, "league", "import", LEAGUE, RUN / "export")
    return bots


def upload(teams: int = 40) -> None:
    """From a Python upload to its verdict and its first rating, among 40 busy teams."""
    tokens = new_league(teams + 3)
    import_python_bots(teams)
    server = Server()

    def is_rated(team: int) -> bool:
        lines = server.ask("api/standings", tokens[team])["standings"]
        return any(line["team"] == f"team{team}" for line in lines)

    def time_upload(team: int) -> tuple[float, float]:
        began = time.monotonic()
        receipt = server.ask("api/uploads", tokens[team], BOT.format(team=team, version=2))
        path = f"api/uploads/{receipt['id']}"
        wait_until(lambda: server.ask(path, tokens[team])["state"] == "accepted")
        verdict = time.monotonic() - began
        wait_until(lambda: is_rated(team))
        return verdict, time.monotonic() - began

    try:
        wait_until(lambda: len(server.ask("api/standings")["standings"]) == teams + 2)
        verdicts, ratings = zip(*(time_upload(team) for team in range(teams, teams + 3)))
    finally:
        server.stop()
    basis = "the slowest of 3, while games are played"
    show(f"League of {teams}: from upload to verdict", max(verdicts), "s", basis, most=15)
    show(f"League of {teams}: from upload to first rating", max(ratings), "s", basis, most=60)


def fill_index(teams: int, versions: int, games: int) -> None:
    """Writes made-up uploads and results into the database, as playing them would take hours.

    Every game is between the versions that play now, which is the most that the standings can
    have to read. Those versions are the random bot, so that real rounds follow.
    """
    rng = random.Random(1)
    with sqlite3.connect(LEAGUE / "league.db") as db:
        playing = []
        for (team,) in db.execute("SELECT id FROM teams WHERE token IS NOT NULL").fetchall():
            for number in range(1, versions + 1):
                version = db.execute(
                    "INSERT INTO versions (team, number, file_name, hash, received, by_staff,"
                    " needs_build, state, bot) VALUES (?, ?, 'bot.py', ?, 0, 0, 0, 'accepted', ?)",
                    (team, number, f"{rng.getrandbits(256):064x}", "builtin:random"),
                ).lastrowid
                db.execute("INSERT INTO hand_ins VALUES (NULL, ?, 'team', 0, 0)", (version,))
            playing.append(version)
        length = 2 * -(-games // (teams * (teams - 1)))
        outcomes = [b"".join(rng.choices([b"\1\0", b"\2\0"], k=length)) for _ in range(997)]
        rules = "--game ur --move-time 200ms"
        match_ids = itertools.count(1)
        for index, a in enumerate(playing):
            round_id = db.execute(
                "INSERT INTO rounds (kind, folder, rules, arguments, started, games)"
                " VALUES ('round', 'gone', ?, '[]', 0, 0)",
                (rules,),
            ).lastrowid
            for place, b in enumerate(playing[index + 1 :]):
                match, pair = next(match_ids), struct.pack("<qq", a, b)
                row = (match, round_id, place * length, pair, rng.choice(outcomes))
                db.execute("INSERT INTO matches VALUES (?, ?, ?, 0, ?, ?)", row)
                rows = [(a, match, 1), (b, match, 0)]
                db.executemany("INSERT INTO matches_by_version VALUES (?, ?, ?, 0)", rows)
    db.close()


async def read_for(url: str, path: str, seconds: float, readers: int) -> list[float]:
    """The time of each answer to readers who ask again as soon as they have one."""
    host, port = url.split("/")[2].split(":")
    times: list[float] = []

    async def read() -> None:
        reader, writer = await asyncio.open_connection(host, int(port), limit=1 << 22)
        end = time.monotonic() + seconds
        while (began := time.monotonic()) < end:
            writer.write(f"GET {path} HTTP/1.1\r\nHost: {host}\r\n\r\n".encode())
            head = await reader.readuntil(b"\r\n\r\n")
            assert head.startswith(b"HTTP/1.1 200"), head
            await reader.readexactly(int(head.split(b"content-length:")[1].split()[0]))
            times.append(time.monotonic() - began)
        writer.close()

    await asyncio.gather(*(read() for _ in range(readers)))
    return sorted(times)


def large(teams: int = 400, games: int = 10_000_000, seconds: float = 15) -> None:
    """The standings of 400 teams, 4,000 uploads and 10 million games, with 50 readers."""
    new_league(teams)
    fill_index(teams, 10, games)
    server = Server()
    try:
        stored = server.games()
        assert stored >= games
        for path in ["/api/standings", "/"]:
            times = asyncio.run(read_for(server.url, path, seconds, 50))
            what = f"League of {teams}: {path} at the 95th percentile"
            basis = f"{len(times)} answers to 50 readers who never pause"
            show(what, 1000 * times[len(times) * 95 // 100], "ms", basis, most=100)
        wait_until(lambda: server.games() > stored)
        basis = f"{stored:,} made-up games stored, and {server.games() - stored:,} played"
        show(
            f"League of {teams}: the server's peak memory", server.peak_mb(), "MB", basis, most=200
        )
    finally:
        server.stop()


def overhead(teams: int = 12, games: int = 200) -> None:
    """The CPU time of the same games under `serve` and under `run`."""
    new_league(teams)
    settings = LEAGUE / "league.toml"
    settings.write_text(
        settings.read_text().replace("staff_games = 1000", f"staff_games = {games}")
    )
    bots = [*import_python_bots(teams), "builtin:random", "builtin:simple"]
    wanted = games * len(bots) * (len(bots) - 1) // 2
    server = Server()
    try:
        wait_until(lambda: server.games() >= wanted, pause=0.5)
    finally:
        served = server.stop()
    flags = ["--game", "ur", "--games", games, "--move-time", "200ms", "--memory", "1G"]
    plain = cost(ARENA, "run", *bots, *flags, "--out", RUN / "run")
    basis = f"{wanted:,} games: {served:.1f} and {plain.cpu:.1f} CPU-s"
    show("League: CPU under serve over run's", served / plain.cpu, "times", basis, most=1.2)
