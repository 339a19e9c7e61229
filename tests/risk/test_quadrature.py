"""The adaptive rule, against integrals and sums that are known exactly."""

import math

import numpy as np
import pytest

from distributions._numeric.quadrature import log_integrals


def total(log_f, *cuts, whole=False):
    return math.exp(log_integrals(lambda x, row: log_f(x), np.array([cuts], float), whole)[0])


@pytest.mark.parametrize(
    ("log_f", "cuts", "wanted"),
    [
        (lambda x: -x, (0, 1e300), 1),
        (lambda x: -np.log(x), (1e-200, 1e200), 400 * math.log(10)),
        (lambda x: 0.01 * np.log(x), (0, 1), 1 / 1.01),
        (lambda x: 0.5 * np.log(1 - x), (-3, 1), 16 / 3),
        (lambda x: np.log(abs(x - 0.3)), (0, 1), 0.29),
        (lambda x: np.log(np.floor(x)), (0, 10.5), 50),
        (lambda x: np.log(x - 1), (1, 1 + 2**-30), 2**-61),
        (lambda x: -((x - 1e6) ** 2), (0, 1e6, 1e12), math.sqrt(math.pi)),
    ],
    ids=["wide", "octaves", "steep end", "root", "kink", "steps", "narrow", "far spike"],
)
def test_integrals(log_f, cuts, wanted):
    assert total(log_f, *cuts) == pytest.approx(wanted, rel=2e-12, abs=0)


@pytest.mark.parametrize("n", [1, 7, 256, 257, 258, 5000, 10**15])
def test_sums_of_any_length(n):
    cubes = total(lambda k: 3 * np.log(k), 1, n + 1, whole=True)
    assert cubes == pytest.approx((n * (n + 1) // 2) ** 2, rel=1e-13)


def test_sums_that_are_far_from_their_integrals():
    assert total(lambda k: -2 * np.log(k), 1, 1e18, whole=True) == pytest.approx(
        np.pi**2 / 6, 1e-14
    )
    assert total(lambda k: np.log(k % 2), 0, 10_000, whole=True) == pytest.approx(5000, rel=1e-14)


def test_rows_are_independent_and_survive_underflow():
    shifts = np.array([0.0, -5000.0, 5000.0, 0.0])
    cuts = np.array([[0, 1.0], [0, 1], [0, 1], [2, 2]])
    logs = log_integrals(lambda x, row: x + shifts[row], cuts)
    np.testing.assert_allclose(logs, [*(shifts[:3] + math.log(math.e - 1)), -np.inf], rtol=1e-14)


def test_a_hopeless_integrand_is_nan_after_bounded_work():
    sizes = []

    def wild(x):
        sizes.append(x.size)
        return np.log(1.1 + np.sin(1e9 * x))

    assert math.isnan(total(wild, 0, 1)) and sum(sizes) < 300_000
