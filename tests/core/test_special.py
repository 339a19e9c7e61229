"""The special functions against mpmath, through every route that the length of the input picks."""

import subprocess
import sys

import mpmath as mp
import numpy as np
import pytest
from shared_data import ROOT

from distributions._numeric.tails import LogOdds
from distributions.special.beta import beta_odds_quantile, beta_tails
from distributions.special.gamma import gamma_quantile, gamma_tails
from distributions.special.normal import normal_quantile, normal_tails
from distributions.special.stirling import (
    deviance,
    log_beta,
    log_gamma,
    saddle_factor,
    small_rising_excess,
)

SHAPES = [1e-6, 0.0051, 0.2, 0.5, 1.0, 3.9, 19.5, 20.0, 75.0, 2500.0]
ODDS = np.array([-60, -9, -6.5, -3, -0.7, 0.01, 1.2, 3.1, 6.5, 9, 60])


@pytest.fixture(autouse=True)
def kernel_conditions():
    with np.errstate(all="ignore"), mp.workdps(70):
        yield


def routes(function, x, *args):
    """The values as floats, in a short array, in a long one, and with array parameters."""
    long = np.resize(x, 3000)
    return np.array(
        [
            [function(float(value), *args) for value in x],
            function(x, *args),
            function(long, *args)[: x.size],
            function(long, *[np.full(3000, arg) for arg in args])[: x.size],
        ]
    )


def exact(function, x):
    return np.array([float(function(mp.mpf(float(value)))) for value in x])


def test_log_gamma_and_the_saddle_factor():
    a = np.concatenate([np.geomspace(1e-200, 1e12, 40), np.linspace(0.05, 12, 60)])
    want = exact(mp.loggamma, a)
    assert (abs(routes(log_gamma, a) - want) < 1e-15 * np.maximum(abs(want), 1)).all()
    want = exact(lambda a: mp.exp(a * mp.log(a) - a - mp.loggamma(a)), a)
    assert abs(routes(saddle_factor, a) / want - 1).max() < 2e-15


@pytest.mark.parametrize("b", [1e-7, 0.3, 4.0, 1e9])
def test_gamma_ratios(b):
    a = np.geomspace(1e-9, 0.5, 12)
    want = exact(lambda a: mp.loggamma(b + a) - mp.loggamma(b) - a * mp.log(b), a)
    got = routes(lambda a, b: small_rising_excess(b, a), a, b)
    assert (abs(got - want) < 3e-15 * (a + abs(want))).all()
    a = np.geomspace(1e-9, 1e9, 25)
    want = exact(lambda a: mp.log(mp.beta(a, b)), a)
    assert (abs(routes(log_beta, a, b) - want) < 2e-15 * (1 + abs(want))).all()


def test_the_deviance_of_a_large_count_does_not_cancel():
    count = 1e12
    mean = count * (1 + np.array([-0.9, -0.19, -0.17, -1e-3, 1e-9, 0.17, 0.19, 50]))
    want = exact(lambda m: count * mp.log(count / m) + m - count, mean)
    got = routes(lambda m, k: deviance(k, m, m - k), mean, count)
    assert abs(got / want - 1).max() < 3e-15


def test_normal_tail_and_quantile():
    z = np.concatenate([np.linspace(0.01, 40, 90), [1e3, 1e9]])
    want = exact(lambda z: mp.ncdf(-z) * mp.exp(z * z / 2), z)
    assert abs(routes(lambda z: normal_tails(z).factor, z) / want - 1).max() < 1e-15
    odds = exact(lambda z: mp.log(mp.ncdf(z) / mp.ncdf(-z)), z)
    got = routes(lambda y: normal_quantile(LogOdds(y)), odds)
    assert (abs(got - z) < 1e-15 * np.maximum(z, 1)).all()


def assert_tails_match(tails, x, lower, upper, log_density, *shapes):
    """Within 1e-14, plus a few times what rounding x and the exponent costs."""
    lower, upper = exact(lower, x), exact(upper, x)
    small = np.minimum(lower, upper)
    allowed = 1e-14 + 1e-15 * (np.exp(exact(log_density, x)) / small - np.log(small))
    assert (abs(routes(lambda *a: tails(*a).lower, x, *shapes) / lower - 1) < allowed).all()
    assert (abs(routes(lambda *a: tails(*a).upper, x, *shapes) / upper - 1) < allowed).all()


@pytest.mark.parametrize("a", SHAPES)
def test_incomplete_gamma(a):
    x = np.append(gamma_quantile(ODDS, a), [a, a + 1.4999, a + 1.5])
    assert_tails_match(
        gamma_tails,
        x[np.isfinite(x)],
        lambda x: mp.gammainc(a, 0, x, regularized=True),
        lambda x: mp.gammainc(a, x, regularized=True),
        lambda x: a * mp.log(x) - x - mp.loggamma(a),
        a,
    )


@pytest.mark.parametrize("b", [1e-6, 0.0051, 0.5, 3.9, 20.0, 2500.0])
@pytest.mark.parametrize("a", SHAPES[:-1])
def test_incomplete_beta(a, b):
    odds = np.append(
        beta_odds_quantile(ODDS, a, b), np.array([0.999, 1.001]) * (a + 1.5) / (b + 1.5)
    )
    assert_tails_match(
        lambda r, a, b: beta_tails(r / (1 + r), 1 / (1 + r), a, b),
        odds[(odds > 1e-30) & (odds < 1e30)],
        lambda r: mp.betainc(a, b, 0, r / (1 + r), regularized=True),
        lambda r: mp.betainc(b, a, 0, 1 / (1 + r), regularized=True),
        lambda r: a * mp.log(r) - (a + b) * mp.log1p(r) - mp.log(mp.beta(a, b)),
        a,
        b,
    )


def test_the_coefficients_are_what_their_script_derives():
    script = ROOT / "tools/derive_coefficients.py"
    stored = (ROOT / "src/distributions/special/coefficients.py").read_text()
    assert subprocess.check_output([sys.executable, script], text=True) == stored
