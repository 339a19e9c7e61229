"""Draws between powers 1 and 2: one gamma for the sum of a Poisson count of jumps."""

from __future__ import annotations

import numpy as np

from distributions._numeric.elementary import Real
from distributions._numeric.regions import subset
from distributions.laws.tweedie.saddle import LEAST_DRAW, jump_shape
from distributions.special.variates import gamma_variates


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
