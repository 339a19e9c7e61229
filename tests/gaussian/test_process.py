"""The public face of GaussianProcess, on the inputs that break other libraries."""

import math
import pickle
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from distributions import GaussianProcess, validate
from distributions.kernels import RBF, Constant, Linear, Matern, Periodic, RationalQuadratic

X, Y = np.array([3.0, 0, 1, 7, 4, 1]), np.array([1.0, 2, 0, -1, 3, 1])
Z = np.array([5, -1, 1, 2.5, 5, 30])
both_solvers = pytest.mark.parametrize("kernel", [RBF(2, 3), Matern(2.5, 2, 3)])


@both_solvers
def test_posterior_is_direct_conditioning(kernel):
    noise = np.array([0.1, 0, 0.3, 0.2, 0, 0.5])
    post = GaussianProcess(kernel, mean=np.sin).condition(X, Y, noise)
    weights = np.linalg.solve(kernel(X) + np.diag(noise), kernel(X, Z)).T
    mean, cov = np.sin(Z) + weights @ (Y - np.sin(X)), kernel(Z) - weights @ kernel(X, Z)
    assert_allclose(post.mean(at=Z), mean, atol=1e-13)
    assert_allclose(post.cov(at=Z, noise=0.5), cov + 0.5 * np.eye(6), atol=1e-13)
    law = stats.norm(mean, np.sqrt(cov.diagonal() + 0.5))
    assert_allclose(post.ppf(0.975, at=Z, noise=0.5), law.ppf(0.975), rtol=1e-12)
    assert_allclose(post.cdf(9, at=Z, noise=0.5, lower_tail=False, log_p=True), law.logsf(9))
    values = np.random.default_rng(1).normal(size=(2, 3, 6))
    joint = stats.multivariate_normal(mean, cov + 0.5 * np.eye(6))
    assert_allclose(post.pdf(values, at=Z, noise=0.5), joint.pdf(values), rtol=1e-11)


@both_solvers
def test_conditioning_again_is_conditioning_once(kernel):
    first = GaussianProcess(kernel, 1).condition(X[:2], Y[:2], 0.1)
    before = first.mean(at=Z)
    twice = first.condition(X[2], Y[2]).condition([], []).condition(X[3:], Y[3:], 0.2)
    once = GaussianProcess(kernel, 1).condition(X, Y, [0.1, 0.1, 0, 0.2, 0.2, 0.2])
    assert_allclose(twice.mean(at=Z), once.mean(at=Z), atol=1e-13)
    assert_allclose(twice.cov(at=Z), once.cov(at=Z), atol=1e-13)
    assert_array_equal(first.mean(at=Z), before)
    assert_array_equal(twice.data.x, X)


def test_many_points_predicted_at_once():
    rng, kernel = np.random.default_rng(1), Matern(2.5, 0.7)
    x, z = rng.uniform(0, 5, (131, 2)), rng.uniform(0, 5, (700, 2))
    post = GaussianProcess(kernel).condition(x, np.sin(x[:, 0]), 0.01)
    cov = kernel(z) - kernel(z, x) @ np.linalg.solve(kernel(x) + 0.01 * np.eye(131), kernel(x, z))
    assert_allclose(post.cov(at=z), cov, atol=1e-13)
    assert_allclose(post.var(at=z), cov.diagonal(), atol=1e-13)


def test_exact_repeats():
    post = GaussianProcess(1e8 * RBF(length=1)).condition([0, 0], [1, 1])
    assert post.mean(at=1) == pytest.approx(math.exp(-0.5), rel=1e-14)
    assert post.std(at=1) == pytest.approx(1e4 * math.sqrt(1 - math.exp(-1)), rel=1e-14)
    assert post.condition(0, 1).std(at=1) == post.std(at=1)


@both_solvers
def test_a_clash_is_named(kernel):
    message = r"x = 0.0 is repeated with different values, y = 1.0 and y = 2.0"
    with pytest.raises(ValueError, match=message):
        GaussianProcess(kernel).condition([0, 5, 0], [1, 7, 2])
    with pytest.raises(ValueError, match=message):
        GaussianProcess(kernel).condition([0], [1]).condition([0], [2])


