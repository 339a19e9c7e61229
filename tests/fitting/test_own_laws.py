"""A user's subclass, and a user's density function."""

import pickle
from typing import TYPE_CHECKING

import numpy as np
import pytest
from scipy import stats
from shared_data import answer, column

import distributions as d
from distributions.extend import POSITIVE, REAL, ContinuousLaw, OneTail, exp, log, log1p, where

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

HEARTS, LOSSES = column("cats", "Hwt"), column("danish", "loss")


class LocationAndScale(ContinuousLaw):
    domains = {"loc": REAL, "scale": POSITIVE}

    def __init__(self, loc, scale):
        super().__init__(loc=loc, scale=scale)


class Gumbel(LocationAndScale):
    def _log_density(self, x, loc, scale):
        return (loc - x) / scale - exp((loc - x) / scale) - log(scale)

    def _tails(self, x, loc, scale):
        return OneTail(-exp((loc - x) / scale), is_upper=False, in_logs=True)


class Laplace(LocationAndScale):
    def _log_density(self, x, loc, scale):
        return -abs(x - loc) / scale - log(2 * scale)


class Delayed(LocationAndScale):
    def _support(self, loc, scale):
        return loc, np.inf

    def _log_density(self, x, loc, scale):
        return (loc - x) / scale - log(scale)


class GeneralisedPareto(ContinuousLaw):
    domains = {"loc": REAL, "scale": POSITIVE, "shape": REAL}

    def __init__(self, loc, scale, shape):
        super().__init__(loc=loc, scale=scale, shape=shape)

    def _support(self, loc, scale, shape):
        return loc, where(shape < 0, loc - scale / shape, np.inf)

    def _log_density(self, x, loc, scale, shape):
        return -log(scale) - (1 + 1 / shape) * log1p(shape * (x - loc) / scale)


def power_law(x, exponent, xmin):
    return (exponent - 1) / xmin * (x / xmin) ** -exponent


@pytest.mark.parametrize(("unit", "shift"), [(1, 0), (1e-8, 0), (1e8, 0), (1, 1000)])
def test_smooth_kinked_and_edged_laws_need_no_start(unit, shift):
    x = HEARTS * unit + shift

    def standard(law):
        result = d.fit(law, x)
        return result, ((result.params["loc"] - shift) / unit, result.params["scale"] / unit)

    assert standard(Gumbel)[1] == pytest.approx(stats.gumbel_r.fit(HEARTS), rel=1e-6)
    result, found = standard(Laplace)
    assert found == pytest.approx(stats.laplace.fit(HEARTS), rel=1e-6)
    assert result.se["scale"] == pytest.approx(result.params["scale"] / 12, rel=0.1)
    result, found = standard(Delayed)
    assert found == pytest.approx(stats.expon.fit(HEARTS), rel=1e-6)
    assert result.at_boundary == ("loc",)


class TwoHumps(ContinuousLaw):
    """Three parts in ten are normal about `small`, and the rest about `large`."""

    domains = {"small": REAL, "large": REAL}

    @classmethod
    def _starts(cls, x, weights):
        return [{"small": x.min(), "large": x.max()}, {"small": x.max(), "large": x.min()}]

    def _log_density(self, x, small, large):
        return log(0.3 * d.dnorm(x, small) + 0.7 * d.dnorm(x, large))


def test_a_subclass_may_give_its_own_starts():
    for way in (1, -1):
        x = way * np.repeat([0.0, 9.0], [30, 70])
        assert d.fit(TwoHumps, x).params == pytest.approx({"small": 0, "large": 9 * way}, abs=1e-6)
    wrong = type("Wrong", (TwoHumps,), {"_starts": classmethod(lambda cls, x, weights: {"a": 1})})
    with pytest.raises(TypeError, match="_starts must give a dictionary of small, large"):
        d.fit(wrong, x)


def test_a_subclass_by_other_methods():
    scale = HEARTS.std(ddof=1) * 6**0.5 / np.pi
    expected = {"loc": HEARTS.mean() - np.euler_gamma * scale, "scale": scale}
    assert d.fit(Gumbel, HEARTS, "moments").params == pytest.approx(expected)
    law = d.fit(Gumbel, HEARTS, "quantiles").law
    assert law.ppf([0.25, 0.75]) == pytest.approx(np.quantile(HEARTS, [0.25, 0.75]))


def test_the_generalised_pareto_record():
    result, record = (
        d.fit(GeneralisedPareto, LOSSES[LOSSES > 10], loc=10),
        answer("danish_gpd10_ml"),
    )
    assert result.loglik == pytest.approx(record["loglik"], abs=1e-8)
    assert result.se == pytest.approx(record["se"], rel=1e-4)


def test_a_subclass_names_the_values_it_cannot_produce():
    with pytest.raises(
        ValueError, match=r"2 values \(of 4\) outside the support of Delayed: -3, -1"
    ):
        d.fit(Delayed, [-1, 2, -3, 4], loc=0)


