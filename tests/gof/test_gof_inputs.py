"""Ordinary input in other forms, and bad input."""

import math
import pickle
from collections import Counter

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import stats

import distributions as d

TESTS = [d.ks_test, d.ad_test, d.cvm_test, d.smooth_test, d.chisq_test]
X = d.Normal().rvs(60, rng=1)
COUNTS = d.Poisson(3).rvs(80, rng=1)


@pytest.mark.parametrize("test", TESTS)
def test_forms_of_data(test):
    wanted, before = repr(test(COUNTS, d.Poisson(3), rng=1)), COUNTS.copy()
    masked = np.ma.array([*COUNTS, 99], mask=[0] * 80 + [1])
    for x in (COUNTS.tolist(), COUNTS.astype("f4"), pd.Series(COUNTS), pl.Series(COUNTS), masked):
        assert repr(test(x, d.Poisson(3), rng=1)) == wanted
    found = test([np.nan, *COUNTS], d.Poisson(3), rng=1, na_rm=True)
    assert repr(pickle.loads(pickle.dumps(found))) == wanted
    assert np.array_equal(COUNTS, before)


@pytest.mark.parametrize("test", TESTS)
def test_forms_of_a_continuous_model(test):
    wanted = test(X, d.Normal(), rng=1)
    for model in (
        d.pnorm,
        d.Normal().cdf,
        stats.norm,
        stats.Normal() if hasattr(stats, "Normal") else stats.norm(),
        lambda q: 0.5 * math.erfc(-q / 2**0.5),
    ):
        found = test(X, model, rng=1)
        assert (found.statistic, found.p_value) == pytest.approx((wanted.statistic, wanted.p_value))


@pytest.mark.parametrize("test", TESTS)
def test_a_function_of_a_count_law_has_its_atoms(test):
    wanted = test(COUNTS, d.Poisson(3), rng=1)
    for found in (test(COUNTS, d.ppois, lambda_=3, rng=1), test(COUNTS, stats.poisson(3), rng=1)):
        assert found.statistic == pytest.approx(wanted.statistic)
        assert abs(found.p_value - wanted.p_value) < 1e-9 + 5 * wanted.mc_se


def test_forms_of_a_second_sample():
    wanted = d.ks_test(X, COUNTS).p_value
    for y in (COUNTS.tolist(), tuple(COUNTS), pd.Series(COUNTS), pl.Series(COUNTS)):
        assert d.ks_test(X, y).p_value == wanted


def test_counts_by_name():
    test = d.chisq_test(Counter("aab" * 20), p={"c": 0.25, "b": 0.25, "a": 0.5})
    assert test.statistic == pytest.approx(stats.chisquare([0, 20, 40], [15, 15, 30]).statistic)


def test_sparse_counts_get_a_valid_p_value():
    """The chi-squared tail is 1e-23, but a count of 1 is there in one table of a hundred."""
    test = d.chisq_test([99, 1], p=[0.9999, 0.0001], rng=1)
    assert test.p_value == pytest.approx(1 - 0.9999**100, abs=4 * test.mc_se)
    pooled = d.chisq_test([1, 2, 30, 40, 1], p=[0.02, 0.06, 0.4, 0.5, 0.02], min_expected=5)
    assert pooled.observed.tolist() == [3, 30, 41]


def test_a_cell_of_no_probability():
    assert d.chisq_test([20, 30, 0], p=[0.5, 0.5, 0]).df == 1
    assert d.chisq_test([20, 30, 1], p=[0.5, 0.5, 0]).p_value == 0


@pytest.mark.parametrize(
    "law", [d.Poisson(3), d.Binomial(4, 0.9), d.Tweedie(1, 3, 1.5), d.Cauchy()]
)
@pytest.mark.parametrize("breaks", [None, 7, "fd", [0, 1, 2, 3, 50]])
def test_bins_cover_everything_and_expect_enough(law, breaks):
    test = d.chisq_test(law.rvs(200, rng=1), law, breaks)
    assert test.observed.sum() == 200
    assert test.expected == pytest.approx(200 * np.diff(law.cdf(test.breaks)))
    assert test.expected.min() > 5 - 1e-6
    assert test.p_value == pytest.approx(stats.chisquare(test.observed, test.expected).pvalue)