@pytest.mark.parametrize("scale", [1e-30, 1.0, 1e30])
@pytest.mark.parametrize("kernel", [RBF(), RationalQuadratic(), Periodic(2 * np.pi)])
def test_smooth_kernel_on_a_fine_grid_without_noise(kernel, scale):
    x, z = np.linspace(0, 5, 400), np.linspace(0, 5, 77)
    prior = GaussianProcess(scale**2 * kernel)
    post = prior.condition(x[::2], scale * np.sin(x[::2]))
    post = post.condition(x[1::2], scale * np.sin(x[1::2]))
    assert 0 < post.jitter < 1e-12
    assert_allclose(post.mean(at=z) / scale, np.sin(z), atol=1e-7)
    assert_allclose(post.rvs(at=z, rng=1) / scale, np.sin(z), atol=3e-6)
    variances = np.append(post.var(at=z), post.cov(at=z).diagonal()) / scale**2
    assert ((variances >= 0) & (variances < 1e-12)).all()


@pytest.mark.parametrize("n", range(16, 26))
def test_a_factor_that_only_just_exists_is_not_trusted(n):
    x, prior = np.linspace(0, 5, n), GaussianProcess(RBF())
    halves = prior.condition(x[::2], np.sin(x[::2])).condition(x[1::2], np.sin(x[1::2]))
    for post in (prior.condition(x, np.sin(x)), halves):
        assert np.linalg.eigvalsh(post.cov(at=np.linspace(-3, 8, 100)))[0] > -1e-9


def test_no_jitter_unless_needed_and_a_warning_if_it_hides_a_misfit():
    assert GaussianProcess(RBF()).condition([0, 1, 2], [1, 2, 3]).jitter == 0
    with pytest.warns(RuntimeWarning, match="misses y by 0.5"):
        GaussianProcess(Periodic()).condition([0, 1], [1, 2])


def test_kernels_of_low_rank_or_no_variance():
    x = np.arange(5.0)
    line = GaussianProcess(Linear() + Constant()).condition(x, 2 * x + 1)
    assert line.mean(at=10) == pytest.approx(21, abs=1e-9)
    brownian = GaussianProcess(np.minimum.outer)
    assert brownian.rvs(at=x, rng=1)[0] == 0
    assert brownian.condition([0, 1], [0, 2]).var(at=0.25) == pytest.approx(0.25 * 0.75)


@both_solvers
def test_timestamps(kernel):
    plain = GaussianProcess(kernel).condition(X, Y, 0.1)
    stamped = GaussianProcess(kernel.replace(length=60)).condition(1.7e9 + 30 * X, Y, 0.1)
    assert_allclose(stamped.mean(at=1.7e9 + 30 * Z), plain.mean(at=Z), atol=1e-13)
    assert_allclose(stamped.cov(at=1.7e9 + 30 * Z), plain.cov(at=Z), atol=1e-13)


@both_solvers
@pytest.mark.parametrize(
    "form", [list, pd.Series, pl.Series, pd.DataFrame, np.float32, np.uint8, np.ma.array, np.vstack]
)
def test_other_forms_of_input(kernel, form):
    gp = GaussianProcess(kernel)
    post = gp.condition(form(X), form(Y + 1), 0.1)
    assert_array_equal(post.mean(at=Z), gp.condition(X, Y + 1, 0.1).mean(at=Z))
    assert gp.pdf(form(Y + 1), at=form(X), noise=1) == gp.pdf(Y + 1, at=X, noise=1)


