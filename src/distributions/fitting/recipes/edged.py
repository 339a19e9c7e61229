"""Fitting the Pareto and uniform laws, whose parameters end the support."""

import math

import numpy as np

from distributions._core.domains import POSITIVE, REAL
from distributions._numeric.elementary import NAN, Real, anywhere, log, log_ratio, sqrt
from distributions.fitting.estimate import Estimate
from distributions.fitting.problem import Params
from distributions.fitting.recipes.recipe import Named, Recipe
from distributions.fitting.sample import Moments, Sample


def pareto(
    sample: Sample, exponent: Real = None, xmin: Real = None, shape: Real = None
) -> Estimate:
    n, low = sample.n, sample.least() if xmin is None else xmin
    log_low = log(low)
    span = sample.mean_log() - log_low
    if anywhere(span < 1e-2 * (0.01 + abs(log_low))):  # that difference lost too many digits
        span = sample.mean(lambda x: log_ratio(x, low))
    known = shape if exponent is None else exponent - 1.0
    index = 1.0 / span if known is None else known
    loglik = n * (log(index) - log_low - (index + 1.0) * span)
    params, se = ({"exponent": index + 1.0}, [index / n**0.5]) if known is None else ({}, [])
    if xmin is not None:
        return Estimate(params, se, loglik)
    return Estimate({**params, "xmin": low}, [*se, NAN], loglik, None, ("xmin",), ("xmin",))


def pareto_start(sample: Sample, fixed: Params) -> Named:
    low = 0.99 * sample.least()
    return {"exponent": 1 + 1 / sample.mean(lambda x: np.log(x / low)), "xmin": low}


def pareto_by_moments(m: Moments) -> Named:
    shape = 1.0 + sqrt(1.0 + 1.0 / m.variation)
    return {"exponent": shape + 1.0, "xmin": m.mean * (1.0 - 1.0 / shape)}


def uniform(sample: Sample, min: Real = None, max: Real = None) -> Estimate:
    params: dict[str, Real] = {}
    if min is None:
        min = params["min"] = sample.least()
    if max is None:
        max = params["max"] = sample.greatest()
    edges = tuple(params)
    return Estimate(params, (NAN,) * len(edges), -sample.n * log(max - min), None, edges, edges)


def uniform_start(sample: Sample, fixed: Params) -> Named:
    low, high = sample.least(), sample.greatest()
    return {"min": low - 0.1 * (high - low), "max": high + 0.1 * (high - low)}


def uniform_by_moments(m: Moments) -> Named:
    return {"min": m.mean - math.sqrt(3) * m.sd, "max": m.mean + math.sqrt(3) * m.sd}


RECIPES = {
    "Pareto": Recipe(
        POSITIVE,
        closed_form=pareto,
        by_moments=pareto_by_moments,
        start=pareto_start,
        synonyms={"shape": "exponent"},
        low_edge="xmin",
    ),
    "Uniform": Recipe(
        REAL,
        closed_form=uniform,
        by_moments=uniform_by_moments,
        start=uniform_start,
        low_edge="min",
        high_edge="max",
        needs_mean=False,
    ),
}
