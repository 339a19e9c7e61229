"""Fitting the logistic law."""

import math
from collections.abc import Sequence

import numpy as np

from distributions._core.domains import REAL
from distributions._numeric.elementary import Real
from distributions.fitting.estimate import Estimate
from distributions.fitting.exact_newton import Derivatives, solve_centred
from distributions.fitting.problem import Params
from distributions.fitting.recipes.recipe import Named, Recipe
from distributions.fitting.sample import Moments, Sample, Total


def logistic(sample: Sample, **fixed: float) -> Estimate | None:
    return solve_centred(
        _derivatives, sample, ("", "location", "scale"), start(sample, fixed), fixed
    )


def _derivatives(sample: Sample, _: float, location: float, scale: float) -> Derivatives:
    """The log density is -2 log(2 cosh y) - log(scale), with y = (x - location) / (2 scale)."""
    n, shrink = sample.n, 0.5 / scale

    def kernel(x: np.ndarray, total: Total) -> Sequence[Real]:
        y = x - location
        y *= shrink
        slope = np.tanh(y)
        tilt = slope * y
        squares = total(y, y) - total(tilt, tilt)
        return total(slope), total(tilt), total(slope, slope), total(slope, tilt), squares

    def log_densities(x: np.ndarray, total: Total) -> Sequence[Real]:
        z = abs(x - location)
        z *= -2 * shrink
        return (total(z) - 2 * total(np.log1p(np.exp(z))),)

    slope, tilt, slope_slope, slope_tilt, squares = sample.sums(kernel)
    across = slope + n * (sample.mean() - location) * shrink - slope_tilt
    return (
        lambda: sample.sums(log_densities)[0] - n * math.log(scale),
        (0.0, slope, 2 * tilt - n),
        (0.0, 0.0, 0.0, 0.5 * (n - slope_slope), across, 2 * (tilt + squares)),
        scale,
    )


def start(sample: Sample, fixed: Params) -> Named:
    """One step of Fisher's scoring from the moments, which costs half of one of Newton's."""
    mean, sd = sample.mean_and_sd()
    scale = sd * math.sqrt(3) / math.pi

    def kernel(x: np.ndarray, total: Total) -> Sequence[Real]:
        y = x - mean
        y *= 0.5 / scale
        slope = np.tanh(y)
        return total(slope), total(slope, y)

    slope, tilt = sample.sums(kernel)
    growth = (2 * tilt / sample.n - 1) * 9 / (math.pi**2 + 3)
    return {"location": mean + 3 * scale * slope / sample.n, "scale": scale * math.exp(growth)}


def by_moments(m: Moments) -> Named:
    return {"location": m.mean, "scale": m.sd * math.sqrt(3) / math.pi}


RECIPES = {"Logistic": Recipe(REAL, newton=logistic, by_moments=by_moments, start=start)}
