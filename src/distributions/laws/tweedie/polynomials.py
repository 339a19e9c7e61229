"""One power between 1 and 2, and few jumps: sums whose coefficients all the values share.

The height is then a polynomial in count^(1 + shape), Wright's function. Expanding each
incomplete gamma function (DLMF 8.7.1) makes the lower tail a polynomial in that and in
x / scale, which one matrix product evaluates. The upper tail is an integral of the density.
"""

import math
from functools import lru_cache

import numpy as np

from distributions._numeric.elementary import (
    TINY,
    Mask,
    Real,
    exp,
    expm1,
    largest,
    log,
    log1p,
    sqrt,
    where,
)
from distributions._numeric.series import Polynomial, powers
from distributions.laws.tweedie.mixture import NEGLIGIBLE, height_term, reach_above
from distributions.laws.tweedie.saddle import across_nodes
from distributions.special.coefficients import TAIL_RULE

MOST_EXPONENT = 150.0  # the sums reach exp of this, and their rounding errors grow with it
_NODES, _WEIGHTS = np.array(TAIL_RULE[0])[:, None], np.array(TAIL_RULE[1])


def applies(count: Real, power: Real) -> Mask:
    if type(power) is np.ndarray:
        return False
    most = MOST_EXPONENT * (power - 1.0)
    return most >= 1 and count <= most


def few_jumps(power: Real) -> float:
    """The count up to which `log_series` is short and small; 0 if it never is."""
    if type(power) is np.ndarray or not 1.05 <= power < 2:
        return 0.0
    return min(20.0 * (power - 1.0), 8.0)


def _top(count: Real) -> float:
    """A round number just above every count, so that successive calls share their terms."""
    return max(math.ceil(4.0 * largest(count)) / 4.0, 1.0)


@lru_cache(maxsize=128)
def _terms(top: float, shape: float) -> tuple[np.ndarray, Polynomial]:
    """The terms of the height from j = 1 on, when the count is `top`, and their polynomial."""
    length = math.ceil(reach_above(top, NEGLIGIBLE / (1.0 + shape)))
    if length > 40:
        factor, exponent = height_term(np.arange(1.0, length + 1.0), top, shape)
        terms = (factor * np.exp(exponent)).tolist()
    else:
        pairs = (height_term(float(j), top, shape) for j in range(1, length + 1))
        terms = [factor * math.exp(exponent) for factor, exponent in pairs]
    least = 1e-17 * max(terms)
    while len(terms) > 2 and terms[-1] < least:
        terms.pop()
    return np.array(terms), Polynomial(terms)


def log_series(variable: Real, shape: float) -> Real:
    """log(x * density) + rate + x / scale, where the variable is count^(1 + shape)."""
    sharpness = 1.0 + shape
    top = _top(largest(variable) ** (1.0 / sharpness))
    variable = variable * top**-sharpness
    return log(_terms(top, shape)[1](variable) * variable * math.exp(sharpness * top))


def log_height(count: Real, log_count: Real, power: float) -> Real:
    sharpness, top = 1.0 / (power - 1.0), _top(count)
    _, polynomial = _terms(top, (2.0 - power) * sharpness)
    # The log of the ratio keeps more digits than a difference of logs, unless it underflows.
    log_variable = sharpness * where(count > TINY, log(count / top), log_count - math.log(top))
    total = polynomial(exp(log_variable))
    return log(total * exp(sharpness * (top - count))) + log_variable


def lower_tail(count: Real, z: Real, rate: Real, power: float) -> Real:
    """P(0 < Y <= x), where z = x / scale. It underflows to 0."""
    sharpness, top, top_z = 1.0 / (power - 1.0), _top(count), max(largest(z), 1e-3)
    shape = (2.0 - power) * sharpness
    terms, _ = _terms(top, shape)
    shapes = shape * np.arange(1.0, terms.size + 1.0)
    matrix = top_z / (shapes[:, None] + np.arange(math.ceil(reach_above(top_z, NEGLIGIBLE)) + 1.0))
    matrix[:, 0] = terms / shapes
    np.multiply.accumulate(matrix, 1, out=matrix)

    def double_sum(variable: Real, z: Real) -> np.ndarray:
        rows = matrix @ powers(np.atleast_1d(z), matrix.shape[1])
        return np.einsum("ij,ij->j", rows, powers(np.atleast_1d(variable), terms.size))

    variable = (count / top) ** sharpness
    total = across_nodes(double_sum, 8, variable, z / top_z)
    return total * variable * exp(sharpness * top - rate - z)


def upper_reach(count: Real, z: Real, power: float) -> Real:
    """How far along log x the density takes to become negligible; 0 if `upper_tail` won't do.

    The rule is too coarse for the ripples of a large shape, or the long shelf below a small z.
    """
    if power < 1.2:
        return 0.0
    growth, exponent = 2.0 - power, count / (power - 1.0)
    depth = NEGLIGIBLE + 2.0 * growth / (power - 1.0)  # the height grows a little on the way
    reach = log1p((depth + 2.0 * sqrt(depth * exponent * growth)) / z)
    for _ in range(2):  # Newton's steps toward z expm1(u) - exponent expm1(growth u) = depth
        near, far = z * expm1(reach), exponent * expm1(growth * reach)
        reach = reach - (near - far - depth) / (near + z - growth * (far + exponent))
    return where((z > 0.05) & applies(count * exp(growth * reach), power), reach, 0.0)


def upper_tail(count: Real, z: Real, reach: Real, power: float) -> Real:
    """P(Y > x) over exp(-fall), for x past the mode."""

    def integral(count: Real, z: Real, reach: Real) -> np.ndarray:
        steps = _NODES * reach
        grown = count * np.expm1((2.0 - power) * steps)
        counts = (grown + count).ravel()
        logs = log_height(counts, np.log(counts), power).reshape(steps.shape)
        logs += grown / (power - 1.0) - z * np.expm1(steps)
        return _WEIGHTS @ np.exp(logs) * reach

    return across_nodes(integral, _WEIGHTS.size, count, z, reach)
