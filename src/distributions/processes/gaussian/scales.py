"""Take the long range out of a kernel, so that what is left embeds in a small torus.

Matern and rational quadratic kernels are mixtures of RBF kernels, whose squared length, or its
reciprocal, is gamma distributed (Rasmussen and Williams 2006, 4.2.1). The trapezoid rule in its
log is exact to rounding, so the long RBF terms can be drawn apart from the rest.
"""

import math
from functools import reduce

import numpy as np

from distributions.kernels import RBF, Constant, Kernel, Matern, RationalQuadratic, Sum
from distributions.laws.gamma import Gamma
from distributions.processes.gaussian.grid import Grid, covariances

# Lengths as multiples of the grid's side. The rest dies out within one side; the longest is level.
SHORTEST, LONGEST = 0.1, 1e8


class LongRange:
    """`terms` is the kernel's long range. `rest` gives what is left, as `embed` wants it."""

    def __init__(self, kernel: Matern | RationalQuadratic, grid: Grid) -> None:
        self.kernel, self.length = kernel, np.full(len(grid.shape), kernel.length)
        sides = grid.steps * (np.array(grid.shape) - 1) / self.length
        shape, sign = (kernel.nu, 1) if isinstance(kernel, Matern) else (kernel.alpha, -1)
        step = min(0.25, 0.5 / math.sqrt(shape))
        low, high = SHORTEST * sides[sides > 0].min(), LONGEST * sides.max()
        reach = 40 / shape + 10 / math.sqrt(shape)  # the gamma law has no mass beyond this
        logs = np.arange(max(2 * math.log(low), -reach), min(2 * math.log(high), reach), step)
        gammas = np.exp(sign * logs)
        weights = step * gammas * Gamma(shape, shape).pdf(gammas)
        self.stretches = np.exp(0.5 * logs[weights > 1e-17])
        self.variances, self.level = kernel.variance * weights[weights > 1e-17], 0.0
        corner = Grid(grid.origin, sides * self.length, (2,) * len(sides))
        self.level = max(self.rest(corner).flat[-1], 0.0)

    @property
    def terms(self) -> Kernel:
        parts = [RBF(s * self.length, v) for s, v in zip(self.stretches, self.variances)]
        return Sum(Constant(max(self.level, 1e-17 * self.kernel.variance)), *parts)

    def rest(self, grid: Grid) -> np.ndarray:
        table = covariances(self.kernel, grid.offsets()).reshape(grid.shape) - self.level
        scaled = [lags / length for lags, length in zip(grid.lags(), self.length)]
        for stretch, variance in zip(self.stretches, self.variances):
            factors = [np.exp(-0.5 * (lags / stretch) ** 2) for lags in scaled]
            table -= reduce(np.multiply.outer, factors, variance)
        return table
