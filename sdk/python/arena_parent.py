"""Imports a bot's large libraries once, and forks a fresh process for each match.

This process never runs the bot's code and is never told of a game, so it cannot carry a deal from
one match to the next. Standard input is a socket, on which the arena sends one byte at a time: `F`,
with the new process's pipes, to fork, and `K` to kill that process again.
"""

from __future__ import annotations

import gc
import json
import os
import sys

import arena_host
import arena_libraries
import arena_system

SIGKILL = 9


def main(path: str) -> None:
    control = arena_system.Control()
    arena_libraries.preload(path)
    # The collector would write to every object, and so copy the pages that a fork shares.
    gc.freeze()
    control.send("{}")
    child = 0
    while True:
        order, files = control.receive()
        if order == b"F":
            child = fork(control, path, files)
        elif order == b"K":
            os.kill(child, SIGKILL)
            report = {"status": os.waitpid(child, 0)[1], "clean": is_alone() and empty_temp()}
            control.send(json.dumps(report))
        else:
            os._exit(0)


def fork(control: arena_system.Control, path: str, files: list[int]) -> int:
    child = arena_system.fork()
    if child == 0:
        try:
            os.close(control.file)
            for file in files:
                os.set_inheritable(file, False)
            arena_host.main(path, *files)
            sys.stdout.flush()
        finally:
            os._exit(0)
    for file in files:
        os.close(file)
    return child


def is_alone() -> bool:
    """Whether the bot has left no process behind. Its orphans become this process's children."""
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except ChildProcessError:
        return True
    return False


def empty_temp() -> bool:
    """Removes what the bot left in its private folder, and says whether that worked."""
    folder = os.environ.get("ARENA_TEMP")
    try:
        if folder:
            remove_contents(folder)
    except (OSError, RecursionError):
        return False
    return True


def remove_contents(folder: str) -> None:
    for entry in list(os.scandir(folder)):
        if entry.is_dir(follow_symlinks=False):
            remove_contents(entry.path)
            os.rmdir(entry.path)
        else:
            os.unlink(entry.path)
