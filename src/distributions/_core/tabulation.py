"""Tables of a continuous law's own kernels along its axis, and of its quantiles."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from distributions._core.shortcuts import Shortcut, sample_of
from distributions._numeric.axes import Axis
from distributions._numeric.blocks import Kernel, blockwise
from distributions._numeric.elementary import EPS, Real
from distributions._numeric.table import Sampler, Table, Tolerance
from distributions._numeric.tails import LogOdds, OneTail

if TYPE_CHECKING:
    from distributions._core.continuous import ContinuousLaw

type Filler = Callable[[np.ndarray, np.ndarray], np.ndarray]  # from uniforms, into an array

KERNEL_NOISE = 2e-14  # a table may differ from the kernel by this, beyond rounding its input
DRAW_ERROR = 1e-12  # how far, in probability, a draw may lie from the exact quantile
FINE_FROM = 200_000  # this many values repay a table of many cells and few terms


def cdf_table(
    law: ContinuousLaw, upper: bool, in_logs: bool, x: np.ndarray, *args: float
) -> Shortcut | None:
    def log_odds(x: Real, *args: Real) -> Real:
        return law._guarded_tails(x, *args).log_odds

    table = _along_axis(law, log_odds, KERNEL_NOISE, x, *args)
    return None if table is None else lambda x: LogOdds(table(x)).get(upper, in_logs)


def pdf_table(law: ContinuousLaw, in_logs: bool, x: np.ndarray, *args: float) -> Shortcut | None:
    """For a law whose density is a series or an integral."""
    table = _along_axis(law, partial(law._guarded_density, True), 3 * KERNEL_NOISE, x, *args)
    if table is None:
        return None

    def shortcut(x: np.ndarray) -> np.ndarray:
        value = table(x)
        # A log near 0 would have no relative accuracy.
        return np.where(abs(value) > 0.02, value, np.nan) if in_logs else np.exp(value)

    return shortcut


def _along_axis(
    law: ContinuousLaw, kernel: Kernel, noise: float, x: np.ndarray, *args: float
) -> Shortcut | None:
    """A kernel that is smooth on the law's axis, over the range of x."""
    low, high = law._support(*args)
    seen = sample_of(x)
    seen = np.sort(seen[(seen > low) & (seen < high)])
    if not seen.size:
        return None
    axis = law._axis(*args).centred(float(seen[seen.size // 2]))

    def sample(t: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        points = axis.inverse(t)
        return axis.forward(points), blockwise(kernel, points, *args)

    def tolerance(t: np.ndarray, value: np.ndarray, slope: np.ndarray) -> np.ndarray:
        rounding = slope * np.minimum(_relative_step(axis, t), 1) * np.minimum(4 + abs(t), 10)
        bound = noise + EPS * (3 * abs(value) + rounding)
        return _unless_blurred(bound, axis.grain(t) * slope)

    table = covering_table(sample, tolerance, axis.forward(seen), x.size)
    return None if table is None else lambda x: table(axis.forward(x))


def ppf_table(
    law: ContinuousLaw, upper: bool, in_logs: bool, p: np.ndarray, *args: float
) -> Shortcut | None:
    seen = np.sort(OneTail(sample_of(p), upper, in_logs).log_odds)
    quantile = quantile_table(law, seen, p.size, *args)
    if quantile is None:
        return None
    return lambda p: quantile(OneTail(p, upper, in_logs).log_odds)


def quantile_table(law: ContinuousLaw, seen: np.ndarray, n: int, *args: float) -> Shortcut | None:
    """Quantiles against log odds, over the range of those seen."""
    low, high = law._support(*args)
    if low == high:
        return None
    axis, centred = law._axis(*args), False

    def quantile(odds: Real, *args: Real) -> Real:
        return law._quantile(LogOdds(odds), *args)

    def sample(odds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        nonlocal axis, centred
        points = blockwise(quantile, odds, *args)
        inside = np.sort(points[(points > low) & (points < high)])
        if not centred and inside.size:  # until now, no sample has had a finite value
            axis, centred = axis.centred(float(inside[inside.size // 2])), True
        return odds, axis.forward(points)

    def tolerance(odds: np.ndarray, t: np.ndarray, slope: np.ndarray) -> np.ndarray:
        size = _relative_step(axis, t)
        rounding = 2 * abs(t) + 2 * size + 6 * (1 + abs(odds)) * slope
        return _unless_blurred(KERNEL_NOISE * np.minimum(size, 1) + EPS * rounding, axis.grain(t))

    table = covering_table(sample, tolerance, seen, n, law._fine_quantiles_from)
    return None if table is None else lambda odds: axis.inverse(table(odds))


def _relative_step(axis: Axis, t: np.ndarray) -> np.ndarray:
    """A relative error in x, as a distance along the axis."""
    x = axis.inverse(t)
    return abs(x) / axis.stretch(x)


def _unless_blurred(bound: np.ndarray, grain: np.ndarray) -> np.ndarray:
    """A bound that no cell meets where rounding t alone costs more, which a check may not see."""
    return np.where(0.5 * EPS * grain <= bound, bound, -1.0)


def covering_table(
    sample: Sampler, tolerance: Tolerance, seen: np.ndarray, n: int, fine_from: float = FINE_FROM
) -> Table | None:
    """A table that answers for nearly all of n points like these, if one is worth its nodes."""
    seen = seen[np.isfinite(seen)]
    if not seen.size:
        return None
    # Stray outliers must not stretch the cells; a margin catches the tails not seen.
    low, high = seen[seen.size // 300], seen[-1 - seen.size // 300]
    margin = max((0.25 if n < 100_000 else 0.4) * (high - low), 1e-9 * max(1, abs(low)))
    cells, terms = (12, 16) if n < 60_000 else (32, 12) if n < fine_from else (160, 8)
    while True:
        table = Table(sample, tolerance, low - margin, high + margin, cells, terms)
        declined = table.share_declined(seen)
        cells *= 3
        # Refine while the values declined would cost more than the new nodes.
        if declined * n < 2 * cells * (terms + 2) or declined < 0.01 or cells > 5000:
            return table if declined < 0.9 else None


def inversion_table(law: ContinuousLaw, n: int, *args: float) -> tuple[Filler, Shortcut] | None:
    """Quantiles against u, good to `DRAW_ERROR`, and the finer table that they were read from."""
    quantile = quantile_table(law, np.linspace(-6, 6, 57), 20_000, *args)
    if quantile is None:
        return None

    def fine(u: np.ndarray) -> np.ndarray:
        return quantile(OneTail(u).log_odds)

    def tabulated(function: Shortcut) -> Table | None:
        def tolerance(u: np.ndarray, x: np.ndarray, slope: np.ndarray) -> np.ndarray:
            return 0.8 * DRAW_ERROR * slope + 2 * EPS * abs(x)

        cells, terms = (512, 6) if n < 600_000 else (8192, 4)
        table = Table(lambda u: (u, blockwise(function, u)), tolerance, 0.0, 1.0, cells, terms)
        return table if table.share_declined(np.linspace(0, 1, 200)) < 0.1 else None

    if table := tabulated(fine):
        return table.at_uniforms, fine
    # Quantiles that span many orders of magnitude are smooth along the law's axis.
    axis = law._axis(*args)
    if (along := tabulated(lambda u: axis.forward(fine(u)))) is None:
        return None

    def fill(u: np.ndarray, out: np.ndarray) -> np.ndarray:
        out[:] = axis.inverse(along.at_uniforms(u, out))
        return out

    return fill, fine
