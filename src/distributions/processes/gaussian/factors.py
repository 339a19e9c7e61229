"""Square roots of covariance matrices that rounding has left singular, or nearly so."""

from typing import NamedTuple

import numpy as np

from distributions._core.limits import require_memory
from distributions._numeric.elementary import EPS
from distributions.kernels import Kernel
from distributions.kernels.points import dimension, upper_tiles

LOG_2PI = float(np.log(2 * np.pi))
# Shares of the prior variance to add to the diagonal, tried in turn: 0, then 1e-15 to 1e-8.
JITTERS = (0.0, *(4.0**power * EPS for power in range(1, 14)))
RESOLVED = 1e-13  # an eigenvalue, as a share of the prior variance, that rounding barely moves
INDEFINITE = 1e-6  # a share of the prior variance that rounding cannot explain


def require_dense(entries: float, n: int) -> None:
    """Refuse a dense problem on n points whose matrices cannot fit in memory."""
    advice = "use fewer points, or a Matern kernel on one-dimensional inputs, which is O(n)"
    require_memory(8.0 * entries, f"a dense Gaussian process on {n:,} points", advice)


def lower_covariance(kernel: Kernel, points: np.ndarray) -> np.ndarray:
    """The kernel's matrix in LAPACK's order. Only its lower triangle is sure to be filled."""
    matrix = np.zeros((len(points), len(points)))
    for rows, later in upper_tiles(len(points)):
        matrix[rows, later] = kernel._tile(points[rows], points[later])
    return matrix.T


