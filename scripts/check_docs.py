#!/usr/bin/env python3
"""Runs the commands of the README and docs/ in a fresh clone: scripts/check_docs.py [PAGE...]

A page's `sh`, `python` and `sql` blocks run in order, each in a process of its own. A block under
`<!-- file: PATH -->` is written there instead. Links between pages are checked too. This takes some
20 minutes, and needs GNU parallel and gdb.
"""

from __future__ import annotations

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BLOCK = re.compile(r"^(?:<!-- file: (\S+) -->\n)? *```(\w*)\n(.*?)^ *```$", re.M | re.S)
LINK = re.compile(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)")
PYTHON = ["target/venv/bin/python", "-c"]
RUNNERS = {
    "sh": ["bash", "-eo", "pipefail", "-c"],
    "python": PYTHON,
    "sql": [*PYTHON, "import duckdb, sys; print(duckdb.sql(sys.argv[1]))"],
}


def broken_links(page: Path) -> list[str]:
    def is_sound(file: str, anchor: str) -> bool:
        target = page.parent / file if file else page
        if not anchor or not target.exists():
            return target.exists()
        headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
        return anchor in (re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings)

    links = LINK.findall(BLOCK.sub("", page.read_text()))
    return [f"{file}#{anchor}" for file, anchor in links if not is_sound(file, anchor)]


def failed_blocks(page: Path, clone: Path, environment: dict[str, str]) -> list[str]:
    failed = []
    for file, language, text in BLOCK.findall(page.read_text()):
        if file:
            (clone / file).parent.mkdir(parents=True, exist_ok=True)
            (clone / file).write_text(text)
        elif language in RUNNERS:
            print(text, flush=True)
            command = [*RUNNERS[language], text]
            if subprocess.call(command, cwd=clone, env=environment, stdin=subprocess.DEVNULL):
                failed.append(text)
    return failed


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch:
        clone, home = Path(scratch, "arena"), Path(scratch, "home")
        subprocess.check_call(["git", "clone", "--quiet", str(ROOT), str(clone)])
        home.mkdir()
        environment = {
            "CARGO_HOME": str(Path.home() / ".cargo"),
            "RUSTUP_HOME": str(Path.home() / ".rustup"),
            **os.environ,
            "HOME": str(home),
            "CARGO_INSTALL_ROOT": str(home),
            "PATH": f"{clone}/target/release:{os.environ['PATH']}",
        }
        setup = "cargo build --release -p arena; source scripts/needs.sh; need_python pandas duckdb"
        setup += "; ARENA_COMMAND=$PWD/target/release/arena need_python ."
        subprocess.check_call(["bash", "-ec", setup], cwd=clone)
        every = [clone / "README.md", *sorted(clone.glob("docs/**/*.md"))]
        problems = []
        for page in [clone / name for name in sys.argv[1:]] or every:
            print(f"== {page.relative_to(clone)}", flush=True)
            found = broken_links(page) + failed_blocks(page, clone, environment)
            problems += [f"{page.relative_to(clone)}: {problem}" for problem in found]
    print("\n".join(["Failed:", *problems]) if problems else "Every command and link works.")
    return int(bool(problems))


if __name__ == "__main__":
    sys.exit(main())
