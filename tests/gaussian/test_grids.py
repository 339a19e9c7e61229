"""Draws on even grids, against the dense covariance."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from distributions import GaussianProcess
from distributions.kernels import RBF, Constant, Linear, Matern, Periodic, RationalQuadratic
from distributions.processes.gaussian import draws, grid_draws
from distributions.processes.gaussian.circulant import embed
from distributions.processes.gaussian.grid import covariances, find_grid, find_thinning
from distributions.processes.gaussian.scales import LongRange


def mesh(*sides):
    return np.stack(np.meshgrid(*sides), axis=-1).reshape(-1, len(sides))


LINE, PLANE = np.linspace(0, 1, 30), mesh(np.linspace(0, 1, 6), np.linspace(3, 2, 5))


@pytest.fixture
def small_is_large(monkeypatch):
    """Sends a few points down the paths meant for many."""
    monkeypatch.setattr(draws, "FEW", 10)
    monkeypatch.setattr(grid_draws, "FEW", 10)


@pytest.mark.usefixtures("small_is_large")
@pytest.mark.parametrize(
    ("kernel", "at"),
    [
        (RBF(0.03, 2), LINE),
        (RBF(0.1), np.delete(LINE, [3, 4, 20])[::-1]),
        (RBF(30), 1.7e9 + 60 * np.arange(30)),
        (RBF(3), np.linspace(0, 1, 200)),
        (Periodic(0.07, 2), LINE),
        (Matern(0.5, 0.2) * RBF(0.1) + Linear() + 2, LINE),
        (Matern(1.5, [0.05, 0.1]), PLANE),
        (Matern(0.5, 0.1), mesh(LINE, [2.0])),
        (Constant(2) * RBF([1, 2]) * Periodic([0.3, 0.7]), PLANE),
        ((RBF(2) + 1) * RBF([1, 2]), PLANE),
        (RBF([1, 2, 0.5]), mesh([0, 1, 2], [0, 1], [0, 1, 2, 3])),
    ],
)
def test_exact_covariance(covariance_of_draws, kernel, at):
    assert_allclose(covariance_of_draws(GaussianProcess(kernel), at)[1], kernel(at), atol=1e-11)


@pytest.mark.usefixtures("small_is_large")
@pytest.mark.parametrize("z", [np.linspace(0, 1, 200), np.linspace(0, 1, 55) ** 2])
def test_exact_covariance_of_a_smooth_posterior(covariance_of_draws, z):
    post = GaussianProcess(RBF(2)).condition(LINE, np.sin(LINE), 0.1)
    mean, cov = covariance_of_draws(post, z)
    assert_allclose(mean, post.mean(at=z), atol=1e-13)
    assert_allclose(cov, post.cov(at=z), atol=1e-11)


@pytest.mark.parametrize(
    "kernel",
    [
        Matern(0.5, 50, 3),
        Matern(1.5, [0.5, 4]),
        Matern(2.5, 0.3),
        RationalQuadratic(0.01, 0.1),
        RationalQuadratic(1e4, 0.5),
    ],
)
def test_long_range_and_the_rest_add_up(kernel):
    grid = find_grid(mesh(np.linspace(0, 1, 40), np.linspace(0, 2, 30)))[0]
    long = LongRange(kernel, grid)
    spectrum = embed(long.rest, grid, kernel.variance)
    torus = [2 * (n - 1) for n in spectrum.shape]
    whole = np.concatenate([spectrum, spectrum[-2:0:-1]])
    rest = np.fft.irfftn(whole, torus, axes=(0, 1))[:40, :30].ravel()
    lags = grid.offsets()
    assert_allclose(rest + covariances(long.terms, lags), covariances(kernel, lags), atol=1e-10)


@pytest.mark.usefixtures("small_is_large")
@pytest.mark.parametrize(
    ("kernel", "at"),
    [
        (Matern(1.5, 2), mesh(np.linspace(0, 1, 30), np.linspace(0, 1, 20))),
        (RationalQuadratic(0.5, 0.01), np.linspace(0, 1, 700)),
        (Matern(0.5, 30) * Periodic(0.013), np.linspace(0, 1, 700)),
    ],
)
def test_whitened_draws_are_standard_normal(kernel, at):
    chosen = np.random.default_rng(1).choice(len(at), 40, replace=False)
    sample = GaussianProcess(kernel).rvs(200, at=at, rng=1)[:, chosen]
    white = np.linalg.solve(np.linalg.cholesky(kernel(at[chosen])), sample.T)
    assert stats.kstest(white.ravel(), "norm").pvalue > 1e-3
    assert abs(white.var() - 1) < 0.06


@pytest.mark.parametrize(
    "kernel", [Matern(0.5, 5), Matern(2.5, 0.2), RBF(0.01), Periodic([0.1] * 2)]
)
def test_a_grid_too_large_for_a_dense_factor(kernel):
    side = np.linspace(0, 1, 500)
    field = GaussianProcess(kernel).rvs(at=mesh(side, side), rng=1).reshape(500, 500)
    lags = kernel([[0, 0]], [[0, 0], [side[1], 0], [side[2], 0]])[0]
    bends = np.mean(np.diff(field, 2) ** 2)
    assert bends == pytest.approx(lags @ [6, -8, 2], rel=0.9 if type(kernel) is Periodic else 0.1)


def test_what_is_not_a_grid_or_not_smooth():
    assert find_grid(LINE + 1e-6 * (np.arange(30) == 7)) is None
    assert find_grid(LINE.astype(np.float32).astype(float))[0].shape == (30,)
    assert find_grid(np.array([0, 4e6, 8e6 + 1, 12e6])) is None
    assert find_grid(np.c_[LINE, LINE]) is None
    grid = find_grid(np.arange(1000.0))[0]
    assert find_thinning(Periodic(2), grid) is None  # constant at every second point
    assert find_thinning(Matern(0.5, 1e6), grid) is None
