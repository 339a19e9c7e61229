"""Gaussian processes, against the kernel's matrix, direct conditioning and scipy's normal law."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator
from scipy import stats

from distributions.kernels import RBF, Linear, Matern, Periodic
from distributions.kernels.points import columns, dimension
from distributions.laws.normal import Normal
from distributions.processes.gaussian import GaussianProcess
from distributions.validate.registry import Suite
from distributions.validate.report import Check, close
from distributions.validate.sampling import follows, frequencies, mean_matches

DRAWS, GRID_DRAWS, BAND_TRIALS = 40_000, 1000, 4000
POINTS, READINGS = 8, 5  # the first few points are read with noise, and the rest predicted


def _checks(gp: GaussianProcess, rng: Generator) -> Iterator[Check]:
    """A posterior is checked as any other process is, and its moments against its own data."""
    low, sides = _region(gp)
    at = _in_form(gp, low + sides * rng.random((POINTS, len(low))))
    mean, cov = _direct_moments(gp, at)
    scale = gp.kernel.diagonal(at).max()
    yield close("mean", gp.mean(at=at), mean, atol=1e-7 * (np.sqrt(scale) + abs(mean)))
    yield close("covariance", gp.cov(at=at), cov, atol=1e-7 * scale)
    yield from _draw_checks("draws", gp.rvs(DRAWS, at=at, rng=rng), mean, cov, scale)
    yield from _grid_checks(gp, low, sides, rng)

    noise = 0.1 * max(cov.diagonal().max(), 1e-6 * scale)
    noisy = stats.multivariate_normal(mean, cov + noise * np.eye(POINTS))
    values = noisy.rvs(3, random_state=rng)
    found = gp.pdf(values, at=at, noise=noise, log=True)
    yield close("joint density against scipy", found, noisy.logpdf(values), rtol=1e-6)

    seen, rest = slice(READINGS), slice(READINGS, None)
    weights = np.linalg.solve(noisy.cov[seen, seen], cov[seen, rest]).T
    post = gp.condition(at[seen], values[0, seen], noise)
    centre = mean[rest] + weights @ (values[0] - mean)[seen]
    spread = cov[rest, rest] - weights @ cov[seen, rest]
    slack = 1e-7 * (np.sqrt(scale) + abs(centre))
    yield close("posterior mean", post.mean(at=at[rest]), centre, atol=slack)
    yield close("posterior covariance", post.cov(at=at[rest]), spread, atol=1e-7 * scale)
    yield close("posterior variance", post.var(at=at[rest]), spread.diagonal(), atol=1e-7 * scale)

    # A band's width does not depend on the values read, and its centre is linear in them.
    truth = gp.rvs(BAND_TRIALS, at=at, noise=noise, rng=rng)
    shifted = truth[:, rest] - (truth - values[0])[:, seen] @ weights.T
    lower, upper = post.interval(0.95, at=at[rest], noise=noise)
    covered = ((lower < shifted) & (shifted < upper)).sum(axis=0)
    yield frequencies("coverage of the 95% band", covered, 0.95, BAND_TRIALS)


def _region(gp: GaussianProcess) -> tuple[np.ndarray, np.ndarray]:
    """The corner and sides of a box where the process does something: its data, or 3 lengths."""
    params, data = gp.kernel.params, gp.data
    reach = 3 * max((v for k, v in params.items() if "length" in k or "period" in k), default=1)
    if data:
        sides = np.ptp(columns(data.x), axis=0)
        return columns(data.x).min(axis=0), np.where(sides > 0, sides, reach)
    d = 1 + max((each.axis or 0 for each in gp.kernel._hyperparameters()), default=0)
    return np.zeros(d), np.full(d, reach)


def _in_form(gp: GaussianProcess, points: np.ndarray) -> np.ndarray:
    flat = gp.data.x.ndim == 1 if gp.data else dimension(points) == 1
    return points[:, 0] if flat else points


def _direct_moments(gp: GaussianProcess, at: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From the kernel's matrices alone, by a general linear solver."""
    kernel, level = gp.kernel, gp.params["mean"]

    def prior_mean(x: np.ndarray) -> np.ndarray:
        return np.ravel(level(x) if callable(level) else level) * np.ones(len(x))

    if not gp.data:
        return prior_mean(at), kernel(at)
    x, y, noise = gp.data
    matrix = kernel(x)
    np.fill_diagonal(matrix, matrix.diagonal() * (1 + gp.jitter) + noise)
    weights = np.linalg.solve(matrix, kernel(x, at)).T
    return prior_mean(at) + weights @ (y - prior_mean(x)), kernel(at) - weights @ kernel(x, at)


def _draw_checks(
    name: str, draws: np.ndarray, mean: np.ndarray, cov: np.ndarray, scale: float
) -> Iterator[Check]:
    """Along the covariance's own axes the draws should be independent standard normals."""
    variances, axes = np.linalg.eigh(cov)
    resolved = variances > 1e-9 * scale
    if resolved.any():
        white = (draws - mean) @ axes[:, resolved] / np.sqrt(variances[resolved])
        products = white[:, :, None] * white[:, None, :]
        yield mean_matches(f"covariance of {name}", products, np.eye(white.shape[1]))
        yield follows(f"whitened {name} are normal", white, Normal())


def _grid_checks(
    gp: GaussianProcess, low: np.ndarray, sides: np.ndarray, rng: Generator
) -> Iterator[Check]:
    """Enough points for the methods that a grid allows; a few of them are compared."""
    if len(low) > 2:
        return
    steps = np.linspace(0, 1, 625 if len(low) == 1 else 25)
    mesh = np.stack(np.meshgrid(*[steps] * len(low)), axis=-1).reshape(625, -1)
    at, chosen = _in_form(gp, low + 5 * sides * mesh), [0, 1, 2, 25, 26, 300, 599, 624]
    draws, scale = gp.rvs(GRID_DRAWS, at=at, rng=rng)[:, chosen], gp.kernel.diagonal(at).max()
    yield from _draw_checks("draws on a grid", draws, *_direct_moments(gp, at[chosen]), scale)


SUITES = [
    Suite(
        GaussianProcess,
        [
            GaussianProcess(2 * RBF(1.5) * Periodic(0.7) + Linear(0.1), mean=np.cos),
            GaussianProcess(Matern(1.5, [1, 2], variance=3), mean=-4),
            GaussianProcess(Matern(2.5, 2)).condition([4, 0, 1, 1], [1, 2, 0, 1], [0, 0, 0.1, 0.2]),
        ],
        checks=_checks,
    )
]
