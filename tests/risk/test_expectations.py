"""Limited means, tail means, and the moments of laws that state none."""

import itertools
import math

import numpy as np
import pytest
from battery import every_example
from scipy import integrate, special, stats
from shared_data import answer, column

import distributions as d
from distributions.extend import (
    POSITIVE,
    ContinuousLaw,
    CountLaw,
    Domain,
    OneTail,
    log,
    log1p,
)


class Lomax(ContinuousLaw):
    """A careless law: its upper tail comes by subtraction, and its density underflows."""

    domains = {"shape": POSITIVE}

    def __init__(self, shape):
        super().__init__(shape=shape)

    def _support(self, shape):
        return 0.0, math.inf

    def _log_density(self, x, shape):
        return log(shape * (1 + x) ** (-shape - 1))

    def _tails(self, x, shape):
        return OneTail(1 - (1 + x) ** -shape)


class Zeta(CountLaw):
    domains = {"power": Domain(1, math.inf)}

    def __init__(self, power):
        super().__init__(power=power)

    def _support(self, power):
        return 1.0, math.inf

    def _log_density(self, k, power):
        return -power * log(k) - np.log(special.zeta(power))

    def _tails(self, k, power):
        return OneTail(special.zeta(power, k + 1) / special.zeta(power), is_upper=True)


class TwoPeaks(ContinuousLaw):
    """A standard normal, but for 1% of the mass in a narrow peak far away."""

    def _log_density(self, x):
        peaks = d.dnorm(x, log=True) + log1p(-0.01), d.dnorm(x, 1e4, 1e-3, log=True) + log(0.01)
        return np.logaddexp(*peaks)

    def _tails(self, x):
        upper = 0.99 * d.pnorm(-x) + 0.01 * d.pnorm(-x, -1e4, 1e-3)
        return OneTail(upper, is_upper=True)


def without_closed_forms(law):
    hooks = ("_mean", "_var", "_std", "_skewness", "_kurtosis", "_partial_mean")
    kernels = {name: getattr(d.Law, name) for name in hooks}
    if law.discrete:  # these use the moments
        kernels |= {"_guess": d.Law._guess, "_mass_ratio": CountLaw._mass_ratio}
    return type("Bare", (type(law),), kernels)(**law.params)


def moments(law):
    return [law.mean(), law.var(), law.skewness(), law.kurtosis()]


def test_the_danish_losses():
    record, losses = answer("danish_lev"), column("danish", "loss")
    laws = {
        "empirical": d.Discrete(losses),
        "pareto": d.Pareto(1 + 1 / np.log(losses).mean()),
        "gamma": d.Gamma(**answer("danish_gamma_ml")["params"]),
    }
    for name, law in laws.items():
        assert law.limited_mean(record["limit"]) == pytest.approx(record[name], rel=1e-10)


def test_the_shortfall_of_the_sp500():
    record, fitted = answer("sp500_var_es"), answer("sp500_t_ml")
    returns = column("sp500", "return_pct")
    laws = {
        "t": d.StudentT(**fitted["params"]),
        "normal": d.Normal(returns.mean(), returns.std(ddof=1)),
    }
    for name, law in laws.items():
        shortfall = -law.tail_mean(record["tail_prob"], tail="lower")
        assert shortfall == pytest.approx(record[f"{name}_es"], rel=1e-12)
        assert -law.ppf(record["tail_prob"]) == pytest.approx(record[f"{name}_var"], rel=1e-12)


def test_the_rain_by_closed_form_and_by_quadrature():
    record = answer("rain_tweedie_functions")
    law = d.Tweedie.from_poisson_gamma(record["lambda"], record["shape"], record["scale"])
    for each in (law, without_closed_forms(law)):
        assert each.limited_mean(record["limit"]) == pytest.approx(record["lev"], rel=1e-11)
        assert each.tail_mean(0.3, tail="upper") == pytest.approx(law.mu / 0.7, rel=1e-12)
        assert each.tail_mean(0.3, tail="lower") == 0


