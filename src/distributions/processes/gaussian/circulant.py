"""Draws on a grid by circulant embedding (Wood and Chan 1994; Dietrich and Newsam 1997).

Wrapped on a large enough torus, a stationary covariance is diagonal in the Fourier basis. The
method is exact if none of those eigenvalues is negative.
"""

import math
from collections.abc import Callable

import numpy as np

from distributions._core.limits import require_memory
from distributions._numeric.blocks import batches
from distributions.processes.gaussian.grid import Grid

# As shares of the variance: a covariance that counts as 0, and the most that any covariance may
# change when eigenvalues that rounding made negative are set to 0.
NEGLIGIBLE, CLIPPED = 1e-14, 1e-10

type Table = Callable[
    [Grid], np.ndarray
]  # the covariance of a grid's origin with each of its points


def embed(table_on: Table, grid: Grid, variance: float, padding: int = 1) -> np.ndarray | None:
    """Eigenvalues for the frequencies from 0 to Nyquist on each axis; None if they are negative.

    The torus is up to 2 * padding times the grid on each axis, less where the kernel has died out.
    """
    from scipy.fft import dctn, next_fast_len

    def fast(n: int) -> int:
        return next_fast_len(max(n, 1), real=True)

    halves = [fast(padding * (n - 1)) for n in grid.shape]
    require_memory(40.0 * math.prod(halves) * 2 ** len(halves), "a draw on a grid of this size")
    table = table_on(grid._replace(shape=tuple(half + 1 for half in halves)))
    alive = abs(table) > NEGLIGIBLE * variance
    for axis, n in enumerate(grid.shape):
        lags = np.flatnonzero(np.moveaxis(alive, axis, 0).reshape(halves[axis] + 1, -1).any(axis=1))
        reach = int(lags.max(initial=0)) + 1
        halves[axis] = min(halves[axis], fast(max(reach, (n + reach) // 2)))
    spectrum = dctn(table[tuple(slice(half + 1) for half in halves)], type=1)
    lost = -np.minimum(spectrum, 0.0).sum() / math.prod(halves)
    return np.maximum(spectrum, 0.0) if lost <= CLIPPED * variance else None


def circulant_draws(
    spectrum: np.ndarray, grid: Grid, count: int, rng: np.random.Generator
) -> np.ndarray:
    """Draws of shape (count, grid size), from the eigenvalues that `embed` gave."""
    from scipy.fft import irfftn

    torus = [2 * (n - 1) for n in spectrum.shape]
    mirror = [(0, n - 2) for n in spectrum.shape[:-1]] + [(0, 0)]
    amplitude = np.pad(np.sqrt(spectrum / math.prod(torus)), mirror, mode="reflect")
    amplitude[..., 1:-1] *= math.sqrt(0.5)  # these also stand for their complex conjugates
    draws, corner = np.empty((count, *grid.shape)), (slice(None), *map(slice, grid.shape))
    for rows in batches(count, amplitude.size, 2**18):
        shape = (rows.stop - rows.start, *amplitude.shape)
        noise = rng.standard_normal(2 * math.prod(shape)).view(complex).reshape(shape)
        noise *= amplitude
        draws[rows] = irfftn(noise, torus, norm="forward", overwrite_x=True)[corner]
    return draws.reshape(count, -1)
