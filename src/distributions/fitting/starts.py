"""Starting values for the built-in laws, from a `Sample` of points inside the support."""

from __future__ import annotations

import math
from collections.abc import Mapping

import numpy as np

from distributions._numeric.elementary import clip, exp, log
from distributions.fitting.by_moments import Moments, Named
from distributions.fitting.sample import Sample
from distributions.special.digamma import EULER

# For the t: log((q95 - q05) / (q75 - q25)), against 1 / df.
_TAIL_RATIOS = (0.891, 0.951, 1.057, 1.274, 1.843, 3.27)
_TWELFTHS = [min(i / 12, 0.9999) for i in range(13)]
_INVERSE_DFS = (0.02, 0.1, 0.25, 0.5, 1.0, 2.0)


def student_t(sample: Sample) -> Named:
    least, low, middle, high, most = sample.rough_quantiles((0.05, 0.25, 0.5, 0.75, 0.95))
    if not low < high:
        return {"df": 4.0, "loc": middle, "scale": sample.mean(lambda x: abs(x - middle))}
    inverse = float(np.interp(math.log((most - least) / (high - low)), _TAIL_RATIOS, _INVERSE_DFS))
    quartile = 0.6745 + inverse * (0.245 + 0.08 * inverse)
    return {"df": 1 / inverse, "loc": middle, "scale": 0.5 * (high - low) / quartile}


def student_t_rivals(sample: Sample, fixed: Mapping[str, float]) -> list[Named]:
    """Below 1 df, or with the scale held, each cluster of values can make a peak of its own."""
    if "scale" in fixed:
        centres = [] if "loc" in fixed else _clusters(sample, fixed["scale"])
        return [{"df": 1.0, "loc": centre, **fixed} for centre in centres]
    if fixed.get("df", 0) >= 1:
        return []
    ends, rivals = sample.rough_quantiles(_TWELFTHS), []
    for i in range(10):  # in one cluster, no quarter is much denser than the middle half
        width = ends[i + 3] - ends[i]
        if 0 < 4 * width < ends[9] - ends[3]:
            loc = 0.5 * (ends[i + 1] + ends[i + 2])
            rivals.append({"df": 0.5, "loc": loc, "scale": 0.7 * width, **fixed})
    return rivals


def cauchy_rivals(sample: Sample, fixed: Mapping[str, float]) -> list[Named]:
    centres = _clusters(sample, fixed["scale"]) if "scale" in fixed else []
    return [{"location": centre, **fixed} for centre in centres]


def _clusters(sample: Sample, scale: float) -> list[float]:
    """The values at the highest few local peaks of a Cauchy likelihood with this scale."""
    count = 400 if sample.weights is not None else min(sample.n, 400)
    points = np.array(sample.rough_quantiles(((np.arange(count) + 0.5) / count).tolist()))
    centres = np.unique(points)
    depths = np.log1p(np.square((points - centres[:, None]) / scale)).sum(1)
    # A value further than a scale from its neighbour may have a peak of its own.
    is_near = np.diff(centres) < scale
    is_peak = np.append(~is_near | (depths[:-1] <= depths[1:]), True)
    peaks = (is_peak & np.append(True, ~is_near | (depths[1:] <= depths[:-1]))).nonzero()[0]
    return centres[peaks[depths[peaks].argsort()[:8]]].tolist()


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
    mean, sd = sample.mean_and_sd(of_logs=True)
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
