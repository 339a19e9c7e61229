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
    to_powers: np.ndarray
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
    return _Rule(
        points / 2,
        np.linalg.inv(chebyshev.chebvander(nodes, terms - 1)).T,
        to_powers,
        2 * chebyshev.chebval(points, chebyshev.chebder(identity)),
        chebyshev.chebvander([0.0, -1.0, 1.0], terms - 1).T,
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
        centres = float(first) + np.arange(last - first + 1.0)
        wanted = np.append(centres[:, None] + rule.points, centres[-1] + 0.5) / self._density
        actual, values = sample(wanted)
        shifts = (wanted - actual) * self._density
        grid = values[:-1].reshape(-1, terms + 2)
        slopes = (grid[:, :terms] - grid[:, terms, None]) @ rule.to_chebyshev @ rule.to_slopes
        grid += slopes * shifts[:-1].reshape(grid.shape)
        rises = grid - grid[:, terms, None]
        series = rises[:, :terms] @ rule.to_chebyshev
        right = np.append(grid[1:, -1], values[-1]) - grid[:, terms]
        errors = series @ rule.to_checks
        errors[:, 1] -= rises[:, -1]
        errors[:, 2] -= right
        allowed = tolerance(
            centres / self._density, grid[:, terms], abs(slopes[:, terms]) * self._density
        )
        centre, left_edge, right_edge = errors.T
        worst = np.maximum(abs(centre), np.maximum(abs(left_edge), abs(right_edge)))
        coefficients = np.full((centres.size + 2, terms), np.nan)
        coefficients[1:-1] = series @ rule.to_powers
        coefficients[1:-1, 0] = np.where(worst <= allowed, grid[:, terms], np.nan)
        self._groups = [
            coefficients[:, k : k + GROUP][:, ::-1].copy() for k in range(terms - GROUP, -1, -GROUP)
        ]

    def __call__(self, t: np.ndarray) -> np.ndarray:
        position = t * self._density
        cell = np.rint(position)
        position -= cell
        cell -= self._origin
        index = cell.astype(np.intp)  # whatever is out of range is clipped to a row of NaN
        columns = (c for group in self._groups for c in group.take(index, 0, mode="clip").T)
        total = np.multiply(next(columns), position, cell)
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
