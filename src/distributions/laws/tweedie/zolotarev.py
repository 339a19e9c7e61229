"""Powers above 2, where the series cancels: Zolotarev's (1986) integral for the stable law.

On the path of steepest descent, 1 + s = radius(angle) exp(i angle), the Laplace integrand is
real, and its log falls by E = size (B(angle) - 1). Integrating by parts makes the height the
mean of Im(s), and the tail the mean of arg(s), over a standard exponential E. Both have
positive integrands. Below, index is the stable index and rest = 1 - index.
"""

import math
from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from distributions._numeric.elementary import (
    Real,
    anywhere,
    clip,
    copysign,
    exp,
    expm1,
    largest,
    log,
    log1p,
    log1p_exp,
    maximum,
    minimum,
    sqrt,
    tan,
    where,
)
from distributions._numeric.regions import select
from distributions._numeric.series import horner
from distributions._numeric.tails import SmallTail
from distributions.laws.tweedie.saddle import Saddle, across_nodes

_STEP, _SHARED_STEP = 0.18, 0.17
_BAND, _SHARED_FROM = 12.0, 12  # this many elements, within this of log(size), share nodes
_TYPICAL_NODES = 90
_ANCHOR = 2.0  # the log of the E at which the nodes are placed exactly
_SERIES_ANGLE = 0.5
# -log(sin(x) / x) in powers of x^2 (DLMF 4.19.7): zeta(2k) / (k pi^2k).
_LOG_SINC = (
    1 / 6, 1 / 180, 1 / 2835, 1 / 37800, 1 / 467775, 691 / 3831077250, 2 / 127702575,
    3617 / 2605132530000, 43867 / 350813659321125, 174611 / 15313294652906250,
)  # fmt: skip
_LEAST_LOG_GAP = -600.0  # nearer than this to pi, every integral is in proportion to the gap


class Path(NamedTuple):
    """Zolotarev's function and its parts, at an angle."""

    level: Real  # rest * log(B)
    slope: Real  # its derivative
    log_radius: Real  # over the radius at the saddle point
    sine: Real


def path_at(angle: Real, gap: Real, index: Real, rest: Real, narrow: bool = False) -> Path:
    """The path at angle = pi - gap, with its digits kept as index or rest goes to 0.

    Where the law is `narrow`, they are kept as the angle goes to 0 too.
    """
    minor, major = minimum(index, rest), maximum(index, rest)
    half = tan(0.5 * minimum(angle, gap))  # one tangent gives a sine and a cosine
    sine = 2.0 * half / (1.0 + half * half)
    cotangent = copysign(0.5 / half - 0.5 * half, gap - angle)
    half = tan(0.5 * minor * angle)
    minor_sine = 2.0 * half / (1.0 + half * half)
    versine = half * minor_sine
    # sin(k angle) / (k sin(angle)): less 1 for the major k, and its log for each k.
    excess = (minor - versine - cotangent * minor_sine) / major
    log_major, log_minor = log1p(excess), log(minor_sine / (minor * sine))
    level = minor * log_minor + major * log_major
    slope = minor * minor * (1.0 - versine) / minor_sine - minor * (1.0 + major) * cotangent
    slope = slope + major * (minor_sine / sine) / ((1.0 + excess) * sine)
    if narrow:
        small, square, series = angle < _SERIES_ANGLE, angle * angle, _level_series(minor * major)
        derivative = [term * (2 * (len(series) - k)) for k, term in enumerate(series)]
        level = where(small, square * horner(series, square), level)
        slope = where(small, angle * horner(derivative, square), slope)
    return Path(level, slope, where(index < rest, log_minor, log_major) / rest, sine)


def _level_series(product: Real) -> list[Real]:
    """The level over angle^2, as a polynomial in that: highest power first.

    Each term of -log(sinc) is multiplied by 1 - index^n - rest^n, for which a recurrence in
    the product of the two has nothing to cancel.
    """
    coefficients, even, odd = [], -1.0, 0.0
    for term in _LOG_SINC:
        even = odd + product * (1.0 - even)
        odd = even + product * (1.0 - odd)
        coefficients.append(term * odd)
    return coefficients[::-1]


def is_narrow(log_size: Real, index: Real) -> bool:
    """Whether small angles matter for any element."""
    return anywhere(log_size + log(index) > 1.0)


def indices(power: Real) -> tuple[Real, Real]:
    """The stable index, and 1 minus it."""
    return (power - 2.0) / (power - 1.0), 1.0 / (power - 1.0)


@lru_cache(maxsize=64)
def _rule(depth: int, step: float) -> tuple[np.ndarray, np.ndarray]:
    """Values of log(E), and their spacing, which widens from this far below 0 downward."""
    even = np.arange(6.0, -14.0 - depth, -step)
    stretch = np.exp(-(even + (depth + 2.5)) / 5.0)
    logs = even - 5.0 * stretch
    wanted = (logs < 4.3) & (logs > -36.0 - depth)
    return logs[wanted, None], 1.0 + stretch[wanted, None]


def _angles(odds: Real) -> tuple[Real, Real]:
    """The angle whose (angle / pi)^2 has these odds, and its gap to pi."""
    share = sqrt(odds / (1.0 + odds))
    return math.pi * share, math.pi / ((1.0 + odds) * (1.0 + share))


