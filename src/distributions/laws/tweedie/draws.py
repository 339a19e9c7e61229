"""Draws between powers 1 and 2: a Poisson count of jumps, then one gamma for their sum."""

from __future__ import annotations

import numpy as np

from distributions._numeric.elementary import Real
from distributions._numeric.regions import select, subset
from distributions.laws.poisson import poisson_variates
from distributions.laws.tweedie.saddle import LEAST_DRAW, jump_shape
from distributions.special.variates import gamma_variates

_SEARCH_FROM = 1500  # this many counts repay the numpy calls of a search
_SEARCH_RATE, _SEARCH_COUNT = 15.0, 70  # at that rate, a larger count has probability 1e-24


def jump_counts(rng: np.random.Generator, n: int, rate: Real) -> np.ndarray:
    """n Poisson counts. Low rates, which are a GLM's, go by inversion all in step."""

    def by_search(rate: np.ndarray) -> np.ndarray:
        return _search(rng.random(rate.size), np.exp(-rate), rate, 0)

    if n < _SEARCH_FROM:
        return poisson_variates(rng, n, rate)
    rate = np.broadcast_to(rate, n)
    return select(
        rate < _SEARCH_RATE, by_search, lambda rate: poisson_variates(rng, rate.size, rate), rate
    )


def _search(left: np.ndarray, mass: np.ndarray, rate: np.ndarray, k: int) -> np.ndarray:
    """How many masses, from that of k on, fit in what is left of each uniform."""
    counts = np.zeros(left.size, np.uint8)
    while k < _SEARCH_COUNT:
        left -= mass
        further = left >= 0
        counts += further.view(np.uint8)
        k += 1
        mass *= rate
        mass *= 1.0 / k
        if 8 * np.count_nonzero(further) < left.size:  # few enough to be worth gathering
            some = further.nonzero()[0]
            if some.size:
                counts[some] += _search(left[some], mass[some], rate[some], k)
            break
    return counts


def total_of_jumps(
    rng: np.random.Generator, counts: np.ndarray, rate: Real, mu: Real, power: Real
) -> np.ndarray:
    """The sum of each count of jumps, which is one gamma draw."""
    some = (counts > 0).nonzero()[0]
    shape = jump_shape(subset(power, some))
    totals = np.zeros(counts.size)
    jumps = gamma_variates(rng, some.size, counts[some] * shape)
    totals[some] = np.maximum(jumps * (subset(mu / rate, some) / shape), LEAST_DRAW)
    return totals
