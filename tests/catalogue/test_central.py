"""The catalogue's central laws, where the reference tables do not reach."""

import mpmath as mp
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, stats

import distributions as d


def log_choose(n, k):
    return mp.loggamma(n + 1) - mp.loggamma(k + 1) - mp.loggamma(n - k + 1)


@pytest.mark.parametrize(
    "urn", [(10**12, 10**12, 10**12), (3 * 10**11 + 7, 10**14, 10**9), (10**5, 10**6, 10**5)]
)
@pytest.mark.parametrize("z", [-30, -4, -0.3, 0.1, 2, 12])
def test_hypergeometric_tails_with_a_large_variance(urn, z):
    law, (m, n, k) = d.Hypergeometric(*urn), urn
    x = int(law.mean() + z * law.std())
    first, step = (x + 1, 1) if z > 0 else (x, -1)
    with mp.workdps(45):
        top = log_choose(m, first) + log_choose(n, k - first)

        def term(j):
            return mp.exp(
                log_choose(m, first + step * j) + log_choose(n, k - first - step * j) - top
            )

        # Euler and Maclaurin's formula.
        reach = law.std() * min(12, 50 / abs(z))
        total = mp.quad(
            term, np.linspace(0, reach, 4).tolist(), method="gauss-legendre", maxdegree=4
        )
        slopes = list(mp.diffs(term, 0, 11))
        total += 0.5 - sum(
            mp.bernoulli(i) / mp.factorial(i) * slopes[i - 1] for i in range(2, 13, 2)
        )
        log_mass = float(top - log_choose(m + n, k))
        log_tail = log_mass + float(mp.log(total))
    assert law.logpdf(first) == pytest.approx(log_mass, rel=1e-14)
    assert_allclose(law.cdf([x] * 9, lower_tail=z < 0, log_p=True), log_tail, 2e-14)
    assert law.ppf(law.cdf(x, lower_tail=z < 0), lower_tail=z < 0) == x


def test_hypergeometric_log_of_a_mass_near_one():
    assert d.dhyper(0, 1, 10**12 - 1, 3, log=True) == pytest.approx(
        np.log1p(-3e-12), rel=1e-14, abs=0
    )


def test_hypergeometric_short_sums_beside_long_ones():
    assert d.dhyper(0, 10, 1e300, 9, log=True) == pytest.approx(-9e-299, rel=1e-14, abs=0)
    rows = [(0, 1e6, 1e12, 1e6), (3900, 8000, 8000, 7800)]
    assert_allclose(
        d.phyper(*np.tile(rows, (300, 1)).T)[:2], [d.phyper(*row) for row in rows], 1e-13
    )


@pytest.mark.parametrize("urn", [(1, 1, 1), (2, 1, 1), (1, 2, 2), (2, 2, 2), (5, 9, 11)])
def test_moments_of_small_urns(urn):
    m, n, k = urn
    x = np.arange(k + 1)
    mass = stats.hypergeom.pmf(x, m + n, m, k)
    mean = mass @ x
    var, third, fourth = (mass @ (x - mean) ** power for power in (2, 3, 4))
    law = d.Hypergeometric(*urn)
    found = law.mean(), law.var(), law.skewness(), law.kurtosis()
    assert_allclose(found, [mean, var, third / var**1.5, fourth / var**2 - 3], 1e-13, 1e-14)


def test_draws_from_a_vast_urn():
    law = d.Hypergeometric(1e12, 3e12, 1e12)
    z = (law.rvs(2000, rng=1) - law.mean()) / law.std()
    assert stats.kstest(z, "norm").pvalue > 1e-3


def test_negative_binomial_forms():
    by_mean, by_prob = d.NegativeBinomial(2.5, mu=10), d.NegativeBinomial(2.5, 0.2)
    assert (by_mean.prob, by_prob.mu) == pytest.approx((0.2, 10))
    assert (list(by_mean.params), list(by_prob.params)) == (["size", "mu"], ["size", "prob"])
    for given in {}, {"prob": 0.5, "mu": 1}:
        with pytest.raises(TypeError, match="exactly one"):
            d.dnbinom(1, 2, **given)
    with pytest.raises(ValueError, match="infinite size"):
        d.NegativeBinomial(np.inf, 0.5)
    with pytest.raises(ValueError, match="mu / size"):
        d.NegativeBinomial(1e-300, mu=1e100)


@pytest.mark.parametrize("size", [1e20, np.inf])
def test_negative_binomial_tends_to_poisson(size):
    law, k = d.NegativeBinomial(size, mu=3), np.array([0, 1, 5, 40])
    assert_allclose(law.pdf(k), stats.poisson.pmf(k, 3), 1e-13)
    assert_allclose(law.sf(k), stats.poisson.sf(k, 3), 1e-13)


