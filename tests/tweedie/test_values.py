"""Densities and tails against sums in mpmath, on both sides of every change of method."""

import mpmath
import numpy as np
import pytest
from numpy.testing import assert_allclose
from shared_data import answer

from distributions import Tweedie, dtweedie, ptweedie, qtweedie


@mpmath.workdps(40)
def by_jumps(x, mu, phi, power):
    """Logs of the density and both tails, as a Poisson mixture of gammas with every term."""
    x, mu, phi, power = map(mpmath.mpf, (x, mu, phi, power))
    rate, shape = mu ** (2 - power) / (phi * (2 - power)), (2 - power) / (power - 1)
    z = x / (mu / (rate * shape))
    most = max(rate, rate * (x / mu) ** (2 - power))
    density, lower, upper = 0, mpmath.exp(-rate), 0
    for j in range(1, int(most + 12 * most**0.5 + 25)):
        weight, a = mpmath.exp(-rate) * rate**j / mpmath.factorial(j), j * shape
        density += weight * z**a * mpmath.exp(-z) * mpmath.rgamma(a) / x
        ends = (z, mpmath.inf) if z > a else (0, z)
        tail = mpmath.gammainc(a, *ends, regularized=True)
        lower += weight * (1 - tail if z > a else tail)
        upper += weight * (tail if z > a else 1 - tail)
    return [float(mpmath.log(value)) for value in (density, lower, upper)]


@mpmath.workdps(250)
def by_stable_series(x, mu, phi, power):
    """The log density above power 2, with enough digits to outlast the cancellation."""
    x, mu, phi, power = map(mpmath.mpf, (x, mu, phi, power))
    tilt, index = mu ** (2 - power) / (phi * (power - 2)), (power - 2) / (power - 1)
    z = x / (mu / (tilt * index))
    total, size, k = 0, 1, 0
    while k < 5 or size > 1e-25 * abs(total):
        k += 1
        size = mpmath.gamma(k * index + 1) / mpmath.factorial(k) * (tilt / z**index) ** k
        total -= (-1) ** k * size * mpmath.sinpi(k * index)
    return float(mpmath.log(total / (mpmath.pi * x)) + tilt - z)


def with_rate(rate, power, mu=2.0):
    return mu, mu ** (2 - power) / (rate * abs(2 - power)), power


def every_form(method, x, parameters, **flags):
    """A float, a short array, a long one, and one with every parameter an array."""
    law, batch = Tweedie(*parameters), Tweedie(*[np.full(3, value) for value in parameters])
    long = x * np.geomspace(1, 1.3, 7000)
    calls = [(law, x), (law, [x] * 5), (law, long), (batch, x)]
    return [np.ravel(getattr(each, method)(at, **flags))[0] for each, at in calls]


@pytest.mark.parametrize(
    ("rate", "power"),
    [
        (1e-8, 1.5), (0.55, 1.566), (14, 1.5), (17.6, 1.49), (60, 1.3), (0.9, 1.001), (6, 1.01),
        (26, 1.1), (8, 1.21), (3, 1.9), (70, 1.95), (0.2, 1.999), (120, 1.999),
    ],
)  # fmt: skip
@pytest.mark.parametrize("ratio", [1e-5, 0.4, 0.92, 1.0, 1.6, 5.0])
def test_powers_between_one_and_two(rate, power, ratio):
    parameters = with_rate(rate, power)
    x = ratio * parameters[0] / min(rate, 1)
    density, lower, upper = by_jumps(x, *parameters)
    close = {"rtol": 2e-13, "atol": 2e-12}
    assert_allclose(every_form("pdf", x, parameters, log=True), density, **close)
    assert_allclose(every_form("logcdf", x, parameters), lower, **close)
    assert_allclose(every_form("logsf", x, parameters), upper, **close)


