"""Intervals, covariance, printing, comparison, and repeating a fit."""

import pickle

import numpy as np
import pytest
from scipy import stats
from shared_data import answer, column

import distributions as d
from distributions.extend import POSITIVE, REAL
from distributions.fitting.estimate import Estimate
from distributions.fitting.profile import Likelihood

HEARTS, RETURNS = column("cats", "Hwt"), column("sp500", "return_pct")
RAIN = column("seattle_rain", "precipitation")


def test_the_tweedie_profile_record():
    result, record = d.fit(d.Tweedie, RAIN), answer("rain_tweedie_profile")
    assert result.confint(0.95, "power")["power"] == pytest.approx(record["ci95"], rel=1e-8)
    assert [result.profile(power=p) for p in record["power"]] == pytest.approx(
        record["loglik"], abs=1e-7
    )


def normal_mean_interval(x):
    half = x.std() * np.expm1(stats.chi2.ppf(0.95, 1) / x.size) ** 0.5
    return x.mean() - half, x.mean() + half


def test_a_profile_interval_known_in_closed_form():
    assert d.fit(d.Normal, HEARTS[:8]).confint()["mean"] == pytest.approx(
        normal_mean_interval(HEARTS[:8])
    )


@pytest.mark.parametrize("has_gradient", [False, True])
def test_a_profile_from_a_plain_function(has_gradient):
    x = HEARTS[:8]

    def function(p):
        return stats.norm.logpdf(x, p["m"], p["s"]).sum()

    def with_gradient(p):
        z = (x - p["m"]) / p["s"]
        return function(p), [z.sum() / p["s"], (z * z - 1).sum() / p["s"]]

    best = {"m": x.mean(), "s": x.std()}
    estimate = Estimate.from_covariance(best, np.diag([1 / 8, 1 / 16]) * x.var(), function(best))
    gradient = with_gradient if has_gradient else None
    likelihood = Likelihood(function, {"m": REAL, "s": POSITIVE}, 8, with_gradient=gradient)
    result = d.FitResult("anything", estimate, n=8, likelihood=likelihood)
    assert result.confint()["m"] == pytest.approx(normal_mean_interval(x))


@pytest.mark.parametrize("law", [d.Gamma, d.Weibull, d.StudentT, d.Logistic, d.Cauchy, d.Beta])
def test_exact_derivatives_agree_with_differences(law):
    x = HEARTS / 25
    ours, numerical = d.fit(law, x), d.fit(type("Mine", (law,), {}), x)
    assert ours.cov == pytest.approx(numerical.cov, rel=1e-3)
    for name, interval in ours.confint().items():
        assert interval == pytest.approx(numerical.confint(params=name)[name])
        assert ours.covers(**{name: interval[0] * 1.001})
        assert not ours.covers(**{name: interval[0] * 0.999})


def test_criteria_and_the_printed_table():
    result = d.fit(d.Pareto, column("danish", "loss"), xmin=1)
    loglik = answer("danish_pareto1_ml")["loglik"]
    assert (result.aic, result.bic) == pytest.approx((2 - 2 * loglik, np.log(2167) - 2 * loglik))
    assert str(result).splitlines()[:5] == [
        "Pareto fitted by maximum likelihood to 2,167 observations",
        "",
        "          estimate  std. error",
        "exponent   2.27073      0.0273",
        "xmin             1       fixed",
    ]
    assert (list(result.params), result.params["xmin"]) == (["exponent"], 1)
    assert "1000010.63 " in str(d.fit(d.Normal, HEARTS + 1e6))


def test_a_result_keeps_its_own_data_and_pickles():
    x = HEARTS.copy()
    result = d.fit(d.Gamma, x, truncated=(5, 30))
    x[:] = 7
    expected = d.fit(d.Gamma, HEARTS, truncated=(5, 30)).confint()
    assert result.confint() == expected
    assert pickle.loads(pickle.dumps(result)).confint() == expected


def test_compare_ranks_by_aic():
    ranking = d.compare(HEARTS, [d.Weibull, "gamma", d.LogNormal, (d.Pareto, {"xmin": 6})])
    assert [result.name for result in ranking] == ["LogNormal", "Gamma", "Weibull", "Pareto"]
    assert ranking.best.aic == pytest.approx(4 - 2 * answer("cats_lnorm_ml")["loglik"])
    assert ranking.weights[1] / ranking.weights[0] == pytest.approx(
        np.exp(ranking[1].loglik - ranking[0].loglik)
    )
    assert "Pareto(xmin=6)" in str(ranking)


def test_compare_lists_a_law_with_no_optimum():
    ranking = d.compare(column("danish", "loss"), [d.Gamma, d.LogNormal], truncated=(1, np.inf))
    assert (len(ranking), list(ranking.failed)) == (1, ["Gamma"])
    assert "Gamma is not ranked" in str(ranking)