@pytest.mark.parametrize("prob", [1e-9, 0.01, 0.5, 0.999])
@pytest.mark.parametrize("lower_tail", [True, False])
@pytest.mark.parametrize("log_p", [True, False])
def test_geometric_quantiles_at_their_jumps(prob, lower_tail, log_p):
    k = np.unique(np.floor(np.geomspace(1e-9, 9, 300) / -np.log1p(-prob)))
    law, flags = d.Geometric(prob), {"lower_tail": lower_tail, "log_p": log_p}
    assert law.ppf(law.cdf(k, **flags), **flags).tolist() == k.tolist()


@pytest.mark.parametrize("shape", [0.05, 1, 7.9, 8.1, 1e3, 1e9])
def test_weibull_moments(shape):
    with mp.workdps(80):
        one, two, three, four = (mp.gamma(1 + mp.mpf(k) / shape) for k in (1, 2, 3, 4))
        var, third = two - one**2, three - 3 * one * two + 2 * one**3
        fourth = four - 4 * one * three + 6 * one**2 * two - 3 * one**4
        wanted = np.array([one, var, third / var**1.5, fourth / var**2 - 3], float)
    law = d.Weibull(shape)
    assert_allclose([law.mean(), law.var(), law.skewness(), law.kurtosis()], wanted, 1e-10)


def test_logs_survive_underflow_and_overflow():
    ten = np.log(10)
    assert d.pexp(1e-300, 1e-100, log_p=True) == pytest.approx(-400 * ten)
    assert d.qexp(-400 * ten, 1e-100, log_p=True) == pytest.approx(1e-300, rel=1e-12, abs=0)
    assert d.pweibull(0.1, 1000, log_p=True) == pytest.approx(-1000 * ten)
    assert d.qweibull(-1000 * ten, 1000, log_p=True) == pytest.approx(0.1)
    assert d.pcauchy(-1e300, 0, 1e-100, log_p=True) == pytest.approx(-400 * ten - np.log(np.pi))
    assert d.dcauchy(1e300, log=True) == pytest.approx(-600 * ten - np.log(np.pi))
    assert d.pf(1e300, 1e20, 2, lower_tail=False, log_p=True) == pytest.approx(-300 * ten)


def test_negative_zero_is_zero():
    assert d.dweibull(-0.0, [0.5, 1, 2]).tolist() == [np.inf, 1, 0]
    assert d.df(-0.0, [1, 2, 3], 7).tolist() == [np.inf, 1, 0]


@pytest.mark.parametrize(
    "law",
    [
        d.Exponential(0.3),
        d.LogNormal(1, 0.8),
        d.Weibull(0.6, 2),
        d.Logistic(1, 2),
        d.FisherF(3, 7),
        d.FisherF(np.inf, 7),
        d.NoncentralChiSquared(0, 3),
        d.NoncentralF(3, 7, 5),
        d.NoncentralT(5, 1.5),
        d.NoncentralBeta(2, 3, 4),
    ],
    ids=repr,
)
def test_risk_measures_are_integrals_of_the_tail(law):
    for p in 0.3, 0.99:
        limit = law.ppf(p)
        excess = integrate.quad(law.sf, limit, law.support()[1], epsabs=0, epsrel=1e-11)[0]
        assert law.limited_mean(limit) == pytest.approx(law.mean() - excess, rel=1e-9)
        assert law.tail_mean(p, tail="upper") == pytest.approx(limit + excess / (1 - p), rel=1e-9)


@pytest.mark.parametrize(
    "law", [d.Geometric(0.2), d.NegativeBinomial(0.7, mu=5), d.Hypergeometric(10, 7, 9)], ids=repr
)
def test_risk_measures_are_sums_of_the_tail(law):
    tails = law.sf(np.arange(500))
    assert_allclose(law.limited_mean(np.arange(1, 12)), tails.cumsum()[:11], 1e-13)
    k = int(law.ppf(0.9))
    assert law.tail_mean(0.9, tail="upper") == pytest.approx(k + tails[k:].sum() / 0.1, rel=1e-12)


def test_risk_measures_without_a_mean():
    assert (d.Cauchy().limited_mean(3), d.Cauchy().tail_mean(0.9, tail="upper")) == (
        -np.inf,
        np.inf,
    )
    assert d.FisherF(2, 2).limited_mean(5) == pytest.approx(np.log(6), rel=1e-10)
    assert d.FisherF(2, 2).tail_mean(0.9, tail="upper") == np.inf
