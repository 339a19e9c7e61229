"""What GEM, the Chinese restaurant process and their marginal laws share."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from distributions._core.checks import checked_number
from distributions._core.domains import POSITIVE, REAL, Constraint, Domain, ParameterError
from distributions._numeric.blocks import batches
from distributions._numeric.elementary import Real
from distributions._numeric.regions import select

DISCOUNT = Domain(0, 1, "[)")
LENGTH = Domain(1, 2**53, "[]", whole=True)
OPEN_UNIT = Domain(0, 1)
ALPHA_RULE = Constraint(
    "alpha must exceed -discount", lambda alpha, discount, **_: alpha > -discount
)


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


def one_set_at_a_time(kernel: Callable[..., Any], leading: tuple[Any, ...], *values: Real) -> Any:
    """`kernel(*leading, *values)` for a kernel that needs each of `values` to be one float."""

    def part(leading: tuple[Any, ...], *values: Real) -> Any:
        return one_set_at_a_time(kernel, leading, *values)

    for value in values:
        if type(value) is np.ndarray and (distinct := np.unique(value)).size > 1:
            return select(value < distinct[distinct.size // 2], part, part, leading, *values)
    return kernel(*leading, *[v.item(0) if type(v) is np.ndarray else v for v in values])


def tiles(rows: int, columns: int) -> Iterator[tuple[slice, int, int]]:
    """Pieces of a matrix that stay in the cache: several whole rows, or part of one, in order."""
    for band in batches(rows, columns):
        for part in batches(columns, 1):
            yield band, part.start, part.stop
