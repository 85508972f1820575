"""The `arena` command, which lies inside this package."""

import os
import sys

from ._native import PROGRAM_SUFFIX, become_program

COMMAND = os.path.join(os.path.dirname(__file__), "bin", f"arena{PROGRAM_SUFFIX}")


def offer_this_python() -> None:
    """Makes Python bots run on this Python, which has the packages that they were tried with."""
    if not os.environ.get("ARENA_PYTHON"):
        os.environ["ARENA_PYTHON"] = sys.executable


def main() -> None:
    """Replaces this process with the command."""
    # An environment that the user has activated comes first, as it does without the package.
    if not os.environ.get("VIRTUAL_ENV"):
        offer_this_python()
    become_program(COMMAND, sys.argv[1:])
