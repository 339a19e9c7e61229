"""Other readings of the data, made from a peak already found, that may lead to a higher one."""

from collections.abc import Iterator
from itertools import chain, combinations

import numpy as np

from distributions.fitting.gaussian.marginal import Marginal
from distributions.fitting.gaussian.starts import spacing

WITHIN_REACH = 25.0  # a rival this far below the peak, in log-likelihood, is not worth a climb
SCANNED_UP_TO = 200  # observations; with more, the periodogram is a sure guide to the period
_SHORT = np.log([1 / 2, 1 / 8, 1 / 40])  # lengths, as shares of the usual gap between neighbours
_HARMONICS = np.log([2, 3, 4, 5, 6, 1 / 2, 1 / 3])

type Groups = Iterator[
    tuple[list[np.ndarray], int]
]  # a row of points, and how many of its tops to try


def rivals(marginal: Marginal, value: float, peak: np.ndarray) -> list[np.ndarray]:
    """Starts near enough to the peak's height, best first."""
    # Come back from any limit, where the slopes vanish.
    peak = np.where(marginal.logarithmic, peak.clip(-12, 3), peak)
    found = []
    kinds = (_swapped, _roughened, _other_periods)
    for group, count in chain.from_iterable(kind(marginal, peak) for kind in kinds):
        heights = np.array([marginal.value(point) for point in group])
        sides = np.pad(heights, 1, constant_values=-np.inf)
        tops = np.flatnonzero((heights >= sides[:-2]) & (heights > sides[2:]))
        found += [(heights[i], group[i]) for i in tops[np.argsort(-heights[tops])[:count]]]
    found.sort(key=lambda each: -each[0])
    return [point for height, point in found if height > value - WITHIN_REACH]


def moved(point: np.ndarray, which: int | list[int], coordinate: float) -> np.ndarray:
    copy = point.copy()
    copy[which] = coordinate
    return copy


def _swapped(marginal: Marginal, peak: np.ndarray) -> Groups:
    """Two terms may each have taken the other's part."""
    places = {each.name: i for i, each in enumerate(marginal.unknowns)}
    terms = [name.removesuffix("variance") for name in places if name.endswith(".variance")]
    for first, second in combinations(terms, 2):
        point = peak.copy()
        for role in (name.removeprefix(first) for name in places if name.startswith(first)):
            if second + role in places:
                pair = [places[first + role], places[second + role]]
                point[pair] = peak[pair[::-1]]
        yield [point], 1


def _roughened(marginal: Marginal, peak: np.ndarray) -> Groups:
    """What passed for noise may be signal, of a length that only the closest points reveal."""
    lengths, variances, noise = map(marginal.of_kind, ("length", "variance", "noise"))
    level = peak[noise[0]] if noise else -3.0
    quiet = moved(peak, noise, level - 3)
    louder = [moved(quiet, j, np.logaddexp(peak[j], level)) for j in variances]
    if len(variances) > 1:
        louder += [moved(quiet, j, level) for j in variances]
    axes = [i for i in lengths if marginal.unknowns[i].axis is not None]
    for i in lengths:
        bases, gap = louder or [quiet], spacing(marginal, marginal.unknowns[i].axis)
        if i in axes:  # and that input may be the only one that matters
            bases = bases + [moved(base, axes, 2.0) for base in bases]
            yield [moved(moved(peak, axes, 2.0), i, peak[i])], 1
        for short in np.log(gap) + _SHORT:
            yield [moved(base, i, short) for base in bases], 1


def _other_periods(marginal: Marginal, peak: np.ndarray) -> Groups:
    """A sharp wave has its power in harmonics, where the periodogram misplaces or misses it."""
    shapes, noise = marginal.of_kind("shape"), marginal.of_kind("noise")
    sharp = moved(moved(peak, shapes, -1.7), noise, -2.5)
    sharp = moved(sharp, marginal.of_kind("length"), 0.5)
    for i in marginal.of_kind("period"):
        for ratio in _HARMONICS:
            scaled = moved(peak, i, peak[i] + ratio)
            scaled[shapes] -= ratio
            yield [scaled], 1
            yield [moved(moved(scaled, noise, -6.0), shapes, -2.3)], 1
        if marginal.n <= SCANNED_UP_TO:
            cycles = np.geomspace(0.8, marginal.n / 2, min(600, 40_000 // marginal.n))
            yield [moved(sharp, i, -np.log(each)) for each in cycles], 5
