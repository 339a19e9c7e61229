"""The O(n) solver, against the dense one and against 120-digit arithmetic."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from distributions import GaussianProcess
from distributions.kernels import Constant, Matern
from distributions.processes.gaussian.markov import lanes, solver

every_nu = pytest.mark.parametrize("nu", [0.5, 1.5, 2.5])


@pytest.fixture(autouse=True)
def filter_even_a_few_points(monkeypatch):
    monkeypatch.setattr(solver, "LIKELIHOODS_FROM", 0)


def assert_agrees_with_dense(kernel, n, noise):
    """A second, constant, input changes nothing but the solver."""
    rng, gp = np.random.default_rng(n), GaussianProcess(kernel, mean=0.5)
    x, y = rng.uniform(0, 20, n).round(2), rng.normal(size=n)  # unsorted, with repeats
    z = np.concatenate([rng.uniform(-3, 23, 20), x[:2], x[:1]])
    x2, z2 = np.c_[x, 0 * x], np.c_[z, 0 * z]
    fast = gp.condition(x[: n // 2], y[: n // 2], noise[: n // 2])
    fast, dense = (
        fast.condition(x[n // 2 :], y[n // 2 :], noise[n // 2 :]),
        gp.condition(x2, y, noise),
    )
    assert (fast.solver, dense.solver) == ("markov", "dense")
    assert_allclose(fast.mean(at=z), dense.mean(at=z2), atol=1e-9)
    assert_allclose(fast.var(at=z), dense.var(at=z2), atol=1e-11)
    assert_allclose(fast.cov(at=z), dense.cov(at=z2), atol=1e-11)
    (value, slopes), expected = (gp.logpdf_and_gradient(y, at=at, noise=noise) for at in (x, x2))
    assert gp.logpdf(y, at=x, noise=noise) == pytest.approx(expected[0], rel=1e-10)
    assert gp.logpdf([y, y], at=x, noise=noise) == pytest.approx([expected[0]] * 2, rel=1e-10)
    assert value == pytest.approx(expected[0], rel=1e-10)
    assert slopes == pytest.approx(expected[1], rel=1e-7, abs=1e-7)


@every_nu
@pytest.mark.parametrize("n", [1, 2, 37, 701])
def test_agrees_with_dense(nu, n):
    assert_agrees_with_dense(Matern(nu, 1.5, 2), n, np.full(n, 0.1))
    assert_agrees_with_dense(Matern(nu, 0.2, 2), n, np.geomspace(1e-3, 1e3, n))


def test_sums_agree_with_dense():
    kernel = Matern(1.5, 5) + Constant(2) * Matern(0.5, 0.3) + 4
    assert_agrees_with_dense(kernel, 900, np.full(900, 0.1))


BASE = np.sort(np.random.default_rng(1).uniform(0, 5, 18))


def pairs(gap):
    return (BASE[::2, None] + [0, gap]).ravel()


@every_nu
@pytest.mark.parametrize(
    ("x", "length", "noise", "tolerance"),
    [
        pytest.param(BASE, 1, 0, 1e-12, id="no noise"),
        pytest.param(BASE, 1e8, 1e-4, 1e-12, id="long"),
        pytest.param(pairs(1e-14), 1, 0.01, 1e-12, id="close"),
        pytest.param(pairs(1e-14), 1, [0.01, 0] * 9, 1e-12, id="exact just after noisy"),
        pytest.param(pairs(0), 1, [0, 0.01] * 9, 1e-12, id="exact and noisy at one point"),
        pytest.param(BASE, 1, np.geomspace(1e-20, 1e20, 18), 1e-12, id="uneven noise"),
        # In these, a change in the last digit of y moves the true answer by about the tolerance.
        pytest.param(BASE, 1e3, 0, 1e-8, id="long, no noise"),
        pytest.param(pairs(1e-8), 1, 0, 1e-7, id="close, no noise"),
    ],
)
def test_stays_accurate_where_a_dense_factor_fails(exact_matern, nu, x, length, noise, tolerance):
    y = np.sin(x / length + 0.3) + np.sqrt(noise) * np.cos(np.arange(18))
    z = np.array([-1, x[4] - 1e-15, x[7] + 1e-13, 2.2, 3.3, 7])
    loglik, mean, cov = exact_matern(nu, length, x, y, noise, z)
    prior = GaussianProcess(Matern(nu, length))
    post = prior.condition(x, y, noise)
    assert prior.logpdf(y, at=x, noise=noise) == pytest.approx(loglik, rel=tolerance)
    assert_allclose(post.mean(at=z), mean, rtol=0, atol=tolerance)
    assert_allclose(post.var(at=z), cov.diagonal(), rtol=tolerance)
    assert_allclose(post.cov(at=z), cov, rtol=0, atol=1e-11 * cov.max())


@every_nu
@pytest.mark.parametrize("length", [0.3, 1e4])
def test_lanes_of_several_close_points_with_little_noise(exact_matern, monkeypatch, nu, length):
    monkeypatch.setattr(lanes, "WIDEST", 5)
    x = (BASE[::3, None] + [0, 1e-9, 1e-4]).ravel()
    y = np.sin(x / length + 0.3) + 5e-4 * np.cos(np.arange(18))
    found = GaussianProcess(Matern(nu, length)).logpdf(y, at=x, noise=2e-7)
    assert found == pytest.approx(exact_matern(nu, length, x, y, 2e-7, [])[0], rel=1e-12)


def test_a_long_series_against_the_autoregression():
    rng = np.random.default_rng(1)
    x, gp = np.cumsum(rng.exponential(size=200_001)), GaussianProcess(Matern(0.5, 50, 4))
    y, carried = gp.rvs(at=x, rng=rng), np.exp(-np.diff(x) / 50)
    steps = stats.norm(carried * y[:-1], 2 * np.sqrt(-np.expm1(-np.diff(x) / 25)))
    expected = stats.norm(0, 2).logpdf(y[0]) + steps.logpdf(y[1:]).sum()
    assert gp.logpdf(y, at=x) == pytest.approx(expected, rel=1e-12)
    assert stats.kstest(steps.cdf(y[1:]), "uniform").pvalue > 1e-3
    post = gp.condition(x, y)
    assert_allclose(post.mean(at=x), y, rtol=0, atol=1e-14)
    assert not post.var(at=x).any()


@every_nu
def test_prior_draws_have_the_kernel_as_covariance(covariance_of_draws, nu):
    z, kernel = np.array([3, 0, 1e-9, 0, 40, 2.5, 1]), Matern(nu, 2, 3)
    assert_allclose(covariance_of_draws(GaussianProcess(kernel), z)[1], kernel(z), atol=1e-14)


@every_nu
@pytest.mark.parametrize("m", [20, 600])
def test_posterior_draws(nu, m):
    rng = np.random.default_rng(1)
    post = GaussianProcess(Matern(nu, 0.5)).condition(BASE, np.sin(BASE), [0, 0.1] * 9)
    z = rng.uniform(-1, 6, m)
    root = np.linalg.cholesky(post.cov(at=z[:12]))
    white = np.linalg.solve(root, (post.rvs(150, at=z, rng=rng) - post.mean(at=z))[:, :12].T)
    assert stats.kstest(white.ravel(), "norm").pvalue > 1e-3
    assert abs(white.var() - 1) < 0.12
    assert_allclose(post.rvs(at=np.append(z, BASE[0]), rng=rng)[-1], np.sin(BASE[0]), atol=1e-12)
