"""Every built-in law fits with no starting values, in any units, with anything held fixed."""

import numpy as np
import pytest
from scipy.optimize import minimize

import distributions as d

LAWS = [
    d.Normal(3, 2), d.LogNormal(1, 0.6), d.Exponential(2), d.Gamma(0.4, 3), d.Gamma(500, 1e-3),
    d.ChiSquared(3), d.Pareto(7, 5), d.Uniform(1, 3), d.StudentT(6, 3, 2), d.Cauchy(5, 0.1),
    d.Logistic(-3, 2), d.Weibull(0.8, 2), d.Weibull(30, 2), d.Beta(0.3, 0.6), d.Beta(50, 900),
    d.FisherF(5, 14), d.Tweedie(3, 2, 1.5), d.Poisson(3), d.Geometric(0.2), d.Binomial(12, 0.6),
    d.NegativeBinomial(2, mu=4), d.NoncentralT(8, 2), d.NoncentralChiSquared(3, 6),
    d.NoncentralF(4, 20, 5), d.NoncentralBeta(2, 4, 6),
]  # fmt: skip
every_law = pytest.mark.parametrize("law", LAWS, ids=repr)


def assert_is_the_peak(result, loglik):
    """By the law's public methods, with scipy's simplex as the judge."""
    assert loglik(result.law) == pytest.approx(result.loglik, abs=1e-8)
    names = [k for k in result.params if k not in result.at_boundary]
    names = [k for k in names if not result.law.domains[k].whole]

    def downhill(z):
        moved = {k: result.params[k] + step * result.se[k] for k, step in zip(names, z)}
        try:
            return -loglik(result.law.replace(**moved))
        except ValueError:
            return np.inf

    if names:
        corners = 0.01 * np.vstack([np.zeros(len(names)), np.eye(len(names))])
        options = {"initial_simplex": corners, "maxfev": 40}
        found = minimize(downhill, corners[0], method="Nelder-Mead", options=options)
        assert -found.fun < result.loglik + 1e-7


@every_law
def test_likelihood_with_each_parameter_free_or_fixed(law):
    x = law.rvs(300, rng=1)
    choices = [{}] + [{k: v} for k, v in law.params.items() if len(law.params) > 1]
    for fixed in choices:
        result = d.fit(type(law), x, **fixed)
        assert result.fixed == fixed
        assert list(result.params) == [k for k in law.params if k not in fixed]
        assert result.loglik >= law.logpdf(x).sum()
        assert_is_the_peak(result, lambda law: law.logpdf(x).sum())


@every_law
def test_censored_and_truncated_at_once(law):
    lower, limit = law.ppf([0.1, 0.85])
    x = law.rvs(500, rng=2)
    x = x[x >= lower]
    exact, hidden = x[x <= limit], np.count_nonzero(x > limit)

    def loglik(law):
        seen = law.cdf_below(lower, lower_tail=False, log_p=True)
        return law.logpdf(exact).sum() + hidden * law.logsf(limit) - x.size * seen

    data = d.Intervals.right_censored(np.minimum(x, limit), x > limit)
    fixed = {"shape1": 2} if isinstance(law, d.NoncentralBeta) else {}
    result = d.fit(type(law), data, truncated=(lower, np.inf), **fixed)
    assert result.loglik >= loglik(law)
    assert_is_the_peak(result, loglik)


@every_law
@pytest.mark.parametrize("method", ["moments", "quantiles", "gmm"])
def test_other_methods_land_within_their_errors(law, method):
    x = law.rvs(4000, rng=3)
    if isinstance(law, d.Cauchy) and method != "quantiles":
        with pytest.raises(ValueError, match=r"Cauchy has no.* finite"):
            d.fit(d.Cauchy, x, method)
        return
    result = d.fit(type(law), x, method)
    for name, value in result.params.items():
        if name not in result.at_boundary:
            assert abs(value - law.params[name]) < 4.5 * result.se[name]
    assert len(result.at_boundary) <= 1


@every_law
@pytest.mark.parametrize("method", ["mle", "quantiles"])
def test_weights_are_repeats(law, method):
    x, counts = law.rvs(150, rng=4), np.random.default_rng(4).integers(0, 4, 150)
    fixed = {"shape1": 2} if isinstance(law, d.NoncentralBeta) else {}
    weighted = d.fit(type(law), x, method, weights=counts, **fixed)
    repeated = d.fit(type(law), x.repeat(counts), method, **fixed)
    assert weighted.n == repeated.n
    assert weighted.params == pytest.approx(repeated.params, rel=1e-6)
    assert weighted.se == pytest.approx(repeated.se, rel=1e-3, nan_ok=True)


# The power of the data's unit that each parameter carries.
UNITS = [
    (d.Normal(3, 2), (1, 1)), (d.Gamma(2, 3), (0, -1)), (d.Exponential(2), (-1,)),
    (d.Pareto(7, 5), (0, 1)), (d.Uniform(1, 3), (1, 1)), (d.StudentT(6, 3, 2), (0, 1, 1)),
    (d.Cauchy(5, 2), (1, 1)), (d.Logistic(-3, 2), (1, 1)), (d.Weibull(1.5, 2), (0, 1)),
]  # fmt: skip


