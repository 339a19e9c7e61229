"""Boundaries, ridges, several peaks, and likelihoods with no maximum."""

from contextlib import suppress

import numpy as np
import pytest
from scipy import optimize, special, stats
from shared_data import column

import distributions as d

HEARTS, RAIN = column("cats", "Hwt"), column("seattle_rain", "precipitation")


def test_the_small_cases():
    gamma = d.fit(d.Gamma, (1, 2, 3, 5, 20))
    assert gamma.params == pytest.approx({"shape": 1.05254437, "rate": 0.16976522}, abs=5e-9)
    assert gamma.se["shape"] == pytest.approx(0.588779, abs=5e-7)
    pareto = d.fit(d.Pareto, (1, 1.1, 1.2, 1.3, 1.5), xmin=1)
    assert pareto.params["exponent"] == pytest.approx(6.288425, abs=5e-7)


@pytest.mark.parametrize("law", [d.StudentT, type("Mine", (d.StudentT,), {})])
def test_t_on_normal_data_is_the_normal(law):
    x = stats.norm.ppf(np.arange(0.5, 300) / 300, 5, 2)
    result = d.fit(law, x)
    assert result.at_boundary == ("df",)
    assert result.params == pytest.approx({"df": np.inf, "loc": x.mean(), "scale": x.std()})
    assert np.isnan(result.se["df"])
    assert result.se["loc"] == pytest.approx(x.std() / 300**0.5, rel=1e-4)
    low, high = result.confint()["df"]
    held = d.fit(law, x, df=low)
    assert (2 * (result.loglik - held.loglik), high) == pytest.approx((3.841459, np.inf))
    assert "at boundary" in str(result)


@pytest.mark.parametrize("method", ["mle", "moments"])
def test_negative_binomial_on_underdispersed_counts_is_the_poisson(method):
    x = np.random.default_rng(1).binomial(10, 0.5, 200)
    result = d.fit(d.NegativeBinomial, x, method)
    assert result.params == pytest.approx({"size": np.inf, "mu": x.mean()})
    assert result.at_boundary == ("size",)
    assert np.isnan(result.se["size"])
    assert result.loglik == pytest.approx(stats.poisson.logpmf(x, x.mean()).sum())


def test_a_low_peak_just_inside_a_boundary_is_found():
    x, limits = (d.NegativeBinomial(50, mu=3).rvs(15, rng=seed) for seed in (1, 100))
    data = d.Intervals.right_censored(np.minimum(x, limits), x > limits)
    result = d.fit(d.NegativeBinomial, data)
    rivals = [d.fit(d.NegativeBinomial, data, size=size) for size in (3, 10, 30, 100, np.inf)]
    assert result.loglik >= max(rival.loglik for rival in rivals) - 1e-9


def test_a_free_xmin_is_the_least_value():
    result = d.fit(d.Pareto, HEARTS)
    shape = 1 / np.log(HEARTS / 6.3).mean()
    assert result.params == pytest.approx({"exponent": 1 + shape, "xmin": 6.3})
    assert result.at_boundary == ("xmin",)
    assert np.isnan(result.se["xmin"])
    # n shape log(least / xmin) is a standard exponential.
    assert result.confint()["xmin"] == pytest.approx((6.3 * 0.05 ** (1 / 144 / shape), 6.3), 2e-4)


def test_counts_that_are_all_at_one_end():
    none = d.fit(d.Poisson, [0, 0, 0])
    assert (none.params, none.at_boundary) == ({"lambda_": 0}, ("lambda_",))
    assert none.confint()["lambda_"] == pytest.approx((0, 3.841459 / 6))
    every = d.fit(d.Binomial, [10, 10], size=10)
    assert every.confint()["prob"] == pytest.approx((np.exp(-3.841459 / 40), 1))


def test_a_mean_parameter_is_the_sample_mean():
    assert d.fit(d.Tweedie, RAIN).params["mu"] == pytest.approx(RAIN.mean(), rel=1e-14)
    assert d.fit(d.NegativeBinomial, [0, 0, 1, 9]).params["mu"] == 2.5


