"""Lets `multiprocessing` work in a sandbox that has no /dev/shm of its own.

Its locks are named semaphores, which the C library keeps only there. Here they are unnamed ones
instead, in a file of the seat's temporary folder, which forked processes share.
"""

from __future__ import annotations

import os
import sys

from arena_imports import when_imported

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

# More than a `sem_t` takes on any system.
SEMAPHORE_BYTES = 64
FILE_BYTES = 1 << 16


def install() -> None:
    if sys.platform == "linux" and os.environ.get("ARENA_TEMP", "/dev/shm") != "/dev/shm":
        when_imported("multiprocessing.synchronize", use_unnamed_semaphores)
        when_imported("multiprocessing.heap", use_temp_folder)


def use_temp_folder(heap: Any) -> None:
    heap.Arena._dir_candidates = []


def use_unnamed_semaphores(synchronize: Any) -> None:
    import ctypes
    from types import SimpleNamespace

    library, real = ctypes.CDLL(None), synchronize._multiprocessing.SemLock
    # By process, as a parent and its child must not both take the next place in one file.
    places: dict[int, Iterator[int]] = {}
    # Python would close a dropped lock as if it had a name.
    kept: list[object] = []

    def make(kind: int, value: int, most: int, _name: str, _unlink: bool) -> object:
        address = next(places.setdefault(os.getpid(), free_addresses(kept)))
        if value < 0 or library.sem_init(ctypes.c_void_p(address), 1, ctypes.c_uint(value)):
            raise ValueError(f"a semaphore cannot start at {value}")
        lock = real._rebuild(address, kind, most, None)
        kept.append(lock)
        return lock

    synchronize._multiprocessing = SimpleNamespace(SemLock=make)


def free_addresses(kept: list[object]) -> Iterator[int]:
    import ctypes
    import mmap
    import tempfile

    while True:
        with tempfile.TemporaryFile() as file:
            file.truncate(FILE_BYTES)
            memory = mmap.mmap(file.fileno(), FILE_BYTES)
        kept.append(memory)
        start = ctypes.addressof(ctypes.c_char.from_buffer(memory))
        yield from range(start, start + FILE_BYTES, SEMAPHORE_BYTES)
