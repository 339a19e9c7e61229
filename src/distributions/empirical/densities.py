"""The Gaussian kernel density estimate."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.inputs import as_real, is_masked
from distributions._numeric.blocks import blockwise
from distributions._numeric.elementary import INF, Real
from distributions.empirical.bandwidths import bandwidth, observed
from distributions.empirical.breaks import as_bin_count
from distributions.empirical.cells import Observations, gather
from distributions.empirical.smoothing import REACH, GaussianSum, step_for

GRID_POINTS = 512


class Density:
    """What `density` returns: the estimate `y` on the grid `x`. Call it for any other points.

    `bw` is the kernel's sd, `n` the number of rows, and `bounds` the ends of the support.

    >>> density([0], bw=1)([0, 1])
    array([0.39894228, 0.24197072])
    """

    x: np.ndarray
    y: np.ndarray

    def __init__(self, data: Observations, bw: float, bounds: tuple[float, float]) -> None:
        self.bw, self.n, self.bounds, self._total = bw, data.values.size, bounds, data.n
        # Between two mirrors, a kernel this wide is already flat to the last digit.
        self._width = min(bw, 3 * (bounds[1] - bounds[0]))
        self._sum = GaussianSum(gather(data, step_for(data, self._width)), self._width)

    def __call__(self, x: Any) -> Real:
        points = as_real(x, "x")
        heights = blockwise(self._heights, np.atleast_1d(points))
        if type(points) is float:
            return heights.item()
        return np.ma.array(heights, mask=np.ma.getmaskarray(x).copy()) if is_masked(x) else heights

    def _heights(self, points: np.ndarray) -> np.ndarray:
        inside = (points >= self.bounds[0]) & (points <= self.bounds[1])
        heights = np.where(points == points, 0.0, np.nan)
        heights[inside] = self._with_reflections(points[inside]) / self._total
        return heights

    def _with_reflections(self, points: np.ndarray) -> np.ndarray:
        """Fold back the mass that falls beyond a bound, as often as it meets one."""
        (low, high), reach = self.bounds, 2 * REACH * self._width
        heights = self._sum(points)
        for bound, outward in ((low, -1.0), (high, 1.0)):
            near = (abs(points - bound) < reach).nonzero()[0]
            depth, passed = abs(points[near] - bound), 0.0
            while near.size and passed < reach:
                heights[near] += self._sum(bound + outward * (passed + depth))
                depth, passed = (high - low) - depth, passed + (high - low)
        return heights

    def _lay_grid(self, start: float, stop: float, n: int | None) -> None:
        self.x = np.linspace(start, stop, n or GRID_POINTS)
        if n is None and stop - start > self.bw * (GRID_POINTS - 1):
            fine = self._sum.near_data()
            fine = np.concatenate([[start], fine[(fine > start) & (fine < stop)], [stop]])
            rises = fine[1:] > fine[:-1]
            self.x = fine[np.append(True, rises)]
        self.y = np.asarray(self(self.x))

    def __repr__(self) -> str:
        grid = f"{self.x.size} points from {self.x[0]:.6g} to {self.x[-1]:.6g}"
        return f"<Density of {self.n} values, bandwidth {self.bw:.4g}, at {grid}>"


def density(
    x: ArrayLike,
    bw: str | float = "nrd0",
    bounds: tuple[float | None, float | None] | None = None,
    *,
    adjust: float = 1.0,
    weights: ArrayLike | None = None,
    n: int | None = None,
    from_: float | None = None,
    to: float | None = None,
    cut: float = 3.0,
    na_rm: bool = False,
) -> Density:
    """The kernel density estimate: the mean over the data of dnorm(t, value, adjust * bw).

    `bw` is a number or a rule: "nrd0", "nrd", "sj" or "sj-dpi". Mass that would fall beyond
    `bounds` is reflected back; an end that is None or infinite is open. Whole `weights` are
    counts, and others are relative.

    The grid has `n` even points between `from_` and `to`, which default to `cut` bandwidths beyond
    the data. Without `n` it has 512, unless they would be over a bandwidth apart, as with heavy
    tails. It is then as fine as it needs to be near the data, and skips the gaps.

    >>> estimate = density([1, 2, 3, 5, 20], bounds=(0, None))
    >>> estimate
    <Density of 5 values, bandwidth 1.46, at 512 points from 0 to 24.3811>
    >>> estimate(2.5)
    0.15
    """
    data = observed(x, weights, na_rm)
    low, high = _checked_bounds(bounds, data)
    chosen = bandwidth(bw, data) if isinstance(bw, str) else _positive(bw, "bw")
    width = _positive(chosen * _positive(adjust, "adjust"), "adjust * bw")
    margin = _number(cut, "cut") * width
    start = max(data.low - margin, low) if from_ is None else _number(from_, "from_")
    stop = min(data.high + margin, high) if to is None else _number(to, "to")
    if not 0 <= stop - start < INF:
        raise ValueError(f"the grid must rise over a finite range, got {start:g} to {stop:g}")
    points = None if n is None else as_bin_count(n, "n")
    estimate = Density(data, width, (low, high))
    estimate._lay_grid(start, stop, points)
    return estimate


def _number(given: Any, name: str) -> float:
    value = as_real(given, name)
    if type(value) is not float or not math.isfinite(value):
        raise ValueError(f"{name} must be one finite number, got {given!r:.60}")
    return value


def _positive(given: Any, name: str) -> float:
    if (value := _number(given, name)) <= 0:
        raise ValueError(f"{name} must be positive, got {given!r}")
    return value


def _checked_bounds(bounds: Any, data: Observations) -> tuple[float, float]:
    if bounds is None:
        return -INF, INF
    if np.shape(bounds) != (2,):
        raise ValueError(f"bounds must be a pair (lower, upper), got {bounds!r:.60}")
    low, high = (
        far if end is None else float(as_real(end, "bounds"))
        for end, far in zip(bounds, (-INF, INF))
    )
    if not low < high:
        raise ValueError(f"bounds must have lower < upper, got {bounds!r}")
    if data.low < low or data.high > high:
        outside = ((data.values < low) | (data.values > high)).sum()
        raise ValueError(
            f"bounds ({low:g}, {high:g}) leave out {outside} of {data.values.size} values:"
            f" x runs from {data.low:g} to {data.high:g}"
        )
    return low, high
