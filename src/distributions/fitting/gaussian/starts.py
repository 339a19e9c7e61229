"""Starting points scaled to the data, best first."""

import math

import numpy as np

from distributions.fitting.gaussian.marginal import Marginal, Unknown
from distributions.kernels.points import columns

PEAKS = 3  # of the periodogram, tried as periods
APART = 1.0  # starts closer than this in every coordinate would climb the same hill
_RANGES = {"shape": (0.4, 3.0), "custom": (0.1, 10.0), "noise": (1e-4, 0.7)}


def starts(marginal: Marginal, count: int) -> list[np.ndarray]:
    """The user's own start, if the kernel has one, then `count` that are well apart."""
    unknowns, rng = marginal.unknowns, np.random.default_rng(0)  # a design, not a random choice
    size = 4 * (count + len(unknowns))
    together = rng.permutation(size)  # so that most designs give all the axes like lengths
    design = np.empty((size, len(unknowns)))
    for i, each in enumerate(unknowns):
        ranks: np.ndarray = rng.permutation(size)
        if each.kind == "length" and each.axis is not None:
            ranks = 0.7 * together + 0.3 * ranks
        design[:, i] = _spread(marginal, each, (ranks + 0.5) / size)
    chosen: list[np.ndarray] = []
    for point in _ranked(marginal, design):
        if len(chosen) < count and all(distance(marginal, point, old) > APART for old in chosen):
            chosen.append(point)
    values = np.array(marginal.given)[marginal.places]
    # A value of 1 is only the default, and would make the answer depend on the units.
    given = (values != 1) | np.array([each.kind in ("custom", "period") for each in unknowns])
    given &= np.array([each.kind not in ("noise", "mean") for each in unknowns])
    if count and not given.any():
        return chosen
    own = np.where(given, marginal.coordinates(values), design[: 4 * (1 + (~given).sum())])
    return _ranked(marginal, own)[:1] + chosen


def strides(marginal: Marginal, point: np.ndarray) -> np.ndarray:
    """The width of a hill in each coordinate: for a period, one over the number of cycles."""
    periods = [each.kind == "period" for each in marginal.unknowns]
    return np.where(periods, 0.2 * np.exp(point.clip(-20, 0)), 1.0)


def distance(marginal: Marginal, point: np.ndarray, other: np.ndarray) -> float:
    return (abs(point - other) / strides(marginal, other))[marginal.logarithmic].max(initial=0.0)


def _ranked(marginal: Marginal, design: np.ndarray) -> list[np.ndarray]:
    values = np.array([marginal.value(point) for point in design])
    return [design[i] for i in np.argsort(-values, kind="stable") if values[i] > -math.inf]


def _spread(marginal: Marginal, unknown: Unknown, levels: np.ndarray) -> np.ndarray:
    """Coordinates at these levels, from 0 to 1, of the parameter's plausible range."""
    if unknown.kind == "mean":
        return 0 * levels
    if unknown.kind == "period":
        periods = _periods(marginal, unknown)
        return np.log(periods[(levels * len(periods)).astype(int)])
    if unknown.kind == "length":
        low, high = spacing(marginal), 1.5
    elif unknown.kind == "variance":
        low, high = 0.01 if len(marginal.of_kind("variance")) > 1 else 0.5, 2.0
    else:
        low, high = _RANGES[unknown.kind]
    return math.log(low) + levels * math.log(high / low)


def spacing(marginal: Marginal, axis: int | None = None) -> float:
    """The usual distance between neighbours, in all or along one axis, as a share of the extent."""
    varying = [j for j in np.flatnonzero(marginal.extents) if axis in (None, j)]
    if len(varying) != 1:
        return 0.5 * marginal.n ** (-1 / max(len(varying), 1))
    gaps = np.diff(np.unique(columns(marginal.data.x)[:, varying[0]]))
    return min(float(np.median(gaps) / marginal.extents[varying[0]]), 0.5)


def _periods(marginal: Marginal, unknown: Unknown) -> np.ndarray:
    """Periods at the highest peaks of the detrended periodogram, as shares of the extent."""
    axis, y = unknown.axis or 0, marginal.data.y[0]
    x = columns(marginal.data.x)[:, axis]
    if not marginal.extents[axis]:
        return np.ones(1)
    t = (x - x.min()) / marginal.extents[axis]
    powers = np.polynomial.legendre.legvander(2 * t - 1, 2)
    rest = y - powers @ np.linalg.lstsq(powers, y)[0]
    most, fine = max(len(np.unique(x)) // 2, 2), 16  # cycles; and cells to a cycle, either way
    binned = np.bincount(np.rint(t * most * fine).astype(int), rest)
    power = abs(np.fft.rfft(binned, most * fine * fine)[: most * fine])
    peaks = 1 + np.flatnonzero((power[1:-1] > power[:-2]) & (power[1:-1] >= power[2:]))
    periods = fine / peaks[np.argsort(-power[peaks])[:PEAKS]]
    # The highest peak comes twice, and doubled, in case it is only the second harmonic.
    # The last stands for a trend: part of a cycle longer than the data.
    return np.concatenate([periods[:1], periods, 2 * periods[:1], [3.0]])
