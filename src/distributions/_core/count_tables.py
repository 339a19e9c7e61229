"""Tables of a count law's masses and tails, over a run of whole numbers."""

import math
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from distributions._core.shortcuts import Shortcut, sample_of
from distributions._numeric.blocks import BLOCK, Kernel, blockwise, on_floats
from distributions._numeric.elementary import (
    EPS,
    INF,
    TINY,
    Real,
    anywhere,
    ceil,
    floor,
    minimum,
    nextafter,
    where,
)
from distributions._numeric.table import StepIndex
from distributions._numeric.tails import BothTails, OneTail, SmallTail, Tails

if TYPE_CHECKING:
    from distributions._core.count import CountLaw

# The same tail can differ by this much between two routes through the kernels. Quantiles
# allow for it, so that ppf(cdf(k)) is k.
TAIL_FUZZ = 1e-13
MAX_TABLE = 1_000_000
MAX_WINDOW = 500  # rounding builds up along a product of ratios; over this many it is 3e-14
RANGE_FROM = 500  # this many values repay a table over their own range
INDEX_FROM = 3000  # this many a guide index
EXACT_DRAWS_FROM = 40_000  # and this many draws a table that is too wide for a window


def thresholds(tails: Tails, upper: bool, in_logs: bool) -> Real:
    """The last p, in these flags, whose quantile is at most the count that has these tails."""
    is_upper, factor, exponent = tails.smaller()
    fuzz = TAIL_FUZZ + minimum(8 * EPS * abs(exponent), 0.5)
    nudged = factor * where(is_upper, 1.0 - fuzz, 1.0 + fuzz)
    return SmallTail(is_upper, nudged, exponent).get(upper, in_logs)


class _Window(NamedTuple):
    """The body of a law: masses at first, first + 1, ..., and tails from first - 1 on."""

    first: float
    masses: np.ndarray
    before: float
    after: float

    @property
    def last(self) -> float:
        return self.first + self.masses.size - 1

    def tails(self) -> BothTails:
        pieces = np.concatenate(((self.before,), self.masses, (self.after,)))
        return BothTails(np.add.accumulate(pieces[:-1]), np.add.accumulate(pieces[:0:-1])[::-1])


def _window(law: CountLaw, n: int, *args: float) -> _Window | None:
    """The body by the recurrence of the masses, scaled by the exact tails on either side."""
    low, high = law._support(*args)
    if low == high or not law._has_mass_ratio():
        return None
    mean, std = law._mean(*args), law._std(*args)
    if not (4.0 * std + 8.0 < MAX_WINDOW / 2 and abs(mean) < 2**50):
        return None
    reach = min(std * max(4.0, 2.0 * math.log10(n) - 2.0) + 8.0, MAX_WINDOW / 2)
    # Running on to a near end of the support is cheaper than evaluating a tail.
    first = low if mean - reach < low + 60 else floor(mean - reach)
    last = high if mean + reach > high - 60 else ceil(mean + reach)
    masses = law._mass_ratio(np.arange(first - 1.0, last), *args)
    masses[0] = 1.0
    np.multiply.accumulate(masses, out=masses)
    total = float(np.add.reduce(masses))
    if not (total < 1 / TINY and masses[-1] > TINY * total):
        return None
    before = law._tails(first - 1.0, *args).lower if first > low else 0.0
    after = law._tails(last, *args).upper if last < high else 0.0
    if (before + after - 2e-4) * n > 30:  # too many values would fall outside
        return None
    masses *= (1.0 - before - after) / total
    return _Window(first, masses, before, after)


