"""All that the hosts of bots and games ask of one operating system. arena/os is the Rust half."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Callable

MAX_FILES = 4


class Control:
    """The channel that was standard input, on which the arena sends a byte and open files."""

    def __init__(self) -> None:
        self.file = os.dup(0)
        with open(os.devnull) as nothing:
            os.dup2(nothing.fileno(), 0)

    def send(self, line: str) -> None:
        os.write(self.file, f"{line}\n".encode())

    def receive(self) -> tuple[bytes, list[int]]:
        """No byte means that the arena has gone."""
        if sys.platform == "win32":
            import _winapi
            import msvcrt

            message = os.read(self.file, 256)
            if len(message) <= 1:
                return message, []
            sender, *handles = map(int, message[1:].split())
            theirs = _winapi.OpenProcess(_winapi.PROCESS_DUP_HANDLE, False, sender)
            ours, same = _winapi.GetCurrentProcess(), _winapi.DUPLICATE_SAME_ACCESS
            copies = [_winapi.DuplicateHandle(theirs, it, ours, 0, False, same) for it in handles]
            _winapi.CloseHandle(theirs)
            os.write(self.file, b"\0")
            return message[:1], [msvcrt.open_osfhandle(it, os.O_BINARY) for it in copies]
        else:
            import _socket

            socket = _socket.socket(fileno=self.file)
            order, attached, _, _ = socket.recvmsg(1, _socket.CMSG_SPACE(4 * MAX_FILES))
            socket.detach()
            return order, list(memoryview(attached[0][2]).cast("i")) if attached else []


def fork() -> int:
    """The child's id, or 0 in the child. Where there is no fork, this process is the child."""
    return os.fork() if hasattr(os, "fork") else 0


def on_fork(in_parent: Callable[[], None], in_child: Callable[[], None]) -> None:
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_parent=in_parent, after_in_child=in_child)


def every_second(interrupt: Callable[[int, FrameType | None], None]) -> None:
    """Has the main thread call a handler each second, wherever in Python's code it is."""
    import signal

    if sys.platform == "win32":
        import threading
        import time

        def ring() -> None:
            while True:
                time.sleep(1)
                signal.raise_signal(signal.SIGBREAK)

        signal.signal(signal.SIGBREAK, interrupt)
        threading.Thread(target=ring, daemon=True).start()
    else:
        signal.signal(signal.SIGALRM, interrupt)
        signal.setitimer(signal.ITIMER_REAL, 1, 1)
