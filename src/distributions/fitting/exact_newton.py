"""Maximum likelihood by Newton's method with exact derivatives, for laws with no closed form.

Each estimator takes a `Sample` and the fixed parameters by name, and returns None if it finds no
interior peak. Derivatives are taken in a location, measured in scales, and in the logs of the
other parameters.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from operator import mul
from typing import TypeAlias

import numpy as np

from distributions._numeric.elementary import INF, Real, log
from distributions.fitting import closed_forms, starts
from distributions.fitting.estimate import Estimate
from distributions.fitting.maximise import highest
from distributions.fitting.newton import LONGEST_STEP
from distributions.fitting.sample import Sample, Total
from distributions.special.digamma import digamma_remainders, digamma_steps
from distributions.special.stirling import LOG_SQRT_2PI, log_beta, log_rising_excess

# The log-likelihood, its gradient, minus its Hessian, and the unit of each coordinate.
Derivatives: TypeAlias = tuple[float, Sequence[float], Sequence[Sequence[float]], Sequence[float]]

LOCATIONS = ("loc", "location")
MAX_STEPS = 60
LAST_STEP = 2e-5  # it leaves its own square as the error
NEARLY_NORMAL = 300.0  # a df past which, without excess kurtosis, the t only climbs to the normal


def _solve(
    derivatives: Callable[..., Derivatives], start: Mapping[str, float], fixed: Mapping[str, float]
) -> Estimate | None:
    """Newton's steps on floats: with so few parameters, array calls would dominate."""
    params = {**start, **fixed}
    names = [name for name in start if name not in fixed]
    free = [i for i, name in enumerate(start) if name not in fixed]
    value, gradient, information, units = derivatives(**params)
    for _ in range(MAX_STEPS):
        inverse, is_concave = _inverse([[information[i][j] for j in free] for i in free])
        slopes = [gradient[i] for i in free]
        step = [sum(map(mul, row, slopes)) for row in inverse]
        reach = max(map(abs, step))
        if reach < LAST_STEP and is_concave:
            params = _moved(params, names, step, [units[i] for i in free])
            spreads = [math.sqrt(row[i]) for i, row in enumerate(inverse)]
            return Estimate(
                {name: params[name] for name in names},
                [
                    s * units[i] * (1 if k in LOCATIONS else params[k])
                    for s, i, k in zip(spreads, free, names)
                ],
                value + 0.5 * sum(map(mul, slopes, step)),
                [[c / (s * t) for c, t in zip(row, spreads)] for row, s in zip(inverse, spreads)],
            )
        length = min(1.0, LONGEST_STEP / reach)
        for _ in range(20):
            trial = _moved(params, names, step, [length * units[i] for i in free])
            found = derivatives(**trial)
            if found[0] > value - 1e-14 * abs(value):
                break
            length *= 0.3
        else:
            return None
        params, (value, gradient, information, units) = trial, found
    return None


def _moved(
    params: Mapping[str, float], names: Sequence[str], step: Sequence[float], units: Sequence[float]
) -> dict[str, float]:
    moved = dict(params)
    for name, change in zip(names, map(mul, step, units)):
        moved[name] = moved[name] + change if name in LOCATIONS else moved[name] * math.exp(change)
    return moved


def _inverse(rows: list[list[float]]) -> tuple[list[list[float]], bool]:
    """Gauss-Jordan in place. A negative pivot changes sign, which keeps a step going uphill."""
    if len(rows) == 2:  # the commonest case, written out
        (a, b), (_, c) = rows
        det = a * c - b * b
        if a > 0 and det > 0:
            return [[c / det, -b / det], [-b / det, a / det]], True
    is_positive = True
    for k, row in enumerate(rows):
        pivot, row[k] = row[k], 1.0
        is_positive, scale = is_positive and pivot > 0, 1.0 / abs(pivot)
        row[:] = [entry * scale for entry in row]
        for other in rows:
            if other is not row:
                factor, other[k] = other[k], 0.0
                other[:] = [a - factor * b for a, b in zip(other, row)]
    return rows, is_positive


