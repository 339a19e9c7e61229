"""The mass between two points: a difference of tails or, where that cancels, an integral."""

from typing import NamedTuple

import numpy as np

from distributions._core import excess, expectations
from distributions._core.law import Law
from distributions._numeric.columns import by_columns, flattened
from distributions._numeric.elementary import EPS, INF, NAN, Real, exp, log1m_exp, minimum, where
from distributions._numeric.quadrature import TOLERANCE, log_integrals
from distributions._numeric.regions import first_argument, select, subset

CANCELS = 1 / 16  # a difference that keeps less than this share of its terms is found another way

# Clenshaw and Curtis's points on [0, 1]. The rows give the mean, then two Chebyshev coefficients.
_ANGLES, _ORDERS = np.linspace(np.pi, 0, 11)[:, None], np.arange(11)
_NODES = 0.5 + 0.5 * np.cos(_ANGLES)
_SERIES = np.linalg.inv(np.cos(_ANGLES * _ORDERS))
_RULE = np.vstack([1.0 / (1.0 - _ORDERS[::2] ** 2) @ _SERIES[::2], _SERIES[-2:]])


class Edge(NamedTuple):
    """A point, with the logs of a law's two tails there."""

    x: Real
    below: Real
    above: Real


def log_between(law: Law, left: Edge, right: Edge, *args: Real) -> Real:
    """log P(left < X <= right)."""
    whole = minimum(right.below, left.above)
    share = minimum(where(right.below <= left.above, left.below, right.above) - whole, 0.0)
    value = where(whole > -INF, whole + log1m_exp(share), -INF)
    if law.discrete and not excess.is_count(law):  # its atoms could be anywhere
        return value
    cancels = (share > -CANCELS) & (left.x < right.x)
    return select(cancels, _by_density, first_argument, value, whole, law, left.x, right.x, *args)


def _by_density(rough: Real, whole: Real, law: Law, *rest: Real) -> Real:
    value = NAN if law.discrete else log_over_one_panel(law, *rest)
    value = select(value == value, first_argument, _adaptively, value, rough, law, *rest)
    # A density misses any atoms on the way, and then it disagrees with the tails.
    agrees = abs(exp(value - whole) - exp(rough - whole)) < 1e-9 + 100 * EPS * abs(whole)
    return where(agrees, value, rough)


def log_over_one_panel(law: Law, left: Real, right: Real, *args: Real) -> Real:
    """The log of the density's integral; NaN unless it is smooth, as it is over a short way."""
    return by_columns(_panel, _NODES.size, law, left, right, *args)[0]


def _panel(law: Law, left: Real, right: Real, *args: Real) -> tuple[np.ndarray]:
    width = right - left
    x = minimum(left + width * _NODES, right)
    x = np.broadcast_arrays(x, *args)[0] if np.ndarray in map(type, args) else x
    logs = excess.log_density(law, x.ravel(), *flattened(args, x.shape)).reshape(x.shape)
    middle = logs[_NODES.size // 2]
    mean, *last = _RULE.dot(np.exp(logs - middle))
    is_smooth = np.hypot(*last) < TOLERANCE + 2.0 * EPS * abs(middle)
    return (np.where(is_smooth, middle + np.log(mean) + np.log(width), NAN),)


def _adaptively(_: Real, rough: Real, law: Law, left: Real, right: Real, *args: Real) -> Real:
    def log_f(x: np.ndarray, row: np.ndarray) -> np.ndarray:
        return excess.log_density(law, x, *subset(args, row))

    given = rough, left, right, *args
    cuts = np.stack([expectations.as_vector(end, *given) for end in (left, right)], 1)
    return expectations.like(log_integrals(log_f, cuts + law.discrete, law.discrete), *given)
