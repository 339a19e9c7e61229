"""Exact Kolmogorov-Smirnov p-values with atoms or ties, as the chance that a count leaves a band.

The count is followed as a sum of independent Poisson or binomial steps. What leaves the band is
weighted by its chance of still reaching the known total. Every term is positive, so that a tiny
p-value keeps its digits.
"""

import math
from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from distributions.gof.kolmogorov import finite_tail
from distributions.gof.models import Model
from distributions.laws.binomial import Binomial
from distributions.laws.poisson import Poisson

_FUZZ = 1e-11  # distances this close are equal
_STEP_COST = 50_000  # the overhead of one step, in multiplications
_STEP_BITS = 45_000  # and in the bits of a long integer that could be added instead
_MARGIN = 40.0  # steps less likely than the answer by this much, in logs, are left out


class Band(NamedTuple):
    """At each of the rising `times`, the count must lie in [lowest, highest].

    It is `total` at time `end`. Over a span of time it grows by a draw from `growth(span)`.
    `depth` is a first guess at -log of the chance that it leaves.
    """

    times: np.ndarray
    lowest: np.ndarray
    highest: np.ndarray
    total: int
    end: float
    growth: Callable[[Any], Any]
    depth: float

    def cost(self) -> float:
        """About how many multiplications `exit_probability` takes."""
        law = self.growth(np.diff(self.times, prepend=0))
        reach = _reach(law.var(), self.depth + _MARGIN)
        spread = 2 * _reach(self.total, self.depth + _MARGIN)
        widths = np.clip(self.highest - self.lowest + 1, 0, spread)
        return float((widths * np.minimum(2 * reach, self.total + 1) + _STEP_COST).sum())

    def exit_probability(self) -> float:
        p = self._exit(min(self.depth + _MARGIN, 740.0))
        return min(1.0, p if p > math.exp(-self.depth - 15) else self._exit(740.0))

    def _exit(self, depth: float) -> float:
        least = math.exp(-depth)

        @cache
        def step(span: float) -> tuple[int, np.ndarray]:
            law = self.growth(span)
            mean, reach = law.mean(), _reach(law.var(), depth)
            counts = np.arange(max(0, int(mean - reach)), min(self.total, int(mean + reach)) + 1)
            return _trimmed(int(counts[0]), law.pdf(counts), least)

        first, state = 0, np.ones(1)
        exits: list[tuple[float, int, np.ndarray]] = []
        found = 0.0
        spans = np.diff(self.times, prepend=0).astype(float)
        spans = (spans.view(np.int64) >> 12 << 12).view(float)  # spans equal but for rounding
        limits = zip(spans.tolist(), self.lowest.tolist(), self.highest.tolist())
        for time, (span, lowest, highest) in zip(self.times.tolist(), limits):
            shift, kernel = step(span)
            first, state = first + shift, np.convolve(state, kernel)
            if first < lowest:
                exits.append((time, first, state[: lowest - first].copy()))
                first, state = lowest, state[lowest - first :]
            room = max(0, highest + 1 - first)
            if room < state.size:
                exits.append((time, first + room, state[room:].copy()))
                state = state[:room]
            if state.size and min(state[0], state[-1]) < least * 1e-9:
                first, state = _trimmed(first, state, least)
            if not state.size:
                break
            if len(exits) > 2000:
                found, exits = found + self._reaching_total(exits), []
        return (found + self._reaching_total(exits)) / self.growth(self.end).pdf(self.total)

    def _reaching_total(self, exits: list[tuple[float, int, np.ndarray]]) -> float:
        if not exits:
            return 0.0
        times, firsts, parts = zip(*exits)
        sizes = np.array([part.size for part in parts])
        counts = np.arange(sizes.sum()) + np.repeat(firsts - (sizes.cumsum() - sizes), sizes)
        rest = self.growth(self.end - np.repeat(times, sizes))
        return float(np.concatenate(parts) @ rest.pdf(self.total - counts))