def test_tweedie_on_a_gamma_like_sample_stops_at_power_two():
    result = d.fit(d.Tweedie, HEARTS)
    assert (result.params["power"], result.at_boundary) == (2, ("power",))
    assert result.loglik == pytest.approx(d.fit(d.Gamma, HEARTS).loglik)


@pytest.mark.parametrize("seed", range(40))
def test_a_truncated_log_normal_has_an_optimum_just_when_theory_says(seed):
    """It is a truncated normal in log x, which needs a coefficient of variation under 1."""
    x = d.Pareto(2.5).rvs(500, rng=seed)
    y = np.log(x)
    if y.std() >= y.mean():
        with pytest.raises(d.ConvergenceError, match="no optimum"):
            d.fit(d.LogNormal, x, truncated=(1, np.inf))
        return

    def excess(a):
        return np.sqrt(2 / np.pi) / special.erfcx(a / 2**0.5) - a

    ratio = np.mean(y * y) / y.mean() ** 2
    a = optimize.brentq(lambda a: (1 - a * excess(a)) / excess(a) ** 2 - ratio, -5, 500)
    sd = y.mean() / excess(a)
    best = (stats.norm.logpdf(y, -a * sd, sd) - stats.norm.logsf(a) - y).sum()
    assert d.fit(d.LogNormal, x, truncated=(1, np.inf)).loglik == pytest.approx(best, abs=1e-7)


def clustered(seed):
    rng = np.random.default_rng(seed)
    group = rng.integers(0, 3, 60)
    return rng.normal(0, 3, 3)[group] + rng.normal(size=60) * np.exp(rng.normal(0, 1.5, 3))[group]


@pytest.mark.parametrize("seed", range(12))
def test_clusters_do_not_trap_the_cauchy_or_the_t(seed):
    x = clustered(seed)
    grid = np.linspace(x.min(), x.max(), 3000)[:, None]
    assert d.fit(d.Cauchy, x, scale=0.2).loglik >= stats.cauchy.logpdf(x, grid, 0.2).sum(1).max()
    df, loc, scale = np.meshgrid([0.3, 0.5, 1, 5], x, np.geomspace(0.02, 10, 15))
    heights = stats.t.logpdf(x, df[..., None], loc[..., None], scale[..., None]).sum(-1)
    assert d.fit(d.StudentT, x).loglik >= heights.max()


@pytest.mark.parametrize(
    ("law", "x", "options", "reason"),
    [
        (d.StudentT, RAIN, {}, "scale goes to 0"),
        (d.Cauchy, RAIN, {}, "scale goes to 0"),
        (d.Cauchy, [1, 2], {}, "did not converge"),
        (d.Binomial, [0, 0, 1, 9, 14], {}, "size goes to inf"),
        (d.Gamma, column("danish", "loss"), {"truncated": (1, np.inf)}, "shape goes to 0"),
        (d.Normal, d.Intervals([1, 2], [2, 3]), {"weights": [5, 7]}, "no optimum|did not converge"),
        (d.Beta, [1e-9, 1 - 1e-9], {"method": "moments"}, "no Beta matches"),
    ],
)
def test_no_estimate_is_an_error(law, x, options, reason):
    with pytest.raises(d.ConvergenceError, match=reason):
        d.fit(law, x, **options)


@pytest.mark.parametrize("seed", [0, 1])
def test_a_tweedie_peak_among_spikes_is_found(seed):
    law = d.Tweedie(5, 0.95, 1.03)
    x = law.rvs(40, rng=seed)
    x, limit = x[x >= 2], law.ppf(0.8)
    data = d.Intervals.right_censored(np.minimum(x, limit), x > limit)
    result = d.fit(d.Tweedie, data, truncated=(2, np.inf))
    rival = d.Tweedie(5, np.geomspace(0.3, 3, 100)[:, None], 1.03)
    terms = np.where(x > limit, rival.logsf(limit), rival.logpdf(x)) - rival.logsf(2)
    assert result.profile(power=1.03) >= terms.sum(1).max()


