"""Whether a fork of this process would share anything with it, and how to put back what it may share."""

from __future__ import annotations

import os
import stat
from contextlib import suppress
from os import fstat, ftruncate, listdir, lseek, pread, pwrite, waitid  # Taken before any test can mock them.

LONGEST_SAVED_FILE = 1 << 20


def open_files() -> dict[int, os.stat_result]:
    files = {}
    for name in listdir("/proc/self/fd"):
        with suppress(OSError):  # The listing's own.
            files[int(name)] = fstat(int(name))
    return files


def is_nameless(file: os.stat_result) -> bool:
    """As the files are in which pytest captures output."""
    return stat.S_ISREG(file.st_mode) and file.st_nlink == 0 and file.st_size <= LONGEST_SAVED_FILE


def has_children() -> bool:
    try:
        waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        return False
    return True


def writable_shared_maps() -> int:
    with open("/proc/self/maps", "rb") as maps:
        return sum(b" rw-s " in line and not line.endswith(b"/switch\n") for line in maps)


class ForkGuard:
    """What the process holds when this is made is the framework's own."""

    def __init__(self) -> None:
        self.own_files = {(file.st_dev, file.st_ino) for file in open_files().values()}
        self.own_maps = writable_shared_maps()

    def can_fork(self) -> bool:
        """A fork has no threads but its own, and shares children, sockets and open files with its parent."""
        return (
            len(listdir("/proc/self/task")) == 1
            and not has_children()
            and all(self.is_harmless(file) for file in open_files().values())
            and writable_shared_maps() == self.own_maps
        )

    def is_harmless(self, file: os.stat_result) -> bool:
        return (file.st_dev, file.st_ino) in self.own_files or stat.S_ISCHR(file.st_mode) or is_nameless(file)


class NamelessFiles:
    """Their contents and offsets at one moment."""

    def __init__(self) -> None:
        self.saved = [
            (descriptor, pread(descriptor, file.st_size, 0), lseek(descriptor, 0, os.SEEK_CUR))
            for descriptor, file in open_files().items()
            if is_nameless(file)
        ]

    def restore(self) -> None:
        for descriptor, content, offset in self.saved:
            ftruncate(descriptor, 0)
            pwrite(descriptor, content, 0)
            lseek(descriptor, offset, os.SEEK_SET)
