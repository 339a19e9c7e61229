"""Piecewise polynomials that stand in for a costly function, and check themselves."""

import math
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from distributions._numeric.blocks import BLOCK

type Sampler = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]
type Tolerance = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]

_CHECKED = np.array([[0.0], [-0.5], [0.5]])  # a cell's centre and edges
# Noise that is harmless at one edge spreads over the cell, so the strictest place decides.
_SLACK = np.array([[1.0], [3.0], [3.0]])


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
    and twice as many cells, of `terms` coefficients each (an even number).
    """

    def __init__(
        self, sample: Sampler, tolerance: Tolerance, low: float, high: float, cells: int, terms: int
    ) -> None:
        # A width that is a power of two makes the position within a cell exact.
        self._density = 2.0 ** math.ceil(math.log2(cells / (high - low)))
        first, last = round(low * self._density), round(high * self._density)
        self._origin = first - 1.0
        count, piece = last - first + 1, BLOCK // (terms + 2) - 1
        self._rows = np.full((terms, count + 2), np.nan)
        for start in range(0, count, piece):
            size = min(piece, count - start)
            centres = float(first + start) + np.arange(size + 1.0)
            self._rows[:, start + 1 : start + 1 + size] = self._fit(
                sample, tolerance, centres, terms
            )

    def _fit(
        self, sample: Sampler, tolerance: Tolerance, centres: np.ndarray, terms: int
    ) -> np.ndarray:
        """A column of coefficients for each cell but the last, which only lends its left edge."""
        rule = _rule(terms)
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
        places = (centres[:-1] + _CHECKED) / self._density
        bounds = tolerance(places, np.array([middle, left, right]), slope) * _SLACK
        certified = abs(errors).max(0) <= bounds.min(0)
        # An exact zero, such as the median of a symmetric law, stays exact.
        coefficients[-1] = np.where(certified, middle + coefficients[-1] * (middle != 0), np.nan)
        return coefficients

    def __call__(self, t: np.ndarray) -> np.ndarray:
        return _horner(self._rows, *self._locate(t), None)

    def share_declined(self, t: np.ndarray) -> float:
        """The share of these points at which the table gives NaN."""
        return np.count_nonzero(np.isnan(self._rows[-1])[self._locate(t)[0]]) / t.size

    def _locate(self, t: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each point's column and its position in that cell, and an array to work in."""
        position = t * self._density
        cell = np.rint(position)
        position -= cell
        cell -= self._origin
        index = cell.astype(np.intp)
        # A negative index becomes a huge one, and so lands in the last column, which is NaN.
        np.minimum(index.view(np.uintp), self._rows.shape[1] - 1, out=index.view(np.uintp))
        return index, position, cell

    def at_uniforms(self, u: np.ndarray, out: np.ndarray) -> np.ndarray:
        """The same in fewer passes, for a table from 0 to 1 and values known to lie there."""
        position = u * self._density
        cell = np.rint(position)
        position -= cell
        return _horner(self._rows[:, 1:], cell.astype(np.intp), position, cell, out)


def _horner(
    rows: np.ndarray, index: np.ndarray, x: np.ndarray, spare: np.ndarray, out: np.ndarray | None
) -> np.ndarray:
    total = rows[0].take(index, None, out, "wrap")  # the quickest mode, for indices in range
    for row in rows[1:]:
        total *= x
        total += row.take(index, None, spare, "wrap")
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