def _covers(low: float, high: float, x: np.ndarray) -> bool:
    """Whether so few of the values seem to lie outside that a table of their own would not pay."""
    if x.size < RANGE_FROM:
        return True
    seen = x.flat[:: x.size // 61]
    return bool(np.count_nonzero((seen < low) | (seen > high)) < 3)


def pdf_table(law: CountLaw, in_logs: bool, x: np.ndarray, *args: float) -> Shortcut | None:
    window = _window(law, x.size, *args)
    if window is None or not _covers(window.first, window.last, x):
        return _over_range_of(x, partial(law._guarded_density, in_logs), *args)
    masses = window.masses
    if in_logs:
        masses, top = np.log(masses), int(masses.argmax())
        if masses[top] > -0.2:  # the log of a mass near 1 would have no relative accuracy
            masses[top] = on_floats(law._log_density, window.first + top, *args)
    return _lookup(window.first, masses)


def cdf_table(
    law: CountLaw, upper: bool, in_logs: bool, x: np.ndarray, *args: float
) -> Shortcut | None:
    def kernel(k: Real, *args: Real) -> Real:
        return law._guarded_tails(k, *args).get(upper, in_logs)

    window = _window(law, x.size, *args)
    if window is None or not _covers(window.first - 1.0, window.last, x):
        lookup = _over_range_of(x, kernel, *args)
    else:
        lookup = _lookup(window.first - 1.0, window.tails().smaller().get(upper, in_logs))
    return None if lookup is None else lambda x: lookup(law._floor(x), whole=True)


def ppf_table(
    law: CountLaw, upper: bool, in_logs: bool, p: np.ndarray, *args: float
) -> Shortcut | None:
    least, most = (-INF, 0.0) if in_logs else (0.0, 1.0)
    if window := _window(law, p.size, *args):
        first, steps = window.first - 1.0, thresholds(window.tails(), upper, in_logs)
    if not window or not _covers(min(steps[0], steps[-1]), max(steps[0], steps[-1]), p):
        seen = sample_of(p)
        seen = seen[(seen > least) & (seen < most)]
        if p.size < RANGE_FROM or not seen.size:
            return None
        ends = OneTail(seen.min(), upper, in_logs), OneTail(seen.max(), upper, in_logs)
        counts = _counts_between(law, ends, p.size, *args)
        if counts is None:
            return None
        first, steps = counts[0], blockwise(partial(law._threshold, upper, in_logs), counts, *args)
    # Answers are known between the first step and the last, and never at p = 0 or 1.
    answers = np.arange(first, first + steps.size + 1)
    answers[0] = answers[-1] = np.nan
    if upper:  # a step at or below p is one below the next double
        steps, answers = np.nextafter(steps[::-1], -INF), answers[::-1].copy()
    steps = np.maximum.accumulate(np.minimum(np.maximum(steps, least), nextafter(most, -INF)))
    if in_logs or p.size < INDEX_FROM:
        return lambda p: answers[steps.searchsorted(p)]
    index = StepIndex(steps, p.size)
    return lambda p: answers.take(index(p), mode="clip")


def draws_by_table(
    law: CountLaw, rng: np.random.Generator, n: int, *args: float
) -> np.ndarray | None:
    """n draws by inversion, unless the law is too spread out for a table to pay."""
    if window := _window(law, n, *args):
        first, cdf = int(window.first) - 1, thresholds(window.tails(), False, False)
    elif n < EXACT_DRAWS_FROM:
        return None
    else:
        counts = _counts_between(law, (OneTail(1e-4), OneTail(1e-4, True)), n // 10, *args)
        if counts is None:
            return None
        first, cdf = int(counts[0]), blockwise(partial(law._threshold, False, False), counts, *args)
    index = StepIndex(np.maximum.accumulate(cdf), n)
    draws = np.empty(n, np.int64)
    for start in range(0, n, BLOCK):
        u = rng.random(min(BLOCK, n - start))
        found = index(u)
        np.add(found, first, draws[start : start + BLOCK])
        if found.min() == 0 or found.max() == cdf.size:
            beyond = ((found == 0) | (found == cdf.size)).nonzero()[0]
            exact = law.ppf(u[beyond])
            draws = draws if exact.max() < 2**63 else draws.astype(float)
            draws[start + beyond] = exact
    return draws


def _counts_between(
    law: CountLaw, ends: tuple[OneTail, OneTail], most: int, *args: float
) -> np.ndarray | None:
    """The counts around two quantiles, unless they number more than `most`."""

    def quantile(p: OneTail) -> float:
        def kernel(value: Real, *args: Real) -> Real:
            return law._guarded_quantile(p._replace(value=value), *args)

        return on_floats(kernel, float(p.value), *args)

    low, high = sorted(map(quantile, ends))
    margin = 1 + floor(0.25 * (high - low))
    low, high = max(low - margin, law._support(*args)[0] - 1), high + margin
    if not (high - low < min(most, MAX_TABLE) and high < 2**53):
        return None
    return np.arange(low, high + 1)


def _over_range_of(x: np.ndarray, kernel: Kernel, *args: float) -> Callable[..., np.ndarray] | None:
    """The kernel at every whole number in the range of x, if those are fewer than the values."""
    if x.size < RANGE_FROM:
        return None
    seen = sample_of(x)
    seen = np.sort(seen[abs(seen) < 2**52])
    if not seen.size:
        return None
    low, high = float(seen[seen.size // 300]), float(seen[-1 - seen.size // 300])
    margin = 1 + 0.5 * (high - low)
    low, high = floor(low - margin), ceil(high + margin)
    if high - low > min(0.7 * x.size, MAX_TABLE):
        return None
    return _lookup(low, blockwise(kernel, np.arange(low, high + 1), *args))


def _lookup(first: float, values: np.ndarray) -> Callable[..., np.ndarray]:
    """values[x - first], or NaN where x is out of range or, unless known to be whole, is not."""
    padded = np.concatenate(((np.nan,), values, (np.nan,)))

    def shortcut(x: np.ndarray, whole: bool = False) -> np.ndarray:
        found = padded.take((x - (first - 1.0)).astype(np.intp), mode="clip")
        if not whole and anywhere(fractional := np.rint(x) != x):
            found[fractional] = np.nan
        return found

    return shortcut
