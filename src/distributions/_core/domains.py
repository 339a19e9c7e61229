"""Parameter domains as data. Checks, optimisers' transforms and invalid test cases use them."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from distributions._numeric.blocks import holds_everywhere
from distributions._numeric.elementary import INF, Mask, Real, rint

INTEGER_FUZZ = 1e-7  # a count this near to a whole number is that number, as in R


class Domain:
    """The values that a parameter may take: an interval, or the whole numbers in one.

    `ends` says which ends belong to it, in interval notation.

    >>> Domain(0, 1, "(]")
    a number in (0, 1]
    """

    def __init__(self, low: float, high: float, ends: str = "()", *, whole: bool = False) -> None:
        if ends not in ("()", "(]", "[)", "[]"):
            raise ValueError(f"ends must be '()', '(]', '[)' or '[]', got {ends!r}")
        self.low, self.high, self.ends, self.whole = float(low), float(high), ends, whole
        self.least = self.low if ends[0] == "[" else math.nextafter(low, INF)
        self.most = self.high if ends[1] == "]" else math.nextafter(high, -INF)

    def contains(self, value: Real) -> Mask:
        """Whether each value belongs to the domain."""
        if type(value) is np.ndarray:
            least, most = np.float64(self.least), np.float64(self.most)  # not cast to float32
            inside = (value >= least) & (value <= most)
            if not self.whole or value.dtype.kind != "f":
                return inside
            with np.errstate(invalid="ignore"):
                return inside & (abs(value - np.rint(value)) <= INTEGER_FUZZ)
        inside = self.least <= value <= self.most
        return inside and (not self.whole or abs(value - rint(value)) <= INTEGER_FUZZ)

    def contains_all(self, value: Real) -> bool:
        """Whether every value does, without forming an array of their size."""
        if self.whole or type(value) is not np.ndarray or not value.size:
            return holds_everywhere(self.contains, value)
        return self.least <= float(value.min()) and float(value.max()) <= self.most

    def __repr__(self) -> str:
        kind = "a whole number" if self.whole else "a number"
        return f"{kind} in {self.ends[0]}{self.low:g}, {self.high:g}{self.ends[1]}"


REAL = Domain(-INF, INF)
POSITIVE = Domain(0, INF)
NON_NEGATIVE = Domain(0, INF, "[)")
POSITIVE_OR_INFINITE = Domain(0, INF, "(]")
PROBABILITY = Domain(0, 1, "[]")
COUNT = Domain(0, INF, "[)", whole=True)


class Constraint(NamedTuple):
    """A rule beyond the domains. `holds` takes the parameters by name."""

    rule: str
    holds: Callable[..., Mask]


class ParameterError(ValueError):
    """A parameter is NaN or lies outside its domain."""


def first_offender(value: Real, offending: Mask) -> str:
    """The first offending value and, in an array, where it is."""
    if np.ndim(offending) == 0:
        return repr(float(value))
    index = tuple(int(i) for i in np.unravel_index(np.argmax(offending), np.shape(offending)))
    found = float(np.broadcast_to(value, np.shape(offending))[index])
    return f"{found!r} at index {index[0] if len(index) == 1 else index}"
