"""Records a league as a release stores it, for the test that every later release opens it.

    python3 scripts/freeze_league.py ARENA arena/cli/tests/releases/VERSION/league

This needs `cc`. See arena/cli/tests/releases/README.md.
"""

from __future__ import annotations

import io
import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
import urllib.request
import zipfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

CLASS = """team,name,email,id
Red,Student One,one@example.edu,1001
Red,Student Two,two@example.edu,1002
Blue,Student Three,three@example.edu,1003
Green,Student Four,four@example.edu,1004
Gold,Student Five,five@example.edu,1005
Idle,Student Six,six@example.edu,1006
"""
EDITS = {
    'move_time = "200ms"': 'move_time = "0.9s"',
    "# deadline": "deadline",
    "2030-06-30": "2130-06-30",
    "\ngames = 200": "\ngames = 4",
    "staff_games = 1000": "staff_games = 10",
    "\ngames = 1000": "\ngames = 20",
    "# threads = 2": "threads = 1",
    'keep_free = "500M"': 'keep_free = "2M"',
}
FIRST_MOVE = b"class Bot:\n    def choose(self, turn):\n        return 0\n"
LAST_MOVE = b"class Bot:\n    def choose(self, turn):\n        return turn.moves[-1]\n"
WITH_MODULE = (
    b"from pick import pick\n\nclass Bot:\n    def choose(self, turn):\n        return pick(turn)\n"
)
MODULE = b"def pick(turn):\n    return turn.moves[len(turn.moves) // 2]\n"
CLIENT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def zipped(files: dict[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data)
    return content.getvalue()


def wait_until(is_done: Callable[[], bool]) -> None:
    while not is_done():
        time.sleep(0.2)


class Term:
    """A term of the league in the folder `league`, played by the release."""

    def __init__(self, arena: Path) -> None:
        self.arena, self.url = arena, ""
        made = self.call("league init league --game ur --set pieces=5 --json")
        self.tokens = {"staff": json.loads(made)["token"]}
        settings = Path("league/league.toml").read_text()
        for old, new in EDITS.items():
            settings = settings.replace(old, new, 1)
        Path("league/league.toml").write_text(settings)
        Path("class.csv").write_text(CLASS)
        added = json.loads(self.call("league add league --from class.csv --json"))
        self.tokens.update({team["team"]: team["token"] for team in added["teams"]})

    def call(self, command: str) -> str:
        return subprocess.check_output([str(self.arena), *command.split()], text=True)

    def ask(self, path: str, who: str = "staff", body: bytes | None = None, kind: str = "") -> str:
        request = urllib.request.Request(self.url + path, body)
        request.add_header("Authorization", f"Bearer {self.tokens[who]}")
        request.add_header("Content-Type", kind or "application/x-www-form-urlencoded")
        with CLIENT.open(request) as answer:
            return str(answer.read().decode())

    def upload(self, team: str, name: str, content: bytes) -> Any:
        head = f'--CUT\r\nContent-Disposition: form-data; name="file"; filename="{name}"\r\n\r\n'
        body = head.encode() + content + b"\r\n--CUT--\r\n"
        receipt = json.loads(
            self.ask("api/uploads", team, body, "multipart/form-data; boundary=CUT")
        )
        path = f"api/uploads/{receipt['id']}"
        wait_until(lambda: json.loads(self.ask(path))["state"] != "waiting")
        return receipt["id"]

    def hand_in(self) -> None:
        """Each kind of upload, one that is rejected, and a return to an earlier version."""
        self.call("new mine --game ur --lang c")
        self.call("build mine")
        first = self.upload("Red", "bot.py", LAST_MOVE)
        self.upload("Red", "bot.py", FIRST_MOVE)
        self.ask(f"uploads/{first}/choose", "Red", b"")
        self.upload("Blue", "bot.zip", zipped({"bot.py": WITH_MODULE, "pick.py": MODULE}))
        self.upload("Blue", "bot.py", b"class Bot\n")
        self.upload("Green", "mine.so", Path("mine.so").read_bytes())
        source = {path.name: path.read_bytes() for path in Path("mine").glob("*.[ch]")}
        self.upload("Green", "mine.zip", zipped(source))
        Path("export/Student Five").mkdir(parents=True)
        Path("export/Student Five/bot.py").write_bytes(FIRST_MOVE)
        self.call("league import league export")

    def play_rounds(self) -> dict[str, str]:
        """Serves the league until every pairing has its games, and gives what the site shows."""
        command = [str(self.arena), "serve", "league", "--listen", "127.0.0.1:0", "--json"]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
            try:
                assert server.stdout
                self.url = json.loads(server.stdout.readline())["url"]
                self.ask("staff/pause", body=b"paused=true")
                self.hand_in()
                self.ask("staff/pause", body=b"paused=false")
                wanted = 7 * 4 + 8 * 10
                wait_until(lambda: json.loads(self.ask("api/standings"))["games"] >= wanted)
                self.ask("staff/pause", body=b"paused=true")
                shown = {"final.json": self.call("league final league --early --json")}
                for name in ["marks.csv", "standings.csv", "uploads.csv", "games.csv"]:
                    shown[name] = self.ask(f"staff/csv/{name}")
                return {**shown, "marks.json": self.call("league marks league --json")}
            finally:
                server.send_signal(signal.SIGINT)

    def interrupt_final(self) -> str:
        """Leaves a second final, a knockout, as a kill would. Gives the games of its marks' run."""
        settings = Path("league/league.toml")
        settings.write_text(settings.read_text().replace('= "round-robin"', '= "knockout"'))
        self.call("league backup league whole")
        self.call("league final whole --early")
        with closing(sqlite3.connect("whole/league.db")) as whole:
            rounds = whole.execute("SELECT * FROM rounds WHERE folder LIKE 'final/2%'").fetchall()
            entrants = whole.execute("SELECT * FROM entrants WHERE round >= ?", rounds[0][:1])
            with closing(sqlite3.connect("league/league.db")) as db, db:
                uncounted = [row[:-1] for row in rounds]
                db.executemany("INSERT INTO rounds VALUES (?, ?, ?, ?, ?, ?, NULL)", uncounted)
                db.executemany("INSERT INTO entrants VALUES (?, ?)", entrants)
        shutil.copytree("whole/final/2", "league/final/2")
        for name, share in [("moves.bin", 0.45), ("games.csv", 0.35)]:
            file = Path("league/final/2", name)
            os.truncate(file, int(file.stat().st_size * share))
        for name in ["standings.csv", "pairings.csv", "thinking.json", "rounds.json"]:
            Path("league/final/2", name).unlink()
        return Path("whole/final/2/games.csv").read_text()


def main() -> None:
    arena, release = (Path(argument).resolve() for argument in sys.argv[1:])
    shutil.rmtree(release, ignore_errors=True)
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary).resolve()
        os.chdir(scratch)
        term = Term(arena)
        expected = term.play_rounds()
        expected["knockout.csv"] = term.interrupt_final()
        expected["tokens.json"] = json.dumps(term.tokens, indent=2) + "\n"
        term.call("league backup league stored")
        files = {f"expected/{name}": text.encode() for name, text in expected.items()}
        files.update({str(p): p.read_bytes() for p in Path("stored").rglob("*") if p.is_file()})
        for name, content in files.items():
            if name.endswith((".json", ".log", ".csv")):
                for folder in ["league", "whole"]:
                    content = content.replace(bytes(scratch / folder), b"@FOLDER@")
            (release / name).parent.mkdir(parents=True, exist_ok=True)
            (release / name).write_bytes(content)


if __name__ == "__main__":
    main()
