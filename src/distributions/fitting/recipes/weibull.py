"""Fitting the Weibull law."""

import math
from collections.abc import Sequence

import numpy as np

from distributions._core.domains import POSITIVE
from distributions._numeric.elementary import Real, exp, log
from distributions.fitting.estimate import Estimate
from distributions.fitting.exact_newton import Derivatives, solve
from distributions.fitting.problem import Params
from distributions.fitting.recipes.recipe import Named, Recipe
from distributions.fitting.sample import Sample, Total
from distributions.special.digamma import EULER


def weibull(sample: Sample, **fixed: float) -> Estimate | None:
    """The log of the scale is a location for log x, whose unit is 1 / shape."""
    n, logs = sample.n, sample.mapped(np.log)
    mean = logs.mean()

    def derivatives(shape: float, log_scale: float, _: float) -> Derivatives:
        def kernel(x: np.ndarray, total: Total) -> Sequence[Real]:
            z = x - log_scale
            z *= shape
            hazard = np.exp(z)
            tilted = hazard * z
            return total(hazard), total(tilted), total(tilted, z)

        hazard, hazard_z, hazard_zz = logs.sums(kernel)
        z = n * shape * (mean - log_scale)
        return (
            lambda: n * (log(shape) - mean) + z - hazard,
            (n + z - hazard_z, hazard - n, 0.0),
            (hazard_zz + hazard_z - z, n - hazard - hazard_z, 0.0, hazard, 0.0, 0.0),
            1.0 / shape,
        )

    held = {**fixed, "scale": log(fixed["scale"])} if "scale" in fixed else fixed
    found = solve(derivatives, ("shape", "scale", ""), (*_from_logs(logs), 0.0), held)
    if found is None or "scale" in fixed:
        return found
    scale = found.params["scale"] = exp(found.params["scale"])
    return found._replace(se=[*found.se[:-1], found.se[-1] * scale])


def start(sample: Sample, fixed: Params) -> Named:
    shape, log_scale = _from_logs(sample.mapped(np.log))
    return {"shape": shape, "scale": exp(log_scale)}


def _from_logs(logs: Sample) -> tuple[float, float]:
    """By the moments of log x, with the shape held low enough that no hazard is huge."""
    mean, sd = logs.mean_and_sd()
    shape = min(math.pi / math.sqrt(6) / sd, (3 + log(max(logs.n, 1.0))) / (logs.greatest() - mean))
    return shape, mean + EULER / shape


RECIPES = {"Weibull": Recipe(POSITIVE, newton=weibull, start=start)}
