"""The half-width of a band around a Dirichlet process's mean that holds its whole cdf.

With H the base's cdf, the random cdf F is D(H(t)), where D is the cdf of a Dirichlet process on
[0, 1]. So the greatest distance |F - H| depends only on alpha and on the values that H takes.
Its quantile is found from paths of D, drawn by splitting each cell's mass with a beta variable.
A cell is split only while it could change that quantile, which leaves few of them.
"""

import math
from typing import NamedTuple

import numpy as np

from distributions._core.law import Law
from distributions._numeric.regions import subset
from distributions.laws.beta import Beta

MOST_LEVEL = 0.9999

_PATHS = 50_000  # the coverage has a standard error of sqrt(level (1 - level) / paths)
_OUTSIDE = 100  # high levels take more paths, so that at least this many leave the band
_GRID = 2**15  # excursions between grid points cost about 0.001 of coverage at a level of 0.95
_ROUNDING = 1e-15  # with a huge alpha, paths stray by less than a cdf can show
_SEED = 1973  # fixed, so that a band depends on its arguments alone


class _Cells(NamedTuple):
    """Stretches of the paths: the two grid points that bound each, and F - H there."""

    path: np.ndarray
    first: np.ndarray
    last: np.ndarray
    at_first: np.ndarray
    at_last: np.ndarray


@np.errstate(all="ignore")
def half_width(alpha: float, base: Law, level: float) -> float:
    """The `level` quantile of sup |F - H|."""
    grid, rng = _values_of_cdf(base), np.random.default_rng(_SEED)
    paths = max(_PATHS, math.ceil(_OUTSIDE / (1.0 - level)))
    rank = math.ceil(level * paths) - 1
    greatest, start = np.zeros(paths), np.zeros(paths, np.intp)
    cells = _Cells(
        np.arange(paths), start, start + (grid.size - 1), np.zeros(paths), np.zeros(paths)
    )
    while True:
        # The answer lies between the quantiles of what the paths have reached and could reach.
        reach = _reach(cells, grid, alpha)
        possible = greatest.copy()
        np.maximum.at(possible, cells.path, reach)
        least, most = np.partition(greatest, rank)[rank], np.partition(possible, rank)[rank]
        reached = greatest[cells.path]
        could_matter = reach > np.maximum(reached, least) + _ROUNDING
        wanted = (could_matter & (reached <= most)).nonzero()[0]
        if not wanted.size:
            return float(least)
        cells = _split(subset(cells, wanted), grid, alpha, rng)
        np.maximum.at(greatest, cells.path[: wanted.size], abs(cells.at_last[: wanted.size]))


def _values_of_cdf(base: Law) -> np.ndarray:
    """Values that H takes or approaches, from 0 to 1: as even a grid as its atoms allow."""
    levels = np.arange(1, _GRID) / _GRID
    x = base.ppf(levels)
    is_atom = base.mass(x) > 0
    atoms = np.unique(x[is_atom])
    return np.unique(
        np.concatenate([[0, 1], levels[~is_atom], base.cdf_below(atoms), base.cdf(atoms)])
    )


def _reach(cells: _Cells, grid: np.ndarray, alpha: float) -> np.ndarray:
    """How far |F - H| could go inside each cell, but for a chance of about exp(-9)."""
    width = grid[cells.last] - grid[cells.first]
    rise = cells.at_last - cells.at_first
    monotone = np.maximum(cells.at_last + width, width - cells.at_first)
    variance = (width + rise) ** 2 / (alpha * width + 1.0)
    bridge = 0.5 * abs(cells.at_first + cells.at_last) + np.sqrt(0.25 * rise**2 + 4.5 * variance)
    return np.minimum(monotone, bridge) * (cells.last - cells.first > 1)


def _split(cells: _Cells, grid: np.ndarray, alpha: float, rng: np.random.Generator) -> _Cells:
    """All the left halves, then all the right ones."""
    path, first, last, at_first, at_last = cells
    middle = (first + last) // 2
    left, right = grid[middle] - grid[first], grid[last] - grid[middle]
    share = Beta(alpha * left, alpha * right).rvs(rng=rng)
    at_middle = at_first + share * (left + right + at_last - at_first) - left
    halves = (path, first, middle, at_first, at_middle), (path, middle, last, at_middle, at_last)
    return _Cells(*map(np.concatenate, zip(*halves)))
