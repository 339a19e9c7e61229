"""Many integrals, or sums over whole numbers, at once: adaptive Clenshaw-Curtis in logs.

Each panel is sampled at Chebyshev points, its ends among them, so no step can hide in it. The
last Chebyshev coefficients give its error, and a panel that fails is cut in four. A long sum
interpolates at whole numbers near those points and adds up the interpolant by Euler-Maclaurin,
so its cost does not grow with its length.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from distributions._numeric.blocks import BLOCK
from distributions._numeric.elementary import EPS, HUGE, INF

type LogIntegrand = Callable[[np.ndarray, np.ndarray], np.ndarray]  # at (x, row)

NODES = 21
TOLERANCE = 3e-13  # on the last coefficients; a smooth panel's integral is far better than they
FINEST = 256  # a panel of fewer doubles, or whole numbers, has no room for distinct nodes
MAX_ROUNDS = 100  # enough to close in on any one double
MAX_PANELS = 8000  # unfinished at once, in one row
GIVE_UP = 1e-6  # a row that runs out of work with a relative error above this is NaN

_QUARTERS = np.linspace(0, 1, 5)


class _Rule(NamedTuple):
    nodes: np.ndarray  # on [0, 1]
    to_coefficients: np.ndarray
    means: np.ndarray  # of each Chebyshev polynomial
    corrections: np.ndarray  # Euler-Maclaurin terms of each, by even power of the step


@cache
def _rule() -> _Rule:
    from numpy.polynomial import chebyshev

    t = np.sin(np.linspace(-np.pi / 2, np.pi / 2, NODES))
    basis = np.eye(NODES)

    def change(series: np.ndarray) -> np.ndarray:
        return chebyshev.chebval(1.0, series) - chebyshev.chebval(-1.0, series)

    bernoulli = [1 / 12, -1 / 720, 1 / 30240, -1 / 1209600]  # B(2r) / (2r)!
    terms = [b * change(chebyshev.chebder(basis, 2 * r + 1)) for r, b in enumerate(bernoulli)]
    inverse = np.linalg.inv(chebyshev.chebvander(t, NODES - 1)).T
    return _Rule(0.5 + 0.5 * t, inverse, change(chebyshev.chebint(basis)) / 2, np.array(terms) / 2)


@np.errstate(all="ignore")
def log_integrals(
    log_f: LogIntegrand, cuts: np.ndarray, whole: bool = False, *, steps: bool = False
) -> np.ndarray:
    """For each row of rising, finite cuts, the log of the integral of f from first to last.

    With `whole`, it is the sum over the whole numbers from the first to just before the last.
    `steps` says that f may jump, so that a roughness which persists is not taken for noise.

    >>> np.exp(log_integrals(lambda x, row: -x * x, np.array([[-30.0, 0.0, 30.0]]))) ** 2
    array([3.14159265])
    """
    rows = len(cuts)
    row = np.arange(rows).repeat(cuts.shape[1] - 1)
    start, stop = cuts[:, :-1].ravel(), cuts[:, 1:].ravel()
    total = np.where(np.isnan(cuts).any(1), np.nan, -INF)
    parents = None
    for rounds_left in reversed(range(MAX_ROUNDS)):
        value, least, size, roughness = _estimates(log_f, start, stop, row, whole)
        error = size + np.log(roughness)
        known = np.logaddexp(total, _log_totals(least, row, rows))[row]
        allowed = np.log(TOLERANCE + EPS * abs(known).clip(0, HUGE)) + known
        rough = error > allowed
        if parents is not None and not steps:
            rough &= ~_is_noise(roughness, parents)
        spent = rough & ((np.bincount(row, rough, rows)[row] > MAX_PANELS / 4) | (rounds_left == 0))
        value[spent & (error > known + np.log(GIVE_UP / MAX_PANELS))] = np.nan
        rough &= ~spent
        total = np.logaddexp(total, _log_totals(value[~rough], row[~rough], rows))
        if not rough.any():
            break
        edges, even = _quarters(start[rough], stop[rough], whole)
        start, stop, row = edges[:, :-1].ravel(), edges[:, 1:].ravel(), row[rough].repeat(4)
        parents = np.where(even, roughness[rough], INF)
    return total


def _is_noise(roughness: np.ndarray, parents: np.ndarray) -> np.ndarray:
    """Whether a slight roughness survived the cut in most quarters, as no kink or step would."""
    quarters = roughness.reshape(-1, 4)
    survived = (quarters > parents[:, None] / 16) & (quarters < 1e-3)
    return (survived & (survived.sum(1, keepdims=True) >= 3)).ravel()


def _log_totals(logs: np.ndarray, row: np.ndarray, rows: int) -> np.ndarray:
    """The log of each row's sum."""
    peak = np.full(rows, -HUGE)
    np.maximum.at(peak, row, np.minimum(logs, HUGE))
    return peak + np.log(np.bincount(row, np.exp(logs - peak[row]), rows))