def _reach(variance: Any, depth: float) -> Any:
    """By Bernstein's inequality, a step strays this far from its mean with chance exp(-depth)."""
    return np.sqrt(2 * depth * variance) + 2 * depth / 3


def _trimmed(first: int, masses: np.ndarray, least: float) -> tuple[int, np.ndarray]:
    kept = (masses >= least).nonzero()[0]
    return (
        (first + int(kept[0]), masses[kept[0] : kept[-1] + 1]) if kept.size else (first, masses[:0])
    )


def one_sample_band(law: Model, n: int, d: float, alternative: str) -> Band:
    """The band in which n uniform draws make a sample less than d from the law (Gleser 1985)."""
    ranks = np.arange(n)
    # The distance is d or more if, for some i, the ith least draw is under `early` or over `late`.
    early = _attained(law, (ranks + 1) / n - d, up=False) if alternative != "less" else 0.0 * ranks
    late = _attained(law, ranks / n + d, up=True) if alternative != "greater" else np.ones(n)
    times = np.unique([early, late])
    times = times[(times > 0) & (times < 1)]
    lowest, highest = late.searchsorted(times, "right"), early.searchsorted(times)
    depth = -math.log(max(finite_tail(d, n, alternative == "two-sided"), 1e-300))
    return Band(n * times, lowest, highest, n, n, Poisson, depth)


def _attained(law: Model, levels: np.ndarray, up: bool) -> np.ndarray:
    """The nearest values of the cdf at or above these levels, or at or below them."""
    nudged = levels - _FUZZ if up else levels + _FUZZ
    inside = (nudged > 0) & (nudged < 1)
    x, place = np.unique(law.ppf(nudged[inside]), return_inverse=True)
    ends = law.cdf(x) if up else law.cdf_below(x)
    levels = levels.clip(0.0, 1.0)
    on_atom = (law.mass(x) > 0)[place]
    levels[inside] = np.where(on_atom, ends[place], levels[inside])
    return np.maximum.accumulate(levels)


def is_countable(band: Band) -> bool:
    """Whether `counted_exits` is the quicker."""
    steps = band.times.size + 1
    width = int((band.highest - band.lowest).max(initial=0)) + band.end / steps
    return band.end**2 * width < _STEP_BITS * (steps + 80)


def counted_exits(band: Band) -> float:
    """A two-sample band's `exit_probability`, by counting the paths that stay inside.

    The counts of the paths to each height are the digits of one long integer, so that a shift and
    a sum make a step of Pascal's triangle.
    """
    size = bits = int(band.end)
    paths, first, time = 1, 0, 0
    for rank, lowest, highest in zip(*(part.tolist() for part in band[:3])):
        while time < rank:
            paths, time = paths + (paths << bits), time + 1
        if lowest > first:
            paths, first = paths >> (lowest - first) * bits, lowest
        paths &= (1 << max(highest + 1 - first, 0) * bits) - 1
    for _ in range(size - time):
        paths += paths << bits
    every, inside = math.comb(size, band.total), paths >> max(band.total - first, 0) * bits
    return (every - (inside & (1 << bits) - 1)) / every


def two_sample_band(ranks: np.ndarray, m: int, n: int, gap: int, alternative: str) -> Band:
    """The band for how many of the pooled values up to each rank are among the m of x.

    `ranks` ends each run of ties, and `gap` is the distance times m n.
    """
    ranks, size = ranks[:-1], m + n
    lowest, highest = np.maximum(ranks - n, 0), np.minimum(ranks, m)
    if alternative != "greater":
        lowest = np.maximum(lowest, (ranks * m - gap) // size + 1)
    if alternative != "less":
        highest = np.minimum(highest, (ranks * m + gap - 1) // size)
    depth = min(2 * gap**2 / (m * n * size), 700.0)
    return Band(ranks, lowest, highest, m, size, partial(Binomial, prob=m / size), depth)