def whitened(factor: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Each row r as L^-1 r, for the lower factor L. `rows` is in LAPACK's order, and overwritten.

    With many rows, halving L moves nearly all the work into products, which BLAS runs faster.
    """
    from scipy.linalg.blas import dgemm, dtrsm

    if len(factor) <= 24 or len(rows) < 600:
        return dtrsm(1.0, factor, rows, side=1, lower=1, trans_a=1, overwrite_b=1)
    half = 16 * ((len(factor) + 16) // 32)  # BLAS works in strips of 16
    left, right = whitened(factor[:half, :half], rows[:, :half]), rows[:, half:]
    dgemm(-1.0, left, factor[half:, :half], 1.0, right, trans_b=1, overwrite_c=1)
    whitened(factor[half:, half:], right)
    return rows


def less_gram(matrix: np.ndarray, v: np.ndarray) -> np.ndarray:
    """The lower triangle of matrix - vv', in place."""
    from scipy.linalg.blas import dsyrk

    return dsyrk(-1.0, v, 1.0, matrix, lower=1, overwrite_c=1) if v.size else matrix


def mirrored(matrix: np.ndarray) -> np.ndarray:
    """The symmetric matrix with this lower triangle, in place."""
    for i in range(len(matrix)):
        matrix[i, i + 1 :] = matrix[i + 1 :, i]
    return matrix


def prior_scale(kernel: Kernel, points: np.ndarray) -> np.ndarray:
    """The prior variances, as a yardstick for rounding: always positive."""
    variances = kernel._diagonal(points)
    if not np.isfinite(variances).all():
        raise ValueError(f"the variance of {kernel!r} overflows at these inputs")
    return np.where(variances > 0, variances, EPS * variances.max(initial=0.0) or 1.0)


def cholesky(matrix: np.ndarray, added: np.ndarray, scale: np.ndarray) -> np.ndarray | None:
    """The lower factor of matrix + diag(added), in that triangle; None if a pivot is lost."""
    from scipy.linalg.lapack import dpotrf

    np.einsum("ii->i", matrix)[:] += added
    factor, failed = dpotrf(matrix, lower=1, overwrite_a=1, clean=0)
    return None if failed or not (factor.diagonal() ** 2 > 2 * EPS * scale).all() else factor


def is_clear_of_rounding(
    factor: np.ndarray, noise: np.ndarray, scale: np.ndarray, jitter: float
) -> bool:
    """Whether the least eigenvalue is more than rounding, by inverse iteration.

    A factor can exist by luck when it is not, and then explains more variance than there is.
    """
    from scipy.linalg.lapack import dpotrs

    if (noise > 10 * RESOLVED * scale).all():
        return True
    sd, probe = np.sqrt(scale), np.random.default_rng(0).standard_normal(len(scale))
    for _ in range(3):
        probe = sd * dpotrs(factor, sd * probe / np.linalg.norm(probe), lower=1)[0]
    return bool(1 / np.linalg.norm(probe) > (jitter / 2 or RESOLVED))


def least_jitter_cholesky(
    kernel: Kernel, points: np.ndarray, noise: np.ndarray, nugget: np.ndarray | float
) -> tuple[np.ndarray, float]:
    """The Cholesky factor of K plus the noise and nugget, and the least jitter that gave one."""
    scale = prior_scale(kernel, points)
    noise = noise + nugget * scale
    least = (noise / scale).min()
    for jitter in (each for each in JITTERS if each == 0 or each > least / 100):
        factor = cholesky(lower_covariance(kernel, points), noise + jitter * scale, scale)
        if factor is not None and is_clear_of_rounding(factor, noise, scale, jitter):
            return factor, jitter
    raise not_a_covariance(kernel, points)


def not_a_covariance(kernel: Kernel, points: np.ndarray) -> ValueError:
    reason = kernel._doubt(dimension(points)) or f"{kernel!r} cannot be evaluated there"
    return ValueError(
        f"the kernel's matrix is not positive semi-definite at these points: {reason}"
    )


class Root(NamedTuple):
    """An upper triangular R of shape (rank, n), for the points in pivot order.

    R'R is their covariance, each value having been divided by its `sd`.
    """

    upper: np.ndarray
    order: np.ndarray
    sd: np.ndarray

    @property
    def pivots(self) -> np.ndarray:
        """The points whose values leave no variance at the others."""
        return self.order[: len(self.upper)]

    def mixed(self, normals: np.ndarray) -> np.ndarray:
        """Values at every point, shape (k, n), from independent ones of shape (k, rank)."""
        from scipy.linalg.blas import dgemm  # numpy's own BLAS threads would contend with scipy's

        values = dgemm(1.0, self.upper.T, normals.T).T
        return values.take(np.argsort(self.order), axis=-1) * self.sd

    def draws(self, count: int, rng: np.random.Generator) -> np.ndarray:
        return self.mixed(rng.standard_normal((count, len(self.upper))))

    def completed(self, at_pivots: np.ndarray) -> np.ndarray:
        """Values at every point, from those at the pivots."""
        from scipy.linalg.blas import dtrsm

        square, scaled = self.upper[:, : len(self.upper)], at_pivots / self.sd[self.pivots]
        return self.mixed(dtrsm(1.0, square.T, scaled.T, lower=1).T)


def pivoted_root(matrix: np.ndarray, scale: np.ndarray) -> Root:
    """The root of a covariance, from its lower triangle, which is overwritten.

    Pivoting stops where only rounding is left (Higham 1990), so a draw needs no jitter.
    """
    from scipy.linalg.lapack import dpstrf

    n, unit = len(scale), scale.max()
    sd = np.sqrt(scale / unit)
    if sd.min() < 1:  # so that rounding is the same share of each point's own variance
        matrix /= sd
        matrix /= sd[:, None]
    rounding = 4 * EPS * np.sqrt(n) * unit
    if matrix.diagonal().max() <= rounding:  # LAPACK always takes a first pivot
        return Root(np.empty((0, n)), np.arange(n), sd)
    factor, order, rank, _ = dpstrf(matrix, tol=rounding, lower=1, overwrite_a=1)
    upper = factor.T[:rank]
    for i, row in enumerate(upper):
        row[:i] = 0.0
    return Root(upper, order - 1, sd)


def prior_root(kernel: Kernel, points: np.ndarray) -> Root:
    require_dense(len(points) ** 2, len(points))
    return pivoted_root(lower_covariance(kernel, points), prior_scale(kernel, points))


def check_covariance(kernel: Kernel, points: np.ndarray) -> None:
    """Raise if a kernel that is not known to be valid shows itself invalid on these points."""
    if kernel._doubt(dimension(points)) is None or not len(points):
        return
    sample = points[:: -(-len(points) // 256)]
    sd = np.sqrt(prior_scale(kernel, sample))
    matrix = kernel._matrix(sample, sample) / sd / sd[:, None]
    if abs(matrix - matrix.T).max() > INDEFINITE:
        raise ValueError("the kernel function is not symmetric: k(a, b) differs from k(b, a)")
    if cholesky(matrix, np.full(len(sd), INDEFINITE), np.ones(len(sd))) is None:
        raise not_a_covariance(kernel, points)
