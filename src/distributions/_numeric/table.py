"""Piecewise polynomials that stand in for a costly function, and check themselves."""

import math
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

GROUP = 4  # `take` copies a row of four doubles almost as fast as one

Sampler = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]
Tolerance = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]


class _Rule(NamedTuple):
    """Points on a cell of width 1, and the matrices that act on values at the Chebyshev nodes."""

    points: np.ndarray  # the nodes, then the centre and the left edge
    to_chebyshev: np.ndarray
    to_powers: np.ndarray  # from the Chebyshev series, highest power first
    to_slopes: np.ndarray  # at every point
    to_checks: np.ndarray  # at the centre and both edges


@cache
def _rule(terms: int) -> _Rule:
    from numpy.polynomial import chebyshev

    nodes = chebyshev.chebpts1(terms)
    points = np.append(nodes, [0.0, -1.0])
    identity = np.eye(terms)
    to_powers = np.zeros((terms, terms))
    for k in range(terms):
        to_powers[k, : k + 1] = chebyshev.cheb2poly(identity[k]) * 2.0 ** np.arange(k + 1)
    to_chebyshev = np.linalg.inv(chebyshev.chebvander(nodes, terms - 1))
    return _Rule(
        points[:, None] / 2,
        to_chebyshev,
        to_powers.T[::-1].copy(),
        2 * chebyshev.chebval(points, chebyshev.chebder(identity)).T @ to_chebyshev,
        chebyshev.chebvander([0.0, -1.0, 1.0], terms - 1),
    )


class Table:
    """An interpolant on equal cells that gives NaN wherever it cannot vouch for its value.

    `sample(t)` returns the points that it really evaluated, which rounding may have moved,
    and the values there. Each cell is checked at its centre and its edges, where Chebyshev
    interpolation errs most, against `tolerance(t, value, slope)`. There are between `cells`
    and twice as many cells, of `terms` coefficients each (a multiple of four).
    """

    def __init__(
        self, sample: Sampler, tolerance: Tolerance, low: float, high: float, cells: int, terms: int
    ) -> None:
        # A width that is a power of two makes the position within a cell exact.
        self._density = 2.0 ** math.ceil(math.log2(cells / (high - low)))
        first, last = round(low * self._density), round(high * self._density)
        self._origin = first - 1.0
        rule = _rule(terms)
        # A column for each cell, and one more whose left edge closes the last.
        centres = float(first) + np.arange(last - first + 2.0)
        wanted = ((centres + rule.points) / self._density).ravel()
        actual, values = sample(wanted)
        grid = values.reshape(terms + 2, -1)
        if actual is not wanted:
            slopes = rule.to_slopes @ (grid[:terms] - grid[terms])
            grid += slopes * ((wanted - actual) * self._density).reshape(grid.shape)
        middle, left, right = grid[terms, :-1], grid[-1, :-1], grid[-1, 1:]
        # Going through the Chebyshev series keeps rounding out of the high powers.
        series = rule.to_chebyshev @ (grid[:terms, :-1] - middle)
        errors = rule.to_checks @ series
        errors[1] -= left - middle
        errors[2] -= right - middle
        coefficients = rule.to_powers @ series
        slope = abs(coefficients[-2]) * self._density
        certified = abs(errors).max(0) <= tolerance(centres[:-1] / self._density, middle, slope)
        coefficients[-1] = np.where(certified, middle, np.nan)
        self._groups = np.empty((terms // GROUP, centres.size + 1, GROUP))
        self._groups[:, 0] = self._groups[:, -1] = np.nan
        self._groups[:, 1:-1] = coefficients.reshape(-1, GROUP, middle.size).transpose(0, 2, 1)

    def __call__(self, t: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
        position = t * self._density
        cell = np.rint(position)
        position -= cell
        cell -= self._origin
        index = cell.astype(np.intp)  # whatever is out of range is clipped to a row of NaN
        columns = (c for group in self._groups for c in group.take(index, 0, mode="clip").T)
        total = np.multiply(next(columns), position, cell if out is None else out)
        total += next(columns)
        for column in columns:
            total *= position
            total += column
        return total


class StepIndex:
    """`searchsorted` among rising thresholds in [0, 1], by a guide table (Chen and Asau 1974)."""

    def __init__(self, thresholds: np.ndarray, queries: int) -> None:
        self._thresholds = np.append(thresholds, np.inf)
        self._cells = 1 << min(max(4 * thresholds.size, 2048), queries // 4).bit_length()
        cells = np.minimum(thresholds * self._cells + 1, self._cells).astype(np.intp)
        self._guide = np.bincount(cells, minlength=self._cells + 1)[:-1].cumsum()

    def __call__(self, u: np.ndarray) -> np.ndarray:
        """For each u, the number of thresholds below it."""
        index = self._guide.take((u * self._cells).astype(np.intp), mode="clip")
        further = (u > self._thresholds.take(index, mode="clip")).nonzero()[0]
        if further.size:
            u, nearer = u[further], index[further] + 1
            rest = (u > self._thresholds[nearer]).nonzero()[0]
            nearer[rest] = self._thresholds.searchsorted(u[rest])
            index[further] = nearer
        return index
