"""Fitting the normal and log-normal laws."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from distributions._core.domains import POSITIVE, REAL, Domain
from distributions._numeric.elementary import (
    Real,
    log,
    log1p,
    sqrt,
)
from distributions.fitting.estimate import Estimate
from distributions.fitting.recipes.recipe import Named, Recipe
from distributions.fitting.sample import Moments, Sample
from distributions.fitting.space import Sheared, Space
from distributions.special.stirling import (
    LOG_SQRT_2PI,
)


def normal(sample: Sample, mean: Real = None, sd: Real = None) -> Estimate:
    n, (centre, spread) = sample.n, sample.mean_and_sd(mean)
    if sd is not None:
        loglik = -n * (log(sd) + LOG_SQRT_2PI + 0.5 * (spread / sd) ** 2)
        return Estimate({"mean": centre}, (sd / n**0.5,), loglik)
    loglik, error = -n * (log(spread) + LOG_SQRT_2PI + 0.5), spread / n**0.5
    if mean is not None:
        return Estimate({"sd": spread}, (error * 0.5**0.5,), loglik)
    return Estimate({"mean": centre, "sd": spread}, (error, error * 0.5**0.5), loglik)


def log_normal(sample: Sample, meanlog: Real = None, sdlog: Real = None) -> Estimate:
    logs = sample.mapped(np.log)
    found = normal(logs, meanlog, sdlog)
    params = {name + "log": value for name, value in found.params.items()}
    return Estimate(params, found.se, found.loglik - sample.n * logs.mean())


def normal_by_moments(m: Moments) -> Named:
    return {"mean": m.mean, "sd": m.sd}


def log_normal_by_moments(m: Moments) -> Named:
    variance = log1p(m.variation)
    return {"meanlog": log(m.mean) - 0.5 * variance, "sdlog": sqrt(variance)}


class GaussianSpace(Sheared):
    """The mean's distance from a centre, over the variance: the natural parameter.

    A far tail of a normal law fixes this ratio, and says little about either part of it.
    """

    def __init__(self, domains: Mapping[str, Domain], mean: str, sd: str, centre: float) -> None:
        super().__init__(domains, mean, sd)
        self._centre = centre

    def _straight(self, mean: float, sd: float) -> float:
        return (mean - self._centre) / sd / sd

    def _curved(self, straight: float, sd: float) -> float:
        return self._centre + straight * sd * sd

    def _slopes(self, params: Mapping[str, float]) -> tuple[float, float]:
        return params[self.measure] ** 2, 2 * (params[self.measured] - self._centre)


def normal_space(domains: Mapping[str, Domain], points: Sample, truncated: bool) -> Space:
    return GaussianSpace(domains, "mean", "sd", points.mean()) if truncated else Space(domains)


def log_normal_space(domains: Mapping[str, Domain], points: Sample, truncated: bool) -> Space:
    return (
        GaussianSpace(domains, "meanlog", "sdlog", points.mean_log())
        if truncated
        else Space(domains)
    )


RECIPES = {
    "Normal": Recipe(REAL, closed_form=normal, by_moments=normal_by_moments, space=normal_space),
    "LogNormal": Recipe(
        POSITIVE, closed_form=log_normal, by_moments=log_normal_by_moments, space=log_normal_space
    ),
}
