"""`fit`: from a class of law and a column of data to a fitted law."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from distributions.fitting.family import Family
from distributions.fitting.mle import MaximumLikelihood
from distributions.fitting.observations import Observations
from distributions.fitting.replicator import Estimator, Experiment
from distributions.fitting.result import FitResult


def fit(
    law: Any,
    x: Any,
    method: str = "mle",
    *,
    weights: Any = None,
    truncated: Any = None,
    start: Mapping[str, float] | None = None,
    na_rm: bool = False,
    **fixed: Any,
) -> FitResult:
    """Fit a law to data."""
    family = Family(law, fixed, start or ())
    return run(
        MaximumLikelihood(family, start or {}), Observations.checked(x, weights, truncated, na_rm)
    )


@np.errstate(all="ignore")
def run(estimator: Estimator, data: Observations) -> FitResult:
    family = estimator.family
    family.require_support(data)
    estimate = estimator(data)
    return FitResult(
        family.member(estimate.params),
        estimate,
        n=data.n,
        method=estimator.method,
        fixed=family.fixed,
        name=family.name,
        experiment=Experiment(estimator, data),
    )