def _centred(
    derivatives: Callable[..., Derivatives],
    location: str,
    start: Mapping[str, float],
    fixed: Mapping[str, float],
    sample: Sample,
) -> Estimate | None:
    """`_solve` about a central value, so that a far origin costs the steps no digits."""
    centre = start[location]
    if location in fixed or abs(centre) < 1e4 * start["scale"]:
        return _solve(partial(derivatives, sample), start, fixed)
    moved = sample.mapped(lambda x: x - centre)
    found = _solve(partial(derivatives, moved), {**start, location: 0.0}, fixed)
    if found:
        found.params[location] += centre
    return found


class _BecomesNormal(Exception):
    """The climb is on its way to df = inf."""


def student_t(sample: Sample, **fixed: float) -> Estimate | None:
    start = {**starts.student_t(sample), **fixed}
    at_infinity = None
    if start["df"] == INF or ("df" not in fixed and start["df"] > 5):
        at_infinity = _t_as_normal(sample, fixed)
    if start["df"] == INF:
        return at_infinity

    def derivatives(sample: Sample, df: float, loc: float, scale: float) -> Derivatives:
        if at_infinity and df > NEARLY_NORMAL:
            raise _BecomesNormal
        return _t_derivatives(sample, df, loc, scale)

    def peak(start: Mapping[str, float]) -> Estimate | None:
        try:
            return _centred(derivatives, "loc", start, fixed, sample)
        except _BecomesNormal:
            return at_infinity

    found = peak(start)
    if found and at_infinity and at_infinity.loglik > found.loglik:
        found = at_infinity
    return highest(found, starts.student_t_rivals(sample, fixed), peak) if found else None


def _t_as_normal(sample: Sample, fixed: Mapping[str, float]) -> Estimate | None:
    """The fit at df = inf, if df is held there or the likelihood has a local maximum there."""
    n, loc, scale = sample.n, fixed.get("loc"), fixed.get("scale")
    if loc is not None and scale is not None:
        return None
    normal = closed_forms.normal(sample, loc, scale)
    loc, scale = normal.params.get("mean", loc), normal.params.get("sd", scale)
    names = [name for name in ("loc", "scale") if name not in fixed]
    found = normal._replace(params=dict(zip(names, normal.params.values())))
    if "df" in fixed:
        return found

    def kernel(x: np.ndarray, total: Total) -> Sequence[Real]:
        squares = np.square((x - loc) / scale)
        return total(squares), total(squares, squares)

    second, fourth = sample.sums(kernel)
    rises_inwards = fourth - 2 * second - n > 0  # four times the score for 1 / df at 0
    return None if rises_inwards else found.with_boundary("df", INF, ("df", "loc", "scale"))


def _t_derivatives(sample: Sample, df: float, loc: float, scale: float) -> Derivatives:
    """With y = (x - loc) / (scale sqrt(df)), only sum(log(1 + y^2)) depends on the data."""
    n, root, half, power = sample.n, math.sqrt(df), 0.5 * df, 0.5 * df + 0.5
    shrink = 1.0 / (scale * root)

    def kernel(x: np.ndarray, total: Total) -> Sequence[Real]:
        y = x - loc
        y *= shrink
        square = y * y
        logs = total(np.log1p(square))
        square += 1.0
        pull = np.divide(y, square, square)  # y / (1 + y^2)
        y *= pull
        return logs, total(pull), total(y), total(pull, y), total(y, y)

    logs, pull, share, pull_share, share_squared = sample.sums(kernel)
    by_loc, by_scale = -2 * pull / root, -2 * share  # the derivatives of that sum
    loc_loc = 2 * (n - 3 * share + 2 * share_squared) / df
    loc_scale, scale_scale = 4 * (pull - pull_share) / root, 4 * (share - share_squared)
    first, second = digamma_steps(half, 0.5)
    df_loc = half * by_loc + 0.5 * power * loc_scale
    df_scale = half * by_scale + 0.5 * power * scale_scale
    df_df = half * (logs + by_scale - n * (first + half * second)) + 0.25 * power * scale_scale
    return (
        n * (log_rising_excess(half, 0.5) - LOG_SQRT_2PI - log(scale)) - power * logs,
        (
            n * (half * first - 0.5) - half * logs - 0.5 * power * by_scale,
            -power * by_loc,
            -power * by_scale - n,
        ),
        (
            (df_df, df_loc, df_scale),
            (df_loc, power * loc_loc, power * loc_scale),
            (df_scale, power * loc_scale, power * scale_scale),
        ),
        (1.0, scale, 1.0),
    )