@every_example
def test_a_tail_mean_is_the_mean_of_its_quantiles(law):
    """Between two levels, by Gauss-Legendre in p; for a discrete law, atom by atom."""
    p, q = 0.2345, 0.789
    if law.discrete:
        atoms = np.unique(law.ppf(np.linspace(p, q, 20_000)))
        wanted = atoms @ np.diff(law.cdf(atoms).clip(p, q), prepend=p)
    else:
        edges = np.clip(law.cdf(law.ppf(p)), p, q) + np.append(0, 2.0 ** np.arange(-24, 1)) * (
            q - law.cdf(law.ppf(p))
        )
        cells = itertools.pairwise(edges.clip(p, q))
        wanted = sum(integrate.fixed_quad(law.ppf, a, b, n=12)[0] for a, b in cells)
        wanted += (edges[0] - p) * law.ppf(p)
    lower = np.diff([p, q] * law.tail_mean([p, q], tail="lower").clip(-1e300))[0]
    upper = -np.diff([1 - p, 1 - q] * law.tail_mean([p, q], tail="upper").clip(None, 1e300))[0]
    for found in (lower, upper):
        assert abs(found) > 1e290 or found == pytest.approx(wanted, rel=1e-9, abs=1e-12)


def test_an_atom_at_the_quantile_is_split():
    for law in (
        d.Binomial(2, 0.5),
        without_closed_forms(d.Binomial(2, 0.5)),
        d.Discrete([0, 1, 1, 2]),
    ):
        assert law.tail_mean([0.5, 0.75, 0.9], tail="upper") == pytest.approx([1.5, 2, 2])
        assert law.tail_mean([0.1, 0.25, 0.5], tail="lower") == pytest.approx([0, 0, 0.5])
        limits = [0.5, 1 - 5e-8, 1, 1.5]
        wanted = [np.minimum([0, 1, 1, 2], limit).mean() for limit in limits]
        assert law.limited_mean(limits) == pytest.approx(wanted, rel=1e-14)


def test_a_sliver_of_an_atom_has_the_atom_for_its_mean():
    p = np.array([1e-250, 1e-20, 1e-9])
    for law in (d.Hypergeometric(10, 7, 9), d.Discrete([2, 3.5]), d.Truncated(d.Poisson(3), 2, 9)):
        assert law.tail_mean(p, tail="lower") == pytest.approx(2, rel=1e-15)
        assert law.tail_mean(1 - 1e-15, tail="upper") == pytest.approx(law.support()[1], rel=1e-15)


def test_infinite_means():
    assert d.Pareto(2).limited_mean([math.e, np.inf]) == pytest.approx([2, np.inf])
    assert d.Pareto(1.5).tail_mean(0.75, tail="lower") == pytest.approx(4)
    assert d.Pareto(1.5).tail_mean([0, 0.5, 1], tail="upper").tolist() == [np.inf] * 3
    assert d.Pareto(shape=1e-4).tail_mean(0.5, tail="lower") == np.inf  # the quantile overflows
    assert d.Cauchy().limited_mean(3) == d.Cauchy().tail_mean(0.9, tail="lower") == -np.inf
    assert math.isnan(d.Cauchy().limited_mean(np.inf))


def test_tails_too_small_for_their_partial_means():
    """Near 0 a gamma is a power law, whose mean below x is x * shape / (shape + 1)."""
    law = d.Gamma(2.5)
    assert law.tail_mean(1e-300, tail="lower") == pytest.approx(law.ppf(1e-300) / 1.4, 1e-12, 0)
    z = d.qnorm(1e-310)
    mills = math.sqrt(2 / math.pi) / special.erfcx(-z / math.sqrt(2))
    assert d.Normal().tail_mean([1e-310], tail="lower") == pytest.approx([-mills], rel=1e-12)


