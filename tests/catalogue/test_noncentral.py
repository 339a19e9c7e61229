"""The non-central laws against closed forms and integrals in high precision."""

from functools import partial

import mpmath as mp
import numpy as np
import pytest
from numpy.testing import assert_allclose

import distributions as d
from distributions import NoncentralBeta, NoncentralChiSquared, NoncentralF, NoncentralT

pytestmark = pytest.mark.usefixtures("precise")


@pytest.fixture
def precise():
    with mp.workdps(60):
        yield


def t_on_two(t, ncp):
    share = t / mp.sqrt(2 + t * t)
    return mp.ncdf(-ncp) + share * mp.exp(-ncp * mp.mpf(ncp) / (2 + t * t)) * mp.ncdf(ncp * share)


def one_square(x, ncp):
    return mp.ncdf(mp.sqrt(x) - mp.sqrt(ncp)) - mp.ncdf(-mp.sqrt(x) - mp.sqrt(ncp))


def check(law, points, cdf, digits=400, rtol=1e-12):
    """Logs of both tails and the density, alone and in an array, against a precise cdf."""
    with mp.workdps(digits):
        lower = [cdf(mp.mpf(x)) for x in points]
        density = [mp.diff(cdf, x, h=mp.mpf(abs(x) or 1) / 1e40, direction=1) for x in points]
        wanted = {
            law.logcdf: [float(mp.log(p)) for p in lower],
            law.logsf: [float(mp.log1p(-p)) for p in lower],
            law.logpdf: [float(mp.log(f)) for f in density],
        }
    for method, values in wanted.items():
        assert_allclose([method(x) for x in points], values, rtol, 1e-300)
        for repeats in (2, 200):
            assert_allclose(
                method(np.tile(points, repeats)), np.tile(values, repeats), rtol, 1e-300
            )


@pytest.mark.parametrize("ncp", [1e-12, 0.7, 3.9, 40, 700, 9000, 3e4, 1e10])
def test_one_squared_normal(ncp):
    cdf = partial(one_square, ncp=ncp)
    roots = [root for root in np.sqrt(ncp) + np.array([-30, -7, -1, 0.2, 3, 9, 30]) if root > 0]
    check(
        NoncentralChiSquared(1, ncp), np.square(roots).tolist(), cdf, rtol=1e-12 + 1e-14 * ncp**0.5
    )


@pytest.mark.parametrize("ncp", [1e-9, 0.4, -2.5, 9, -9, 25])
def test_t_on_two_degrees_of_freedom(ncp):
    cdf = partial(t_on_two, ncp=ncp)
    points = [-1e130, -1e8, -30.0, -2.0, -1e-3, 0.0, 1e-9, 0.6, 8.0, 40.0, 1e5, 1e130]
    check(NoncentralT(2, ncp), points, cdf, digits=600)


@pytest.mark.parametrize("shape", [1e-8, 0.5, 40, 1e7])
@pytest.mark.parametrize("ncp", [1e-6, 5, 600, 1e10])
def test_beta_and_f_with_a_second_shape_of_one(shape, ncp):
    def cdf(x):
        return x**shape * mp.exp(-ncp * (1 - x) / 2)

    gaps = np.array([1e-3, 0.3, 4, 300]) / (shape + ncp / 2 + 1)
    check(NoncentralBeta(shape, 1, ncp), [1e-250, 0.01, *(1 - gaps[gaps < 1])], cdf)
    points = [1e-280, 1e-3, *(1 / (shape * gaps)), 1e260]
    check(NoncentralF(2 * shape, 2, ncp), points, lambda x: cdf(shape * x / (shape * x + 1)))


@pytest.mark.parametrize("df", [1e-8, 0.3, 1.9, 7, 1e9])
@pytest.mark.parametrize(("t", "ncp"), [(1.5, -0.5), (3.0, -12.0), (0.7, 2.0)])
def test_t_against_its_defining_integral(df, t, ncp):
    half = mp.mpf(df) / 2
    constant = mp.log(2) + half * mp.log(half) - mp.loggamma(half)

    def integrand(w):  # w = log S; the tail at S = 0 is taken out, to make it vanish on the left
        change = mp.ncdf(ncp - t * mp.exp(w)) / start - (df < 2) * mp.exp(-mp.exp(2 * w))
        return mp.exp(constant + df * w - half * mp.exp(2 * w)) * change

    with mp.workdps(35):
        start = mp.ncdf(ncp - (t if df > 1e3 else 0))
        cuts = np.array([-50, -12, -4, -2, -1, 0, 1, 2, 4]) if df < 1e3 else np.arange(-3, 4) * 1e-4
        known = (df < 2) * (half / (half + 1)) ** half
        upper = start * (mp.quad(integrand, cuts.tolist(), method="gauss-legendre") + known)
    assert NoncentralT(df, ncp).sf(t) == pytest.approx(float(upper), rel=1e-12, abs=0)