@pytest.mark.parametrize(
    ("tilt", "power"),
    [(1e-12, 2.1), (0.01, 2.001), (1, 2.5), (50, 2.2), (20, 4), (1e-3, 6), (0.3, 12)],
)
@pytest.mark.parametrize("ratio", [0.9, 1.0, 3.0, 1e4])
def test_densities_above_power_two(tilt, power, ratio):
    parameters = with_rate(tilt, power)
    x = ratio * parameters[0]
    expected = by_stable_series(x, *parameters)
    assert_allclose(every_form("pdf", x, parameters, log=True), expected, rtol=1e-13, atol=1e-12)


@pytest.mark.parametrize("phi", [1e-6, 3e-3, 0.0045, 0.1, 1, 1e3, 1e12])
@pytest.mark.parametrize("x", [0.02, 0.9, 1.0, 1.002, 1.2, 50])
def test_tails_of_the_inverse_gaussian(phi, x):
    with mpmath.workdps(60):
        root, point = mpmath.sqrt(mpmath.mpf(phi) * x), mpmath.mpf(x)
        mirror = mpmath.exp(2 / mpmath.mpf(phi)) * mpmath.ncdf(-(point + 1) / root)
        lower = float(mpmath.log(mpmath.ncdf((point - 1) / root) + mirror))
        upper = float(mpmath.log(mpmath.ncdf((1 - point) / root) - mirror))
    assert_allclose(every_form("logcdf", x, (1, phi, 3)), lower, rtol=1e-12, atol=1e-12)
    assert_allclose(every_form("logsf", x, (1, phi, 3)), upper, rtol=1e-12, atol=1e-12)


@pytest.mark.parametrize("power", [2.01, 2.5, 4, 30])
def test_values_that_share_nodes_match_those_that_do_not(power):
    law = Tweedie(*with_rate(0.3, power))
    x = law.ppf(np.linspace(0.01, 0.9999, 60))
    assert_allclose(law.logpdf(x), [law.logpdf(value) for value in x], rtol=1e-13, atol=1e-13)
    assert_allclose(law.sf(x), [law.sf(value) for value in x], rtol=1e-13)


@pytest.mark.parametrize("gap", [1e-5, 1e-9, 1e-13])
@mpmath.workdps(50)
def test_densities_just_under_power_two(gap):
    mu, phi, power, x = map(mpmath.mpf, (5, 0.084, 2 - gap, 4.5))
    rate, shape = mu ** (2 - power) / (phi * (2 - power)), (2 - power) / (power - 1)
    z, stride = x / mu * rate * shape, mpmath.sqrt(rate) / 3  # the terms are smooth in j

    def term(j):
        logs = j * mpmath.log(rate * z**shape) - mpmath.loggamma(j + 1) - rate - z
        return mpmath.exp(logs) * mpmath.rgamma(j * shape)

    density = stride * sum(term(rate + k * stride) for k in range(-40, 41)) / x
    assert dtweedie(4.5, 5, 0.084, 2 - gap) == pytest.approx(float(density), rel=2e-14, abs=0)


def test_values_that_other_packages_miss():
    assert dtweedie(1, 1, 0.01, 2.5, log=True) == pytest.approx(1.3831277, abs=5e-8)
    assert dtweedie(1, 1, 0.01, 1.01, log=True) == pytest.approx(1.382809, abs=5e-7)
    assert_allclose(ptweedie(40, 1, 1, 1.5, lower_tail=False), 3.435352e-27, rtol=2e-7)


@pytest.mark.parametrize("record", ["notebook_tweedie", "rain_tweedie_functions"])
def test_reference_answers(record):
    known = answer(record)
    rain = answer("rain_tweedie_ml")["params"]
    law = Tweedie(3, 1.5, 1.6) if record == "notebook_tweedie" else Tweedie(**rain)
    assert_allclose(law.poisson_gamma(), [known[k] for k in ("lambda", "shape", "scale")], 1e-13)
    assert_allclose([law.zero_mass(), law.pdf(0), law.cdf(0), law.mass(0)], known["p_zero"], 1e-13)
    assert_allclose(law.pdf(known["y"]), known["pdf"], rtol=1e-12)
    assert_allclose(law.sf(known["y"]), known["sf"], rtol=1e-12)
    if "lev" in known:
        assert_allclose(law.ppf(known["probs"]), known["quantile"], rtol=1e-10)
        assert_allclose(law.limited_mean(known["limit"]), known["lev"], rtol=1e-12)


