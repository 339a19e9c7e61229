"""The atom, the special powers, array parameters, conversions and errors."""

import pickle

import mpmath
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from distributions import Tweedie, dtweedie, ptweedie, qtweedie, rtweedie

POWERS = np.array([0, 1, 1.01, 1.5, 1.97, 2, 2.5, 3, 7])


@pytest.mark.parametrize(
    ("law", "twin"),
    [
        (Tweedie(-3, 4, 0), stats.norm(-3, 2)),
        (Tweedie(3, 0.4, 2), stats.gamma(2.5, scale=1.2)),
        (Tweedie(3, 0.4, 3), stats.invgauss(1.2, scale=2.5)),
    ],
)
@pytest.mark.parametrize("size", [5, 8000])
def test_special_powers_are_the_familiar_laws(law, twin, size):
    p = np.linspace(0.001, 0.999, size)
    x = law.ppf(p)
    assert_allclose(twin.cdf(x), p, rtol=1e-11)
    assert_allclose(law.cdf(x), p, rtol=1e-11)
    assert_allclose(law.pdf(x), twin.pdf(x), rtol=1e-11)
    assert_allclose([law.mean(), law.var(), law.skewness(), law.kurtosis()], twin.stats("mvsk"))
    assert law.zero_mass() == law.mass(0) == 0
    assert law.support() == twin.support()


@pytest.mark.parametrize("copies", [1, 400])
def test_power_one_is_a_scaled_poisson(copies):
    law, counts, k = Tweedie(2.1, 0.3, 1), stats.poisson(7), np.tile(np.arange(20), copies)
    assert law.discrete
    assert_allclose(law.pdf(0.3 * k), counts.pmf(k), rtol=1e-13)
    assert_allclose(law.cdf(0.3 * k), counts.cdf(k), rtol=1e-13)
    assert_allclose(law.cdf(0.3 * k + 0.29), counts.cdf(k), rtol=1e-13)
    assert_allclose(law.cdf_below(0.3 * k), counts.cdf(k - 1), rtol=1e-13)
    assert_array_equal(law.ppf(law.cdf(0.3 * k)), 0.3 * k)
    assert_allclose(law.limited_mean(1), counts.expect(lambda k: np.minimum(0.3 * k, 1)))


def test_power_one_warns_off_its_lattice():
    with pytest.warns(RuntimeWarning, match="multiple of phi"):
        assert_array_equal(dtweedie([0.45, 0.45], 2.1, 0.3, [1, 1.5]) > 0, [False, True])


@pytest.mark.parametrize("phi", [1e9, 300, 6.8, 1, 0.1])
@pytest.mark.parametrize("size", [None, 5, 5000])
def test_the_quantile_is_zero_exactly_up_to_the_zero_mass(phi, size):
    law = Tweedie(3, phi, 1.6)
    ones = 1.0 if size is None else np.ones(size)
    for mass in (law.pdf(0), law.cdf(0), law.zero_mass(), law.cdf([0] * 5)[0], law.pdf(0) / 2):
        assert np.all(law.ppf(mass * ones) == 0)
    assert np.all(law.isf(law.sf(0) * ones) == 0)
    assert np.all(law.ppf(law.logcdf(0) * ones, log_p=True) == 0)
    assert np.all(law.ppf(law.pdf(0) * (1 + 1e-12) * ones) > 0)
    assert np.all(law.isf(law.sf(0) * (1 - 1e-12) * ones) > 0)


def test_the_atom_in_the_other_methods():
    law = Tweedie(1, 4, 1.5)  # the rate is 1/2
    assert law.cdf_below(0) == law.mass(1) == law.pdf(-1) == law.limited_mean(0) == 0
    assert law.tail_mean(0.3, tail="lower") == 0
    assert_allclose(law.tail_mean(0.3, tail="upper"), 1 / 0.7)
    assert Tweedie(1, 1e-4, 1.5).zero_mass(log=True) == -2e4


@pytest.mark.parametrize("copies", [1, 250])
def test_mixed_powers_match_each_power_alone(copies):
    powers = np.tile(POWERS, copies)
    calls = [(dtweedie, 0.0), (dtweedie, 1.5), (ptweedie, 0.0), (ptweedie, 4.0), (qtweedie, 0.8)]
    for function, at in calls:
        alone = [function(at, 2, 0.5, power) for power in POWERS]
        assert_allclose(function(at, 2, 0.5, powers), np.tile(alone, copies), rtol=1e-12)
    alone = [Tweedie(2, 0.5, power).limited_mean(1.7) for power in POWERS]
    assert_allclose(Tweedie(2, 0.5, POWERS).limited_mean(1.7), alone, rtol=1e-11)


@pytest.mark.parametrize("power", [1.02, 1.5, 1.99, 2.5, 3])
@pytest.mark.parametrize("log", [True, False])
def test_a_long_glm_matches_its_short_pieces(power, log):
    rng = np.random.default_rng(1)
    mu, phi = rng.lognormal(0, 1, 20_000), 1.5 / rng.uniform(0.05, 1, 20_000)
    y = rtweedie(20_000, mu, phi, power, rng=rng)
    y[:8] = [np.nan, -1, np.inf, 0, 1e-320, 1e-30, 1e4, 1e305]
    whole = dtweedie(y, mu, phi, power, log=log)
    assert_allclose(whole[:300], dtweedie(y[:300], mu[:300], phi[:300], power, log=log), 1e-11)