@pytest.mark.parametrize(
    ("law", "limit"),
    [
        (NoncentralT(3.5, 0), d.StudentT(3.5)),
        (NoncentralT(np.inf, 2), d.Normal(2)),
        (NoncentralT(1e60, -2), d.Normal(-2)),
        (NoncentralChiSquared(3, 0), d.ChiSquared(3)),
        (NoncentralBeta(2, 3, 0), d.Beta(2, 3)),
        (NoncentralF(3, 9, 0), d.FisherF(3, 9)),
        (NoncentralF(np.inf, 9, 50), d.FisherF(np.inf, 9)),
        (NoncentralF(1, np.inf, 6), NoncentralChiSquared(1, 6)),
    ],
    ids=repr,
)
def test_limits(law, limit):
    p = np.array([1e-30, 0.01, 0.4, 0.9])
    x = limit.ppf(p)
    assert_allclose(law.ppf(p), x, 1e-12)
    assert_allclose(law.cdf(x), p, 1e-12)
    assert_allclose(law.pdf(x), limit.pdf(x), 1e-12)
    assert_allclose([law.mean(), law.var()], [limit.mean(), limit.var()], 1e-12)


@pytest.mark.parametrize(
    ("family", "cdf", "ncp", "points"),
    [
        (partial(NoncentralT, 2), t_on_two, 0.8, [-3, -0.4, 0.05, 0.9, 2.5, 12]),
        (partial(NoncentralT, 2), t_on_two, -3.5, [-30, -6, -3.5, -2, -0.9, 0.1]),
        (partial(NoncentralChiSquared, 1), one_square, 7.85, [1e-9, 0.4, 3.84, 9, 20, 45]),
        (partial(NoncentralChiSquared, 1), one_square, 3000, [2700, 2900, 3000, 3050, 3200, 3400]),
        (
            partial(NoncentralBeta, 3, 1),
            lambda x, ncp: x**3 * mp.exp(-ncp * (1 - x) / 2),
            9,
            [0.02, 0.2, 0.45, 0.7, 0.9, 0.9999],
        ),
    ],
)
def test_every_route_meets_a_closed_form(family, cdf, ncp, points):
    p = [float(cdf(mp.mpf(x), ncp)) for x in points]
    for name, given, wanted in ("cdf", points, p), ("ppf", p, points):
        method = getattr(family(ncp), name)
        assert_allclose([method(value) for value in given], wanted, 2e-13)
        assert_allclose(method(given), wanted, 1e-12)
        for repeats in (1, 600):
            each = getattr(family(np.full(6 * repeats, ncp)), name)
            assert_allclose(each(np.tile(given, repeats))[:6], wanted, 1e-12)


@pytest.mark.parametrize(("df", "ncp"), [(0.002, 0.001), (0.1, 1), (1, 12)])
def test_long_arrays_with_most_of_their_range_near_zero(df, ncp):
    a, mean, law = mp.mpf(df) / 2, mp.mpf(ncp) / 2, NoncentralChiSquared(df, ncp)
    points = [1e-300, 1e-60, 1e-19, 1e-6, 0.03, 0.3, 2.0]
    weights = [mp.exp(-mean) * mean**j / mp.factorial(j) for j in range(50)]
    lower = [
        mp.fdot(weights, [mp.gammainc(a + j, 0, x / 2, regularized=True) for j in range(50)])
        for x in points
    ]
    x, p = np.tile(points, 500), np.array(lower, float)
    assert_allclose(law.cdf(x)[:7], p, 2e-13)
    assert_allclose(law.sf(x)[:7], [float(1 - value) for value in lower], 2e-13)
    assert_allclose(law.ppf(np.tile(p, 500))[:7], points, 2e-13 / df)
    assert_allclose(law.cdf(np.append(x, [0, -1, np.nan]))[-3:], [0, 0, np.nan])


def test_huge_parameters_keep_their_leading_terms():
    assert NoncentralChiSquared(1e-150, 1e288).logpdf(1e-193) == pytest.approx(-5e287, rel=1e-14)
    assert NoncentralChiSquared(2e185, 50).isf(1e-100) == pytest.approx(2e185, rel=1e-14)
    assert NoncentralBeta(3e25, 0.02, 1e-33).logcdf(4e-12) == pytest.approx(3e25 * np.log(4e-12))


def test_no_degrees_of_freedom_leave_an_atom():
    law, atom = NoncentralChiSquared(0, 3), np.exp(-1.5)
    assert_allclose([law.cdf(0), law.pdf(0), law.mass(0)], atom, 1e-15)
    assert law.ppf([0.2, law.cdf(0)]).tolist() == [0, 0]
    x = [1e-250, 1e-9, 2.0, 900.0]
    bessel = [mp.exp(-(v + 3) / 2) * mp.sqrt(3 / v) * mp.besseli(1, mp.sqrt(3 * v)) / 2 for v in x]
    assert_allclose(law.pdf(x), np.array(bessel, float), 1e-12)
    assert NoncentralChiSquared(0, 0).support() == (0, 0)


