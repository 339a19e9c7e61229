"""The saddle-point terms that every power above 1, other than 2, shares.

With shape = (2 - power) / (power - 1), the Laplace transform of Y / scale is
exp(+-rate ((1 + s)^-shape - 1)). The density is height(count) exp(-fall) / x, where only the
fall depends on mu (Jorgensen 1997, chapter 4; Dunn and Smyth 2005).
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from distributions._numeric.columns import by_columns
from distributions._numeric.elementary import (
    Real,
    anywhere,
    exp,
    expm1,
    log,
    log_ratio,
    maximum,
    where,
)
from distributions._numeric.regions import select
from distributions._numeric.series import Polynomial

LEAST_DRAW = 5e-324  # a positive draw that underflows must not pass for a true zero

_EXP_REMAINDER = Polynomial([1 / math.factorial(k + 2) for k in range(10)])
_SAFE_EXPONENT = 300.0  # two such factors can be multiplied
_CANCELLING_COUNT = 1e3  # below this, rounding in exp(t) - 1 - t is lost in the other terms


def jump_rate(mu: Real, phi: Real, power: Real) -> Real:
    """The Poisson rate; above power 2, the tilt of the stable law."""
    return mu ** (2.0 - power) / (phi * abs(2.0 - power))


def jump_shape(power: Real) -> Real:
    """The gamma shape; above power 2, minus the stable index."""
    return (2.0 - power) / (power - 1.0)


def jump_scale(mu: Real, phi: Real, power: Real) -> Real:
    return phi * (power - 1.0) * mu ** (power - 1.0)


class Saddle(NamedTuple):
    """Where a positive x stands in its law."""

    count: Real  # the rate of the law whose mean is x: about how many jumps add up to x
    log_count: Real
    offset: Real  # log(x / mu)
    fall: Real  # the unit deviance over 2 phi


def saddle_at(x: Real, mu: Real, phi: Real, power: Real, precise: bool = False) -> Saddle:
    """With `precise`, even a tiny fall keeps its relative accuracy."""
    count, offset = jump_rate(x, phi, power), log_ratio(x, mu)
    log_count = log(count)
    extreme = maximum(abs(log_count), abs(offset) * power) > _SAFE_EXPONENT
    precise = precise or anywhere(count > _CANCELLING_COUNT)

    def directly(count: Real, log_count: Real, offset: Real, power: Real, *_: Real) -> Saddle:
        return Saddle(count, log_count, offset, count * _fall_per_jump(offset, power, precise))

    return select(extreme, _in_logs, directly, count, log_count, offset, power, x, phi)


def _in_logs(_: Real, log_count: Real, offset: Real, power: Real, x: Real, phi: Real) -> Saddle:
    summed = (2.0 - power) * log(x) - log(phi) - log(abs(2.0 - power))
    log_count = where(abs(log_count) < 700, log_count, summed)
    first, second = (power - 2.0) * offset, (power - 1.0) * offset
    top = maximum(first, second)
    leading = top + log(abs(exp(first - top) + jump_shape(power) * exp(second - top)))
    log_each = where(top > _SAFE_EXPONENT, leading, log(_fall_per_jump(offset, power, True)))
    return Saddle(exp(log_count), log_count, offset, exp(log_count + log_each))


def _fall_per_jump(offset: Real, power: Real, precise: bool) -> Real:
    """The fall over the count, from terms that each vanish to second order at x = mu."""
    excess = exp_excess if precise else _plain_excess
    return abs(excess((power - 2.0) * offset) + jump_shape(power) * excess((power - 1.0) * offset))


def _plain_excess(t: Real) -> Real:
    return expm1(t) - t


def exp_excess(t: Real) -> Real:
    """exp(t) - 1 - t, with its digits kept near 0."""
    return select(abs(t) < 0.1, lambda t: t * t * _EXP_REMAINDER(t), _plain_excess, t)


def across_nodes(kernel: Callable[..., np.ndarray], nodes: int, *args: Real) -> Real:
    """`by_columns`, for a kernel with one result."""
    return by_columns(lambda *args: (kernel(*args),), nodes, *args)[0]
