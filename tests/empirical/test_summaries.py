import pickle
import statistics
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from shared_data import answer, column

from distributions import Discrete, cut, density, ecdf, hist, pretty, quantile, summary, table

DATA = {
    "cats": column("cats", "Hwt"),
    "sp500": column("sp500", "return_pct"),
    "galaxies": column("galaxies", "velocity"),
    "danish": column("danish", "loss"),
    "rain": column("seattle_rain", "precipitation"),
}
UNITS = [1, 1e-8, 1e8, 1e-200, 1e200]
NUMPY_METHODS = [
    "inverted_cdf", "averaged_inverted_cdf", "closest_observation", "interpolated_inverted_cdf",
    "hazen", "weibull", "linear", "median_unbiased", "normal_unbiased",
]  # fmt: skip


@pytest.mark.parametrize("unit", UNITS)
@pytest.mark.parametrize("name", DATA)
class TestAgainstR:
    def test_summary(self, name, unit):
        described, expected = summary(DATA[name] * unit), answer(f"{name}_summary")
        assert described.n == expected["n"]
        assert_allclose(described.sd / unit, expected["var"] ** 0.5, rtol=1e-14)
        for key in ("mean", "median", "iqr", "min", "max"):
            assert_allclose(getattr(described, key) / unit, expected[key], rtol=1e-14)

    def test_quantiles(self, name, unit):
        expected = answer(f"{name}_quantiles")
        for k in range(1, 10):
            found = quantile(DATA[name] * unit, expected["probs"], type=k)
            assert_allclose(found / unit, expected[f"type{k}"], rtol=1e-13)

    def test_hist(self, name, unit):
        for rule, expected in answer(f"{name}_hist").items():
            found = hist(DATA[name] * unit, int(rule) if rule.isdigit() else rule)
            # R steps from its first edge, and so has 0.1999999999999993 for 0.2.
            assert_allclose(found.breaks / unit, expected["breaks"], rtol=1e-15, atol=2e-15)
            assert found.counts.tolist() == expected["counts"]
            assert_allclose(found.density @ np.diff(found.breaks), 1)


@pytest.mark.parametrize("k", range(1, 10))
@pytest.mark.parametrize("n", [1, 2, 7, 5003])
def test_quantiles_agree_with_numpy_on_both_routes(n, k):
    x = np.random.default_rng(n).normal(size=n)
    for probs in ([0.713, 0, 1, 0.713, 1e-5], [[0.99999, 0.31]], 0.417, np.arange(12) / 11.3):
        expected = np.quantile(x, probs, method=NUMPY_METHODS[k - 1])
        assert_allclose(quantile(x, probs, k), expected, rtol=1e-11, strict=True)


def test_a_probability_on_a_step_is_not_pushed_past_it_by_rounding():
    x = np.arange(1, 101)
    assert_array_equal(quantile(x, x / 100, type=1), x)
    assert_array_equal(quantile(x, x[:-1] / 100, type=2), x[:-1] + 0.5)
    assert_array_equal(ecdf(x).ppf(x / 100), x)


def test_extreme_and_constant_data():
    assert quantile([-1.7e308, 1.7e308], 0.5) == 0
    assert summary([1.7e308, 1.7e308]).mean == 1.7e308
    described = summary([0.1] * 40_000)
    assert (described.mean, described.sd, described.iqr) == (0.1, 0, 0)
    assert np.isnan(summary([3]).var)


def test_a_long_shifted_sample_keeps_its_variance():
    x = 1e12 + np.sort(np.random.default_rng(1).normal(size=40_000))
    assert_allclose(summary(x).var, statistics.variance(x.tolist()), rtol=1e-14)
    assert summary(x).mean == float(sum(map(Fraction, x.tolist())) / x.size)


def test_a_printed_summary_shows_the_spread_of_shifted_data():
    assert "1000006.3" in repr(summary(DATA["cats"] + 1e6))


@pytest.mark.parametrize(
    ("x", "n", "expected"),
    [
        ([6.3, 20.5], 5, [5, 10, 15, 20, 25]),
        ([0, 1], 5, [0, 0.2, 0.4, 0.6, 0.8, 1]),
        ([-0.03, 0.3], 3, [-0.1, 0, 0.1, 0.2, 0.3]),
        ([1234, 1239], 2, [1234, 1236, 1238, 1240]),
    ],
)
def test_pretty_gives_the_floats_that_users_type(x, n, expected):
    assert pretty(x, n).tolist() == expected


def test_hist_edges():
    assert hist([0, 1, 1, 2], [0, 1, 2]).counts.tolist() == [3, 1]
    assert hist([0, 1, 1, 2], [2, 0, 1], right=False).counts.tolist() == [1, 3]
    assert hist([0.1 + 0.2, 0.5], [0, 0.3, 0.6]).counts.tolist() == [1, 1]
    assert hist([-5, 1e-3, 9], [-np.inf, 0, np.inf]).counts.tolist() == [1, 2]
    assert hist([0.5, 1.01, 1e9], [0, 1, 1e9]).counts.tolist() == [1, 2]
    assert hist([3, 1, 9], [0, 2, 4, 6, 10], weights=[2, 5, 0.5]).counts.tolist() == [5, 2, 0, 0.5]