def test_compare_refuses_mass_against_density():
    with pytest.raises(ValueError, match=r"838 observations .* atoms"):
        d.compare(RAIN, [d.Tweedie, d.Exponential])
    with pytest.raises(ValueError, match="atoms"):
        d.compare([0, 1, 2, 2, 5], [d.Poisson, d.Normal])
    assert len(d.compare(HEARTS, [d.Tweedie, d.Exponential])) == 2


@pytest.mark.parametrize(
    ("law", "x", "options"),
    [
        (d.Gamma, HEARTS, {}),
        (d.Gamma, HEARTS, {"scale": 0.5}),
        (d.LogNormal, HEARTS, {}),
        (d.Gamma, HEARTS, {"method": "moments"}),
        (d.StudentT, HEARTS, {}),
        (d.Pareto, HEARTS, {}),
        (d.StudentT, HEARTS, {"method": "moments"}),
        (d.Weibull, HEARTS, {"method": "quantiles"}),
        (d.Uniform, HEARTS, {}),
        (d.Normal, HEARTS, {"truncated": (6, 30)}),
        (d.Poisson, [0, 0, 1], {}),
        (d.Geometric, [0, 0, 1], {}),
        (d.Binomial, [0, 1, 1], {"size": 1}),
        (d.ChiSquared, HEARTS, {}),
    ],
)
def test_a_replicator_refits_as_fit_does(law, x, options):
    replicator = pickle.loads(pickle.dumps(d.fit(law, x, **options).replicator()))
    samples = replicator.simulate(8, rng=1)
    estimates = replicator.refit(samples)
    assert samples.shape == (8, len(x))
    for i, sample in enumerate(samples):
        expected = d.fit(law, sample, **options).params
        assert {k: v[i] for k, v in estimates.items()} == pytest.approx(expected)


def test_rows_with_no_estimate_are_nan():
    rows = np.array([[1.0, 2, 4], [3, 3, 3], [0, 1, 2]])
    shapes = d.fit(d.Gamma, [1, 2, 4]).replicator().refit(rows)["shape"]
    assert np.isnan(shapes).tolist() == [False, True, True]


def test_bins_and_fixed_limits_are_reproduced_and_other_censoring_is_refused():
    capped = d.fit(d.Gamma, d.Intervals.right_censored(np.minimum(HEARTS, 13), HEARTS > 13))
    assert capped.replicator().observe(np.array([9.0, 14])).x == d.Intervals([9, 13], [9, np.inf])
    binned = d.fit(d.Gamma, d.Intervals.from_breaks([6, 8, 10, 22]), weights=[20, 45, 79])
    assert binned.replicator().observe(np.array([5.0, 8])).x == d.Intervals([-np.inf, 6], [6, 8])
    for result, reason in [
        (d.fit(d.Gamma, d.Intervals.right_censored(HEARTS, np.arange(144) % 3 == 0)), "censoring"),
        (d.fit(d.Gamma, HEARTS, weights=np.full(144, 0.5)), "whole numbers"),
        (d.fit_tail(HEARTS), "selected"),
        (d.fit_crp([3, 1]), "CRP"),
    ]:
        with pytest.raises(ValueError, match=reason):
            result.replicator()


def test_the_estimator_check_sees_known_bias_spread_and_coverage():
    """The rate's estimate has mean rate n / (n - 1) and sd that over sqrt(n - 2)."""
    check = d.check_estimator(d.Exponential(2), sizes=(8, 200), replicates=1000, level=0.9, rng=1)
    for row in check:
        mean = 2 * row.n / (row.n - 1)
        assert row.bias == pytest.approx(mean - 2, abs=4 * row.bias_error)
        assert row.sd == pytest.approx(mean / (row.n - 2) ** 0.5, rel=0.12)
        assert row.coverage == pytest.approx(0.9, abs=0.03)
    assert "coverage" in str(check)


def test_the_estimator_check_exposes_a_bad_method_and_counts_failures():
    law = d.LogNormal(0, 2)
    assert d.check_estimator(law, 100, "moments", replicates=40, rng=1)[1].coverage < 0.2
    (_, xmin) = d.check_estimator(d.Pareto(2.5, 3), 50, replicates=400, rng=1)
    assert (xmin.at_boundary, xmin.coverage) == (400, pytest.approx(0.95, abs=0.035))
    (row,) = d.check_estimator(d.Binomial(9, 0.5), 20, known="size", replicates=5, rng=1)
    assert row.parameter == "prob"
    assert d.check_estimator(d.Binomial(90, 0.02), 10, replicates=6, rng=1)[0].failed > 0