class _Nodes(NamedTuple):
    """Points of the path, a row for each."""

    path: Path
    versine: np.ndarray  # 1 - cos(angle)
    log_b: np.ndarray
    span: np.ndarray  # of log(B), up to a constant factor

    def mean(self, values: np.ndarray, log_size: Real) -> np.ndarray:
        """The mean of these values over E."""
        grown = np.exp(log_size + self.log_b)
        weights = np.exp(grown * np.expm1(-self.log_b))
        weights *= grown
        weights *= self.span
        return np.einsum("ij,ij->j", weights, values) / weights.sum(0)


type Integrand = Callable[[_Nodes, Real, Real], np.ndarray]


def _nodes(log_size: Real, power: Real, depth: float, step: float, narrow: bool) -> _Nodes:
    """exp(level) - 1 is nearly in proportion to the odds of `_angles`, which places the nodes.

    The weights then use the true E, so the approximation costs no accuracy.
    """
    index, rest = indices(power)
    anchor = expm1(rest * log1p_exp(_ANCHOR - log_size))
    ratio = 0.3 / (index * rest)
    for _ in range(4):
        ratio = ratio * anchor / expm1(path_at(*_angles(ratio * anchor), index, rest).level)
    logs, spacing = _rule(math.ceil(depth), step)
    nominal = log1p_exp(logs - log_size)
    odds = ratio * np.expm1(rest * nominal)
    angle, gap = _angles(odds)
    path = path_at(angle, gap, index, rest, narrow)
    speed = (odds + ratio) / (1.0 + odds) * -np.expm1(-nominal) / angle
    span = path.slope / (1.0 + odds) * speed * spacing
    return _Nodes(path, 2.0 / (1.0 + np.tan(0.5 * angle) ** -2), path.level / rest, span)


def _mean(integrand: Integrand, log_size: Real, power: Real, depth: Real, pole: Real) -> Real:
    """The mean over E. Elements of one power and of like size share their nodes."""
    narrow = is_narrow(log_size, indices(power)[0])

    def apart(log_size: Real, power: Real, depth: Real, pole: Real) -> Real:
        def kernel(log_size: Real, power: Real, depth: Real, pole: Real) -> np.ndarray:
            nodes = _nodes(log_size, power, largest(depth), _STEP, narrow)
            return nodes.mean(integrand(nodes, log_size, pole), log_size)

        rows = _TYPICAL_NODES + int(largest(depth) / _STEP)
        return across_nodes(kernel, rows, log_size, power, depth, pole)

    def together(log_size: np.ndarray, power: float, depth: Real, pole: Real) -> Real:
        def kernel(log_size: np.ndarray, pole: Real) -> np.ndarray:
            return nodes.mean(integrand(nodes, log_size, pole), log_size)

        # Away from their anchor the nodes drift, which a margin and a shorter step allow for.
        least = float(log_size.min())
        reach = largest(depth + 1.2 * (log_size - least)) + 2.0
        nodes = _nodes(least, power, reach, _SHARED_STEP, narrow)
        return across_nodes(kernel, nodes.span.size, log_size, pole)

    if type(log_size) is np.ndarray and type(power) is float:
        alike = log_size > largest(log_size) - _BAND
        if np.count_nonzero(alike) >= max(_SHARED_FROM, log_size.size // 30):
            return select(alike, together, partial(_mean, integrand), log_size, power, depth, pole)
    return apart(log_size, power, depth, pole)


def _rise(nodes: _Nodes, log_size: Real, _: Real) -> np.ndarray:
    """Im(s), in units in which it is about E."""
    return np.exp(log_size + nodes.path.log_radius) * nodes.path.sine


def _turn(nodes: _Nodes, _: Real, pole: Real) -> np.ndarray:
    """pi - arg(s)."""
    real = np.expm1(np.minimum(pole - nodes.path.log_radius, 700.0))
    return np.arctan2(nodes.path.sine, real + nodes.versine)


def _lifted(log_count: Real, power: Real) -> tuple[Real, Real]:
    """log(size), raised until the gap to pi is a normal double, and how far it was raised."""
    log_size = log_count - log(power - 1.0)
    lift = maximum(_LEAST_LOG_GAP * (power - 1.0) - log_size, 0.0)
    return log_size + lift, lift


def log_height(count: Real, log_count: Real, power: Real) -> Real:
    log_size, lift = _lifted(log_count, power)
    mean = _mean(_rise, log_size, power, 0.0, 0.0)
    return log(mean * (power - 2.0) / math.pi) - lift / (power - 1.0)


def tails(saddle: Saddle, power: Real) -> SmallTail:
    index, rest = indices(power)
    log_size, lift = _lifted(saddle.log_count, power)
    pole = saddle.offset / rest - lift
    # Down to this log(E) the integrand can fall as slowly as E^index.
    slow = -(log_size + log(index) + maximum(pole, 0.0))
    depth = rest * clip(slow, 0.0, 36.0 / index)
    turn = _mean(_turn, log_size, power, depth, pole) / math.pi
    above, fall = saddle.offset > 0, saddle.fall
    scaled = turn * exp(-lift * rest)
    upper = scaled * exp(-fall) - expm1(-fall)  # below the mean, the pole adds its residue
    is_upper = above | (upper < 0.5)
    factor = where(above, maximum(turn, 1e-300), where(is_upper, upper, 1.0 - scaled))
    return SmallTail(
        is_upper, factor, where(above, -fall - lift * rest, where(is_upper, 0.0, -fall))
    )
