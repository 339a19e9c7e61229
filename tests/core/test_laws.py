"""Behaviour of the shared machinery that the reference tables do not reach."""

import mpmath as mp
import numpy as np
import pytest
from scipy import stats

import distributions as d
from distributions.extend import POSITIVE, REAL, Domain, LogOdds, SmallTail

EXTREME = [1e-300, 1e-30, 1e-3, 7.0, 1e18, 1e100]
LOG_P = -np.array([1e308, 1e100, 1e15, 1e5, 700, 30, 1, 0.3, 1e-10, 1e-300])


@pytest.mark.parametrize("a", EXTREME)
def test_quantiles_rise_at_extreme_parameters(a):
    for law in [d.Gamma(a), d.StudentT(a), d.Poisson(a), *[d.Beta(a, b) for b in EXTREME]]:
        for x in (law.ppf(LOG_P, log_p=True), -law.ppf(LOG_P, log_p=True, lower_tail=False)):
            assert (x[1:] >= np.minimum(x[:-1] * (1 - 1e-12), x[:-1] * (1 + 1e-12))).all(), law


def test_a_start_deep_in_a_tail_is_not_taken_for_the_quantile():
    # For so large a second shape this is a gamma, whose upper tail is shape1 * E1(shape2 * x).
    want = mp.findroot(lambda z: mp.log(1e-30 * mp.e1(z)) + 700, 620) / 1e18
    got = d.qbeta(np.full(20, -700.0), 1e-30, 1e18, lower_tail=False, log_p=True)
    np.testing.assert_allclose(got, float(want), rtol=1e-13)