def test_long_input_in_other_forms():
    y = np.arange(9000).reshape(90, 100) % 7
    expected = dtweedie(np.arange(7.0), 2, 1.5, 1.4)[y]
    for given in (y, y.astype(np.float32), y.tolist(), np.asfortranarray(y)):
        assert_allclose(dtweedie(given, 2, 1.5, 1.4), expected, rtol=1e-12)
    assert_allclose(dtweedie(y, np.full(100, 2), np.full((90, 1), 1.5), 1.4), expected, 1e-12)
    assert_allclose(dtweedie(y[0], 2, 1.5, np.full((90, 1), 1.4)), expected[[0] * 90], 1e-12)
    assert_allclose(dtweedie(3, np.full(9000, 2), 1.5, 1.4), expected[0, 3], rtol=1e-12)
    masked = dtweedie(np.ma.masked_equal(y, 3), 2, 1.5, 1.4)
    assert_array_equal(masked.mask, y == 3)
    assert_allclose(masked.compressed(), expected[y != 3], rtol=1e-12)
    assert_allclose(dtweedie(np.zeros(9000), 1, 1, 1.5, log=True), -2)


@pytest.mark.parametrize("power", [1.3, 2.6])
@pytest.mark.parametrize("unit", [1e-60, 25.4, 1e60])
def test_other_units_give_the_same_law(power, unit):
    x, law = np.array([0.1, 2, 30]), Tweedie(2, 1.5, power)
    scaled = Tweedie(2 * unit, 1.5 * unit ** (2 - power), power)
    assert_allclose(scaled.pdf(x * unit) * unit, law.pdf(x), rtol=1e-12)
    assert_allclose(scaled.sf(x * unit), law.sf(x), rtol=1e-12)
    assert_allclose(scaled.ppf(0.9) / unit, law.ppf(0.9), rtol=1e-12)


def test_conversion_to_jumps_and_back():
    rate, shape = np.array([0.01, 3, 1e6]), np.array([[0.02], [1], [40]])
    law = Tweedie.from_poisson_gamma(rate, shape, 2.5)
    assert_allclose(law.mean(), rate * shape * 2.5)
    assert_allclose(law.var(), rate * shape * (shape + 1) * 2.5**2)
    assert_allclose(law.poisson_gamma(), np.broadcast_arrays(rate, shape, 2.5), rtol=1e-12)
    with pytest.raises(ValueError, match="shape must be"):
        Tweedie.from_poisson_gamma(1, -1, 1)
    with pytest.raises(ValueError, match=r"between 1 and 2.*2\.5 at index 1"):
        Tweedie(1, 1, [1.5, 2.5]).poisson_gamma()


@pytest.mark.parametrize("power", [*POWERS, 1 + 1e-9, 2 - 1e-9, 2 + 1e-9])
def test_unit_deviance_is_its_integral(power):
    y = [0.01, 1, 2 - 1e-9, 2, 2.1, 300]
    with mpmath.workdps(30):
        expected = [
            float(2 * mpmath.quad(lambda t, y=y: (y - t) / t**power, np.geomspace(2, y, 6)))
            for y in y
        ]
    assert_allclose(Tweedie(2, 7, power).unit_deviance(y), expected, rtol=1e-12)


def test_unit_deviance_at_the_edges():
    law = Tweedie(4, 1, [0, 1, 1.5, 2, 3])
    assert_array_equal(law.unit_deviance(0), [16, 8, 8, np.inf, np.inf])
    assert_array_equal(law.unit_deviance(-1), [25, *[np.inf] * 4])
    assert np.isnan(law.unit_deviance(np.nan)).all()


@pytest.mark.parametrize(
    ("parameters", "reason"),
    [
        ((1, 1, 0.5), "no law has variance"),
        ((1, 1, -1), "negative powers"),
        ((0, 1, 1.5), "mu must be positive"),
        ((1, 0, 1.5), "phi must be"),
        ((1, 1, 1e7), "at most 1e6"),
        ((1, 1, np.inf), "power must be"),
    ],
)
def test_bad_parameters_say_why(parameters, reason):
    with pytest.raises(ValueError, match=reason):
        Tweedie(*parameters)
    both = np.transpose([parameters, (1, 1, 1.5)])
    with pytest.warns(RuntimeWarning, match=reason):
        assert_allclose(dtweedie(0, *both), [np.nan, np.exp(-2)])


def test_flags_are_checked_on_every_route():
    law = Tweedie(1, 1, 1.5)
    for call in (lambda: law.pdf(np.ones(50_000), log="no"), lambda: law.zero_mass(log="no")):
        with pytest.raises(TypeError, match="log"):
            call()


def test_pickling_keeps_the_law():
    for law in (Tweedie([1, 2], 1, 1.5), Tweedie(1, 2, 1)):
        copy = pickle.loads(pickle.dumps(law))
        assert copy == law and copy.discrete == law.discrete
