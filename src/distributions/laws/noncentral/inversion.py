"""Two quick ways to a quantile. Each gives NaN where it fails."""

from collections.abc import Callable
from typing import Any

import numpy as np

from distributions._numeric.axes import Axis
from distributions._numeric.columns import by_columns
from distributions._numeric.elementary import NAN, Mask, Real, clip, exp, log, sqrt, where
from distributions._numeric.regions import first_argument, select
from distributions.laws.noncentral.recurrence import Local

_LAST_STEP = 3e-4  # of the scale on which the density changes; the next would be its fourth power
_ROUNDS = 7

# Chebyshev points with their barycentric weights, then the weights of every other point.
_NODES = -np.cos(np.linspace(0, np.pi, 65))
_RULES = np.array([np.resize([1.0, -1.0], 65), np.resize([1.0, 0.0, -1.0, 0.0], 65)])
_RULES[:, [0, -1]] *= 0.5
_RULES = np.vstack([_RULES * _NODES, _RULES])
_COARSE_ERROR = 3e-9  # the error with all the points is about the square of that with half


def by_steps(local: Callable[..., Local], x: Real, goal: Real, axis: Axis, *args: Any) -> Real:
    """The point with these log odds, by Householder's fourth-order steps from x."""

    def step(x: Real, rounds: int, goal: Real, axis: Axis, *args: Any) -> Real:
        (is_upper, factor, exponent), log_density, slope, bend = local(x, *args)
        small = factor * exp(exponent)
        large, side = 1.0 - small, 2.0 * is_upper - 1.0
        # The derivative of the log odds, then the first two derivatives of its log.
        gain = exp(log_density - exponent) / (factor * large)
        lean = side * (large - small) * gain
        slope = slope + lean
        bend = bend + 2.0 * small * large * gain * gain + lean * slope
        newton = (goal + side * (log(factor / large) + exponent)) / gain
        first, second = slope * newton, (slope * slope + bend) * newton * newton / 6.0
        x = axis.move(x, newton * clip((1.0 + 0.5 * first) / (1.0 + first + second), 0.3, 3.0))
        size = abs(newton) * (gain + abs(slope) + sqrt(abs(bend)) + 0.5)
        unfinished = size > _LAST_STEP
        if not rounds:
            return where(unfinished, NAN, x)
        return select(unfinished, step, first_argument, x, rounds - 1, goal, axis, *args)

    return step(x, _ROUNDS, goal, axis, *args)


def by_interpolation(
    log_odds: Callable[[np.ndarray], np.ndarray], goal: np.ndarray, axis: Axis, *ends: float
) -> tuple[np.ndarray, Mask]:
    """Points with about these log odds, and where they are exact, from one call of `log_odds`.

    The log odds of Chebyshev points between the two ends are a conformal image of those points,
    so their weights still converge geometrically (Baltensperger, Berrut and Noel 1999).
    """
    low, high = map(axis.forward, ends)
    half = 0.5 * (high - low)
    centre = axis.inverse(low + half)
    odds = log_odds(axis.move(centre, half * _NODES))

    def interpolate(goal: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        sums = _RULES.dot(1.0 / (goal - odds[:, None]))
        return sums[0] / sums[2], sums[1] / sums[3]

    within = clip(goal, odds[0] + 1e-9, odds[-1] - 1e-9)
    fine, coarse = by_columns(interpolate, _NODES.size, within)
    # Near the end of a bounded support, rounding moves the points along the axis.
    is_even = axis.stretch(ends[1]) > 1e-3 * ends[1]
    error = abs(fine - coarse).max()
    if not error * half < 0.1:
        return NAN * goal, False
    return axis.move(centre, half * fine), is_even and error < _COARSE_ERROR and within == goal