@pytest.mark.parametrize("power", [1.001, 1.5, 1.999, 2.001, 5])
def test_a_rate_of_a_billion_follows_edgeworth(power):
    law = Tweedie(*with_rate(1e9, power))
    x = law.mu + law.std() * np.array([-2.0, 0.0, 0.5, 3.0])
    z, skew = (x - law.mu) / law.std(), law.skewness()
    bell = np.exp(-z * z / 2) / np.sqrt(2 * np.pi)
    normal = np.array([float(mpmath.ncdf(value)) for value in z])
    assert_allclose(law.cdf(x), normal - bell * skew * (z * z - 1) / 6, atol=skew**2)
    assert_allclose(law.pdf(x) * law.std(), bell * (1 + skew * (z**3 - 3 * z) / 6), atol=skew**2)
    assert_allclose(law.ppf(law.cdf(x)), x, rtol=1e-14)


@pytest.mark.parametrize("power", [1, 1.3, 1.9, 2])
def test_the_law_is_continuous_in_the_power(power):
    x = np.array([0.25, 1.25, 3.25])  # between the atoms of power 1
    nearby = [power + 1e-9] + [power - 1e-9] * (power > 1)
    for other in nearby:
        assert_allclose(ptweedie(x, 2, 0.5, other), ptweedie(x, 2, 0.5, power), rtol=1e-7)


@pytest.mark.parametrize("power", [1.001, 1.05, 1.5, 1.999, 2.01, 2.5, 8])
@pytest.mark.parametrize("rate", [0.01, 4, 300])
@pytest.mark.parametrize("size", [7, 4200])
def test_quantiles_invert_the_upper_tail(power, rate, size):
    law = Tweedie(*with_rate(rate, power))
    logs = law.logsf(1e-30) - np.geomspace(0.01, 300, size)
    x = qtweedie(logs, **law.params, lower_tail=False, log_p=True)
    some = slice(None, None, 1 + size // 50)
    assert_allclose(law.logsf(x[some]), logs[some], rtol=2e-11)


@pytest.mark.parametrize(
    "parameters", [(3, 6.7, 1.56), (1, 1, 1.01), (1, 0.118, 1.5), (1, 3, 1.99), (1, 1, 2.5)]
)
def test_tail_means_match_the_integral_of_the_density(parameters):
    law = Tweedie(*parameters)
    nodes, weights = np.polynomial.legendre.leggauss(20)

    def first_moment(low, high):
        edges = np.linspace(np.log(low), np.log(high), 150)
        half = np.diff(edges)[:, None] / 2
        y = np.exp(edges[:-1, None] + half * (1 + nodes))
        return (y * y * law.pdf(y) * half * weights).sum()

    for p in law.zero_mass() + (1 - law.zero_mass()) * np.array([0.02, 0.6, 0.999]):
        x = law.ppf(p)
        below, above = first_moment(x * 1e-13, x), first_moment(x, law.isf(1e-22))
        assert_allclose(law.tail_mean(p, tail="lower"), below / p, rtol=1e-10)
        assert_allclose(law.tail_mean(p, tail="upper"), above / (1 - p), rtol=1e-10)


@pytest.mark.parametrize("power", [1 + 1e-9, 1.001, 1.5, 1.999, 2 + 1e-9, 3, 1000])
@pytest.mark.parametrize(("mu", "phi"), [(1, 1e-40), (1, 1e40), (1e-8, 1), (1e100, 1e-100)])
def test_extreme_input_gives_ordered_numbers(mu, phi, power):
    law = Tweedie(mu, phi, power)
    x = np.array([0, 5e-324, 1e-100, 0.01, 1, 1.0001, 1e10, 1e300, np.inf])
    assert (law.logpdf(x) < np.inf).all()
    lower = law.cdf(x)
    assert (np.diff(lower) >= -1e-13).all() and lower[0] >= 0 and lower[-1] == 1
    assert_allclose(lower + law.sf(x), 1, rtol=1e-13)
    assert np.isfinite(law.rvs(20, rng=1)).all()
