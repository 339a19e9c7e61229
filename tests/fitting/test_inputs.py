"""Other forms of input give the same fit, and bad input an error that names the cause."""

import mpmath
import numpy as np
import pandas as pd
import polars as pl
import pytest
from shared_data import column

import distributions as d
from distributions.special.digamma import digamma, digamma_remainders, inverse_digamma, trigamma

X, NAN, INF = [1, 2, 3, 5, 20], np.nan, np.inf
RAIN = column("seattle_rain", "precipitation")


@pytest.mark.parametrize(
    "x",
    [
        tuple(X), np.array(X), np.array(X, np.float32), np.array(X, ">f8"), np.array(X)[:, None],
        np.repeat(X, 2).astype(float)[::2], pd.Series(X, index=list("abcde")), pl.Series(X),
        np.ma.array([*X, -9.0], mask=[0, 0, 0, 0, 0, 1]), d.Intervals(X, X),
    ],
)  # fmt: skip
def test_forms_of_the_same_data(x):
    assert d.fit(d.Gamma, x).params == pytest.approx(d.fit(d.Gamma, X).params, rel=1e-14)


def test_dropped_rows():
    expected = d.fit(d.Gamma, X).params
    assert d.fit(d.Gamma, np.array([NAN, *X]), na_rm=True).params == expected
    assert d.fit(d.Gamma, [-1, *X], weights=[0, 1, 1, 1, 1, 1]).params == pytest.approx(expected)


def test_either_name_of_a_parameter_may_be_fixed():
    assert d.fit(d.Gamma, X, scale=4).params == d.fit(d.Gamma, X, rate=0.25).params
    assert d.fit(d.Pareto, X, shape=2).loglik == d.fit(d.Pareto, X, exponent=3).loglik
    assert list(d.fit(d.NegativeBinomial, X, prob=0.3).params) == ["size"]


@pytest.mark.parametrize(
    ("law", "x", "options", "message"),
    [
        (d.Gamma, [], {}, "empty"),
        (d.Gamma, np.array([]), {}, "empty"),
        (d.Gamma, np.array([1, NAN, 2, NAN]), {}, "2 NaN among 4 values"),
        (d.Normal, np.array([1, INF, 2]), {}, "1 infinite value"),
        (d.Normal, np.ones((3, 2)), {}, "one column"),
        (d.Normal, [0.1] * 7, {}, r"constant \(7 values equal to 0.1\)"),
        (d.Exponential, [0, 0], {}, "constant"),
        (d.Pareto, [2, 2], {"xmin": 2}, "constant"),
        (d.Poisson, [3, 3], {"method": "moments"}, "constant"),
        (d.Gamma, RAIN, {}, "838 zeros .*Tweedie"),
        (d.LogNormal, RAIN, {"method": "moments"}, "838 zeros .*Tweedie"),
        (d.Tweedie, RAIN, {"power": 2.5}, "838 zeros"),
        (d.Tweedie, RAIN, {"power": 0.5}, "power must be"),
        (d.Weibull, [1, -2, 3, -4], {}, r"2 values \(of 4\) outside the support .*: -4, -2"),
        (d.Beta, [0.2, 1, 0.5], {}, r"1 value .*\(0, 1\): 1"),
        (d.Poisson, [1, 2.5], {}, "whole numbers.*2.5"),
        (d.Binomial, [3, 12], {"size": 10}, r"\[0, 10\]: 12"),
        (d.Pareto, X, {"xmin": 2.5}, r"2 values .*\[2.5, inf\): 1, 2"),
        (d.Uniform, X, {"max": 10}, "1 value .*: 20"),
        (d.Gamma, d.Intervals([-3, 1], [-1, 2]), {}, r"1 interval outside .*\(-3, -1\]"),
        (d.Gamma, X, {"truncated": (2, INF)}, r"1 value .*truncation bounds"),
        (d.Gamma, X, {"truncated": (3, 1)}, "lower < upper"),
        (d.Gamma, X, {"truncated": 1}, "two numbers"),
        (d.Gamma, X, {"weights": [1, 2]}, "pair up"),
        (d.Gamma, X, {"weights": [1, 1, -1, 1, 1]}, "at least 0"),
        (d.Gamma, X, {"shape": -1}, "shape must be"),
        (d.Gamma, X, {"shape": [1, 2]}, "one number"),
        (d.Gamma, X, {"shape": 1, "rate": 1}, "left to estimate"),
        (d.Gamma, X, {"start": {"shape": -1}}, "start for shape"),
        (d.Gamma, X, {"method": "ml"}, "method must be one of"),
        (d.Gamma, d.Intervals(X, INF), {"method": "moments"}, "censored"),
        (d.Gamma, X, {"method": "quantiles", "probs": [0.5]}, "at least 2"),
        (d.Gamma, X, {"method": "quantiles", "probs": [0, 0.5]}, "strictly between"),
        (d.Gamma, X, {"method": "gmm", "moments": 1}, "from 2 to 4"),
        (d.Gamma, X, {"method": "gmm", "weighting": "best"}, "weighting must be"),
        (d.Gamma, [1, 2, 2, 1], {"method": "gmm"}, "linearly dependent"),
    ],
)
def test_bad_values(law, x, options, message):
    with pytest.raises(ValueError, match=message):
        d.fit(law, x, **options)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: d.fit(d.Gamma, ["a", "b"]), "real numbers"),
        (lambda: d.fit(d.Gamma(2), X), "pass the class Gamma"),
        (lambda: d.fit(X, d.Gamma), "class of law"),
        (lambda: d.fit("gamma", X), "fitdistr"),
        (lambda: d.fit(d.Truncated, X), "truncated="),
        (lambda: d.fit(d.Gamma, X, loc=0), "no parameter 'loc'"),
        (lambda: d.fit(d.Gamma, X, rate=1, scale=1), "not both"),
        (lambda: d.fit(d.Gamma, X, probs=[0.1, 0.9]), "option of method='quantiles'"),
        (lambda: d.fit(d.Gamma, X, "summaries", summaries=[np.mean]), "pairs"),
        (lambda: d.fitdistr(X, lambda x, a: x), "needs start"),
        (lambda: d.fitdistr(X, d.pgamma), "must be a density"),
    ],
)
def test_bad_calls(call, message):
    with pytest.raises(TypeError, match=message):
        call()