@pytest.mark.parametrize("rule", ["sturges", "scott", "fd", 7])
@pytest.mark.parametrize(
    "x",
    [
        [0],
        [5, 5],
        [-3e-9] * 3,
        [1, 1 + 2e-16],
        [0] * 99 + [1],
        [1e15 + 1, 1e15 + 9],
        [0, 5e-324],
        [1e17, 1e17 + 208],
    ],
)
def test_hist_counts_every_value_of_awkward_data(x, rule):
    found = hist(x, rule)
    assert found.counts.sum() == len(x) and (np.diff(found.breaks) > 0).all()


def test_ecdf():
    observed, expected = ecdf(DATA["cats"]), answer("cats_ecdf")
    assert isinstance(observed, Discrete)
    assert observed(expected["q"]).tolist() == expected["F"]
    assert ecdf([3, 1, 2], weights=[1, 2, 0]) == ecdf([1, 1, 3])


def test_ecdf_leaves_its_input_alone():
    x, weights = np.array([1.0, 2.0]), np.array([1.0, 3.0])
    observed = ecdf(x, weights=weights)
    x[0] = weights[0] = 9
    assert observed(1) == 0.25


@pytest.mark.parametrize("form", [list, iter, np.array, pd.Series, pd.Categorical, pl.Series])
def test_table_of_text(form):
    sexes, expected = table(form(column("cats", "Sex").tolist())), answer("cats_sex_table")
    assert dict(sexes) == {"F": expected["F"], "M": expected["M"]}
    assert np.asarray(sexes).tolist() == [47, 97]


@pytest.mark.parametrize(
    "x", [[1, np.nan, 1], ["a", np.nan, "a"], ["a", None, "a"], pd.Series(["a", pd.NA, "a"])]
)
def test_table_of_missing_values(x):
    with pytest.raises(ValueError, match="1 NaN or None among 3"):
        table(x)
    assert table(x, na_rm=True).counts.tolist() == [2]


def test_table_keeps_large_integers_apart_and_skips_masked_rows():
    assert len(table([2**60, 2**60 + 1])) == 2
    assert dict(table(np.ma.array([1, 2, 2], mask=[1, 0, 0]))) == {2: 2}


def test_cut():
    x = [0, 1, 5, 10, 11]
    assert list(cut(x, [0, 5, 10])) == [None, "(0,5]", "(0,5]", "(5,10]", None]
    assert list(cut(x, [0, 5, 10], right=False)) == ["[0,5)", "[0,5)", "[5,10)", None, None]
    assert cut(x, [0, 5, 10], include_lowest=True)[0] == "[0,5]"
    assert cut(x, [0, 5, 10], right=False, include_lowest=True)[3] == "[5,10]"
    assert list(cut(x, [-np.inf, 5, np.inf], ["low", "high"])) == ["low"] * 3 + ["high"] * 2
    assert cut([0, 10], 2).levels == ("(-0.01,5]", "(5,10.01]")
    assert cut([1, np.nan, 7], [0, 5, 10], na_rm=True).codes.tolist() == [0, -1, 1]
    assert cut(np.ma.array([1, 2], mask=[1, 0]), [0, 5]).codes.tolist() == [-1, 0]


def test_a_table_of_intervals_keeps_the_empty_ones():
    expected = answer("cats_hist")["Sturges"]
    assert table(cut(DATA["cats"], expected["breaks"])).counts.tolist() == expected["counts"]


@pytest.mark.parametrize("describe", [summary, table, ecdf, hist, density, lambda x: cut(x, 3)])
def test_results_pickle_and_missing_data_raise(describe):
    result = describe(DATA["cats"])
    assert repr(pickle.loads(pickle.dumps(result))) == repr(result)
    with pytest.raises(ValueError, match="2 NaN"):
        describe([1, 2, np.nan, np.nan])
    with pytest.raises(ValueError, match="empty"):
        describe([])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: quantile([1], 50), r"probs must lie in \[0, 1\], got 50"),
        (lambda: quantile([1], np.nan), "probs"),
        (lambda: quantile([1], 0.5, 10), "type"),
        (lambda: hist([1, 2, 30], [0, 10]), "leave out 1 of 3"),
        (lambda: hist([1, 2], "rice"), "sturges"),
        (lambda: hist([1, 2], 2.5), "whole number"),
        (lambda: hist([1, 2], 10**9), "at most 1,000,000"),
        (lambda: hist([1, 2], [0, 3, 3]), "distinct"),
        (lambda: hist([1, 2], [0, 3, np.nan]), "distinct"),
        (lambda: cut([1, 2], [0, 1, 2], ["a"]), "1 labels"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(ValueError, match=message):
        call()