def test_counts_too_large_to_step_through():
    wanted = 1e16 + 1e8 * stats.norm.pdf(stats.norm.ppf(0.99)) / 0.01
    assert d.Poisson(1e16).tail_mean(0.99, tail="upper") == pytest.approx(wanted, abs=50)


def test_bad_arguments():
    with pytest.raises(ValueError, match="tail must be"):
        d.Normal().tail_mean(0.5, tail="left")
    with pytest.warns(RuntimeWarning, match="p must lie"):
        assert np.isnan(Lomax(3).tail_mean([-0.1, 1.1], tail="upper")).all()


@pytest.mark.parametrize(
    "law",
    [
        d.Normal(1e9, 1), d.Normal(0, 1e-100), d.Gamma(1e-3), d.Gamma(1e12), d.Beta(0.5, 0.3),
        d.Beta(1e-4, 1e-4), d.Beta(0, 0), d.Uniform(1, 1 + 1e-9), d.StudentT(1), d.StudentT(2),
        d.StudentT(3), d.StudentT(4.05), d.Pareto(shape=1), d.Pareto(shape=1.001),
        d.Pareto(shape=3), d.LogNormal(0, 9), d.Weibull(0.1), d.Poisson(1e-30), d.Poisson(1e4),
        d.Binomial(1e9, 0.3), d.Geometric(1e-12), d.Gamma([0.5, 3, 9], [[1], [2]]),
    ],
    ids=repr,
)  # fmt: skip
def test_quadrature_matches_closed_forms_at_hard_parameters(law):
    bare, scale = without_closed_forms(law), 1e-11 * np.max(abs(law.ppf(0.1)))
    np.testing.assert_allclose(moments(bare)[2:], moments(law)[2:], rtol=1e-11, atol=1e-11)
    np.testing.assert_allclose(bare.mean(), law.mean(), rtol=1e-11, atol=scale)
    np.testing.assert_allclose(bare.var(), law.var(), rtol=1e-11)
    p = np.array([0, 1e-200, 1e-9, 0.3, 0.9, 1 - 1e-9, 1]).reshape(-1, *[1] * len(law.batch_shape))
    x = law.ppf(p)
    np.testing.assert_allclose(bare.limited_mean(x), law.limited_mean(x), 1e-10, scale)
    for tail in ("lower", "upper"):
        found, wanted = (each.tail_mean(p, tail=tail) for each in (bare, law))
        np.testing.assert_allclose(found, wanted, 1e-9, scale)


@pytest.mark.parametrize("shape", [0.5, 1, 1.05, 2, 2.5, 3, 4, 7])
def test_a_careless_law_still_has_its_moments(shape):
    wanted = moments(d.Pareto(shape=shape))
    np.testing.assert_allclose(moments(Lomax(shape)), [wanted[0] - 1, *wanted[1:]], rtol=1e-10)
    limited = d.Pareto(shape=shape).limited_mean([1.5, 41]) - 1
    assert Lomax(shape).limited_mean([0.5, 40]) == pytest.approx(limited, rel=1e-12)


def test_a_count_law_with_a_heavy_tail():
    assert Zeta([2, 2.01, 3]).mean() == pytest.approx(
        [np.inf, *(special.zeta([1.01, 2]) / special.zeta([2.01, 3]))], rel=1e-11
    )
    assert Zeta(3).var() == np.inf and Zeta(3.2).var() == pytest.approx(
        stats.zipf(3.2).var(), 1e-11
    )


def test_a_distant_narrow_peak_is_not_missed():
    assert TwoPeaks().mean() == pytest.approx(100, rel=1e-11)
    assert TwoPeaks().var() == pytest.approx(0.99 + 1e-8 + 0.0099e8, rel=1e-11)


def test_many_limits_at_once():
    limits = np.random.default_rng(1).lognormal(0, 3, 20_000)
    wanted = (1 - (1 + limits) ** -1.5) / 1.5
    np.testing.assert_allclose(Lomax(2.5).limited_mean(limits), wanted, rtol=1e-12, atol=1e-15)
