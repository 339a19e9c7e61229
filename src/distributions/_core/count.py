"""The base of laws on the whole numbers: snapping, the quantile search, and tables."""

from __future__ import annotations

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.domains import INTEGER_FUZZ
from distributions._core.inputs import warn
from distributions._core.law import DiscreteLaw
from distributions._core.shortcuts import Shortcut, sample_of
from distributions._numeric.blocks import BLOCK, Kernel, blockwise, on_floats
from distributions._numeric.elementary import (
    EPS,
    INF,
    Mask,
    Real,
    anywhere,
    ceil,
    floor,
    minimum,
    rint,
    where,
)
from distributions._numeric.roots import least_integer
from distributions._numeric.table import StepIndex
from distributions._numeric.tails import OneTail, SmallTail, Tails
from distributions.special.normal import normal_quantile

# The same tail can differ by this much between two routes through the kernels. Quantiles
# allow for it, so that ppf(cdf(k)) is k.
TAIL_FUZZ = 3e-14
MAX_TABLE = 1_000_000


class CountLaw(DiscreteLaw):
    """A law on the whole numbers. A subclass gives its parameters, log mass and tails.

    Its kernels see whole numbers only, as floats. It should add `_support` unless that is
    0, 1, 2, ..., and its moments or a `_guess` at its quantiles.

    >>> from distributions import Poisson
    >>> isinstance(Poisson(3), CountLaw)
    True
    """

    _shortcuts_from = 200

    def pdf(self, x: ArrayLike, *, log: bool = False) -> Real:
        """The mass at x. It is 0, with a warning, where x is not a whole number."""
        offenders: list[float] = []
        kernel = partial(self._snapped_density, offenders, log)
        result = self._map(kernel, x, "x", self._pdf_shortcut, log)
        if offenders:
            warn(f"{type(self).__name__} has no mass at the non-integer x = {offenders[0]!r}")
        return result

    def _support(self, *args: Real) -> tuple[Real, Real]:
        return 0.0, INF

    def _guarded_density(self, in_logs: bool, x: Real, *args: Real) -> Real:
        return self._snapped_density([], in_logs, x, *args)

    def _snapped_density(self, offenders: list[float], in_logs: bool, x: Real, *args: Real) -> Real:
        k = rint(x)
        if anywhere(k != x):
            fractional = abs(x - k) > INTEGER_FUZZ
            if anywhere(fractional):
                offenders.append(float(np.extract(fractional, x)[0]))
            k = where(fractional | ((x < 0) & (k == 0)), -INF, k)
        return super()._guarded_density(in_logs, k, *args)

    def _floor(self, x: Real) -> Real:
        return floor(x + INTEGER_FUZZ * (x >= 0))

    def _just_below(self, x: Real, *args: Real) -> Real:
        return ceil(x - INTEGER_FUZZ) - 1.0

    def _cornish_fisher(self, p: Tails, *args: Real) -> Real:
        """A guess at the quantile from three moments, for laws that have them in closed form."""
        z = normal_quantile(p)
        bend = self._skewness(*args) * (z * z - 1.0) / 6.0
        return self._mean(*args) + self._std(*args) * (z + where(abs(bend) < 1e3, bend, 0.0)) + 0.5

    def _quantile(self, p: Tails, *args: Real) -> Real:
        if not isinstance(p, OneTail):
            p = OneTail(p.log_lower, False, True)
        return least_integer(self._reaches, self._guess(p, *args), *self._support(*args), p, *args)

    def _reaches(self, k: Real, p: OneTail, *args: Real) -> Mask:
        threshold = self._threshold(p.is_upper, p.in_logs, k, *args)
        return threshold <= p.value if p.is_upper else threshold >= p.value

    def _threshold(self, upper: bool, in_logs: bool, k: Real, *args: Real) -> Real:
        """The last p, in these flags, whose quantile is at most k."""
        is_upper, factor, exponent = self._guarded_tails(k, *args).smaller()
        fuzz = TAIL_FUZZ + minimum(8 * EPS * abs(exponent), 0.5)
        nudged = factor * (1.0 + where(is_upper, -fuzz, fuzz))
        return SmallTail(is_upper, nudged, exponent).get(upper, in_logs)

    def _pdf_shortcut(self, in_logs: bool, x: np.ndarray, *args: float) -> Shortcut | None:
        return _lookup(partial(self._guarded_density, in_logs), x, *args)

    def _cdf_shortcut(
        self, upper: bool, in_logs: bool, x: np.ndarray, *args: float
    ) -> Shortcut | None:
        def kernel(k: Real, *args: Real) -> Real:
            return self._guarded_tails(k, *args).get(upper, in_logs)

        lookup = _lookup(kernel, x, *args)
        if lookup is None or x.dtype.kind != "f":
            return lookup
        return lambda x: lookup(self._floor(x))

    def _ppf_shortcut(
        self, upper: bool, in_logs: bool, p: np.ndarray, *args: float
    ) -> Shortcut | None:
        least, most = (-INF, 0.0) if in_logs else (0.0, 1.0)
        seen = sample_of(p)
        seen = seen[(seen > least) & (seen < most)]
        if not seen.size:
            return None
        counts = self._counts_between(seen.min(), seen.max(), upper, in_logs, p.size, *args)
        if counts is None:
            return None
        thresholds = blockwise(partial(self._threshold, upper, in_logs), counts, *args)
        # Answers are known between the first threshold and the last, and never at p = 0 or 1.
        answers = np.concatenate([[np.nan], counts[1:], [np.nan]])
        if upper:  # a threshold <= p is one below the next double
            thresholds = np.nextafter(thresholds[::-1], -INF)
            answers = answers[::-1].copy()
        thresholds = np.maximum.accumulate(thresholds.clip(least, np.nextafter(most, -INF)))
        if in_logs or p.size < 2000:
            return lambda p: answers[thresholds.searchsorted(p)]
        index = StepIndex(thresholds, p.size)
        return lambda p: answers.take(index(p), mode="clip")

    def _counts_between(
        self, first: float, last: float, upper: bool, in_logs: bool, n: int, *args: float
    ) -> np.ndarray | None:
        """The counts around two quantiles, unless they are too many to repay n lookups."""

        def quantile(p: Real, *args: Real) -> Real:
            return self._guarded_quantile(OneTail(p, upper, in_logs), *args)

        low, high = sorted(on_floats(quantile, float(p), *args) for p in (first, last))
        margin = 1 + (floor(0.4 * (high - low)) if n > 2000 else 0)
        low, high = max(low - margin, self._support(*args)[0] - 1), high + margin
        if not (high - low < min(2 * n, MAX_TABLE) and high < 2**53):
            return None
        return np.arange(low, high + 1)

    def _identical_draws(self, rng: np.random.Generator, n: int) -> np.ndarray:
        args = self._arguments(*self._values.values())
        counts = None
        if n >= self._inversion_from:
            counts = self._counts_between(1e-4, 1 - 1e-4, False, False, n // 16, *args)
        if counts is None:
            return super()._identical_draws(rng, n)
        cdf = blockwise(partial(self._threshold, False, False), counts, *args)
        index, first = StepIndex(np.maximum.accumulate(cdf), n), int(counts[0])
        draws = np.empty(n, np.int64)
        for start in range(0, n, BLOCK):
            u = rng.random(min(BLOCK, n - start))
            found = index(u)
            np.add(found, first, draws[start : start + BLOCK])
            if found.min() == 0 or found.max() == counts.size:
                beyond = ((found == 0) | (found == counts.size)).nonzero()[0]
                exact = self.ppf(u[beyond])
                draws = draws if exact.max() < 2**63 else draws.astype(float)
                draws[start + beyond] = exact
        return draws

    _inversion_from: float = 10_000  # this many draws repay a table of the cdf

    def _finish_draws(self, draws: np.ndarray) -> np.ndarray:
        if draws.dtype.kind == "i" or (draws.size and not draws.max() < 2**63):
            return draws
        counts = draws.reshape(-1).view(np.int64)  # in place, block by block, to spare memory
        for start in range(0, draws.size, BLOCK):
            counts[start : start + BLOCK] = draws.reshape(-1)[start : start + BLOCK]
        return counts


def _lookup(kernel: Kernel, x: np.ndarray, *args: float) -> Shortcut | None:
    """The kernel at every whole number in the range of x, if those are fewer than the values."""
    seen = sample_of(x)
    seen = np.sort(seen[abs(seen) < 2**52])
    if not seen.size:
        return None
    low, high = seen[seen.size // 300], seen[-1 - seen.size // 300]
    margin = 1 + (0.7 * (high - low) if x.size > 2000 else 0.2 * (high - low))
    low, high = floor(low - margin), ceil(high + margin)
    if high - low > min(0.7 * x.size, MAX_TABLE):
        return None
    values = blockwise(kernel, np.arange(low, high + 1), *args)
    values[[0, -1]] = np.nan

    def shortcut(x: np.ndarray) -> np.ndarray:
        whole = x.astype(np.int64)
        fractional = whole != x
        whole -= int(low)
        found = values.take(whole, mode="clip")
        if anywhere(fractional):
            found[fractional] = np.nan
        return found

    return shortcut
