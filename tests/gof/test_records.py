"""The tests against R's and scipy's answers on the example data."""

import numpy as np
import pytest
from shared_data import answer, column

import distributions as d

HEARTS, RETURNS = column("cats", "Hwt"), column("sp500", "return_pct")
GALAXIES, RAIN = column("galaxies", "velocity"), column("seattle_rain", "precipitation")
BY_MOMENTS = d.fit(d.Gamma, HEARTS, method="moments")
EXACTNESS = [(True, "exact"), (False, "asymptotic")]


def assert_matches(test, record, rel=2e-6):
    """R cuts Kolmogorov's series short at about 1e-6."""
    assert test.statistic == pytest.approx(record["statistic"], rel=min(rel, 1e-6))
    assert test.p_value == pytest.approx(record["p_value"], rel=rel, abs=0)


def assert_near(test, record):
    """goftest's own approximations are good to 5e-5."""
    assert test.statistic == pytest.approx(record["statistic"], rel=1e-6)
    assert test.p_value == pytest.approx(record["p_value"], abs=2e-5)


@pytest.mark.parametrize(("exact", "key"), EXACTNESS)
@pytest.mark.parametrize("alternative", ["two-sided", "less", "greater"])
def test_ks_in_every_form(alternative, exact, key):
    name = alternative.replace("-", "_")
    one = d.ks_test(HEARTS, BY_MOMENTS.law, alternative, exact)
    assert_matches(one, answer(f"cats_ks_gamma_{name}")[key], 1e-9 if exact else 1e-5)
    two = d.ks_test(RETURNS[:60], RETURNS[2700:], alternative, exact)
    assert_matches(two, answer(f"sp500_ks_small_{name}")[key], 1e-9 if exact else 2e-6)


@pytest.mark.parametrize(("exact", "key"), EXACTNESS)
def test_two_samples_with_ties(exact, key):
    sex = column("cats", "Sex")
    test = d.ks_test(HEARTS[sex == "F"], HEARTS[sex == "M"], exact=exact)
    assert_matches(test, answer("cats_ks_two_sample")[key])


def test_defaults_are_those_of_r():
    assert_matches(d.ks_test(RETURNS[:1390], RETURNS[1390:]), answer("sp500_ks_halves"))
    normal = d.ks_test(RETURNS, d.pnorm, mean=RETURNS.mean(), sd=RETURNS.std(ddof=1))
    assert_matches(normal, answer("sp500_ks_normal"))
    small = d.ks_test(GALAXIES, d.pnorm, mean=21000, sd=4500)
    assert_matches(small, answer("galaxies_gof_normal")["ks_exact"])


@pytest.mark.parametrize(
    ("record", "x", "law"),
    [
        ("cats_ad_cvm_gamma", HEARTS, BY_MOMENTS.law),
        ("galaxies_gof_normal", GALAXIES, d.Normal(21000, 4500)),
        ("sp500_gof_t", RETURNS, d.fit(d.StudentT, RETURNS).law),
    ],
)
def test_quadratic_tests(record, x, law):
    assert_near(d.ad_test(x, law), answer(record)["ad"])
    assert_near(d.cvm_test(x, law), answer(record)["cvm"])


def test_held_out_returns():
    test = d.holdout_test(d.StudentT, RETURNS, 0.9, shuffle=False, classical=True)
    assert (test.fit.n, test.n) == (2502, 278)
    assert_matches(test, answer("sp500_ks_held_out")["asymptotic"], 1e-5)
    exact = d.ks_test(RETURNS[2502:], test.fit.law, exact=True)
    assert_matches(exact, answer("sp500_ks_held_out")["exact"], 1e-5)


def test_chi_squared_of_counts():
    assert_matches(d.chisq_test(d.table(column("cats", "Sex"))), answer("cats_sex_table"), 1e-12)
    assert_matches(d.chisq_test([1474, 1304], p=[0.5, 0.5]), answer("sp500_up_down"), 1e-12)
    assert_matches(d.chisq_test([1937, 1772]), answer("lecture_up_down")["printed"], 1e-12)


def test_classical_chi_squared():
    record = answer("cats_chisq_lecture")
    test = d.chisq_test(HEARTS, BY_MOMENTS, breaks=range(6, 23, 2), classical=True)
    assert_matches(test, record, 1e-10)
    assert test.df == 7
    assert test.expected == pytest.approx(record["expected"], rel=1e-10)
    shares = test.expected / 144
    assert_matches(d.chisq_test(test.observed, p=shares, ddof=2), record, 1e-10)
    assert d.chisq_test(test.observed, p=shares, rng=1).p_value == pytest.approx(
        record["p_value_df9"]
    )


def test_pooled_chi_squared():
    record = answer("cats_chisq_pooled")
    classical = d.chisq_test(HEARTS, BY_MOMENTS, breaks=[8, 10, 12, 14], classical=True)
    assert_matches(classical, record, 1e-10)
    pooled = d.chisq_test(HEARTS, BY_MOMENTS, breaks="sturges", rng=1)
    assert pooled.observed.tolist() == record["observed"]
    assert pooled.expected == pytest.approx(record["expected"])
    assert pooled.breaks.tolist() == [-np.inf, 8, 10, 12, 14, np.inf]
    # Chernoff and Lehmann: a fit to the raw data loses between none and all of its parameters' df.
    assert record["p_value"] < pooled.p_value < d.pchisq(pooled.statistic, 4, lower_tail=False)


@pytest.mark.parametrize(
    ("record", "family", "x", "replicates"),
    [
        ("cats_ks_gamma_bootstrap", d.Gamma, HEARTS, 9999),
        ("sp500_ks_t_bootstrap", d.StudentT, RETURNS, 999),
    ],
)
def test_bootstrap(record, family, x, replicates):
    test, wanted = d.ks_test(x, d.fit(family, x), replicates=replicates, rng=1), answer(record)
    assert test.statistic == pytest.approx(wanted["statistic"], rel=1e-6)
    assert abs(test.p_value - wanted["p_value"]) < 3 * np.hypot(test.mc_se, wanted["mc_se"])
    assert test.mc_se == pytest.approx(wanted["mc_se"], rel=0.4)


def test_rain_with_dry_days():
    record, result = answer("rain_quantile_residuals"), d.fit(d.Tweedie, RAIN)
    middle = d.quantile_residuals(RAIN, result, randomize=False)
    assert middle[:12] == pytest.approx(record["residual"], abs=1e-5)
    assert middle.max() == pytest.approx(record["max_residual"], abs=1e-5)
    drawn = d.quantile_residuals(RAIN, result, rng=1)
    assert record["zero_upper"] - 0.01 < drawn[RAIN == 0].max() < record["zero_upper"]
    assert (drawn[RAIN > 0] == pytest.approx(middle[RAIN > 0])) is True
    by_law, by_function = d.ks_test(RAIN, result.law), d.ks_test(RAIN, d.ptweedie, **result.params)
    assert by_law.statistic == pytest.approx(record["ks_distance"], abs=1e-6)
    assert by_function.p_value == pytest.approx(by_law.p_value, rel=1e-8)
