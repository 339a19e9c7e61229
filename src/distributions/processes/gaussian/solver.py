"""What a Gaussian process asks of the method that conditions it."""

from __future__ import annotations

from typing import ClassVar

import numpy as np

from distributions.kernels import Kernel
from distributions.processes.gaussian.readings import Readings


class Solver:
    """A process of mean zero, given at least one reading. Points have been checked."""

    name: ClassVar[str]
    jitter = 0.0

    def __init__(self, kernel: Kernel, data: Readings) -> None:
        self.kernel, self.data = kernel, data

    def with_values(self, y: np.ndarray) -> Solver:
        """The solver for other values, of shape (k, n), at the same points."""
        raise NotImplementedError

    def extended(self, more: Readings) -> Solver:
        """The solver given these readings too."""
        raise NotImplementedError

    def log_density(self) -> np.ndarray:
        """The log marginal likelihood of each of the k sets of values."""
        raise NotImplementedError

    def log_density_of(self, more: Readings) -> np.ndarray:
        """The log density of further readings, given the data."""
        return self.extended(more).log_density() - self.log_density()

    def misses(self) -> np.ndarray:
        """How far the jitter lets the mean stray from each reading."""
        return np.zeros_like(self.data.y)

    def mean(self, z: np.ndarray) -> np.ndarray:
        """The posterior mean, of shape (k, m)."""
        raise NotImplementedError

    def moments(self, z: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The posterior mean for the first set of values, and the variance."""
        raise NotImplementedError

    def lower_covariance(self, z: np.ndarray) -> np.ndarray:
        """The posterior covariance in LAPACK's order; only its lower triangle counts."""
        raise NotImplementedError
