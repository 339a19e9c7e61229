"""The finite law, against exact fractions."""

import pickle
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from distributions import Discrete

FLAGS = [{"lower_tail": lower, "log_p": log} for lower in (True, False) for log in (False, True)]


def test_values_are_sorted_merged_and_copied():
    values, probs = np.array([3.0, 1, 2, 1, 9]), np.array([0.2, 0.05, 0.7, 0.05, 0])
    law = Discrete(values, probs)
    values[0] = probs[0] = 7
    assert law.values.tolist() == [1, 2, 3] and law.probs.tolist() == [0.1, 0.7, 0.2]
    assert law.support() == (1, 3) and law.pdf([1, 1.5, 9]).tolist() == [0.1, 0, 0]
    assert eval(repr(law)) == law == pickle.loads(pickle.dumps(law))
    for array in (law.values, law.probs):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0


def test_both_tails_keep_tiny_masses():
    law = Discrete([0, 1, 2, 3], [1e-200, 1, 1e-30, 1e-300])
    assert (law.cdf(0), law.sf(1), law.sf(2)) == (1e-200, 1e-30, 1e-300)
    assert law.logcdf(1) == -1e-30
    assert law.isf([1e-20, 1e-30, 1e-31, 1e-301]).tolist() == [1, 1, 2, 3]


def test_a_long_cdf_does_not_drift():
    n = 10**6
    law = Discrete(np.arange(n), np.full(n, 1 / n))
    k = np.arange(0, n - 1, 997)
    np.testing.assert_allclose(law.cdf(k), (k + 1) / n, rtol=5e-16)
    np.testing.assert_allclose(law.sf(k), (n - 1 - k) / n, rtol=5e-16)


@pytest.mark.parametrize("flags", FLAGS)
def test_quantiles_undo_the_cdf(flags):
    rng = np.random.default_rng(1)
    law = Discrete(rng.normal(size=500), rng.dirichlet(np.ones(500)))
    assert (law.ppf(law.cdf(law.values, **flags), **flags) == law.values).all()


def test_a_step_short_by_rounding_reaches_its_level():
    assert Discrete([1, 2, 3], [0.1, 0.7, 0.2]).ppf([0.8, 0.8 + 1e-12]).tolist() == [2, 3]


@pytest.mark.parametrize(("shift", "unit"), [(0, 1), (2**40, 1), (0, 2.0**-600), (0, 2.0**500)])
def test_moments_in_any_units(shift, unit):
    values, probs = [-2, 0, 1, 7], [Fraction(k, 10) for k in (1, 4, 3, 2)]
    mean = sum(v * p for v, p in zip(values, probs))
    m2, m3, m4 = (float(sum((v - mean) ** r * p for v, p in zip(values, probs))) for r in (2, 3, 4))
    law = Discrete([shift + unit * v for v in values], probs)
    found = [law.mean(), law.std(), law.skewness(), law.kurtosis() + 3]
    wanted = [shift + unit * float(mean), unit * m2**0.5, m3 / m2**1.5, m4 / m2**2]
    np.testing.assert_allclose(found, wanted, rtol=1e-14)


def test_tail_means_split_the_atom():
    law = Discrete([1, 2, 3], [0.1, 0.7, 0.2])
    assert law.tail_mean(0.5, tail="upper") == pytest.approx((0.3 * 2 + 0.2 * 3) / 0.5)
    assert law.tail_mean(0.5, tail="lower") == pytest.approx((0.1 + 0.4 * 2) / 0.5)
    assert law.limited_mean([0, 2, 9]) == pytest.approx([0, 1.9, 2.1])


@pytest.mark.parametrize("size", [10, 5000])
def test_draws_are_integers_if_the_values_are(size):
    assert Discrete([1, 5]).rvs(size, rng=1).dtype == np.int64
    assert set(Discrete([1.5, 5]).rvs(size, rng=1)) == {1.5, 5}


def test_other_forms_of_input():
    law = Discrete(pd.Series([2, 1, 3]), np.float32([0.3, 0.1, 0.6]))
    assert law.cdf([1, 2, 3]) == pytest.approx([0.1, 0.4, 1], rel=1e-7)
    assert Discrete(4.5).ppf(0.3) == 4.5 and Discrete(4.5).var() == 0


@pytest.mark.parametrize(
    ("values", "probs", "message"),
    [
        ([], None, "values must not be empty"),
        ([1, np.nan], None, "values .* nan at index 1"),
        (np.ma.array([1, 2], mask=[0, 1]), None, "values .* at index 1"),
        ([[1, 2]], None, "values must be one-dimensional"),
        ([1, 2], [1], "2 values and 1 probs"),
        ([1, 2], [1.5, -0.5], "probs .* -0.5 at index 1"),
        ([1, 2], [1, 3], "probs must sum to 1, got a sum of 4"),
    ],
)
def test_bad_input_is_named(values, probs, message):
    with pytest.raises(ValueError, match=message):
        Discrete(values, probs)