def fitted(law, x, how):
    if how != "censored":
        return d.fit(type(law), x, how)
    limit = np.quantile(x, 0.8)
    return d.fit(type(law), d.Intervals.right_censored(np.minimum(x, limit), x > limit))


@pytest.mark.parametrize(("law", "powers"), UNITS, ids=repr)
@pytest.mark.parametrize("how", ["mle", "censored", "moments", "quantiles", "gmm"])
def test_units_change_only_what_they_should(law, powers, how):
    how = "quantiles" if isinstance(law, d.Cauchy) and how in ("moments", "gmm") else how
    x = law.rvs(400, rng=5)
    base = fitted(law, x, how)
    for unit in (1e-8, 1e8):
        result = fitted(law, x * unit, how)
        for name, power in zip(law.params, powers):
            assert result.params[name] / unit**power == pytest.approx(base.params[name], rel=1e-6)
            error = result.se[name] / unit**power
            assert error == pytest.approx(base.se[name], rel=2e-4, nan_ok=True)
    locations = {"mean", "loc", "location", "min", "max"} & law.params.keys()
    for shift in (1000, 1e7) if locations else ():
        result = fitted(law, x + shift, how)
        for name in law.params:
            value = result.params[name] - shift * (name in locations)
            assert value == pytest.approx(base.params[name], rel=1e-5)
        assert result.se == pytest.approx(base.se, rel=1e-3, nan_ok=True)


@pytest.mark.parametrize("unit", [1e-8, 1e8])
def test_units_of_tweedie_and_log_normal(unit):
    x = d.Tweedie(3, 2, 1.5).rvs(400, rng=6)
    base, result = d.fit(d.Tweedie, x), d.fit(d.Tweedie, x * unit)
    mu, phi, power = base.params.values()
    expected = {"mu": mu * unit, "phi": phi * unit ** (2 - power), "power": power}
    assert result.params == pytest.approx(expected, rel=1e-6, abs=0)
    assert result.se["power"] == pytest.approx(base.se["power"], rel=1e-4)
    x = x[x > 0.5]
    base, result = (d.fit(d.LogNormal, x * u, truncated=(0.5 * u, None)) for u in (1, unit))
    assert result.params["meanlog"] - np.log(unit) == pytest.approx(base.params["meanlog"])
    assert result.se == pytest.approx(base.se, rel=1e-4)


@pytest.mark.parametrize(
    "law", [d.Gamma(2, 3), d.LogNormal(1, 2), d.Weibull(2, 3), d.Normal(1e9, 3)], ids=repr
)
def test_long_samples_take_blocks_and_a_pilot_to_the_same_peak(law):
    x = law.rvs(40_003, rng=7)
    assert_is_the_peak(d.fit(type(law), x), lambda law: law.logpdf(x).sum())
    limits = law.rvs(x.size, rng=8)
    seen, hidden = np.minimum(x, limits), x > limits
    result = d.fit(type(law), d.Intervals.right_censored(seen, hidden))
    assert_is_the_peak(
        result, lambda g: g.logpdf(seen[~hidden]).sum() + g.logsf(seen[hidden]).sum()
    )
    for name, (low, high) in result.confint(method="wald").items():
        assert result.profile(**{name: low}) + result.profile(**{name: high}) == pytest.approx(
            2 * result.loglik - 3.8415, abs=0.01
        )


def test_whole_number_parameters_beat_an_exhaustive_search():
    x = d.Hypergeometric(12, 9, 8).rvs(400, rng=1)
    values, counts = np.unique(x, return_counts=True)
    m, n = np.mgrid[8:60, 1:60][..., None]
    heights = d.Hypergeometric(m, n, 8).logpdf(values) @ counts
    assert d.fit(d.Hypergeometric, x, k=8).loglik == pytest.approx(heights.max())
    assert d.fit(d.Hypergeometric, x).loglik >= heights.max() - 1e-9
    x = d.Binomial(30, 0.4).rvs(500, rng=2)
    sizes = np.arange(x.max(), 400)
    heights = d.Binomial(sizes[:, None], x.mean() / sizes[:, None]).logpdf(x).sum(1)
    result = d.fit(d.Binomial, x)
    assert result.params["size"] == sizes[heights.argmax()]
    inside = sizes[2 * (heights.max() - heights) <= 3.841459]
    assert result.confint(params="size") == {"size": (inside[0], inside[-1])}


@pytest.mark.parametrize(
    "law", [d.Beta(0.3, 40), d.Beta(2, 1e5), d.Gamma(0.05), d.Gamma(3, 1e-100), d.Pareto(3, 1e60),
            d.Uniform(-1, 2), d.Exponential(3), d.Normal(1e9, 1), d.FisherF(3, 7)], ids=repr,
)  # fmt: skip
def test_a_long_sample_takes_shortcuts_that_weights_do_not(law):
    x = law.rvs(70_001, rng=1)
    quick, plain = d.fit(type(law), x), d.fit(type(law), x, weights=np.ones(x.size))
    assert quick.params == pytest.approx(plain.params, rel=1e-9, abs=0)
    assert quick.loglik == pytest.approx(quick.law.logpdf(x).sum(), rel=1e-10)
    for wrong in (np.nan, np.inf, -np.inf):
        x[40_000] = wrong
        with pytest.raises(ValueError, match=r"holds 1 (NaN|infinite)"):
            d.fit(type(law), x)
