"""Each kernel's formula, their algebra, and what they refuse."""

import math
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special

from distributions import GaussianProcess
from distributions.kernels import RBF, Constant, Custom, Linear, Matern, Periodic, RationalQuadratic

A, B = np.random.default_rng(1).normal(size=(2, 7, 2))


def distance(a, b, length=1.0):
    return np.linalg.norm((a - b) / length)


def bessel_matern(nu, r):
    t = math.sqrt(2 * nu) * r
    return 2 ** (1 - nu) / special.gamma(nu) * t**nu * special.kv(nu, t)


def bump(a, b, width):
    return np.exp(-(((a[:, None] - b) / width) ** 2).sum(-1))


FORMULAS = [
    (RBF(1.3, 2), lambda a, b: 2 * math.exp(-(distance(a, b, 1.3) ** 2) / 2)),
    (RBF([1, 3]), lambda a, b: math.exp(-(distance(a, b, [1, 3]) ** 2) / 2)),
    (Matern(0.5, [2, 3]), lambda a, b: bessel_matern(0.5, distance(a, b, [2, 3]))),
    (Matern(1.5, 0.7, 3), lambda a, b: 3 * bessel_matern(1.5, distance(a, b, 0.7))),
    (Matern(2.5, [2, 1]), lambda a, b: bessel_matern(2.5, distance(a, b, [2, 1]))),
    (RationalQuadratic(0.8, 2), lambda a, b: (1 + distance(a, b, 2) ** 2 / 1.6) ** -0.8),
    (Periodic(30, 2), lambda a, b: math.exp(-(math.sin(math.pi * distance(a, b) / 30) ** 2) / 2)),
    (Periodic([1, 3], 2), lambda a, b: math.exp(-sum(np.sin(np.pi * (a - b) / [1, 3]) ** 2) / 2)),
    (3 * (Linear(2) + 1) * Constant(0.5) / 2, lambda a, b: 0.75 * (2 * a @ b + 1)),
    (
        Custom(bump, 2, width=3) * Linear(),
        lambda a, b: 2 * math.exp(-(distance(a, b, 3) ** 2)) * a @ b,
    ),
]


@pytest.mark.parametrize(("kernel", "formula"), FORMULAS)
def test_formula_diagonal_and_pickle(kernel, formula):
    assert_allclose(kernel(A, B), [[formula(a, b) for b in B] for a in A], rtol=1e-12)
    assert_allclose(kernel.diagonal(A), kernel(A).diagonal(), rtol=1e-15)
    assert pickle.loads(pickle.dumps(kernel)) == kernel


@pytest.mark.parametrize(
    ("kernel", "x"),
    [
        *((kernel, A) for kernel, _ in FORMULAS if kernel != Periodic(30, 2)),
        *((Matern(nu, 0.6, 2), A[:, 0]) for nu in (0.5, 1.5, 2.5)),
        (Constant(3) * Matern(1.5), A[:, 0]),
        (RBF(2) * Periodic(0.7, 1.2) + RationalQuadratic(), np.linspace(0, 9, 300)),
    ],
)
def test_gradient_matches_differences(kernel, x):
    y, noise = np.cos(np.arange(len(x))), np.linspace(0.1, 0.3, len(x))

    def loglik(name, factor):
        if name == "noise":
            return GaussianProcess(kernel).logpdf(y, at=x, noise=noise * factor)
        moved = kernel.replace(**{name: kernel.params[name] * factor})
        return GaussianProcess(moved).logpdf(y, at=x, noise=noise)

    value, slopes = GaussianProcess(kernel).logpdf_and_gradient(y, at=x, noise=noise)
    assert value == pytest.approx(loglik("noise", 1), rel=1e-13)
    assert list(slopes) == [*kernel.params, "noise"]
    for name, slope in slopes.items():
        expected = (loglik(name, math.exp(1e-6)) - loglik(name, math.exp(-1e-6))) / 2e-6
        assert slope == pytest.approx(expected, rel=1e-6, abs=1e-6), name


@pytest.mark.parametrize("d", [1, 3])
def test_timestamps_do_not_cancel(d):
    offsets = np.zeros((3, d))
    offsets[:, 0] = 0, 1, 60
    expected = [1, math.exp(-1 / 7200), math.exp(-0.5)]
    assert_allclose(RBF(60)(1.7e9 + offsets)[0], expected, rtol=1e-15)


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_extreme_units(unit):
    assert_allclose(Matern(2.5, unit)(A * unit, B * unit), Matern(2.5)(A, B), rtol=1e-13)


@pytest.mark.parametrize("kernel", [RBF(1e-200), Matern(2.5, 1e-200), RationalQuadratic(9, 1e-200)])
def test_overflowing_distances_give_zero(kernel):
    assert kernel([0, 1e200]).tolist() == kernel([[0, 0], [1e200, 1]]).tolist() == [[1, 0], [0, 1]]


def test_names_scaling_and_repr():
    kernel = np.float64(4) * RBF(2) * Periodic(fixed="period") + sum([RBF([1, 2])])
    assert dict(kernel.params) == {
        "rbf1.length": 2, "rbf1.variance": 4,
        "periodic.period": 1, "periodic.length": 1, "periodic.variance": 1,
        "rbf2.length[0]": 1, "rbf2.length[1]": 2, "rbf2.variance": 1,
    }  # fmt: skip
    assert eval(repr(kernel)) == kernel
    with pytest.raises(AttributeError, match="immutable"):
        RBF().length = 2


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: RBF(0), "RBF: length must be .* got 0.0"),
        (lambda: RBF([1, -2]), "length .* -2.0 at index 1"),
        (lambda: RBF([[1, 2]]), "length must be a number, or one per dimension"),
        (lambda: Matern(variance=math.nan), "Matern: variance .* nan"),
        (lambda: Matern(nu=2), "nu must be 0.5, 1.5 or 2.5"),
        (lambda: Periodic(period=math.inf), "period"),
        (lambda: RationalQuadratic(alpha=-1), "alpha"),
        (lambda: -1 * RBF(), "multiplier"),
        (lambda: RBF(fixed={"period"}), "cannot fix 'period'"),
        (lambda: RBF().replace(scale=1), "'scale' is not a hyperparameter"),
        (lambda: RBF([1, 2, 3])(A), r"3 values of length.*\(7, 2\)"),
        (lambda: RBF()(A, [1, 2]), r"x2 has shape \(2,\), but x1 has shape \(7, 2\)"),
        (lambda: RBF()([0, math.nan]), "x1 holds 1 NaN"),
        (lambda: Custom(np.minimum)([1, 2]), r"must return their \(n, m\) matrix"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
