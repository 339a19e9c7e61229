"""Density and tails where the law is nearly normal, at a cost that does not depend on the rate.

The Laplace transform is inverted along the circle about its branch point that passes through
the saddle point. The integrand is then a bell in the angle, on which the midpoint rule
converges geometrically. For a tail, the pole adds one term in closed form (Trefethen and
Weideman 2014).
"""

import math

import numpy as np

from distributions._numeric.elementary import (
    Mask,
    Real,
    exp,
    expm1,
    log,
    maximum,
    minimum,
    where,
)
from distributions._numeric.tails import SmallTail
from distributions.laws.tweedie.saddle import Saddle, across_nodes, jump_shape

_LEAST_SIZE = 30.0  # the curvature, in units of the fastest phase, at which the bell is narrow
_LEAST_BLUR = 2.1  # the variance of the number of jumps, given x, that hides their lattice
_STEP, _NODES, _TERMS = 0.55, 19, 18
_POINTS = _STEP * (np.arange(_NODES)[:, None] + 0.5)  # in standard deviations of the bell
_TAYLOR = np.hstack([(1j * _POINTS) ** n / math.factorial(n) for n in range(2, _TERMS + 2)])
_TAYLOR_REAL, _TAYLOR_IMAGINARY = _TAYLOR.real[:, ::2].copy(), _TAYLOR.imag[:, 1::2].copy()


def applies(count: Real, power: Real) -> Mask:
    """Whether the one bell holds all of the integral, to rounding."""
    shape = jump_shape(power)
    fastest = maximum(maximum(shape, 1.0), 1.0 - shape)
    narrow = _LEAST_SIZE * fastest * fastest * (power - 1.0) / abs(shape)
    return count >= maximum(narrow, where(shape > 1, _LEAST_BLUR * (1.0 + shape), 0.0))


def _log_width(log_count: Real, power: Real) -> Real:
    """The log of the bell's standard deviation, in radians."""
    return -0.5 * (log_count + log(abs(jump_shape(power)) / (power - 1.0)))


def _bell(width: Real, power: Real) -> tuple[np.ndarray, np.ndarray]:
    """The modulus and phase at the nodes, by a Taylor series in which nothing cancels."""
    ratio = -jump_shape(power) * width
    term = cumulant = 1.0 + 0.0 * ratio
    cumulants = [cumulant]
    for _ in range(_TERMS - 1):
        term = term * ratio
        cumulant = cumulant * width + term
        cumulants.append(cumulant)
    rows = np.array(cumulants).reshape(_TERMS, -1)
    return np.exp(_TAYLOR_REAL @ rows[::2]), _TAYLOR_IMAGINARY @ rows[1::2]


def log_height(count: Real, log_count: Real, power: Real) -> Real:
    log_width = _log_width(log_count, power)
    total = across_nodes(_density_sum, _NODES, exp(log_width), power)
    return log(total * (power - 1.0) * (_STEP / math.pi)) - log_width


def _density_sum(width: Real, power: Real) -> np.ndarray:
    modulus, phase = _bell(width, power)
    square = np.tan(0.5 * (phase + _POINTS * width)) ** 2  # numpy's cosine is much slower
    return (modulus * (1.0 - square) / (1.0 + square)).sum(0)


def tails(saddle: Saddle, power: Real, biased: bool = False) -> SmallTail:
    """The tail on the far side from the mean; if `biased`, of the law weighted by Y / mu."""
    width = maximum(exp(_log_width(saddle.log_count, power)), 1e-150)
    pole = (power - 1.0) * saddle.offset  # its distance from the circle, along log(1 + s)
    is_upper = pole > 0
    spin = 1.0 / (power - 1.0) if biased else 0.0
    total = across_nodes(_tail_sum, _NODES, width, power, pole, spin)
    exponent = (saddle.offset if biased else 0.0) - saddle.fall - maximum(pole, 0.0)
    # A pole beyond the strip that limits the rule's accuracy leaves no trace.
    reach = 2.0 * math.pi / _STEP
    distance = abs(pole) / width
    residue = exp(minimum(-exponent - reach * distance, 0.0)) / (1.0 + exp(-reach * distance))
    factor = where(is_upper, -total, total) * width * (_STEP / math.pi)
    return SmallTail(is_upper, factor + where(saddle.fall < 40, residue, 0.0), exponent)


def _tail_sum(width: Real, power: Real, pole: Real, spin: Real) -> np.ndarray:
    """The sum of Re(bell / (1 - exp(pole - i angle))), times exp(pole) if that is over 1."""
    modulus, phase = _bell(width, power)
    half_angle = _POINTS * (0.5 * width)
    if type(spin) is not float or spin:
        phase -= half_angle * (2.0 * spin)
    # Tangents of half angles give each sine and cosine for one call.
    tangent, slant = np.tan(half_angle), np.tan(0.5 * phase)
    imaginary = tangent / (1.0 + tangent * tangent) * (2.0 * exp(minimum(pole, 0.0)))
    real = imaginary * tangent + where(pole > 0, 1.0, -1.0) * expm1(-abs(pole))
    square = slant * slant
    modulus *= (1.0 - square) * real + 2.0 * slant * imaginary
    modulus /= (1.0 + square) * (real * real + imaginary * imaginary)
    return modulus.sum(0)