@pytest.mark.parametrize("n", [1, 7, 200_000, 700_000])
@pytest.mark.parametrize(
    ("law", "twin"),
    [
        (d.Gamma(0.7, 3), stats.gamma(0.7, scale=1 / 3)),
        (d.ChiSquared(2), stats.chi2(2)),
        (d.StudentT(0.6, 5, 2), stats.t(0.6, 5, 2)),
    ],
    ids=["gamma", "chisq", "t"],
)
def test_each_route_to_a_draw_has_the_right_law(law, twin, n):
    rng = np.random.default_rng(n)
    draws = np.concatenate([law.rvs(n, rng=rng) for _ in range(max(1, 10_000 // n))])
    assert stats.kstest(draws, twin.cdf).pvalue > 1e-4


@pytest.mark.parametrize("n", [200_000, 700_000])
def test_tabulated_draws_invert_their_uniforms(n):
    u = np.random.default_rng(5).random(n)
    draws = d.Beta(0.6, 40).rvs(n, rng=5)
    assert abs(stats.beta.cdf(draws, 0.6, 40) - u).max() < 1e-12
    assert abs(stats.gamma.cdf(d.Gamma(0.03).rvs(n, rng=5), 0.03) - u).max() < 1e-12
    np.testing.assert_array_equal(d.Poisson(3000).rvs(n, rng=5), stats.poisson.ppf(u, 3000))
    np.testing.assert_array_equal(d.Poisson(30).rvs(n, rng=5), stats.poisson.ppf(u, 30))


@pytest.mark.parametrize("law", [d.Poisson(3.2), d.Poisson(2500), d.Binomial(9000, 0.31)], ids=repr)
@pytest.mark.parametrize("lower_tail", [True, False])
def test_count_quantiles_invert_a_cdf_that_took_another_route(law, lower_tail):
    k = np.unique(law.ppf(np.linspace(1e-6, 1 - 1e-6, 300)))

    def every_route(function, x):
        yield np.array([function(value, lower_tail=lower_tail) for value in x.tolist()])
        yield function(x, lower_tail=lower_tail)
        yield function(np.resize(x, 20_000), lower_tail=lower_tail)[: x.size]

    for p in every_route(law.cdf, k):
        for back in every_route(law.ppf, p):
            np.testing.assert_array_equal(back, k)


def test_a_long_array_near_one_keeps_the_digits_of_its_complement():
    x = 1 - np.geomspace(1e-14, 1e-3, 20_000)
    np.testing.assert_allclose(d.Beta(1, 2.5).sf(x), (1 - x) ** 2.5, rtol=1e-13)


def test_a_long_array_keeps_its_digits_far_from_its_median():
    rng = np.random.default_rng(0)
    for shape in np.geomspace(0.002, 0.9, 150):
        near, far = 10 ** -rng.uniform(5, 110, 4), rng.uniform(20, 600, 3)
        got = d.Gamma(shape).sf(np.resize(np.append(far, near), 30_000))[:3]
        with mp.workdps(30):
            exact = [float(mp.gammainc(shape, x, regularized=True)) for x in far]
        assert (abs(got / exact - 1) < 1e-13 + 5e-15 * far).all(), shape


def test_exact_answers_stay_exact():
    assert d.qt(0.5, 3) == 0 and d.pt(0, 3) == 0.5 and d.pnorm(0) == 0.5 and d.qnorm(0.5) == 0
    assert d.qt(np.linspace(0, 1, 20_001), 3)[10_000] == 0
    assert d.dgamma(0, 1, 2) == 2 and d.dbeta(0.3, 1, 1) == 1 and d.punif(0.3) == 0.3


@pytest.mark.parametrize("shapes", [((3, 1), (5000,)), ((2,), (5000, 1)), ((2, 1, 2), (4000, 1))])
def test_a_few_laws_over_many_values_broadcast(shapes):
    rng = np.random.default_rng(0)
    shape, p = rng.uniform(1, 9, shapes[0]), rng.random(shapes[1])
    np.testing.assert_allclose(
        d.qgamma(p, shape, scale=2), stats.gamma.ppf(p, shape, scale=2), 1e-13
    )
    np.testing.assert_allclose(d.ppois(9 * p, shape), stats.poisson.cdf(9 * p, shape), 1e-13)


class Laplace(d.ContinuousLaw):
    domains = {"loc": REAL, "scale": POSITIVE}

    def _log_density(self, x, loc, scale):
        return -abs(x - loc) / scale - np.log(2 * scale)

    def _tails(self, x, loc, scale):
        return SmallTail(x > loc, 0.5, -abs(x - loc) / scale)


def test_a_law_without_an_init_takes_its_parameters_in_the_order_of_its_domains():
    for law in (Laplace(scale=2, loc=7), Laplace(7, 2), Laplace(7, scale=2)):
        assert law.ppf(0.9) == pytest.approx(stats.laplace.ppf(0.9, 7, 2), rel=1e-14)
    with pytest.raises(TypeError, match="scale"):
        Laplace(7)
    x = stats.laplace.rvs(7, 2, 200, random_state=1)
    assert d.fit(Laplace, x, loc=7).params["scale"] == pytest.approx(abs(x - 7).mean(), rel=1e-6)


class BoundedLogistic(d.ContinuousLaw):
    """Its ends cut off less mass than a double can hold."""

    domains = {"low": REAL, "high": Domain(0, np.inf, "(]")}

    def _support(self, low, high):
        return low, high

    def _log_density(self, x, low, high):
        return -x - 2 * np.logaddexp(0, -x)

    def _tails(self, x, low, high):
        return LogOdds(x)


@pytest.mark.parametrize("n", [1, 100, 5000])
@pytest.mark.parametrize("is_two_sided", [False, True])
@pytest.mark.parametrize("far", [1e3, 1e6, 1e11, 1e15, 1e100])
def test_distant_ends_do_not_blur_the_body_of_a_law(far, is_two_sided, n):
    ends = -far, far if is_two_sided else np.inf
    p = np.random.default_rng(0).random(n)
    x = stats.logistic.ppf(p)
    for law in (BoundedLogistic(*ends), d.Truncated(d.Logistic(), *ends)):
        np.testing.assert_allclose(law.cdf(x), p, rtol=1e-13)
        np.testing.assert_allclose(law.ppf(p), x, rtol=1e-13, atol=1e-14)
        assert np.unique(law.rvs(8 * n, rng=1)).size == 8 * n


def test_a_mask_carries_through_every_method():
    law, p = d.Gamma(2), np.ma.array([0.2, 0.5, 0.9], mask=[0, 1, 0])
    results = (
        law.tail_mean(p, tail="upper"),
        law.limited_mean(p),
        law.cdf_below(p),
        *law.interval(p),
    )
    assert [result.mask.tolist() for result in results] == [[False, True, False]] * 5


@pytest.mark.parametrize("flag", ["FALSE", [True, False], None, 2])
@pytest.mark.parametrize("law", [d.Gamma(2), d.Poisson(2), d.Tweedie(1, 1, 1.5)], ids=repr)
def test_a_flag_must_be_true_or_false(law, flag):
    for method, name in [(law.pdf, "log"), (law.cdf, "lower_tail"), (law.ppf, "log_p")]:
        with pytest.raises(TypeError, match=f"{name} must be True or False"):
            method(1, **{name: flag})


@pytest.mark.parametrize(("a", "b"), [(5e-8, 7e-5), (1e-8, 3.0), (1e-5, 1e9)])
def test_a_beta_quantile_near_zero_keeps_its_digits_for_a_tiny_shape(a, b):
    with mp.workdps(60):
        log_lower = a * mp.log(mp.mpf(1e-300)) - mp.log(a * mp.beta(mp.mpf(a), b))
        upper = float(-mp.expm1(log_lower))
    got = [d.qbeta(upper, a, b, lower_tail=False), *d.qbeta(upper, [a] * 9, b, lower_tail=False)]
    # Rounding the probability alone moves log x by eps * upper / a.
    np.testing.assert_allclose(got, 1e-300, rtol=2e-15 * upper / a)


def test_a_noisy_slope_does_not_end_the_search():
    # This is Gamma(1e18, rate=1e300), and that is normal to 1e-9 of its spread.
    want = 1e-282 * (1 + 1e-9 * stats.norm.isf(np.exp(-1)))
    assert d.qbeta(-1, 1e18, 1e300, lower_tail=False, log_p=True) == pytest.approx(want, 1e-14, 0)


def test_a_count_quantile_does_not_step_where_doubles_skip_counts():
    assert d.qbinom(-1e308, 1e18, 1 - 1e-16, log_p=True) == 0  # even P(X = 0) is more


@pytest.mark.parametrize("params", [(12, 0.9), (40, 0.02), (3000, 0.4)])
def test_count_quantiles_recover_from_a_poor_guess(params):
    class Misled(d.Binomial):
        def _guess(self, p, size, prob):
            return super()._guess(p, size, prob) + self._shift

    p = np.random.default_rng(0).random(300)
    for Misled._shift in (-40, -7, -1, 2, 11, 25):
        want = stats.binom.ppf(p, *params)
        np.testing.assert_array_equal(Misled(np.full(300, params[0]), params[1]).ppf(p), want)
        np.testing.assert_array_equal([Misled(*params).ppf(value) for value in p[:30]], want[:30])


def t_upper_tail(t, df):
    return mp.betainc(df / 2, 0.5, 0, df / (df + t * t), regularized=True) / 2


@pytest.mark.parametrize("df", [1, 2, 4])
@mp.workdps(50)
def test_the_closed_forms_of_the_t(df):
    t = np.array([1e-3, 0.7, 3.0, 50.0, 1e8, 1e100, 1e250])
    logs = np.array([float(mp.log(t_upper_tail(mp.mpf(value), df))) for value in t])
    np.testing.assert_allclose(d.pt(-t, df, log_p=True), logs, 2e-15)
    np.testing.assert_allclose(d.qt(logs, df, log_p=True, lower_tail=False), t, 3e-13)
    assert d.qt(0.5, df) == 0
    assert d.pt(0, df) == 0.5


@pytest.mark.parametrize("shapes", [(1, 1), (0.03, 1), (70, 1), (1, 0.2), (1, 1e6), (0.5, 0.5)])
@mp.workdps(350)
def test_the_closed_forms_of_the_beta(shapes):
    x = np.array([1e-200, 1e-9, 1e-4, 0.3, 0.8, 1 - 1e-9])
    a, b = shapes
    lower = [float(mp.log(mp.betainc(a, b, 0, v, regularized=True))) for v in x[:3]]
    upper = [float(mp.log(mp.betainc(b, a, 0, 1 - mp.mpf(v), regularized=True))) for v in x[2:]]
    for logs, at, lower_tail in ((lower, x[:2], True), (upper, x[2:], False)):
        logs, flags = logs[: at.size], {"lower_tail": lower_tail, "log_p": True}
        np.testing.assert_allclose(d.pbeta(at, a, b, **flags), logs, 1e-13)
        np.testing.assert_allclose(d.qbeta(logs, a, b, **flags), at, 3e-13)


@pytest.mark.parametrize("prob", [0.0, 0.02, 0.3, 0.5, 0.93, 1.0])
def test_binomial_draws_with_a_size_for_each(prob):
    sizes = np.resize([0, 1, 7, 59, 400], 100_000)
    draws = d.rbinom(sizes.size, sizes, prob, rng=5)
    assert draws.dtype == np.int64
    for size in sizes[:5]:
        seen = np.bincount(draws[sizes == size], minlength=size + 1).cumsum() / 20_000
        assert abs(seen - stats.binom.cdf(np.arange(size + 1), size, prob)).max() < 0.015


def test_a_count_quantile_stays_under_an_end_that_subtracting_one_cannot_leave():
    assert d.qhyper(0.5, 1e300, 1e18, 1e18) == 1e18  # a black ball has a chance of 1e-264
