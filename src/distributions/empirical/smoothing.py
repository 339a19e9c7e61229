"""Sums of Gaussians over a sample, in time linear in its size and whatever its range.

A fast Gauss transform (Greengard and Strain 1991). Each value goes to the nearest node of a
lattice, which keeps the moments of their offsets; a Hermite series turns those into the sum at
nearby nodes. Only nodes near data exist, so an outlier costs a few nodes and no accuracy.

A Gaussian of sd h is two of sd h / sqrt(2), convolved. The trapezoid rule does that convolution on
the lattice with relative error 2 exp(-(pi h / step)^2 / 2), which is under 1e-13 here. So the
half-smoothed lattice gives the sum at any point, and sums over all pairs of values too.
"""

import math
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from distributions._core.limits import require_memory
from distributions._numeric.blocks import batches
from distributions.empirical.cells import TERMS, Cells, Observations

LONGEST_STEP = 0.4  # in units of h
REACH = 6.4  # in units of h: where each half of the kernel has fallen to 2e-18


def step_for(data: Observations, bandwidth: float) -> float:
    """The longest step that suits this bandwidth."""
    step = math.ldexp(0.5, math.frexp(LONGEST_STEP * bandwidth)[1])
    size = max(-data.low, data.high)
    if bandwidth < 1e-305 or size / step > 1e305:
        raise ValueError(f"a bandwidth of {bandwidth:g} is too small for values of size {size:g}")
    return step


class GaussianSum:
    """The sum over a sample of weight * dnorm(x, value, bandwidth)."""

    def __init__(self, cells: Cells, bandwidth: float) -> None:
        self._cells = cells
        self._sd = bandwidth / cells.step / math.sqrt(2)  # of each half, in steps
        self._reach = reach = math.ceil(REACH * bandwidth / cells.step)
        # Long gaps close up to a length that no window spans.
        gaps = np.minimum(np.diff(cells.nodes), 4 * reach + 2).astype(np.intp)
        self._places = np.cumsum(np.append(3 * reach + 1, gaps))
        self._length = int(self._places[-1]) + 3 * reach + 2
        require_memory(24 * self._length, "a density this detailed", "use a larger bandwidth")

    def _half_smoothed(self, derivative: int) -> np.ndarray:
        """At each node, the sum of He(t) exp(-t^2 / 2), t being a value's distance in sds."""
        shifts = np.arange(-self._reach, self._reach + 1)
        t = shifts / self._sd
        hermite = [np.exp(-0.5 * t * t), t * np.exp(-0.5 * t * t)]
        for k in range(1, TERMS + derivative - 1):
            hermite.append(t * hermite[k] - k * hermite[k - 1])
        divisors = np.cumprod(np.append(1.0, np.arange(1, TERMS) * self._sd))
        series = np.array(hermite[derivative:]) / divisors[:, None]
        lattice = np.zeros(self._length)
        for part in batches(self._places.size, shifts.size):
            spread = series.T @ self._cells.moments[:, part]
            np.add.at(lattice, (shifts[:, None] + self._places[part]).ravel(), spread.ravel())
        return lattice

    @cached_property
    def _lattice(self) -> np.ndarray:
        return self._half_smoothed(0)

    def __call__(self, x: np.ndarray) -> np.ndarray:
        """The sum at each point of a vector; 0 at NaN."""
        nodes, reach = self._cells.nodes, self._reach
        with np.errstate(over="ignore"):
            steps = x * (1 / self._cells.step)
            ranks = np.interp(steps, nodes, np.arange(nodes.size))  # fast on rising points
            nearest = np.rint(np.fmax(ranks, 0)).astype(np.intp)
            distance = steps - nodes[nearest]
        near = (abs(distance) <= 2 * reach).nonzero()[0]
        whole = np.rint(offsets := distance[near])
        offsets -= whole
        firsts = self._places[nearest[near]] + whole.astype(np.intp) - reach
        shifts, sharpness = np.arange(-reach, reach + 1.0), -0.5 / self._sd**2
        sums, between = np.zeros(x.size), offsets.nonzero()[0]
        if 16 * (near.size - between.size) > np.ptp(firsts if near.size else 0):
            span = self._lattice[firsts.min() : firsts.max() + shifts.size]  # nodes share a kernel
            sums[near] = np.correlate(span, np.exp(sharpness * shifts**2))[firsts - firsts.min()]
            near, offsets, firsts = near[between], offsets[between], firsts[between]
        windows = sliding_window_view(self._lattice, shifts.size)
        for part in batches(near.size, shifts.size):
            kernel = np.exp(sharpness * np.square(shifts - offsets[part, None]))
            sums[near[part]] = np.vecdot(kernel, windows[firsts[part]])
        return sums / (2 * math.pi * self._sd**2) / self._cells.step

    def near_data(self) -> np.ndarray:
        """Rising points, under a bandwidth apart, that cover all but the far tails of the sum."""
        stride, reach = 2, self._reach + self._reach // 4
        nodes = self._cells.nodes
        lasts = np.append((np.diff(nodes) > 2 * reach + stride).nonzero()[0], nodes.size - 1)
        lows, highs = nodes[np.append(0, lasts[:-1] + 1)], nodes[lasts]
        counts = ((highs - lows).astype(np.intp) + 2 * reach) // stride + 1
        within = np.arange(counts.sum()) - (np.cumsum(counts) - counts).repeat(counts)
        return (lows.repeat(counts) + (stride * within - reach)) * self._cells.step

    def over_pairs(self, order: int) -> float:
        """The size of the sum of w_i w_j dnorm^(order)((x_i - x_j) / bandwidth), over all i and j.

        The order is even. By parts, this is the integral of a squared derivative of half the order.
        """
        lattice = self._half_smoothed(order // 2)
        return float(lattice @ lattice) * 2 ** (order / 2) / (math.pi * math.sqrt(2) * self._sd)