def cauchy(sample: Sample, **fixed: float) -> Estimate | None:
    def derivatives(sample: Sample, location: float, scale: float) -> Derivatives:
        value, gradient, information, units = _t_derivatives(sample, 1.0, location, scale)
        return value, gradient[1:], [row[1:] for row in information[1:]], units[1:]

    def peak(start: Mapping[str, float]) -> Estimate | None:
        return _centred(derivatives, "location", start, fixed, sample)

    found = peak(starts.cauchy(sample))
    # Two values, or two halves of ties, leave a level ridge (Copas 1975).
    if found is None or (not fixed and max(found.se) > 100 * found.params["scale"]):
        return None
    return highest(found, starts.cauchy_rivals(sample, fixed), peak)


def logistic(sample: Sample, **fixed: float) -> Estimate | None:
    start = starts.logistic(sample)
    return _centred(_logistic_derivatives, "location", start, fixed, sample)


def _logistic_derivatives(sample: Sample, location: float, scale: float) -> Derivatives:
    """The log density is -2 log(2 cosh y) - log(scale), with y = (x - location) / (2 scale)."""
    n, shrink = sample.n, 0.5 / scale

    def kernel(x: np.ndarray, total: Total) -> Sequence[Real]:
        y = x - location
        y *= shrink
        slope = np.tanh(y)
        log_cosh = total(abs(y)) - total(np.log1p(abs(slope)))
        bend = 1.0 - slope * slope
        tilted = bend * y
        return log_cosh, total(slope), total(slope, y), total(bend), total(tilted), total(tilted, y)

    log_cosh, slope, slope_y, bend, bend_y, bend_yy = sample.sums(kernel)
    across = slope + bend_y
    return (
        -2 * log_cosh - n * (math.log(4) + log(scale)),
        (slope, 2 * slope_y - n),
        ((0.5 * bend, across), (across, 2 * (slope_y + bend_yy))),
        (scale, 1.0),
    )


def weibull(sample: Sample, **fixed: float) -> Estimate | None:
    n, logs = sample.n, sample.mapped(np.log)
    mean, sd = logs.mean_and_sd()

    def derivatives(shape: float, scale: float) -> Derivatives:
        log_scale = log(scale)

        def kernel(x: np.ndarray, total: Total) -> Sequence[Real]:
            z = x - log_scale
            z *= shape
            hazard = np.exp(z)
            tilted = hazard * z
            return total(hazard), total(tilted), total(tilted, z)

        hazard, hazard_z, hazard_zz = logs.sums(kernel)
        z = n * shape * (mean - log_scale)
        across = n - hazard - hazard_z
        return (
            n * (log(shape) - mean) + z - hazard,
            (n + z - hazard_z, hazard - n),
            ((hazard_zz + hazard_z - z, across), (across, hazard)),
            (1.0, 1.0 / shape),
        )

    start = starts.weibull_from_logs(mean, sd, logs.greatest(), n)
    return _solve(derivatives, start, fixed)


def beta(sample: Sample, **fixed: float) -> Estimate | None:
    n = sample.n
    low, high = sample.mean_log(), sample.mean(lambda x: np.log1p(-x))

    def derivatives(shape1: float, shape2: float) -> Derivatives:
        a, b, total = shape1, shape2, shape1 + shape2
        (first_a, second_a), (first_b, second_b), (first, second) = map(
            digamma_remainders, (a, b, total)
        )
        by_a = low + math.log1p(b / a) + first_a - first
        by_b = high + math.log1p(a / b) + first_b - first
        shared = n * a * b / total
        across = -shared - n * a * b * second
        # Leaving the gradient's terms out of the curvature keeps it positive, and they end at 0.
        return (
            n * ((a - 1) * low + (b - 1) * high - log_beta(a, b)),
            (n * a * by_a, n * b * by_b),
            (
                (shared + n * a * a * (second_a - second), across),
                (across, shared + n * b * b * (second_b - second)),
            ),
            (1.0, 1.0),
        )

    # With digamma(a) near log(a - 1/2), the two geometric means solve the equations.
    spare = -math.expm1(high) - math.exp(low)
    start = {
        "shape1": 0.5 + 0.5 * math.exp(low) / spare,
        "shape2": 0.5 + 0.5 * math.exp(high) / spare,
    }
    return _solve(derivatives, start, fixed) if spare > 1e-5 else None  # or the sums would cancel
