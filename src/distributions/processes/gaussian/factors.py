"""Square roots of covariance matrices that rounding has left singular, or nearly so."""

from __future__ import annotations

import numpy as np

from distributions._core.limits import require_memory
from distributions.kernels import Kernel
from distributions.kernels.points import dimension, upper_tiles

EPSILON = float(np.finfo(float).eps)
LOG_2PI = float(np.log(2 * np.pi))
# Shares of the prior variance to add to the diagonal, tried in turn: 0, then 1e-15 to 1e-8.
JITTERS = (0.0, *(4.0**power * EPSILON for power in range(1, 14)))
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


def less_gram(matrix: np.ndarray, v: np.ndarray) -> np.ndarray:
    """The lower triangle of matrix - v'v, in place."""
    from scipy.linalg.blas import dsyrk

    return dsyrk(-1.0, v, 1.0, matrix, trans=1, lower=1, overwrite_c=1) if v.size else matrix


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
    return np.where(variances > 0, variances, EPSILON * variances.max(initial=0.0) or 1.0)


def cholesky(matrix: np.ndarray, added: np.ndarray, scale: np.ndarray) -> np.ndarray | None:
    """The lower factor of matrix + diag(added), in place; None if a pivot is lost in rounding."""
    from scipy.linalg.lapack import dpotrf

    np.einsum("ii->i", matrix)[:] += added
    factor, failed = dpotrf(matrix, lower=1, overwrite_a=1, clean=1)
    return None if failed or not (factor.diagonal() ** 2 > 2 * EPSILON * scale).all() else factor


def least_jitter_cholesky(
    kernel: Kernel, points: np.ndarray, noise: np.ndarray, nugget: np.ndarray | float
) -> tuple[np.ndarray, float]:
    """The Cholesky factor of K plus the noise and nugget, and the least jitter that gave one."""
    scale = prior_scale(kernel, points)
    noise = noise + nugget * scale
    least = (noise / scale).min()
    for jitter in (each for each in JITTERS if each == 0 or each > least):
        factor = cholesky(lower_covariance(kernel, points), noise + jitter * scale, scale)
        if factor is not None:
            return factor, jitter
    raise not_a_covariance(kernel, points)


def not_a_covariance(kernel: Kernel, points: np.ndarray) -> ValueError:
    reason = kernel._doubt(dimension(points)) or f"{kernel!r} cannot be evaluated there"
    return ValueError(
        f"the kernel's matrix is not positive semi-definite at these points: {reason}"
    )


def pivoted_root(matrix: np.ndarray, scale: np.ndarray) -> np.ndarray:
    """R of shape (rank, n) with R'R = matrix to rounding, from its lower triangle, overwritten.

    Pivoting stops where only rounding is left (Higham 1990), so a draw needs no jitter.
    """
    from scipy.linalg.lapack import dpstrf

    sd, n = np.sqrt(scale), len(scale)
    matrix /= sd
    matrix /= sd[:, None]
    rounding = 4 * EPSILON * np.sqrt(n)
    if matrix.diagonal().max(initial=0.0) <= rounding:  # LAPACK always takes a first pivot
        return np.empty((0, n))
    factor, pivots, rank, _ = dpstrf(matrix, tol=rounding, lower=1, overwrite_a=1)
    root = factor.T[:rank]
    place = np.argsort(pivots)
    for i, row in enumerate(root):
        row[:i] = 0.0
        np.multiply(row.take(place), sd, out=row)
    return root


def prior_root(kernel: Kernel, points: np.ndarray) -> np.ndarray:
    require_dense(len(points) ** 2, len(points))
    return pivoted_root(lower_covariance(kernel, points), prior_scale(kernel, points))


def mixed(root: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Draws whose covariance is root' root."""
    return rng.standard_normal((count, len(root))) @ root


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