@both_solvers
def test_shapes_copies_and_pickles(kernel):
    x, y, noise = np.sort(X), Y.copy(), np.full(6, 0.1)
    post = GaussianProcess(kernel).condition(x, y, noise)
    x[:] = y[:] = noise[:] = post.data.x[:] = 9
    expected = GaussianProcess(kernel).condition(np.sort(X), Y, 0.1).mean(at=Z)
    assert_allclose(post.mean(at=Z), expected, atol=1e-14)
    assert_array_equal(pickle.loads(pickle.dumps(post)).rvs(at=Z, rng=1), post.rvs(at=Z, rng=1))
    assert_allclose(post.replace(mean=5).mean(at=1e3), 5)
    for gp in (GaussianProcess(kernel), post):
        assert {type(f(at=1)) for f in (gp.mean, gp.var, gp.std, gp.rvs)} == {float}
        assert gp.rvs((2, 3), at=Z).shape == (2, 3, 6)
        assert_allclose(gp.pdf([1, 2], at=5), gp.marginal(at=5).pdf([1, 2]), rtol=1e-12)
        assert gp.rvs(0, at=Z).shape == (0, 6)
        assert gp.rvs(2, at=[]).shape == (2, 0)
        assert gp.mean(at=[]).shape == gp.std(at=[]).shape == (0,)
        assert gp.cov(at=[]).shape == (0, 0)
        assert gp.pdf([], at=[]) == 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda gp: gp.condition(X, Y[:4]), r"y has shape \(4,\) and x has shape \(6,\)"),
        (lambda gp: gp.condition([1, 2], [np.nan, np.nan]), "y holds 2 NaN values"),
        (lambda gp: gp.condition([1, np.inf], [1, 2]), "x holds 1 infinite"),
        (lambda gp: gp.condition([1, 2], np.ma.array([1, 2], mask=[0, 1])), "y holds 1 masked"),
        (lambda gp: gp.condition(X, Y, -1), "noise is a variance"),
        (lambda gp: gp.condition(X, Y, [1, 2]), "one for each of the 6 points"),
        (lambda gp: gp.condition(X, Y, 1).mean(at=np.eye(2)), r"at has shape \(2, 2\)"),
        (lambda gp: gp.rvs(at=np.zeros((2, 2, 2))), r"\(n,\) or \(n, d\)"),
        (lambda gp: gp.replace(mean=np.nan), "mean must be"),
        (lambda gp: gp.replace(mean=lambda x: x[:2]).mean(at=X), "mean function must return"),
        (lambda gp: gp.replace(kernel=Periodic()).rvs(at=np.c_[X, Y] / 3), "a period for each"),
        (lambda gp: gp.replace(kernel=np.add.outer).rvs(at=X), "not positive semi-definite"),
        (lambda gp: gp.replace(kernel=np.subtract.outer).cov(at=X), "not symmetric"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call(GaussianProcess(RBF()))


@pytest.mark.parametrize("method", ["condition", "pdf", "cov", "rvs"])
def test_a_dense_problem_too_large_is_refused(method):
    x, gp = np.random.default_rng(1).random((10**6, 2)), GaussianProcess(Matern())
    arguments = {"condition": (x, x[:, 0], 1), "pdf": (x[:, 0],)}.get(method, ())
    with pytest.raises(MemoryError, match="1,000,000 points needs 8 TB"):
        getattr(gp, method)(*arguments, **({} if method == "condition" else {"at": x, "noise": 1}))


@both_solvers
def test_many_variances_take_little_memory(kernel):
    x, z = np.linspace(0, 9, 100), np.linspace(0, 9, 10**5)
    post = GaussianProcess(kernel).condition(x, np.sin(x), 0.1)
    tracemalloc.start()
    variances = post.var(at=z)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5e7
    assert_allclose(variances[::9999], post.cov(at=z[::9999]).diagonal(), rtol=1e-10)


class WideDraws(GaussianProcess):
    def rvs(self, *args, **options):
        return 1.03 * super().rvs(*args, **options)


class NarrowBands(GaussianProcess):
    def interval(self, confidence, **where):
        return super().interval(confidence - 0.05, **where)


class DeafToNoise(GaussianProcess):
    def condition(self, x, y, noise=0.0):
        return super().condition(x, y, 1.001 * noise)


class ShiftedDensity(GaussianProcess):
    def pdf(self, y, **options):
        return super().pdf(y, **options) + 1e-3


@pytest.mark.parametrize("faulty", [WideDraws, NarrowBands, DeafToNoise, ShiftedDensity])
def test_validation_catches_a_planted_fault(faulty):
    assert not validate.check(faulty(RBF()), rng=1).passed


def test_validation_passes_a_posterior_without_noise():
    x = np.linspace(0, 5, 9)
    assert validate.check(GaussianProcess(RBF()).condition(x, np.sin(x)), rng=1).passed
