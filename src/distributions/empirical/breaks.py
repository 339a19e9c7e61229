"""Choose the edges of bins."""

import math
from collections.abc import Callable
from fractions import Fraction
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.inputs import as_real
from distributions._core.limits import TooLargeError
from distributions._numeric.elementary import HUGE
from distributions.empirical.printing import distinct_texts
from distributions.empirical.quantiles import quantiles_of
from distributions.empirical.sample import as_column, as_sample
from distributions.empirical.summaries import mean_and_sd

type Breaks = str | ArrayLike

MOST_BINS = 1_000_000
_ROUNDING = 1e-10  # a ratio this near a threshold is on it, whatever the units
_LARGEST = Fraction(HUGE)


def pretty(x: ArrayLike, n: int = 5, *, na_rm: bool = False) -> np.ndarray:
    """About n + 1 round values that cover x, a step of 1, 2 or 5 times a power of ten apart.

    >>> pretty([6.3, 20.5], 8)
    array([ 6.,  8., 10., 12., 14., 16., 18., 20., 22.])
    """
    values = as_sample(x, na_rm=na_rm)
    return round_edges(float(values.min()), float(values.max()), as_bin_count(n, "n"))


def round_edges(low: float, high: float, bins: int) -> np.ndarray:
    """`pretty` for a range, unchecked."""
    size = max(abs(low), abs(high))
    if low < high:  # edges must stay distinct as floats
        width = max((Fraction(high) - Fraction(low)) / bins, Fraction(8 * math.ulp(size)))
    else:  # constant data get one bin of about their own size
        width = Fraction(0.75 * size or 1.0)
    step = _round_step(width)
    first, last = -_steps_to_cover(-low, step), _steps_to_cover(high, step)
    first = min(first, last - 1)
    if max(-first, last) * step > _LARGEST:
        raise ValueError(f"round edges that cover {low:g} to {high:g} are too large for a float")
    # Dividing integers rounds once, so that an edge of 0.3 is the user's 0.3.
    top, bottom = step.as_integer_ratio()
    return np.array([k * top / bottom for k in range(first, last + 1)])


def _round_step(width: Fraction) -> Fraction:
    """The round step for a wanted width, with R's lean towards longer steps and towards 5."""
    power = Fraction(10) ** math.floor(math.log10(width.numerator) - math.log10(width.denominator))
    leading = float(width / power) * (1 - _ROUNDING)
    return power * (1 if leading <= 1.4 else 2 if leading <= 2.8 else 5 if leading <= 7 else 10)


def _steps_to_cover(end: float, step: Fraction) -> int:
    """The least multiple of the step that reaches `end`, but for rounding."""
    steps = math.ceil(Fraction(end) / step - Fraction(_ROUNDING))
    return steps - (float(max((steps - 1) * step, -_LARGEST)) >= end)


def _sturges(rising: np.ndarray) -> float:
    return math.log2(rising.size) + 1


def _scott(rising: np.ndarray) -> float:
    return _bins_of_width(rising, 3.5 * (mean_and_sd(rising, rising[0], rising[-1])[1] / 2))


def _freedman_diaconis(rising: np.ndarray) -> float:
    """Where most values tie and the quartiles meet, quantiles further out stand in for them."""
    for tail in (0.5**k for k in range(2, 10)):
        low, high = quantiles_of(rising, (tail, 1 - tail)).tolist()
        if low < high:
            return _bins_of_width(rising, (high / 2 - low / 2) / (1 - 2 * tail))
    return _scott(rising)


def _bins_of_width(rising: np.ndarray, half_spread: float) -> float:
    """How many bins of width spread / n^(1/3) span the data."""
    half_range = float(rising[-1] / 2 - rising[0] / 2)
    return half_range / half_spread * math.cbrt(rising.size) if half_spread > 0 else 1.0


_RULES: dict[str, Callable[[np.ndarray], float]] = {
    "sturges": _sturges,
    "scott": _scott,
    "fd": _freedman_diaconis,
    "freedman-diaconis": _freedman_diaconis,
}


def breaks_for(values: np.ndarray, breaks: Breaks, *, is_sorted: bool = False) -> np.ndarray:
    """Rising edges for checked data: round ones for a rule's name or a count, else those given."""
    if isinstance(breaks, str):
        if breaks.lower() not in _RULES:
            known = '"sturges", "scott", "fd", a count or the edges'
            raise ValueError(f"breaks must be {known}, got {breaks!r}")
        values = values if is_sorted else np.sort(values)
        bins = math.ceil(min(_RULES[breaks.lower()](values) * (1 - _ROUNDING), MOST_BINS))
    elif np.ndim(breaks) == 0:
        bins = as_bin_count(breaks, "breaks")
    else:
        return as_edges(breaks)
    low, high = values[[0, -1]] if is_sorted else (values.min(), values.max())
    return round_edges(float(low), float(high), max(bins, 1))


def as_bin_count(given: object, name: str) -> int:
    count = float(as_real(given, name))
    if not (count >= 1 and count.is_integer()):
        raise ValueError(f"{name} must be a whole number of at least 1, got {given!r}")
    if count > MOST_BINS:
        raise TooLargeError(f"{name} must be at most {MOST_BINS:,}, got {given!r}")
    return int(count)


def as_edges(given: ArrayLike) -> np.ndarray:
    """The user's edges, sorted. They may be infinite."""
    edges = np.sort(as_column(given, "breaks"))
    if edges.size < 2 or not (edges[1:] > edges[:-1]).all():
        listed = np.array2string(edges, threshold=12)
        raise ValueError(f"breaks must be two or more distinct numbers, got {listed}")
    return edges


def interval_names(edges: np.ndarray, right: bool, closed_ends: bool) -> list[str]:
    """Each bin as text, such as "(6,8]"."""
    texts = distinct_texts(edges.tolist(), digits=4)
    opening, closing = "(]" if right else "[)"
    names = [f"{opening}{low},{high}{closing}" for low, high in pairwise(texts)]
    if closed_ends:
        names[0] = "[" + names[0][1:]
        names[-1] = names[-1][:-1] + "]"
    return names