@pytest.mark.parametrize(
    ("left", "right", "message"),
    [
        ([1, 2], [3, NAN], "right holds 1 NaN.*na_rm does not apply"),
        (np.ma.array([1, 2], mask=[1, 0]), [3, 4], "masked"),
        ([1, 5], [2, 4], r"row 1: \(5, 4\]"),
        ([INF], [INF], "no finite value"),
        ([1, 2], [3, 4, 5], "pair up"),
    ],
)
def test_bad_intervals(left, right, message):
    with pytest.raises(ValueError, match=message):
        d.Intervals(left, right)


def test_truncation_bounds_are_inclusive():
    """A zero-truncated Poisson's mean is lambda / (1 - exp(-lambda))."""
    rate = d.fit(d.Poisson, [1, 1, 2, 3, 1], truncated=(1, INF)).params["lambda_"]
    assert rate / -np.expm1(-rate) == pytest.approx(1.6, rel=1e-6)
    assert d.fit(d.Tweedie, RAIN, truncated=(0, INF)).loglik == pytest.approx(
        d.fit(d.Tweedie, RAIN).loglik
    )


def test_digamma_and_trigamma():
    points = np.geomspace(1e-8, 1e12, 61)
    with mpmath.workdps(50):
        first = [float(mpmath.log(a) - mpmath.psi(0, a)) for a in points]
        second = [float(mpmath.psi(1, a) - 1 / mpmath.mpf(a)) for a in points]
    for found in (digamma_remainders(points), zip(*map(digamma_remainders, points.tolist()))):
        np.testing.assert_allclose(list(found), [first, second], rtol=2e-14)
    assert (digamma(1.0), trigamma(1.0)) == pytest.approx(
        (-np.euler_gamma, np.pi**2 / 6), rel=1e-14
    )
    with np.errstate(all="ignore"):
        np.testing.assert_allclose(inverse_digamma(digamma(points)), points, rtol=1e-13)


@pytest.mark.parametrize("ends", [([1, 2], [np.inf, np.inf]), ([0, 1, 2], [5, 4, 3])])
@pytest.mark.parametrize("family", [d.Gamma, d.Normal, d.Weibull])
def test_intervals_that_all_overlap_determine_nothing(family, ends):
    with pytest.raises(ValueError, match=r"could lie in \(2, .*cannot determine"):
        d.fit(family, d.Intervals(*ends))
