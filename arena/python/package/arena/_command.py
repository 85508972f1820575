"""The `arena` command, which lies inside this package."""

import os
import signal
import sys
import warnings

from ._native import missing_guards

COMMAND = os.path.join(os.path.dirname(__file__), "bin", "arena")


def offer_this_python() -> None:
    """Makes Python bots run on this Python, which has the packages that they were tried with."""
    if not os.environ.get("ARENA_PYTHON"):
        os.environ["ARENA_PYTHON"] = sys.executable


def prepare_for_bots(sandbox: bool) -> None:
    offer_this_python()
    missing = ", and ".join(missing_guards()) if sandbox else ""
    if missing:
        warnings.warn(f"this system {missing}; run only bots that you trust", stacklevel=4)


def main() -> None:
    """Replaces this process with the command."""
    # An environment that the user has activated comes first, as it does without the package.
    if not os.environ.get("VIRTUAL_ENV"):
        offer_this_python()
    # Python ignores this signal, which the command would inherit.
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    os.execv(COMMAND, [COMMAND, *sys.argv[1:]])
