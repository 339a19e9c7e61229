"""Refuse a job that cannot fit in memory before any of it is done."""

import os
from functools import cache
from pathlib import Path

ASSUMED_MEMORY = 16 * 2**30  # where the system does not say
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


class TooLargeError(MemoryError, ValueError):
    """A job needs more memory than the machine has, or is past a stated size limit."""


def require_memory(needed: float, job: str, advice: str = "") -> None:
    """Raise `TooLargeError` if `job` needs more bytes than the machine has.

    >>> require_memory(8e18, "a draw of 1e18 sticks", "lower k")
    Traceback (most recent call last):
    distributions._core.limits.TooLargeError: a draw of 1e18 sticks needs 8 EB of memory, ...
    """
    if needed > 1e8 and needed > memory_limit():
        sizes = f"{_in_units(needed)} of memory, and there is {_in_units(memory_limit())}"
        raise TooLargeError(f"{job} needs {sizes}" + (f"; {advice}" if advice else ""))


@cache
def memory_limit() -> int:
    """The bytes of physical memory, or the container's share of them."""
    try:
        limit = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    except AttributeError, ValueError, OSError:
        return ASSUMED_MEMORY
    for path in _CONTAINER_LIMITS:
        try:
            limit = min(limit, int(Path(path).read_text()))
        except OSError, ValueError:  # no such file, or "max"
            continue
    return limit


def _in_units(size: float) -> str:
    for unit in ("bytes", "kB", "MB", "GB", "TB", "PB"):
        if size < 999.5:
            return f"{size:.3g} {unit}"
        size /= 1000
    return f"{size:.3g} EB"
