"""Maximum-likelihood estimates that are functions of sufficient statistics.

Each takes a `Sample`, which may hold many, and the fixed parameters by name. It returns None, or
a log-likelihood that is not finite, where it has no answer; the shared optimiser then takes over.
"""

from __future__ import annotations

import numpy as np

from distributions._numeric.elementary import (
    INF,
    NAN,
    Real,
    anywhere,
    everywhere,
    log,
    log1p,
    log_ratio,
    sqrt,
    times,
)
from distributions.fitting.estimate import Estimate
from distributions.fitting.sample import Sample
from distributions.laws.binomial import Binomial
from distributions.laws.poisson import Poisson
from distributions.special.digamma import digamma_remainders, inverse_digamma, trigamma
from distributions.special.stirling import LOG_SQRT_2PI, log_gamma, saddle_factor


def normal(sample: Sample, mean: Real = None, sd: Real = None) -> Estimate:
    return _gaussian(sample, "mean", "sd", mean, sd, False)


def log_normal(sample: Sample, meanlog: Real = None, sdlog: Real = None) -> Estimate:
    found = _gaussian(sample, "meanlog", "sdlog", meanlog, sdlog, True)
    mean = found.params["meanlog"] if meanlog is None else sample.mean_log()
    return Estimate(found.params, found.se, found.loglik - sample.n * mean)


def _gaussian(
    sample: Sample, first: str, second: str, mean: Real, sd: Real, of_logs: bool
) -> Estimate:
    n, (centre, spread) = sample.n, sample.mean_and_sd(mean, of_logs)
    if sd is not None:
        loglik = -n * (log(sd) + LOG_SQRT_2PI + 0.5 * (spread / sd) ** 2)
        return Estimate({first: centre}, (sd / n**0.5,), loglik)
    loglik, error = -n * (log(spread) + LOG_SQRT_2PI + 0.5), spread / n**0.5
    if mean is not None:
        return Estimate({second: spread}, (error * 0.5**0.5,), loglik)
    return Estimate({first: centre, second: spread}, (error, error * 0.5**0.5), loglik)


def exponential(sample: Sample) -> Estimate:
    rate, n = 1.0 / sample.mean(), sample.n
    return Estimate({"rate": rate}, (rate / n**0.5,), n * (log(rate) - 1.0))


def gamma(sample: Sample, shape: Real = None, rate: Real = None, scale: Real = None) -> Estimate:
    n, mean, mean_log = sample.n, sample.mean(), sample.mean_log()
    if rate is not None or scale is not None:
        rate = 1.0 / scale if rate is None else rate
        shape = inverse_digamma(mean_log + log(rate))
        loglik = n * (shape * (mean_log + log(rate)) - mean_log - rate * mean - log_gamma(shape))
        return Estimate({"shape": shape}, (1.0 / sqrt(n * trigamma(shape)),), loglik)
    gap = log(mean) - mean_log
    if anywhere(gap < 1e-4 * (1.0 + abs(mean_log))):  # that difference lost too many digits
        gap = sample.mean(lambda x: (x - mean) / mean - log_ratio(x, mean))
    fitted, excess = _gamma_shape(gap) if shape is None else (shape, NAN)
    rate, loglik = fitted / mean, n * (log(saddle_factor(fitted)) - fitted * gap - mean_log)
    if shape is not None:
        return Estimate({"rate": rate}, (rate / sqrt(n * shape),), loglik)
    error, widening = 1.0 / sqrt(n * excess), sqrt(1.0 + fitted * excess)
    correlation = ((1.0, 1.0 / widening), (1.0 / widening, 1.0))
    se = (error, error * widening / mean)
    return Estimate({"shape": fitted, "rate": rate}, se, loglik, correlation)


def _gamma_shape(gap: Real) -> tuple[Real, Real]:
    """The root a of log(a) - digamma(a) = gap, and trigamma(a) - 1 / a (Minka 2002)."""
    shape = (3.0 - gap + sqrt((gap - 3.0) ** 2 + 24.0 * gap)) / (12.0 * gap)
    for _ in range(12):
        value, excess = digamma_remainders(shape)
        change = (gap - value) / (shape * excess)
        shape = shape / (1.0 + change)  # Newton's step in 1 / a, where the equation is near linear
        if not anywhere(abs(change) > 1e-9):
            break
    return shape, excess


def chi_squared(sample: Sample) -> Estimate:
    params, se, loglik, *_ = gamma(sample, rate=0.5)
    return Estimate({"df": 2.0 * params["shape"]}, (2.0 * se[0],), loglik)


def pareto(
    sample: Sample, exponent: Real = None, xmin: Real = None, shape: Real = None
) -> Estimate:
    n, low = sample.n, sample.least() if xmin is None else xmin
    span = sample.mean(lambda x: np.log(x / low))
    if not everywhere((span > 1e-4) & (span < INF)):
        span = sample.mean(lambda x: log_ratio(x, low))
    known = shape if exponent is None else exponent - 1.0
    index = 1.0 / span if known is None else known
    loglik = n * (log(index) - log(low) - (index + 1.0) * span)
    params, se = ({"exponent": index + 1.0}, [index / n**0.5]) if known is None else ({}, [])
    if xmin is not None:
        return Estimate(params, se, loglik)
    return Estimate({**params, "xmin": low}, [*se, NAN], loglik, None, ("xmin",), ("xmin",))


def uniform(sample: Sample, min: Real = None, max: Real = None) -> Estimate:
    params: dict[str, Real] = {}
    if min is None:
        min = params["min"] = sample.least()
    if max is None:
        max = params["max"] = sample.greatest()
    edges = tuple(params)
    return Estimate(params, (NAN,) * len(edges), -sample.n * log(max - min), None, edges, edges)


def poisson(sample: Sample) -> Estimate:
    mean = sample.mean()
    return _of_counts(sample, Poisson, "lambda_", mean, mean)


def geometric(sample: Sample) -> Estimate:
    n, mean = sample.n, sample.mean()
    prob = 1.0 / (1.0 + mean)
    loglik = n * (times(mean, log(mean * prob)) - log1p(mean))
    return _flagged("prob", prob, prob * sqrt(mean * prob / n), loglik)


def binomial(sample: Sample, size: Real = None, prob: Real = None) -> Estimate | None:
    if not size:
        return None
    prob = sample.mean() / size
    return _of_counts(sample, lambda p: Binomial(size, p), "prob", prob, prob * (1.0 - prob) / size)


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
