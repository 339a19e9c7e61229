"""The law of a sum of functions of uniform order statistics, from its Laplace transform.

E exp(s sum g_i(U_(i))) is n nested integrals over u_1 < ... < u_n, each a running integral of
the one before. They are taken along t = log(u / (1 - u)).
"""

import math
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.polynomial import legendre

type Term = Callable[[float, np.ndarray], np.ndarray]  # g_i, given (i - 1/2) / n and t

_NODES = 12
_AVERAGED = 12  # Euler's summation averages one more partial sum than this


class Effort(NamedTuple):
    """How finely to integrate, and to invert."""

    panels: int = 120
    terms: int = 24
    damping: float = 14.0  # aliasing leaves a relative error of about exp(-damping)


@cache
def _panel_rule() -> tuple[np.ndarray, np.ndarray]:
    """Gauss's nodes, and the matrix that integrates from -1 to each of them, and then to 1."""
    nodes = legendre.leggauss(_NODES)[0]
    primitives = legendre.legint(np.linalg.inv(legendre.legvander(nodes, _NODES - 1)), lbnd=-1)
    return nodes, legendre.legval(np.append(nodes, 1.0), primitives)


def log_transform(term: Term, n: int, s: np.ndarray, reach: float, panels: int) -> np.ndarray:
    """log E exp(s sum g_i) at evenly spaced complex s, from the integrals over |t| < reach."""
    nodes, integrator = _panel_rule()
    edges = 2.0 * np.sinh(np.linspace(-1.0, 1.0, panels + 1) * math.asinh(0.5 * reach))
    half_widths = 0.5 * np.diff(edges)[:, None]
    t = edges[:-1, None] + half_widths * (nodes + 1.0)
    log_measure = np.log(half_widths) - np.logaddexp(0.0, t) - np.logaddexp(0.0, -t)
    running = np.ones((s.size, *t.shape), complex)
    log_scale = np.full(s.size, math.lgamma(n + 1))
    for i in range(n):
        g = term((i + 0.5) / n, t)
        factor, ratio = np.exp(s[0] * g + log_measure), np.exp((s[1] - s[0]) * g)
        for row in running:
            row *= factor
            factor *= ratio
        within = (running.reshape(-1, _NODES) @ integrator).reshape(s.size, panels, -1)
        totals = within[..., -1].cumsum(1)
        size = abs(totals).max(1)
        running = within[..., :-1] / size[:, None, None]
        running[:, 1:] += (totals[:, :-1] / size[:, None])[..., None]
        log_scale += np.log(size)
    return log_scale + np.log(totals[:, -1] / size)


def tail(
    term: Term, n: int, x: float, upper: bool, tilt: float, reach: float, effort: Effort
) -> float:
    """P(S > x) or P(S <= x) for S = sum g_i >= 0, by the method of Abate and Whitt (1995).

    It keeps its relative accuracy if that probability, times exp(tilt x), peaks near x.
    """
    k = np.arange(effort.terms + _AVERAGED + 1)
    abscissa = tilt - 0.5 * effort.damping / x
    if abs(abscissa) < 0.01 / x:  # the upper tail's transform is 0 / 0 at s = 0
        abscissa = -0.01 / x
    s = abscissa + 1j * math.pi * k / x
    transform = np.exp(log_transform(term, n, s, reach, effort.panels) - abscissa * x)
    series = ((transform - math.exp(-abscissa * x)) / s if upper else -transform / s).real
    series[0] *= 0.5
    sums = np.cumsum(series * (-1.0) ** k)[effort.terms :]
    shares = [math.comb(_AVERAGED, j) / 2**_AVERAGED for j in range(_AVERAGED + 1)]
    return float(sums @ shares) / x