def test_spikes_that_match_by_chance_do_not_set_a_tweedie_power():
    samples = d.Tweedie(1, 0.2, 1.5).rvs((20, 100), rng=0)
    powers = np.array([d.fit(d.Tweedie, x).params["power"] for x in samples])
    assert np.mean(powers) == pytest.approx(1.5, abs=0.15)


def test_an_interval_spans_every_peak_that_is_high_enough():
    x = np.array([-5.1, -5, -4.8, 4.9, 5, 5.4])
    result = d.fit(d.Cauchy, x, scale=1)
    grid = np.linspace(-8, 8, 16001)
    heights = stats.cauchy.logpdf(x, grid[:, None]).sum(1)
    kept = grid[heights > heights.max() - 3.841459 / 2]
    assert result.confint()["location"] == pytest.approx((kept[0], kept[-1]), abs=2e-3)
    assert result.covers(location=5) and result.covers(location=-5)
    assert "Another peak" in str(result)


def test_rounding_far_out_on_a_ridge_is_no_estimate():
    """These are as a truncated exponential's values, which a logistic law only tends to."""
    for seed in range(6):
        x = d.Truncated(d.Exponential(), 0, 1).rvs(80, rng=seed)
        with suppress(d.ConvergenceError):
            result = d.fit(d.Logistic, x, truncated=(0, 1))
            assert abs(result.params["location"]) < 100


def test_a_wide_bin_with_little_probability():
    data = d.Intervals([-np.inf, -30, 50], [-30, 50, np.inf])
    result = d.fit(d.StudentT, data, weights=[5000, 1, 5000], loc=0, scale=1)
    shares = np.diff(stats.t.cdf([-np.inf, -30, 50, np.inf], result.params["df"]))
    assert result.loglik == pytest.approx(np.log(shares) @ [5000, 1, 5000], abs=1e-7)


def test_bins_that_are_very_narrow_or_very_far_out():
    exact = d.fit(d.Gamma, HEARTS)
    narrow = d.fit(d.Gamma, d.Intervals(HEARTS - 1e-9, HEARTS + 1e-9))
    assert narrow.params == pytest.approx(exact.params, rel=1e-5)
    assert narrow.se == pytest.approx(exact.se, rel=1e-4)
    # Binned exponential values are geometric.
    left, counts = np.array([0, 1, 2, 5000]), np.array([6000, 2500, 1000, 1])
    result = d.fit(d.Exponential, d.Intervals(left, left + 1), weights=counts)
    assert result.params["rate"] == pytest.approx(np.log1p(1 / np.average(left, weights=counts)))


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_errors_survive_units_whose_squares_do_not(unit):
    for law in (d.Normal, d.Logistic, d.Weibull):
        base, result = d.fit(law, HEARTS), d.fit(law, HEARTS * unit)
        assert [*result.se.values()][-1] / unit == pytest.approx([*base.se.values()][-1], rel=1e-4)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("dfs", [(4, 300), (300, 3), (60, 80)])
def test_an_f_with_a_large_df_is_as_the_shared_optimiser_finds(dfs, seed):
    x = d.FisherF(*dfs).rvs(100, rng=seed)
    own, shared = d.fit(d.FisherF, x), d.fit(type("Mine", (d.FisherF,), {}), x)
    assert own.loglik == pytest.approx(shared.loglik, abs=1e-7)
    assert own.at_boundary == shared.at_boundary
    assert own.se == pytest.approx(shared.se, rel=0.01, nan_ok=True)


def test_a_truncated_f_weighs_both_infinite_dfs():
    x = [0.69, 0.89, 0.91, 1.23, 20.81, 71.6, 134.14, 1143.03]
    df = np.geomspace(0.05, 50, 200)[:, None]
    limits = stats.gamma(df / 2, scale=2 / df), stats.invgamma(df / 2, scale=df / 2)
    best = max((law.logpdf(x) - law.logsf(0.56)).sum(1).max() for law in limits)
    assert d.fit(d.FisherF, x, truncated=(0.56, np.inf)).loglik >= best
