"""The Tweedie laws: the variance law, the mass at zero, and the sum of jumps that defines them."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy import stats

from distributions.laws.tweedie import Tweedie
from distributions.validate.registry import Suite
from distributions.validate.report import Check, close
from distributions.validate.sampling import frequencies, mean_matches
from distributions.validate.suites.core import MOST_TERMS

_DRAWS = 200_000
_MEANS = np.array([0.25, 1.0, 6.0])  # as multiples of the law's own
_POWERS = (0.0, 1.0, 1.2, 1.5, 1.8, 2.0, 2.5, 3.0)


def _twin(law: Tweedie) -> Any:
    if law.power == 0:
        return stats.norm(law.mu, np.sqrt(law.phi))
    if law.power == 2:
        return stats.gamma(1 / law.phi, scale=law.phi * law.mu)
    if law.power == 3 and law.mu * law.phi > 1e-3:
        return stats.invgauss(law.mu * law.phi, scale=1 / law.phi)
    return None


def _rate(law: Tweedie) -> float:
    return law.mu ** (2 - law.power) / (law.phi * (2 - law.power))


def _sum_of_jumps(law: Tweedie, rng: Generator, n: int) -> np.ndarray | None:
    """Every jump is drawn on its own, by numpy's samplers."""
    if not 1 < law.power < 2 or _rate(law) > MOST_TERMS:
        return None
    shape = (2 - law.power) / (law.power - 1)
    counts, totals = rng.poisson(_rate(law), n), np.zeros(n)
    for jump in range(counts.max()):
        owners = (counts > jump).nonzero()[0]
        totals[owners] += np.maximum(rng.standard_gamma(shape, owners.size), 1e-300)
    return totals * (law.mu / (_rate(law) * shape))


def _variance_law(law: Tweedie, rng: Generator) -> Iterator[Check]:
    """Standardised by mu and phi * mu^power, draws have mean 0 and variance 1."""
    unit = abs(law.mu) or 1.0
    for power in _POWERS:
        # This phi keeps the tails light enough for a sample's variance to be trusted.
        mu, phi = unit * _MEANS, 0.1 * unit ** (2 - power)
        draws = law.replace(mu=mu, phi=phi, power=power).rvs((_DRAWS // 4, mu.size), rng=rng)
        scores = (draws - mu) / np.sqrt(phi * mu**power)
        moments = np.hstack([scores + 1, scores**2])
        yield mean_matches(f"mean mu and variance phi mu^{power:g}, at three mu", moments, 1.0)


def _checks(law: Tweedie, rng: Generator) -> Iterator[Check]:
    zero = np.exp(-_rate(law)) if 1 <= law.power < 2 else 0.0
    masses = [law.zero_mass(), law.mass(0.0)]
    if 1 <= law.power < 2:
        masses += [law.pdf(0.0), law.cdf(0.0)]
    yield close("the mass at zero is exp(-rate)", masses, zero, atol=1e-300)
    if law.power != 2:  # a gamma draw of small shape may underflow
        zeros = np.count_nonzero(law.rvs(_DRAWS, rng=rng) == 0)
        yield frequencies("the share of draws at zero", [zeros], [zero], _DRAWS)
    if 1e-30 < abs(law.mu) < 1e30:
        yield from _variance_law(law, rng)


SUITES = [
    Suite(
        Tweedie,
        [Tweedie(3.03, 6.76, 1.566), Tweedie(4, 1, 1.05), Tweedie(2, 0.3, 3)],
        twin=_twin,
        construction=_sum_of_jumps,
        definition="a Poisson number of gamma jumps, summed",
        checks=_checks,
        r_suffix="tweedie",
    )
]
