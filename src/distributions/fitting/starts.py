"""Starting values for the built-in laws, from a `Sample` of points inside the support."""

from __future__ import annotations

import math

import numpy as np

from distributions._numeric.elementary import clip, exp, log
from distributions.fitting.by_moments import Moments, Named
from distributions.fitting.sample import Sample
from distributions.special.digamma import EULER

# For the t: log((q95 - q05) / (q75 - q25)), against 1 / df.
_TAIL_RATIOS = (0.891, 0.951, 1.057, 1.274, 1.843, 3.27)
_INVERSE_DFS = (0.02, 0.1, 0.25, 0.5, 1.0, 2.0)


def student_t(sample: Sample) -> Named:
    least, low, middle, high, most = sample.rough_quantiles((0.05, 0.25, 0.5, 0.75, 0.95))
    if not low < high:
        return {"df": 4.0, "loc": middle, "scale": sample.mean(lambda x: abs(x - middle))}
    inverse = float(np.interp(math.log((most - least) / (high - low)), _TAIL_RATIOS, _INVERSE_DFS))
    quartile = 0.6745 + inverse * (0.245 + 0.08 * inverse)
    return {"df": 1 / inverse, "loc": middle, "scale": 0.5 * (high - low) / quartile}


def cauchy(sample: Sample) -> Named:
    low, middle, high = sample.rough_quantiles((0.25, 0.5, 0.75))
    scale = 0.5 * (high - low) or sample.mean(lambda x: abs(x - middle))
    return {"location": middle, "scale": scale}


def logistic(sample: Sample) -> Named:
    mean = sample.mean()
    return {"location": mean, "scale": sample.mean(lambda x: abs(x - mean)) / math.log(4)}


def weibull(sample: Sample) -> Named:
    logs = sample.mapped(np.log)
    return weibull_from_logs(*logs.mean_and_sd(), logs.greatest(), sample.n)


def weibull_from_logs(mean: float, sd: float, greatest: float, n: float) -> Named:
    """By the moments of log x, with the shape held low enough that no hazard is huge."""
    shape = min(math.pi / math.sqrt(6) / sd, (3 + log(max(n, 1.0))) / (greatest - mean))
    return {"shape": shape, "scale": exp(mean + EULER / shape)}


def beta(sample: Sample) -> Named:
    mean, sd = sample.mean_and_sd()
    total = max((mean / sd) * ((1 - mean) / sd) - 1, 0.05)
    return {"shape1": mean * total, "shape2": (1 - mean) * total}


def pareto(sample: Sample) -> Named:
    low = 0.99 * sample.least()
    return {"exponent": 1 + 1 / sample.mean(lambda x: np.log(x / low)), "xmin": low}


def uniform(sample: Sample) -> Named:
    low, high = sample.least(), sample.greatest()
    return {"min": low - 0.1 * (high - low), "max": high + 0.1 * (high - low)}


def fisher_f(sample: Sample) -> Named:
    """By the moments of log x: the mean is near 1/df2 - 1/df1 and the variance twice their sum."""
    mean, sd = sample.mapped(np.log).mean_and_sd()
    total = 0.5 * sd * sd / (1 + 0.35 * sd)
    gap = clip(mean / (1 + 0.2 * sd), -0.8 * total, 0.8 * total)
    return {"df1": 2 / (total - gap), "df2": 2 / (total + gap)}


def tweedie(sample: Sample) -> Named:
    """The power from the share of zeros, which is exp(-rate), or failing that the skewness."""
    m, zeros = Moments(sample), sample.mean(lambda x: 1.0 * (x == 0))
    power = 2 + 1 / (log(zeros) * m.variation) if zeros > 0.02 else m.shape[0] * m.mean / m.sd
    power = clip(power, 1.25, 1.85)
    return {"mu": m.mean, "phi": m.variation * m.mean ** (2 - power), "power": power}


def poisson(sample: Sample) -> Named:
    return {"lambda_": max(sample.mean(), 0.5 / sample.n)}


def geometric(sample: Sample) -> Named:
    return {"prob": 1 / (1 + poisson(sample)["lambda_"])}


def binomial(sample: Sample) -> Named:
    mean, sd = sample.mean_and_sd()
    size = max(round(mean / max(1 - sd * sd / mean, 0.2)), sample.greatest())
    return {"size": float(size), "prob": clip(mean / size, 1e-9, 0.99)}


def negative_binomial(sample: Sample) -> Named:
    mean, sd = sample.mean_and_sd()
    return {"size": mean * mean / max(sd * sd - mean, 0.05 * mean), "mu": mean}


def hypergeometric(sample: Sample) -> Named:
    drawn = 2 * max(sample.greatest(), 1.0)
    return {"m": drawn, "n": float(round(drawn * drawn / sample.mean() - drawn)), "k": drawn}


def noncentral_chi_squared(sample: Sample) -> Named:
    mean, sd = sample.mean_and_sd()
    ncp = clip(0.5 * sd * sd - mean, 0.1 * mean, 0.9 * mean)
    return {"df": mean - ncp, "ncp": ncp}


def noncentral_t(sample: Sample) -> Named:
    central = student_t(sample)
    return {"df": min(central["df"], 10.0), "ncp": central["loc"]}


def noncentral_f(sample: Sample) -> Named:
    middle = sample.rough_quantiles((0.5,))[0]
    central = fisher_f(sample.mapped(lambda x: x / middle))
    return {**central, "ncp": central["df1"] * max(middle - 1, 0.2)}


def noncentral_beta(sample: Sample) -> Named:
    central = beta(sample)
    return {**central, "shape1": 0.6 * central["shape1"], "ncp": 0.8 * central["shape1"]}
