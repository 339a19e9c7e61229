"""Gamma variates, from which other laws build their samplers."""

from __future__ import annotations

import numpy as np

from distributions._numeric.elementary import Real, anywhere, sqrt, where
from distributions._numeric.regions import subset


def gamma_variates(rng: np.random.Generator, n: int, shape: Real) -> np.ndarray:
    """n draws of Gamma(shape, 1). A shape of 0 gives 0."""
    draws, log_boost = _boosted(rng, n, shape)
    return draws if log_boost is None else draws * np.exp(log_boost)


def log_gamma_variates(rng: np.random.Generator, n: int, shape: Real) -> np.ndarray:
    """Logs of gamma draws, which stay finite where the draws of a small shape underflow."""
    draws, log_boost = _boosted(rng, n, shape)
    return np.log(draws) if log_boost is None else np.log(draws) + log_boost


def _boosted(rng: np.random.Generator, n: int, shape: Real) -> tuple[np.ndarray, Real]:
    """Below shape 1, G(shape) = G(shape + 1) U^(1 / shape): the first factor, the second's log."""
    small = shape < 1
    if not anywhere(small):
        return _marsaglia_tsang(rng, n, shape), None
    draws = _marsaglia_tsang(rng, n, shape + small)
    return draws, where(small, -rng.standard_exponential(n) / shape, 0.0)


def _marsaglia_tsang(rng: np.random.Generator, n: int, shape: Real) -> np.ndarray:
    """Marsaglia and Tsang (2000), for shapes of at least 1."""
    d = shape - 1 / 3
    z = rng.standard_normal(n)
    w = z / (3.0 * sqrt(d))
    growth = w * (3.0 + w * (3.0 + w))  # (1 + w)^3 - 1, with its digits kept for a huge shape
    draws = d + d * growth
    u = rng.random(n)
    z *= z
    doubtful = (u >= 1.0 - 0.0331 * z * z).nonzero()[0]
    w, d_doubtful = w[doubtful], subset(d, doubtful)
    # The log acceptance ratio is 3 d (log1p(w) - w + w^2/2 - w^3/3), which cancels for small w.
    remainder = np.where(
        abs(w) < 1e-3,
        (w * w) ** 2 * (w * (0.2 - w / 6) - 0.25),
        np.log1p(w) - w * (1.0 - w * (0.5 - w / 3)),
    )
    rejected = doubtful[~(np.log(u[doubtful]) < 3.0 * d_doubtful * remainder)]
    if rejected.size:
        draws[rejected] = _marsaglia_tsang(rng, rejected.size, subset(shape, rejected))
    return draws
