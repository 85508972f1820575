"""Follows docs/student.md under Wine, up to an upload to a league on Linux, and then holds all the
games to the bytes that Linux gives. scripts/windows-trial prepares for it, and runs it.

    windows_student.py FOLDER_OF_THE_WHEEL ARENA_FOR_WINDOWS ARENA_FOR_LINUX
"""

from __future__ import annotations

import json
import os
import pty
import re
import select
import shutil
import subprocess
import sys
import tempfile
import tty
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
EXAMPLE_SITE = "https://example.edu/contest"
# The second has bots that search and draw random numbers. `mcts` is left out of games with dice.
RUNS = [
    "builtin:simple builtin:random builtin:heuristic --games 200",
    "builtin:mcts:nodes=50 builtin:simple drawer.py --games 2",
]
DRAWER = """import random

class Bot:
    def choose(self, turn):
        return random.choice(turn.moves)
"""
TRAINER = """import arena

class First:
    def choose(self, turn):
        return turn.moves[0]

for game in ("connect-four", "own.py"):
    env = arena.vector_env(game, 4, "drawer.py")
    _, info = env.reset(seed=1)
    for _ in range(50):
        info = env.step(info["action_mask"].argmax(axis=1))[-1]
arena.run([First, "drawer.py"], game="ur", games=4, out="from-python")
"""


def type_in_cmd(line: str, answers: dict[str, str]) -> str:
    """Runs a line at a terminal. Each answer is typed once its prompt shows, and then removed."""
    print(f"> {line}", flush=True)
    terminal, its_end = pty.openpty()
    # Or a key that is typed before Wine reads it would be translated.
    tty.setraw(its_end)
    command = ["wine", "cmd", "/c", line]
    child = subprocess.Popen(command, stdin=its_end, stdout=its_end, stderr=its_end)
    shown = b""
    # Wine's own services may keep the terminal open after the command has ended.
    while (has_output := select.select([terminal], [], [], 0.2)[0]) or child.poll() is None:
        shown += os.read(terminal, 4096) if has_output else b""
        for prompt in [prompt for prompt in answers if prompt.encode() in shown]:
            os.write(terminal, f"{answers.pop(prompt)}\r".encode())
    os.close(its_end)
    os.close(terminal)
    text = re.sub(r"\x1b\[[\d;?]*[a-zA-Z]", " ", shown.decode(errors="replace"))
    if child.wait():
        sys.exit(f"that failed:\n{text}")
    return text


def output(*words: object) -> str:
    return subprocess.check_output([str(word) for word in words], text=True).strip()


def follow_the_page(linux: Path) -> None:
    page = (ROOT / "docs/student.md").read_text()
    (block,) = re.findall(r"^```bat\n(.*?)^```", page, re.M | re.S)
    output(linux, "league", "init", "league", "--game", "ur")
    output(linux, "league", "add", "league", "Red")
    token = output(linux, "league", "token", "league", "Red")
    serve = [str(linux), "serve", "league", "--listen", "127.0.0.1:0", "--json"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            site = json.loads(server.stdout.readline())["url"]
            answers = {"[y/N]": "y", "Enter:": token}
            for line in block.replace(EXAMPLE_SITE, site).splitlines():
                shown = type_in_cmd(line, answers)
        finally:
            server.terminate()
    assert not answers, f"it never asked {answers}"
    assert "received" in shown and token not in shown, shown
    output(linux, "league", "sources", "league", "--out", "sources")
    (handed_in,) = Path("sources").rglob("*.py")
    assert handed_in.read_bytes() == Path("mybot.py").read_bytes()
    # What Windows wrote opens on Linux.
    for command in ("stats results/latest", "replay results/latest 0", "report results/latest"):
        output(linux, *command.split())


def compare_games(windows: Path, linux: Path) -> None:
    Path("drawer.py").write_text(DRAWER)
    output(linux, "new-game", "own.py")
    games = [game["name"] for game in json.loads(output(linux, "games", "--json"))["games"]]
    for game in [*games, "own.py"]:
        for number, run in enumerate(RUNS):
            bots = run.replace("builtin:heuristic", "") if game == "own.py" else run
            folders = [Path(f"runs/{game}-{number}-{system}") for system in ("windows", "linux")]
            programs = [["wine", str(windows)], [str(linux)]]
            for program, folder in zip(programs, folders):
                output(*program, "run", *bots.split(), "--game", game, "--seed", 7, "--out", folder)
            for file in ("games.csv", "moves.bin"):
                one, other = ((folder / file).read_bytes() for folder in folders)
                assert one == other, f"{file} differs in {game}: {run}"
        output("wine", windows, "replay", folders[1], 0)
        output(linux, "replay", folders[0], 0)
        print(f"{game}: the same bytes on both systems", flush=True)


def train_in_a_virtual_environment() -> None:
    """Its python.exe only starts the real one, which must still reach the arena."""
    Path("trainer.py").write_text(TRAINER)
    output("wine", "python", "-m", "venv", "--system-site-packages", "--without-pip", "venv")
    output("wine", "venv/Scripts/python.exe", "trainer.py")
    assert Path("from-python/games.csv").read_text().count("normal") == 4


def main(wheels: Path, windows: Path, linux: Path) -> None:
    with tempfile.TemporaryDirectory(prefix="étudiant ") as scratch:
        os.chdir(scratch)
        os.environ.update(XDG_CONFIG_HOME=".config", XDG_CACHE_HOME=".cache", ARENA_DATA=".data")
        for wheel in wheels.glob("*.whl"):
            shutil.copy(wheel, ".")
        follow_the_page(linux)
        compare_games(windows, linux)
        train_in_a_virtual_environment()


if __name__ == "__main__":
    main(*(Path(word).resolve() for word in sys.argv[1:]))
