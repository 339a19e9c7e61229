"""Fitting the gamma law, and its special cases."""

from distributions._core.domains import NON_NEGATIVE, POSITIVE
from distributions._numeric.elementary import NAN, Real, anywhere, log, sqrt
from distributions.fitting.estimate import Estimate
from distributions.fitting.recipes.recipe import Named, Recipe
from distributions.fitting.sample import Moments, Sample
from distributions.special.digamma import digamma_remainders, inverse_digamma, trigamma
from distributions.special.stirling import log_gamma, saddle_factor, unit_deviance


def gamma(sample: Sample, shape: Real = None, rate: Real = None, scale: Real = None) -> Estimate:
    n, mean, mean_log = sample.n, sample.mean(), sample.mean_log()
    if rate is not None or scale is not None:
        rate = 1.0 / scale if rate is None else rate
        shape = inverse_digamma(mean_log + log(rate))
        loglik = n * (shape * (mean_log + log(rate)) - mean_log - rate * mean - log_gamma(shape))
        return Estimate({"shape": shape}, (1.0 / sqrt(n * trigamma(shape)),), loglik)
    gap = log(mean) - mean_log
    if anywhere(gap < 1e-4 * (1.0 + abs(mean_log))):  # that difference lost too many digits
        gap = sample.mean(lambda x: unit_deviance(x / mean))
    fitted, excess = gamma_shape(gap) if shape is None else (shape, NAN)
    rate, loglik = fitted / mean, n * (log(saddle_factor(fitted)) - fitted * gap - mean_log)
    if shape is not None:
        return Estimate({"rate": rate}, (rate / sqrt(n * shape),), loglik)
    error, widening = 1.0 / sqrt(n * excess), sqrt(1.0 + fitted * excess)
    correlation = ((1.0, 1.0 / widening), (1.0 / widening, 1.0))
    se = (error, error * widening / mean)
    return Estimate({"shape": fitted, "rate": rate}, se, loglik, correlation)


def gamma_shape(gap: Real) -> tuple[Real, Real]:
    """The root a of log(a) - digamma(a) = gap, and trigamma(a) - 1 / a (Minka 2002)."""
    shape = (3.0 - gap + sqrt((gap - 3.0) ** 2 + 24.0 * gap)) / (12.0 * gap)
    for _ in range(12):
        value, excess = digamma_remainders(shape)
        change = (gap - value) / (shape * excess)
        shape = shape / (1.0 + change)  # Newton's step in 1 / a, where the equation is near linear
        if not anywhere(abs(change) > 1e-9):
            break
    return shape, excess


def gamma_by_moments(m: Moments) -> Named:
    return {"shape": 1.0 / m.variation, "rate": 1.0 / (m.variation * m.mean)}


def chi_squared(sample: Sample) -> Estimate:
    params, se, loglik, *_ = gamma(sample, rate=0.5)
    return Estimate({"df": 2.0 * params["shape"]}, (2.0 * se[0],), loglik)


def exponential(sample: Sample) -> Estimate:
    rate, n = 1.0 / sample.mean(), sample.n
    return Estimate({"rate": rate}, (rate / n**0.5,), n * (log(rate) - 1.0))


def chi_squared_by_moments(m: Moments) -> Named:
    return {"df": m.mean}


def exponential_by_moments(m: Moments) -> Named:
    return {"rate": 1.0 / m.mean}


RECIPES = {
    "Gamma": Recipe(
        POSITIVE, closed_form=gamma, by_moments=gamma_by_moments, synonyms={"scale": "rate"}
    ),
    "ChiSquared": Recipe(POSITIVE, closed_form=chi_squared, by_moments=chi_squared_by_moments),
    "Exponential": Recipe(NON_NEGATIVE, closed_form=exponential, by_moments=exponential_by_moments),
}
