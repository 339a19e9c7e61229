"""Any kernel, through the Cholesky factor: Rasmussen and Williams (2006), Algorithm 2.1.

Small products use einsum: numpy has its own BLAS threads, which would contend with scipy's.
"""

from collections.abc import Collection
from typing import Any

import numpy as np

from distributions._numeric.blocks import BLOCK, batches
from distributions.kernels import Kernel
from distributions.kernels.points import upper_tiles
from distributions.processes.gaussian.factors import (
    LOG_2PI,
    check_covariance,
    cholesky,
    is_clear_of_rounding,
    least_jitter_cholesky,
    less_gram,
    lower_covariance,
    prior_scale,
    require_dense,
    whitened,
)
from distributions.processes.gaussian.readings import Readings
from distributions.processes.gaussian.solver import Solver

PANEL = 2048  # points predicted at once: enough for BLAS to run at speed


class Dense(Solver):
    """Holds L, the lower Cholesky factor of K + diag(noise): O(n^3) time and O(n^2) memory."""

    name = "dense"

    def __init__(
        self,
        kernel: Kernel,
        data: Readings,
        factored: tuple[np.ndarray, float] | None = None,
        nugget: Any = 0.0,
    ) -> None:
        """`nugget` is further noise, as a share of the prior variance at each point."""
        super().__init__(kernel, data)
        if factored is None:
            require_dense(len(data.x) ** 2, len(data.x))
            check_covariance(kernel, data.x)
            factored = least_jitter_cholesky(kernel, data.x, data.noise, nugget)
        (self.factor, self.jitter), self.nugget = factored, nugget
        self.white = whitened(self.factor, data.y.copy(order="F"))

    def _explained(self, z: np.ndarray) -> np.ndarray:
        """V = K(z, x) L^-T, so that the data explain VV' of the prior covariance at z."""
        return whitened(self.factor, self.kernel._matrix(self.data.x, z).T)

    def weights(self) -> np.ndarray:
        """(K + noise)^-1 y, for the first set of values."""
        from scipy.linalg.blas import dtrsv

        return dtrsv(self.factor, self.white[0], lower=1, trans=1)

    def extended(self, more: Readings) -> Dense:
        n, m, data = len(self.data.x), len(more.x), self.data.then(more)
        require_dense((n + m) ** 2 + n * n + m * (n + m), n + m)
        check_covariance(self.kernel, data.x)
        across, scale = self._explained(more.x), prior_scale(self.kernel, data.x)
        rest = less_gram(lower_covariance(self.kernel, more.x), across)
        corner = cholesky(rest, more.noise + self.jitter * scale[n:], scale[n:])
        if corner is not None:
            factor = np.zeros((n + m, n + m), order="F")
            factor[:n, :n], factor[n:, :n], factor[n:, n:] = self.factor, across, corner
            if is_clear_of_rounding(factor, data.noise, scale, self.jitter):
                return Dense(self.kernel, data, (factor, self.jitter))
        return Dense(self.kernel, data)  # more jitter is needed, and on the earlier points too

    def log_density(self) -> np.ndarray:
        return self._log_density_from(0)

    def log_density_of(self, more: Readings) -> np.ndarray:
        return self.extended(more)._log_density_from(len(self.data.x))

    def _log_density_from(self, start: int) -> np.ndarray:
        """The log density of the readings from `start` on, given those before."""
        white, pivots = self.white[:, start:], self.factor.diagonal()[start:]
        squares = np.einsum("kn,kn->k", white, white)
        return -0.5 * (squares + len(pivots) * LOG_2PI) - np.log(pivots).sum()

    def misses(self) -> np.ndarray:
        return self.jitter * prior_scale(self.kernel, self.data.x) * self.weights()

    def mean(self, z: np.ndarray) -> np.ndarray:
        x, weights, mean = self.data.x, self.weights(), np.empty((1, len(z)))
        for rows in batches(len(z), len(x)):
            mean[0, rows] = np.einsum("mn,n->m", self.kernel._tile(z[rows], x), weights)
        return mean

    def moments(self, z: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        mean, variance = np.empty(len(z)), self.kernel._diagonal(z)
        for rows in batches(len(z), 1, max(PANEL, 4 * BLOCK // len(self.data.x))):
            explained = self._explained(z[rows])
            mean[rows] = np.einsum("mn,n->m", explained, self.white[0])
            variance[rows] -= np.einsum("mn,mn->m", explained, explained)
            del explained  # before the next panel is built
        return mean, np.maximum(variance, 0.0)

    def joint(self, z: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        require_dense(len(z) * (len(z) + len(self.data.x)), len(z))
        explained = self._explained(z)
        mean = np.einsum("mn,n->m", explained, self.white[0])
        return mean, less_gram(lower_covariance(self.kernel, z), explained)

    def rounding(self) -> float:
        return (prior_scale(self.kernel, self.data.x) / self.factor.diagonal() ** 2).sum()

    def gradient(self, wanted: Collection[int]) -> tuple[float, np.ndarray]:
        """Each slope is tr(W dK) / 2 with W = aa' - (K + noise)^-1 (their equation 5.9).

        It is summed tile by tile, and the inverse overwrites the factor: one matrix in all.
        """
        from scipy.linalg.lapack import dpotri

        x, value, weights = self.data.x, self.log_density()[0], self.weights()
        inverse = dpotri(self.factor, lower=1, overwrite_c=1)[0].T
        del self.factor
        in_noise = 0.5 * (weights * weights - inverse.diagonal())
        in_diagonal = (1 + self.jitter + self.nugget) * in_noise  # these move with the diagonal
        in_kernel = np.zeros(len(self.kernel._own_hyperparameters()))
        for rows, later in upper_tiles(len(x)):
            w = np.outer(weights[rows], weights[later])
            w -= inverse[rows, later]
            square = w[:, : len(w)]
            square[:] = np.triu(square, 1)
            np.fill_diagonal(square, in_diagonal[rows])
            slopes = self.kernel._slopes(x[rows], x[later])[1]
            in_kernel += [np.einsum("mn,mn", w, slope) for slope in slopes]
        return value, np.append(in_kernel, [(in_noise * self.data.noise).sum(), weights.sum()])