def test_densities_at_the_ends():
    assert_allclose(d.dchisq(0, [1, 2, 3], ncp=4), [np.inf, np.exp(-2) / 2, 0], 1e-15)
    assert_allclose(d.df(0, [1, 2, 3], 7, ncp=4), [np.inf, np.exp(-2), 0], 1e-15)
    assert_allclose(d.dbeta(1, 3, [0.5, 1, 2], ncp=4), [np.inf, 5, 0], 1e-15)


@pytest.mark.parametrize(
    "law",
    [
        NoncentralChiSquared(1e-8, 1e10),
        NoncentralChiSquared(1e10, 1e-8),
        NoncentralT(0.05, 1e5),
        NoncentralT(1e12, -1e5),
        NoncentralF(1e-8, 1e8, 1e10),
        NoncentralBeta(3, 1e10, 1e10),
    ],
    ids=repr,
)
@pytest.mark.parametrize("lower_tail", [True, False])
def test_quantiles_invert_extreme_laws(law, lower_tail):
    log_p, flags = np.array([-25, -3, -0.5, -1e-6]), {"lower_tail": lower_tail, "log_p": True}
    assert_allclose(law.cdf(law.ppf(log_p, **flags), **flags), log_p, 1e-9)


def from_raw(one, two, three, four):
    var = two - one**2
    third = three - 3 * one * two + 2 * one**3
    fourth = four - 4 * one * three + 6 * one**2 * two - 3 * one**4
    return [float(value) for value in (one, var, third / var**1.5, fourth / var**2 - 3)]


def moments(law):
    return [law.mean(), law.var(), law.skewness(), law.kurtosis()]


@pytest.mark.parametrize("df", [4.5, 59, 61, 1e4, 1e12])
@pytest.mark.parametrize("ncp", [-0.8, 1e6])
def test_t_moments(df, ncp):
    half, c = mp.mpf(df) / 2, mp.mpf(ncp)
    normal = [c, c**2 + 1, c**3 + 3 * c, c**4 + 6 * c**2 + 3]
    raw = [m * half ** (k / 2) * mp.rf(half, -k / 2) for k, m in enumerate(normal, 1)]
    assert_allclose(moments(NoncentralT(df, ncp)), from_raw(*raw), 1e-9, 1e-14)


@pytest.mark.parametrize(("a", "b", "ncp"), [(0.3, 4.5, 2), (5, 1e7, 300), (2e5, 6, 0.1)])
def test_beta_and_f_moments(a, b, ncp):
    a, b, mean = mp.mpf(a), mp.mpf(b), mp.mpf(ncp) / 2
    weights = [mp.exp(-mean) * mean**j / mp.factorial(j) for j in range(400)]

    def mixed(moment):
        return from_raw(
            *[mp.fdot(weights, [moment(a + j, k) for j in range(400)]) for k in (1, 2, 3, 4)]
        )

    beta = mixed(lambda a, k: mp.rf(a, k) / mp.rf(a + b, k))
    assert_allclose(moments(NoncentralBeta(float(a), float(b), ncp)), beta, 1e-11)
    fisher = mixed(lambda top, k: mp.rf(top, k) * mp.rf(b, -k) * (b / a) ** k)
    assert_allclose(moments(NoncentralF(float(2 * a), float(2 * b), ncp)), fisher, 1e-11)


def test_moments_that_do_not_exist():
    assert_allclose(NoncentralT([1, 2], 1).var(), [np.nan, np.inf])
    assert_allclose(NoncentralF(3, [2, 4], 1).mean(), [np.inf, 8 / 3])


@pytest.mark.parametrize(
    "law",
    [
        NoncentralT(6, 2),
        NoncentralChiSquared(0.5, 3),
        NoncentralF(3, 9, 700),
        NoncentralBeta(2, 5, 4),
    ],
    ids=repr,
)
def test_tables_agree_with_the_sums(law):
    p = np.random.default_rng(1).random(20_000)
    x = law.ppf(p)
    for method, given in (law.logpdf, x), (law.pdf, x), (law.sf, x), (law.ppf, p):
        assert_allclose(method(given)[:300], method(given[:300]), 5e-12, 1e-14)


def test_a_parameter_per_element_mixes_every_method():
    rng = np.random.default_rng(2)
    df, ncp = (
        10 ** rng.uniform(-1, 4, 1200),
        10 ** rng.uniform(-3, 6, 1200) * (rng.random(1200) < 0.9),
    )
    x = (df + ncp) * np.exp(rng.standard_cauchy(1200).clip(-300, 300) / np.sqrt(df + ncp + 1))
    for function, args in (d.pchisq, (x, df, ncp)), (d.pt, (np.sqrt(x) - 2, df, np.sqrt(ncp))):
        alone = [function(*row, log_p=True) for row in list(zip(*args))[::4]]
        assert_allclose(function(*args, log_p=True)[::4], alone, 1e-11, 1e-300)