@pytest.mark.parametrize("test", TESTS)
@pytest.mark.parametrize(
    ("x", "model", "options", "error", "cause"),
    [
        ([], d.Normal(), {}, ValueError, "empty"),
        ([1, np.nan], d.Normal(), {}, ValueError, "1 NaN"),
        ([1, np.inf], d.Normal(), {}, ValueError, "infinite"),
        (np.ones((3, 2)), d.Normal(), {}, ValueError, "one column"),
        (["a"], d.Normal(), {}, TypeError, "text"),
        (d.table(COUNTS), d.Poisson(3), {}, TypeError, "table of counts"),
        (d.Intervals([0, 1], [1, 2]), d.Normal(), {}, TypeError, "censored"),
        (X, d.Normal, {}, TypeError, "family"),
        (X, "pnorm", {}, TypeError, "p function"),
        (X, d.GEM(1, 3), {}, TypeError, "law for one number"),
        (X, d.Normal([0, 1]), {}, ValueError, "one law"),
        (X, d.pnorm, {"mean": [0, 1]}, ValueError, "one law"),
        (X, d.Normal(), {"sd": 2}, TypeError, "unexpected sd"),
        (X, d.pgamma, {}, TypeError, "shape"),
        (X, d.dnorm, {}, ValueError, "not a cdf"),
        (X, lambda q: 0.5, {}, ValueError, "one probability for each"),
        (X, d.Normal(), {"replicates": 0}, ValueError, "replicates"),
        (X, d.Normal(), {"replicates": 1e15}, MemoryError, "replicates"),
        (X, d.Normal(), {"rng": "one"}, TypeError, "seed"),
        (X, d.Normal(), {"executor": 4}, TypeError, "executor"),
    ],
)
def test_bad_input(test, x, model, options, error, cause):
    with pytest.raises(error, match=cause):
        test(x, model, **options)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: d.ks_test(X, d.Normal(), "both"), "alternative"),
        (lambda: d.ks_test(X, d.Normal(), exact="yes"), "exact"),
        (lambda: d.ks_test(X, d.fit(d.Normal, X), exact=True), "result.law"),
        (lambda: d.ks_test(X, []), "y is empty"),
        (lambda: d.ks_test(np.arange(6e5), np.arange(6e5) + 900.5, exact=True), "limit"),
        (lambda: d.smooth_test(X, d.Normal(), max_order=0), "max_order"),
        (lambda: d.chisq_test([3, -1]), "counts"),
        (lambda: d.chisq_test(X), "raw data need a model"),
        (lambda: d.chisq_test([0, 0]), "all 0"),
        (lambda: d.chisq_test([9]), "degrees of freedom"),
        (lambda: d.chisq_test([3, 4], p=[0.5, 0.4]), "sum to 1"),
        (lambda: d.chisq_test([3, 4], p=[1.0]), "pair up"),
        (lambda: d.chisq_test([3, 4], [0.5, 0.5]), "p=probs"),
        (lambda: d.chisq_test(X, d.Normal(), p=[0.5, 0.5]), "either"),
        (lambda: d.chisq_test(X[:8], d.Normal()), "degrees of freedom"),
        (lambda: d.chisq_test(X, d.Normal(), breaks=[1, 0]), "rising"),
        (lambda: d.chisq_test(X, d.Normal(), breaks=10**9), "more than the 60"),
        (lambda: d.holdout_test(d.Normal, X, train=60), "leaves none"),
        (lambda: d.holdout_test(d.Normal, X, train=-0.5), "train"),
        (lambda: d.bootstrap(d.Normal()), "result of a fit"),
        (lambda: d.bootstrap(d.fit(d.Normal, X), level=95), "level"),
        (lambda: d.bootstrap(d.fit(d.Normal, X), replicates=10), "at least 39"),
        (lambda: d.bootstrap(d.fit(d.Normal, X), lambda r: r.law), "real numbers"),
        (lambda: d.bootstrap(d.fit(d.Normal, X), lambda r: np.nan), "NaN"),
        (lambda: d.ks_critical_value(0), "at least 1"),
    ],
)
def test_bad_options(call, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        call()


@pytest.mark.parametrize("test", [d.ks_test, d.ad_test, d.cvm_test, d.smooth_test, d.chisq_test])
@pytest.mark.parametrize(
    ("law", "rival"),
    [
        (d.Gamma(0.001), d.Gamma(0.002)),
        (d.Beta(0.002, 0.003), d.Beta(0.003, 0.002)),
        (d.Beta(2, 0.05), d.Beta(2, 0.1)),
    ],
    ids=repr,
)
def test_draws_that_round_onto_an_end(test, law, rival):
    samples = law.rvs((30, 150), rng=1)
    assert np.isin(samples, law.support()).any(1).all()
    p = [test(x, law, replicates=19, rng=i).p_value for i, x in enumerate(samples)]
    assert np.sum(np.array(p) <= 0.05) <= 5
    assert 0.35 < np.mean(p) < 0.7
    assert test(samples[:8].ravel(), rival, replicates=39, rng=1).p_value < 0.05


def test_rounded_ends_through_a_p_function_residuals_and_a_fit():
    law = d.Beta(0.002, 0.003)
    x = law.rvs(2000, rng=2)
    by_function = d.ks_test(x, d.pbeta, shape1=0.002, shape2=0.003)
    assert by_function.p_value == pytest.approx(d.ks_test(x, law).p_value, rel=1e-6)
    assert by_function.p_value > 0.05
    for model in (law, d.Beta(np.full(x.size, 0.002), 0.003)):
        assert stats.kstest(d.quantile_residuals(x, model, rng=1), "norm").pvalue > 0.05
    inside = d.Beta(0.1, 0.1).rvs(200, rng=1)
    inside = inside[inside < 1]
    assert d.ad_test(inside, d.fit(d.Beta, inside), replicates=99, rng=1).failed == 0
