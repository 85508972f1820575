"""The `arena` command, which lies inside this package."""

import os
import signal
import sys

COMMAND = os.path.join(os.path.dirname(__file__), "bin", "arena")


def offer_this_python() -> None:
    """Makes Python bots run on this Python, which has the packages that they were tried with."""
    if not os.environ.get("ARENA_PYTHON"):
        os.environ["ARENA_PYTHON"] = sys.executable


def main() -> None:
    """Replaces this process with the command."""
    # An environment that the user has activated comes first, as it does without the package.
    if not os.environ.get("VIRTUAL_ENV"):
        offer_this_python()
    # Python ignores this signal, which the command would inherit.
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    os.execv(COMMAND, [COMMAND, *sys.argv[1:]])
