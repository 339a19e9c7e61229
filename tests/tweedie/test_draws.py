"""Every sampler against the cdf."""

import numpy as np
import pytest

from distributions import Tweedie, rtweedie
from distributions.validate import follows, frequencies, mean_matches


def with_rate(rate, power):
    return Tweedie(2.0, 2.0 ** (2 - power) / (rate * abs(2 - power)), power)


@pytest.mark.parametrize("power", [1.001, 1.5, 1.99, 2.02, 2.5, 3, 3.5, 30])
@pytest.mark.parametrize("rate", [0.01, 0.95, 1.05, 12, 1e9])
def test_draws_with_a_mean_for_each(power, rate):
    law = with_rate(rate, power)
    draws = law.replace(mu=np.full(60_000, 2.0)).rvs(rng=1)
    assert follows("draws", draws, law).passed


@pytest.mark.parametrize(
    ("rate", "power", "n"),
    [(0.05, 1.5, 10**6), (1, 1.6, 10**6), (50, 1.3, 10**6), (3, 1.02, 10**5), (2, 2.5, 250_000)],
)
def test_long_runs_of_one_law(rate, power, n):
    law = with_rate(rate, power)
    draws = law.rvs(n, rng=2)
    assert follows("draws", draws, law).passed
    assert frequencies("zeros", [np.sum(draws == 0)], [law.zero_mass()], n).passed


def test_rates_from_low_to_high_in_one_array():
    mu = np.array([0.01, 1, 50, 60, 900])  # rates of 0.2 to 60
    for mean, column in zip(mu, rtweedie((40_000, 5), mu, 1, 1.5, rng=7).T):
        assert follows("draws", column, Tweedie(mean, 1, 1.5)).passed


def test_one_draw_at_a_time():
    law, rng = Tweedie(1, 0.5, 2.5), np.random.default_rng(3)
    assert follows("draws", [law.rvs(rng=rng) for _ in range(3000)], law).passed


def test_mixed_powers():
    powers = np.array([0, 1, 1.5, 2, 2.5, 3])
    draws = rtweedie((30_000, 6), 2, 0.3, powers, rng=4)
    for power, column in zip(powers, draws.T):
        assert follows("draws", column, Tweedie(2, 0.3, power)).passed


@pytest.mark.parametrize("power", [1.5, 2.5, 3, 6])
def test_the_variance_is_right_at_a_huge_rate(power):
    law = with_rate(1e20, power)
    scores = (law.rvs(20_000, rng=5) - law.mu) / law.std()
    assert mean_matches("variance", scores**2, 1.0).passed


def test_jumps_that_underflow_are_not_zeros():
    law = with_rate(1, 1.9999)
    zeros = np.sum(law.rvs(20_000, rng=6) == 0)
    assert frequencies("zeros", [zeros], [np.exp(-1)], 20_000).passed
