"""Fitting the count laws."""

import math

from distributions._core.domains import COUNT
from distributions._numeric.elementary import (
    INF,
    NAN,
    Real,
    clip,
    log,
    log1p,
    maximum,
    rint,
    sqrt,
    times,
    where,
)
from distributions.fitting.estimate import Estimate
from distributions.fitting.problem import Params
from distributions.fitting.recipes.recipe import Named, Recipe
from distributions.fitting.sample import Moments, Sample
from distributions.laws.binomial import Binomial
from distributions.laws.poisson import Poisson


def poisson(sample: Sample) -> Estimate:
    mean = sample.mean()
    return _of_counts(sample, Poisson, "lambda_", mean, mean)


def poisson_start(sample: Sample, fixed: Params) -> Named:
    return {"lambda_": max(sample.mean(), 0.5 / sample.n)}


def geometric(sample: Sample) -> Estimate:
    n, mean = sample.n, sample.mean()
    prob = 1.0 / (1.0 + mean)
    loglik = n * (times(mean, log(mean * prob)) - log1p(mean))
    return _flagged("prob", prob, prob * sqrt(mean * prob / n), loglik)


def geometric_start(sample: Sample, fixed: Params) -> Named:
    return {"prob": 1 / (1 + poisson_start(sample, fixed)["lambda_"])}


def binomial(sample: Sample, size: Real = None, prob: Real = None) -> Estimate | None:
    if not size:
        return None
    prob = sample.mean() / size
    return _of_counts(sample, lambda p: Binomial(size, p), "prob", prob, prob * (1.0 - prob) / size)


def binomial_start(sample: Sample, fixed: Params) -> Named:
    mean, sd = sample.mean_and_sd()
    size = max(round(mean / max(1 - sd * sd / mean, 0.2)), sample.greatest())
    return {"size": float(size), "prob": clip(mean / size, 1e-9, 0.99)}


def binomial_by_moments(m: Moments) -> Named:
    """The size is rounded, and at least the greatest count; the mean is matched exactly."""
    size = maximum(rint(m.mean / (1.0 - m.sd * m.sd / m.mean)), m.sample.greatest())
    size = where(m.sd * m.sd < m.mean, size, math.nan)
    return {"size": size, "prob": m.mean / size}


def negative_binomial_start(sample: Sample, fixed: Params) -> Named:
    mean, sd = sample.mean_and_sd()
    return {"size": mean * mean / max(sd * sd - mean, 0.05 * mean), "mu": mean}


def negative_binomial_by_moments(m: Moments) -> Named:
    excess = m.sd * m.sd - m.mean
    return {"size": where(excess > 0, m.mean * m.mean / maximum(excess, 1e-300), INF), "mu": m.mean}


def hypergeometric_start(sample: Sample, fixed: Params) -> Named:
    drawn = 2 * max(sample.greatest(), 1.0)
    return {"m": drawn, "n": float(round(drawn * drawn / sample.mean() - drawn)), "k": drawn}


def _of_counts(sample: Sample, law: Real, name: str, value: Real, variance: Real) -> Estimate:
    if sample.values.ndim == 2:  # rows of a bootstrap need no log-likelihood
        return Estimate({name: value}, (), 0.0 * value)
    distinct = sample.merged() if sample.values.size > 2000 else sample
    loglik = sample.n * distinct.mean(law(value).logpdf)
    return _flagged(name, value, sqrt(variance / sample.n), loglik)


def _flagged(name: str, value: Real, error: Real, loglik: Real) -> Estimate:
    """An estimate whose error vanishes is a point mass, at the end of the parameter's domain."""
    if type(error) is float and error == 0:
        return Estimate({name: value}, (NAN,), loglik, None, (name,))
    return Estimate({name: value}, (error,), loglik)


def poisson_by_moments(m: Moments) -> Named:
    return {"lambda_": m.mean}


def geometric_by_moments(m: Moments) -> Named:
    return {"prob": 1.0 / (1.0 + m.mean)}


RECIPES = {
    "Poisson": Recipe(
        COUNT, closed_form=poisson, by_moments=poisson_by_moments, start=poisson_start
    ),
    "Geometric": Recipe(
        COUNT,
        closed_form=geometric,
        by_moments=geometric_by_moments,
        start=geometric_start,
    ),
    "Binomial": Recipe(
        COUNT,
        closed_form=binomial,
        by_moments=binomial_by_moments,
        start=binomial_start,
        high_edge="size",
    ),
    "NegativeBinomial": Recipe(
        COUNT,
        by_moments=negative_binomial_by_moments,
        start=negative_binomial_start,
        synonyms={"prob": "mu"},
        mean="mu",
    ),
    "Hypergeometric": Recipe(COUNT, start=hypergeometric_start),
}
