"""Truncated laws, against the rejection sampling that defines them."""

from typing import Any

import numpy as np
from scipy import stats

from distributions import Gamma, Normal, Poisson, StudentT
from distributions.laws.discrete import Discrete
from distributions.laws.truncated import Truncated
from distributions.validate.registry import Suite


def _by_rejection(law: Truncated, rng: np.random.Generator, n: int) -> np.ndarray | None:
    draws = law.law.rvs(2 * n, rng=rng)
    kept = draws[(draws >= law.lower) & (draws <= law.upper)]
    return kept if kept.size > n / 100 else None


def _twin(law: Truncated) -> Any:
    if type(law.law) is not Normal:
        return None
    mean, sd = law.law.params.values()
    low, high = (law.lower - mean) / sd, (law.upper - mean) / sd
    # Farther out, or on narrower intervals, scipy's moments cancel.
    return (
        stats.truncnorm(low, high, mean, sd) if max(low, -high) < 4 and high - low > 0.3 else None
    )


SUITES = [
    Suite(
        Truncated,
        [
            Truncated(Normal(1, 2), -1, 6),
            Truncated(Normal(), lower=40),
            Truncated(StudentT(3), upper=0),
            Truncated(Gamma(0.5), 2, 2.001),
            Truncated(Poisson(2.5), lower=1),
            Truncated(Discrete([-2, 0.5, 3, 7.25], [0.1, 0.4, 0.3, 0.2]), 0.5, 10),
        ],
        twin=_twin,
        construction=_by_rejection,
        definition="the draws that fall inside",
    )
]
