"""The non-central t on the side of 0 away from its ncp, where its series would cancel.

With T = (Z - d) / S and t, d >= 0, P(T > t) is the mean of P(Z > t S + d). That and the density
are integrated over w = log S by the trapezoid rule, centred on the density's peak.
"""

import numpy as np

from distributions._numeric.columns import by_columns, flattened
from distributions._numeric.elementary import (
    Real,
    anywhere,
    exp,
    expm1,
    log,
    log1p,
    sqrt,
    where,
    within,
)
from distributions.special.normal import scaled_normal_tail
from distributions.special.stirling import LOG_SQRT_2PI, deviance, saddle_factor

# Even steps through the peak, which lengthen on the left, where the integrand is like S^df.
_PEAK = 29
_STEPS = np.arange(-_PEAK, 24.0)[:, None]
_STRETCH = 0.3 * np.exp(-_STEPS / 4.0)
_NODES, _WEIGHTS = _STEPS - _STRETCH, (1.0 + _STRETCH / 4.0).ravel()
_HEAVY_DF = 2.0  # below this, S^df dies too slowly for the nodes


def far_side_tail(t: Real, df: Real, d: Real) -> tuple[Real, Real]:
    """P(T > t), as a factor and an exponent."""
    return by_columns(_tail, _NODES.size, t, df, d)


def far_side_log_density(t: Real, df: Real, d: Real) -> Real:
    return by_columns(_log_density, _NODES.size, t, df, d, False)[0]


def far_side_slopes(t: Real, df: Real, d: Real) -> tuple[Real, ...]:
    """The log density, and its first two derivatives in t."""
    return by_columns(_log_density, _NODES.size, t, df, d, True)


def _integrand(t: Real, df: Real, d: Real) -> tuple[Real, Real, Real, Real]:
    """The nodes w, their step, t S at each, and the log of the integrand's exponential part."""
    power, half = df + 1.0, 0.5 * df
    # The peak has (df + t^2) S^2 + t d S = power. Near S = 1 its log needs all its digits.
    pull, root = 0.5 * t / power * d, t / sqrt(power)
    excess = pull * pull + root * root - 1.0 / power
    centre = -log1p(pull + excess / (1.0 + sqrt(1.0 + excess)))
    if not within(excess, -0.75, 1e300):
        far = -log(pull + np.hypot(np.hypot(pull, root), sqrt(df / power)))
        centre = where(abs(excess) < 0.25, centre, far)
    step = 0.6 / sqrt(2.0 * power + 14.0)
    w = centre + step * _NODES
    fall = half * (expm1(2.0 * w) - 2.0 * w)
    if anywhere(df > 200):  # that cancels
        shape, square = flattened((half, 2.0 * w), w.shape)
        exact = deviance(shape, shape * exp(square), shape * expm1(square)).reshape(w.shape)
        fall = where(abs(w) < 0.1, exact, fall)
    shift = t * exp(w)
    return w, step, shift, -fall - shift * (0.5 * shift + d)


def _log_density(t: Real, df: Real, d: Real, slopes: bool) -> tuple[Real, ...]:
    w, step, shift, exponents = _integrand(t, df, d)
    exponents += w
    top = exponents.max(0)
    heights = exp(exponents - top)
    total = _WEIGHTS.dot(heights)
    value = log(2.0 * saddle_factor(0.5 * df) * step * total) + top - (0.5 * d * d + LOG_SQRT_2PI)
    if not slopes:
        return (value,)
    root = exp(w)
    pull = root * (shift + d)
    slope = _WEIGHTS.dot(heights * pull) / total
    return value, -slope, _WEIGHTS.dot(heights * (pull * pull - root * root)) / total - slope**2


def _tail(t: Real, df: Real, d: Real) -> tuple[Real, Real]:
    w, step, shift, exponents = _integrand(t, df, d)
    top, half, known = exponents.max(0), 0.5 * df, 0.0
    values = scaled_normal_tail((shift + d).ravel()).reshape(w.shape) * exp(exponents - top)
    if anywhere(df < _HEAVY_DF):
        # Take out a multiple of S^df exp(-(S / unit)^2), which has the same left tail.
        log_unit, heavy = w[_PEAK], df < _HEAVY_DF
        height = where(heavy, scaled_normal_tail(d) * exp(df * log_unit - top), 0.0)
        u = w - log_unit
        values -= where(heavy, height * exp(half + df * u - exp(2.0 * u)), 0.0)
        known = where(heavy, height * exp(half * log(half)), 0.0)
    return known + 2.0 * saddle_factor(half) * step * _WEIGHTS.dot(values), top - 0.5 * d * d
