"""A continuous law whose draws round onto an end of its support, as Gamma(0.001)'s do to 0."""

from typing import Any

import numpy as np

from distributions._core.law import Law
from distributions._numeric.elementary import INF, TINY, Real, anywhere

RARE = 1e-6  # a value on an end is evidence against the law, if a sample has one as seldom as this
MARGIN = 4096  # doubles; this far from an end, rounding moves next to no probability


class Rounded:
    """The law with all that lies within a margin of `low`, or of `high`, lumped on that end.

    Its ends are then atoms, which every test allows for. An infinite end has no lump.
    """

    discrete = False

    def __init__(self, law: Any, low: Real, high: Real) -> None:
        self.law, self.low, self.high = law, low, high
        self._first, self._last = low + _margin(low), high - _margin(high)

    def __repr__(self) -> str:
        return repr(self.law)

    def lumped(self, x: np.ndarray) -> np.ndarray:
        """x, with the values within each margin moved to its end."""
        x = np.where((x > self.low) & (x <= self._first), self.low, x)
        return np.where((x > self._last) & (x < self.high), self.high, x)

    def cdf(self, q: np.ndarray, **flags: bool) -> np.ndarray:
        inner = np.where(q < self.high, np.clip(q, self._first, self._last), q)
        return self.law.cdf(np.where(q < self.low, q, inner), **flags)

    def cdf_below(self, q: np.ndarray, **flags: bool) -> np.ndarray:
        inner = np.where(q > self.low, np.clip(q, self._first, self._last), q)
        return self.law.cdf_below(np.where(q > self.high, q, inner), **flags)

    def mass(self, x: np.ndarray) -> np.ndarray:
        return self.cdf(x) - self.cdf_below(x)

    def ppf(self, p: np.ndarray) -> np.ndarray:
        return self.lumped(self.law.ppf(p))

    def rvs(self, size: tuple[int, int], *, rng: np.random.Generator) -> np.ndarray:
        return self.lumped(self.law.rvs(size, rng=rng))


def _margin(end: Real) -> Real:
    return np.maximum(MARGIN * np.spacing(abs(np.nan_to_num(end, posinf=0, neginf=0))), TINY)


def as_rounded(law: Any, x: np.ndarray) -> tuple[Any, np.ndarray]:
    """The law and x; both lumped, if x has values on an end that rounding would explain."""
    if law.discrete or getattr(law, "_atom_at_low", False):
        return law, x
    if isinstance(law, Law):
        low, high = law.support()
    else:  # a bare cdf shows its ends only by its values
        least, most = ends = np.array([x.min(), x.max()])
        low = least if law.cdf(ends)[0] == 0 else -INF
        high = most if law.cdf(ends, lower_tail=False)[1] == 0 else INF
    if not (anywhere(x == low) or anywhere(x == high)):
        return law, x
    at_low = law.cdf(np.nextafter([low], INF))[0]
    at_high = law.cdf(np.nextafter([high], -INF), lower_tail=False)[0]
    is_wide = high - low > 2 * (_margin(low) + _margin(high))
    low = np.where(is_wide & (x.size * at_low > RARE), low, -INF)
    high = np.where(is_wide & (x.size * at_high > RARE), high, INF)
    if not (anywhere(x == low) or anywhere(x == high)):
        return law, x
    rounded = Rounded(law, low, high)
    return rounded, rounded.lumped(x)