@pytest.mark.parametrize("density", [power_law, d.dpareto, "pareto", d.Pareto])
def test_fitdistr_takes_functions_names_and_classes(density):
    result = d.fitdistr(LOSSES, density, start={"exponent": 2.5}, xmin=1)
    result, record = pickle.loads(pickle.dumps(result)), answer("danish_pareto1_ml")
    assert result.params == pytest.approx(record["params"])
    assert result.se == pytest.approx(record["se"], rel=1e-4)
    assert result.law.pdf(2.0) == pytest.approx(power_law(2, record["params"]["exponent"], 1))
    assert result.confint()["exponent"] == pytest.approx(
        d.fit(d.Pareto, LOSSES, xmin=1).confint()["exponent"]
    )


@pytest.mark.parametrize(
    ("name", "law"),
    [("t", d.StudentT), ("log-normal", d.LogNormal), ("lnorm", d.LogNormal), ("Weibull", d.Weibull),
     ("chi-squared", d.ChiSquared), ("negative binomial", d.NegativeBinomial)],
)  # fmt: skip
def test_names(name, law):
    assert d.fitdistr(HEARTS.round(), name).law == d.fit(law, HEARTS.round()).law


def test_a_d_function_keeps_its_defaults_as_in_r():
    assert d.fitdistr(HEARTS, d.dgamma, start={"shape": 2}).fixed == {"rate": 1}
    assert d.fitdistr(HEARTS - 10, d.dt).fixed == {"loc": 0, "scale": 1}
    by_scale = d.fitdistr(HEARTS, d.dgamma, start={"shape": 2, "scale": 1})
    assert by_scale.params["scale"] == pytest.approx(1 / answer("cats_gamma_ml")["params"]["rate"])


@pytest.mark.parametrize("unit", [1e-8, 1, 1e8])
def test_a_log_density_from_a_start_in_the_wrong_units(unit):
    def density(x, shape, rate, log):
        return d.dgamma(x, shape, rate, log=log)

    result, record = (
        d.fitdistr(HEARTS * unit, density, {"shape": 1, "rate": 1}),
        answer("cats_gamma_ml"),
    )
    assert result.loglik + 144 * np.log(unit) == pytest.approx(record["loglik"], abs=1e-8)
    assert result.se["rate"] * unit == pytest.approx(record["se"]["rate"], rel=1e-3)


def test_a_density_may_pair_the_rows_with_its_own_data():
    body = column("cats", "Bwt")

    def density(x, slope, sd, covariate):
        return stats.norm.pdf(x, slope * covariate, sd)

    result = d.fitdistr(HEARTS, density, {"slope": 3, "sd": 2}, covariate=body)
    assert result.params["slope"] == pytest.approx(body @ HEARTS / (body @ body))
    assert "covariate" in str(result)


def test_bounds_and_edges_of_a_density_function():
    held = d.fitdistr(HEARTS, lambda x, m: stats.norm.pdf(x, m, 2), {"m": 3}, upper={"m": 10})
    assert (held.params, held.at_boundary) == ({"m": 10}, ("m",))
    box = d.fitdistr(HEARTS, lambda x, a, b: ((a <= x) & (x <= b)) / (b - a), {"a": 0, "b": 30})
    assert box.params == pytest.approx({"a": 6.3, "b": 20.5})
    assert set(box.at_boundary) == {"a", "b"}


@pytest.mark.parametrize("mean", [lambda a, b: a * b, lambda a, b: a + b, lambda a, b: a])
def test_parameters_that_the_data_cannot_tell_apart(mean):
    with pytest.raises(d.ConvergenceError, match="did not converge"):
        d.fitdistr(HEARTS, lambda x, a, b: d.dnorm(x, mean(a, b), 2), {"a": 3, "b": 3})


def test_an_unbounded_likelihood_is_no_estimate():
    x = 2 + d.Gamma(0.5).rvs(50, rng=1)
    with pytest.raises(d.ConvergenceError):
        d.fitdistr(x, lambda x, shape, low: d.dgamma(x - low, shape), {"shape": 1, "low": 1})


def test_annotations_may_name_what_only_a_type_checker_imports():
    def density(x: ArrayLike, rate):
        return rate * np.exp(-rate * x)

    def cdf(q: ArrayLike):
        return -np.expm1(-q / 10)

    class Annotated(d.Exponential):
        def __init__(self, rate: ArrayLike):
            super().__init__(rate)

    for result in (d.fitdistr(HEARTS, density, start={"rate": 1}), d.fit(Annotated, HEARTS)):
        assert result.params["rate"] == pytest.approx(1 / HEARTS.mean())
    x = np.unique(HEARTS)
    assert d.ks_test(x, cdf).statistic == pytest.approx(stats.kstest(x, cdf).statistic)
