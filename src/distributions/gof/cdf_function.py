"""A bare distribution function, given as much of a law's interface as the tests need."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from distributions._core.checks import parameters_of
from distributions._core.domains import INTEGER_FUZZ
from distributions._core.streams import open_uniform
from distributions._numeric.elementary import HUGE
from distributions._numeric.tails import OneTail

LEAST_JUMP = 1e-6  # a steep continuous cdf can rise by nearly this between adjacent doubles
ROUNDING = 1e-9  # how far a user's cdf may stray outside [0, 1], or fall
_GRID = 1024


class CdfFunction:
    """`function(q, **params)` as a law. Its atoms are found from its jumps."""

    discrete = False

    def __init__(self, function: Callable[..., Any], params: Mapping[str, Any]) -> None:
        self.function, self.params = function, dict(params)
        for name, value in self.params.items():
            if np.size(value) > 1:
                raise ValueError(
                    f"the model must be one law, but {name} has {np.size(value)} values"
                )
        try:
            self._has_flags = "log_p" in parameters_of(function)
        except ValueError:  # a ufunc or a built-in
            self._has_flags = False

    def __repr__(self) -> str:
        listed = ", ".join(f"{name}={value!r}" for name, value in self.params.items())
        return f"{getattr(self.function, '__name__', 'cdf')}({listed})"

    def check(self, x: np.ndarray) -> None:
        """Raise unless the function behaves as a cdf at these points."""
        x = np.sort(x)
        p = self._call(x)
        wrong = ~((p >= -ROUNDING) & (p <= 1 + ROUNDING))
        if wrong.any():
            found = f"gives {p[wrong][0]:g} at {x[wrong][0]:g}"
            raise ValueError(f"{self} is not a cdf, or its parameters are invalid: it {found}")
        falls = (np.diff(p) < -ROUNDING).nonzero()[0]
        if falls.size:
            between = f"between {x[falls[0]]:g} and {x[falls[0] + 1]:g}"
            raise ValueError(f"{self} is not a cdf: it falls {between}")

    def _call(self, q: np.ndarray, **flags: bool) -> np.ndarray:
        def at(q: Any) -> Any:
            return self.function(q, **self.params, **flags)

        with np.errstate(all="ignore"):
            try:
                p = np.asarray(at(q.ravel()), float)
            except TypeError, ValueError:  # it may take one number at a time
                p = np.array([at(value) for value in q.ravel().tolist()], float)
        if p.size != q.size:
            raise ValueError(f"{self} must give one probability for each value, but gave {p.size}")
        return p.reshape(q.shape)

    def cdf(self, q: np.ndarray, *, lower_tail: bool = True, log_p: bool = False) -> np.ndarray:
        if self._has_flags:
            return self._call(q, lower_tail=lower_tail, log_p=log_p)
        with np.errstate(divide="ignore"):
            return OneTail(self._call(q).clip(0.0, 1.0)).get(not lower_tail, log_p)

    def _just_below(self, x: np.ndarray) -> np.ndarray:
        """A point whose cdf is P(X < x): x itself, unless the function jumps there."""
        before = np.nextafter(x, -np.inf)
        whole = x == np.rint(x)
        if whole.any():  # the cdf of a count law rises a little before each whole number
            early = np.minimum(x[whole] - 2 * INTEGER_FUZZ, before[whole])
            flat = self.cdf(early) == self.cdf(x[whole] - 0.5)
            before[whole] = np.where(flat, early, before[whole])
        return np.where(self.cdf(x) - self.cdf(before) > LEAST_JUMP, before, x)

    def cdf_below(self, q: np.ndarray, **flags: bool) -> np.ndarray:
        return self.cdf(self._just_below(q), **flags)

    def mass(self, x: np.ndarray) -> np.ndarray:
        return self.cdf(x) - self.cdf_below(x)

    def ppf(self, p: np.ndarray) -> np.ndarray:
        """The least double whose cdf reaches p."""
        if p.size < _GRID:
            return self._bisect(p, np.full(p.shape, -HUGE), np.full(p.shape, HUGE))
        cell = np.minimum((p * _GRID).astype(int), _GRID - 1)
        low, high = self._grid[cell], self._grid[cell + 1]
        unsettled = low < high
        high[unsettled] = self._bisect(p[unsettled], low[unsettled] - 1.0, high[unsettled])
        return high

    def rvs(self, size: tuple[int, int], *, rng: np.random.Generator) -> np.ndarray:
        return self.ppf(open_uniform(rng, size[0] * size[1])).reshape(size)

    @cached_property
    def _grid(self) -> np.ndarray:
        return np.concatenate([[-HUGE], self.ppf(np.arange(1, _GRID) / _GRID), [HUGE]])

    def _bisect(self, p: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
        """Halve the doubles between the ends, in the order of their bits."""
        below, above = _reordered(low.view(np.int64)), _reordered(high.view(np.int64))
        for _ in range(64):
            middle = (below >> 1) + (above >> 1) + (below & above & 1)
            x = _reordered(middle).view(float)
            value = self._call(x)
            reached = np.where(np.isnan(value), x > 0, value >= p)  # a formula may fail far out
            below, above = np.where(reached, below, middle), np.where(reached, middle, above)
        x = _reordered(above).view(float)
        whole = np.rint(x)
        snaps = (abs(x - whole) < 2 * INTEGER_FUZZ) & (self._call(whole) == self._call(x))
        return np.where(snaps, whole, x)


def _reordered(bits: np.ndarray) -> np.ndarray:
    """From the bits of doubles to integers that sort as the doubles do, and back."""
    return bits ^ ((bits >> 63) & np.iinfo(np.int64).max)
