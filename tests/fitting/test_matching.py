"""Moments, quantiles, summaries and GMM."""

import numpy as np
import pytest
from scipy import optimize, stats
from shared_data import answer, column

import distributions as d

HEARTS, RETURNS = column("cats", "Hwt"), column("sp500", "return_pct")


def test_the_moment_record():
    law, record = d.fit(d.Gamma, HEARTS, method="moments").law, answer("cats_gamma_moments")
    assert (law.shape, law.scale) == pytest.approx((record["shape"], record["scale"]), rel=1e-13)


def test_numerical_moments_match_exactly():
    law = d.fit(d.Weibull, HEARTS, "moments").law
    mean, var = stats.weibull_min.stats(law.shape, scale=law.scale)
    assert (mean, var) == pytest.approx((HEARTS.mean(), HEARTS.var(ddof=1)), rel=1e-11)


def test_moments_that_say_nothing_are_passed_over():
    assert d.fit(d.Normal, HEARTS, "moments", mean=10).params["sd"] == pytest.approx(
        HEARTS.std(ddof=1)
    )
    law = d.fit(d.StudentT, RETURNS, "moments", loc=0).law
    assert (law.var(), law.kurtosis()) == pytest.approx(
        (RETURNS.var(ddof=1), stats.kurtosis(RETURNS))
    )


def test_moments_of_truncated_data_are_those_of_the_truncated_law():
    x = HEARTS[HEARTS >= 9]
    mean, sd = d.fit(d.Normal, x, "moments", truncated=(9, np.inf)).params.values()
    found = stats.truncnorm.stats((9 - mean) / sd, np.inf, mean, sd)
    assert found == pytest.approx((x.mean(), x.var(ddof=1)))


@pytest.mark.parametrize("law", [d.Gamma, d.LogNormal, d.StudentT])
def test_moment_errors_are_the_jackknife_s(law):
    x = d.Logistic(20, 1).rvs(3000, rng=1)
    groups = [d.fit(law, np.delete(x, np.s_[i::150]), "moments").params for i in range(150)]
    for name, error in d.fit(law, x, "moments").se.items():
        assert error == pytest.approx(np.std([g[name] for g in groups]) * 149**0.5, rel=0.25)


def test_quantiles_and_their_errors():
    result = d.fit(d.Normal, HEARTS, "quantiles", probs=[0.1, 0.9])
    low, high = np.quantile(HEARTS, [0.1, 0.9])
    z = stats.norm.ppf(0.9)
    sd = (high - low) / (2 * z)
    assert result.params == pytest.approx({"mean": (low + high) / 2, "sd": sd}, rel=1e-11)
    unit = sd / stats.norm.pdf(z) / 12
    expected = {"mean": unit * (0.1 / 2) ** 0.5, "sd": unit * (0.08 / 2) ** 0.5 / z}
    assert result.se == pytest.approx(expected, rel=1e-6)


def test_a_lone_scale_is_not_matched_on_the_median():
    x = d.Cauchy(0, 3).rvs(2000, rng=1)
    assert d.fit(d.Cauchy, x, "quantiles", location=0).params["scale"] == pytest.approx(3, abs=0.4)


def test_a_user_s_summaries():
    pairs = [(np.mean, d.Gamma.mean), (lambda x: x.var(ddof=1), d.Gamma.var)]
    result, moments = (
        d.fit(d.Gamma, HEARTS, "summaries", summaries=pairs),
        d.fit(d.Gamma, HEARTS, "moments"),
    )
    assert result.params == pytest.approx(moments.params, rel=1e-10)
    assert result.se == pytest.approx(moments.se, rel=0.1)


@pytest.mark.parametrize("weighting", ["two-step", "iterated"])
@pytest.mark.parametrize("as_function", [False, True])
def test_the_gmm_record(weighting, as_function):
    def powers(x, law):
        return [x**k - stats.gamma.moment(k, law.shape, scale=law.scale) for k in (1, 2, 3)]

    options = {"moments": powers if as_function else 3, "weighting": weighting}
    result = d.fit(d.Gamma, HEARTS, "gmm", start={"scale": 0.5}, **options)
    record = answer("cats_gamma_gmm")["optimal"]
    assert result.params == pytest.approx({k: record[k] for k in ("shape", "scale")}, rel=1e-7)
    assert list(result.se.values()) == pytest.approx(record["se"], rel=1e-6)
    assert result.j_test == pytest.approx((record["J"], 1, record["p_value"]), rel=1e-8)


def test_gmm_defaults_and_equal_weights():
    record = answer("cats_gamma_gmm")
    assert d.fit(d.Gamma, HEARTS, "gmm").law.shape == pytest.approx(record["optimal"]["shape"])
    result = d.fit(d.Gamma, HEARTS, "gmm", weighting="identity")
    assert {"shape": result.law.shape, "scale": result.law.scale} == pytest.approx(
        record["identity"]
    )
    assert result.j_test is None


def test_iterated_gmm_is_a_fixed_point_of_its_weights():
    def conditions(x, law):
        gap = x - law.mean()
        return np.array([gap, gap**2 - law.var(), 1 / x - law.rate / (law.shape - 1)])

    result = d.fit(d.Gamma, HEARTS, "gmm", moments=conditions, weighting="iterated")
    whiten = np.linalg.inv(np.linalg.cholesky(np.cov(conditions(HEARTS, result.law))))
    again = optimize.least_squares(
        lambda p: whiten @ conditions(HEARTS, d.Gamma(*p)).mean(1),
        [20, 2],
        xtol=1e-14,
        ftol=1e-14,
        gtol=1e-14,
    )
    assert list(result.params.values()) == pytest.approx(again.x, rel=1e-5)
    assert d.fit(d.Gamma, HEARTS, "gmm", moments=conditions).params != pytest.approx(result.params)


def test_the_j_test_has_its_level_and_power():
    rng = np.random.default_rng(1)
    p_values = [d.fit(d.Poisson, rng.poisson(4, 500), "gmm").j_test.p_value for _ in range(200)]
    assert stats.kstest(p_values, "uniform").pvalue > 0.01
    assert d.fit(d.Poisson, rng.geometric(0.3, 500), "gmm").j_test.p_value < 1e-4


@pytest.mark.parametrize("method", ["moments", "quantiles", "gmm"])
def test_only_likelihood_fits_have_criteria_and_profiles(method):
    result = d.fit(d.Gamma, HEARTS, method)
    assert not hasattr(result, "aic")
    assert not hasattr(result, "bic")
    assert result.loglik == pytest.approx(result.law.logpdf(HEARTS).sum())
    shape, error = result.params["shape"], result.se["shape"]
    assert result.confint(0.9)["shape"] == pytest.approx(stats.norm.interval(0.9, shape, error))
    with pytest.raises(ValueError, match="likelihood fit"):
        result.confint(method="profile")