def _quarters(start: np.ndarray, stop: np.ndarray, whole: bool) -> tuple[np.ndarray, np.ndarray]:
    """Five edges for each panel, and whether they are even: over many octaves, they are not."""
    first, last = start[:, None], stop[:, None]
    ratio = np.minimum(abs(first), abs(last)) / np.maximum(abs(first), abs(last))
    even, ratio = ratio > 1 / 17, np.maximum(ratio, 2.0**-32)
    graded = np.where(-first < last, last * ratio ** (1 - _QUARTERS), first * ratio**_QUARTERS)
    edges = np.where(even, first + (0.5 * last - 0.5 * first) * _QUARTERS * 2, graded)
    edges = np.floor(edges) if whole else edges
    edges[:, 0], edges[:, -1] = start, stop
    return edges, even.ravel()


def _estimates(
    log_f: LogIntegrand, start: np.ndarray, stop: np.ndarray, row: np.ndarray, whole: bool
) -> np.ndarray:
    """For each panel: the logs of its integral, of a floor under it and of width * peak,
    and its error as a share of the last.
    """
    found = np.zeros((4, start.size))
    found[:3] = -INF
    short = whole & (stop - start <= FINEST) & (abs(stop) < 2**53)
    for method, chosen, terms in ((_summed, short, FINEST // 8), (_interpolated, ~short, NODES)):
        places = (chosen & (start < stop)).nonzero()[0]
        for first in range(0, places.size, BLOCK // terms):
            part = places[first : first + BLOCK // terms]
            found[:, part] = method(log_f, start[part], stop[part], row[part], whole)
    return found


def _summed(
    log_f: LogIntegrand, start: np.ndarray, stop: np.ndarray, row: np.ndarray, whole: bool
) -> tuple[np.ndarray, ...]:
    lengths = (stop - start).astype(int)
    panel = np.arange(start.size).repeat(lengths)
    k = start[panel] + (np.arange(panel.size) - (lengths.cumsum() - lengths)[panel])
    value = _log_totals(log_f(k, row[panel]), panel, start.size)
    return value, value, value, np.zeros(start.size)


def _interpolated(
    log_f: LogIntegrand, start: np.ndarray, stop: np.ndarray, row: np.ndarray, whole: bool
) -> tuple[np.ndarray, ...]:
    rule, last = _rule(), stop - whole
    width, first = last - start, start[:, None]
    x = first + width[:, None] * rule.nodes
    x = np.rint(x) if whole else x
    x[:, -1] = last
    logs = log_f(x.ravel(), row.repeat(NODES)).reshape(x.shape)
    peak = logs.max(1)
    values = np.exp(logs - peak.clip(-HUGE, HUGE)[:, None])
    series = values @ rule.to_coefficients
    magnitude = np.maximum(abs(start), abs(last))
    spacing = np.spacing(magnitude)
    grain = np.maximum(spacing, whole) / width
    roomy = grain <= 1 / FINEST
    # Where rounding has moved the nodes enough to matter, interpolate where they really are.
    moved = roomy & (grain > TOLERANCE) & (whole | (_roughness(series) > TOLERANCE))
    if moved.any():
        t = 2 * (x - first)[moved] / width[moved, None] - 1
        basis = np.polynomial.chebyshev.chebvander(t, NODES - 1)
        series[moved] = np.linalg.solve(basis, values[moved, :, None])[..., 0]
    mean = series @ rule.means
    if whole:
        steps = (2 / width[:, None]) ** np.arange(2, 2 * len(rule.corrections) + 1, 2)
        mean += (values[:, 0] + values[:, -1]) / (2 * width)
        mean += (steps * (series @ rule.corrections.T)).sum(1)
    size = peak + np.log(width)
    value, roughness = size + np.log(mean.clip(0)), np.where(roomy, _roughness(series), 0.0)
    # A very rough panel may overstate its integral by any factor: count only its best node.
    best = np.maximum(EPS * abs(x[np.arange(peak.size), logs.argmax(1)]), whole)
    return value, np.where(roughness < 0.01, value, peak + np.log(best)), size, roughness


def _roughness(series: np.ndarray) -> np.ndarray:
    return abs(series[:, -3:]).max(1)
