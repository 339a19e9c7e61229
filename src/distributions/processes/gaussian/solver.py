"""What a Gaussian process asks of the method that conditions it."""

from collections.abc import Collection
from typing import ClassVar

import numpy as np

from distributions.kernels import Kernel
from distributions.processes.gaussian.factors import prior_scale
from distributions.processes.gaussian.readings import Readings


class Solver:
    """A process of mean zero, given at least one reading. Points have been checked."""

    name: ClassVar[str]
    jitter = 0.0

    def __init__(self, kernel: Kernel, data: Readings) -> None:
        self.kernel, self.data = kernel, data

    def extended(self, more: Readings) -> Solver:
        """The solver given these readings too."""
        raise NotImplementedError

    def log_density(self) -> np.ndarray:
        """The log marginal likelihood of each of the k sets of values."""
        raise NotImplementedError

    def log_density_of(self, more: Readings) -> np.ndarray:
        """The log density of further readings, given the data."""
        return self.extended(more).log_density() - self.log_density()

    def gradient(self, wanted: Collection[int]) -> tuple[float, np.ndarray]:
        """The log density and its slopes, after which the solver may be spent.

        They are in the log of each hyperparameter, in the log of a multiplier of the noise, and
        in a constant added to the mean. Those whose index is not `wanted` may be left as 0.
        """
        raise NotImplementedError

    def rounding(self) -> float:
        """Roughly the error in the log density, in units of the machine's epsilon."""
        return len(self.data.x)

    def misses(self) -> np.ndarray:
        """How far the jitter lets the mean stray from each reading."""
        return np.zeros(len(self.data.x))

    def mean(self, z: np.ndarray) -> np.ndarray:
        """The posterior mean, of shape (1, m)."""
        raise NotImplementedError

    def moments(self, z: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The posterior mean for the first set of values, and the variance."""
        raise NotImplementedError

    def rounding_scale(self, z: np.ndarray, variances: np.ndarray) -> np.ndarray:
        """What the rounding errors in the posterior covariance at z are relative to."""
        return prior_scale(self.kernel, z)

    def joint(self, z: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The posterior mean, and covariance: in LAPACK's order, and only its lower triangle."""
        raise NotImplementedError
