"""Integrals over the real line of many one-peaked functions at once, in logs."""

from collections.abc import Callable

import numpy as np

from distributions._numeric.blocks import blockwise
from distributions._numeric.elementary import EPS, Real
from distributions._numeric.regions import subset

_NEGLIGIBLE = 40.0
_ROWS = 256  # integrals worked on together
_MOST_NODES = 2**14


def log_peak_integral(log_f: Callable[..., Real], reach: Real, *args: Real) -> Real:
    """log of the integral of exp(log_f(u, *args)), for each element of the arguments.

    The peak must lie within a few hundred of 0, and nothing may matter beyond `reach` of it.
    With u = peak + width * sinh(v), the trapezoid rule in v is halved until it settles.
    """

    def rows(reach: Real, *args: Real) -> np.ndarray:
        return _integrals(log_f, np.broadcast(reach, *args).size, reach, args)

    if any(type(arg) is np.ndarray for arg in (reach, *args)):
        return blockwise(rows, reach, *args, block=_ROWS)
    return float(rows(reach, *args)[0])


def _integrals(log_f: Callable[..., Real], count: int, reach: Real, args: tuple) -> np.ndarray:
    def on_grid(u: np.ndarray, rows: np.ndarray) -> np.ndarray:
        repeated = subset(args, rows.repeat(u.shape[1]))
        return blockwise(log_f, u.ravel(), *repeated).reshape(u.shape)

    def log_terms(v: np.ndarray, rows: np.ndarray) -> np.ndarray:
        u = peak[rows, None] + width[rows, None] * np.sinh(v)
        return on_grid(u, rows) + np.log(np.cosh(v))

    rows = np.arange(count)
    peak, width = _locate(on_grid, count)
    v = np.arcsinh(reach / width)[:, None] * np.linspace(-1, 1, 33)
    survey = log_terms(v, rows)
    top = survey.max(1)
    matters = survey > top[:, None] - _NEGLIGIBLE
    start = v[rows, np.maximum(matters.argmax(1) - 1, 0)]
    span = v[rows, np.minimum(33 - matters[:, ::-1].argmax(1), 32)] - start

    def mean_over(fractions: np.ndarray, rows: np.ndarray) -> np.ndarray:
        v = start[rows, None] + span[rows, None] * fractions
        return np.exp(log_terms(v, rows) - top[rows, None]).mean(1)

    nodes = 48
    mean = mean_over(np.arange(nodes) / nodes, rows)
    while rows.size and nodes < _MOST_NODES:
        change = 0.5 * (mean_over((np.arange(nodes) + 0.5) / nodes, rows) - mean[rows])
        mean[rows] += change
        rows = rows[abs(change) > (1e-11 + 50 * EPS * abs(top[rows])) * mean[rows]]
        nodes *= 2
    # Where the log is so large that rounding hides the peak's shape, its height is the answer.
    return top + np.where(abs(top) < 1e15, np.log(mean * span * width), 0.0)


def _locate(
    on_grid: Callable[[np.ndarray, np.ndarray], np.ndarray], count: int
) -> tuple[np.ndarray, np.ndarray]:
    """Zoom in on each peak until the points beside the highest are nearly as high."""
    peak, step, rows = np.zeros(count), np.full(count, 8.0), np.arange(count)
    offsets = np.arange(-8.0, 9.0)
    for _ in range(24):
        values = on_grid(peak[rows, None] + step[rows, None] * offsets, rows)
        best, each = values.argmax(1), np.arange(rows.size)
        peak[rows] += step[rows] * offsets[best]
        inner = best.clip(1, offsets.size - 2)
        beside = np.minimum(values[each, inner - 1], values[each, inner + 1])
        found = (step[rows] <= 1) & (values[each, best] - beside < 2)
        step[rows[~found & (best == inner)]] /= 8
        rows = rows[~found]
        if not rows.size:
            break
    return peak, 2 * step
