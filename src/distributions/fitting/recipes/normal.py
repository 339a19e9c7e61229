"""Fitting the normal and log-normal laws."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from distributions._core.domains import POSITIVE, REAL, Domain
from distributions._numeric.elementary import Real, log, log1p, sqrt
from distributions.fitting.estimate import Estimate
from distributions.fitting.recipes.recipe import Named, Recipe
from distributions.fitting.sample import Moments, Sample
from distributions.fitting.space import Sheared, Space
from distributions.special.stirling import LOG_SQRT_2PI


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


def space(domains: Mapping[str, Domain], points: Sample, truncated: bool) -> Space:
    """A far tail fixes (mean - centre) / variance, and says little about either part of it."""
    if not truncated:
        return Space(domains)
    suffix = "log" * ("meanlog" in domains)
    centre, spread = (points.mapped(np.log) if suffix else points).mean_and_sd()
    unit = partial(_variance, spread or 1.0)
    return Sheared(domains, "mean" + suffix, "sd" + suffix, unit, centre)


def _variance(typical: float, sd: float) -> tuple[float, float]:
    ratio = max(sd / typical, 1e-150)
    return ratio * ratio, 2 / (ratio * typical)


RECIPES = {
    "Normal": Recipe(REAL, closed_form=normal, by_moments=normal_by_moments, space=space),
    "LogNormal": Recipe(
        POSITIVE, closed_form=log_normal, by_moments=log_normal_by_moments, space=space
    ),
}
