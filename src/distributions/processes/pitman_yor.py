"""What GEM and the Chinese restaurant process share: their parameters, and tiles for draws."""

from collections.abc import Iterator
from typing import Any

from distributions._core.domains import POSITIVE, REAL, Domain, ParameterError
from distributions._numeric.blocks import BLOCK
from distributions.processes.base import checked_number

DISCOUNT = Domain(0, 1, "[)")
LENGTH = Domain(1, 2**53, "[]", whole=True)
OPEN_UNIT = Domain(0, 1)


def checked_parameters(owner: str, alpha: Any, discount: Any) -> tuple[float, float]:
    """alpha and the discount, where 0 <= discount < 1 and alpha > -discount."""
    d = checked_number(discount, f"{owner}: discount", DISCOUNT)
    a = checked_number(alpha, f"{owner}: alpha", REAL if d else POSITIVE)
    if not a > -d:
        raise ParameterError(f"{owner}: alpha must exceed -discount = {-d!r}, got {a!r}")
    return a, d


def checked_length(value: Any, name: str) -> int:
    """A whole number of at least 1."""
    return round(checked_number(value, name, LENGTH))


def tiles(rows: int, columns: int) -> Iterator[tuple[slice, int, int]]:
    """Pieces of a matrix that stay in the cache: several whole rows, or part of one, in order."""
    height = max(BLOCK // columns, 1)
    for top in range(0, rows, height):
        for start in range(0, columns, BLOCK):
            yield slice(top, top + height), start, min(start + BLOCK, columns)
