"""Read a partition from labels, and give its probability."""

import numbers
from typing import Any

import numpy as np

from distributions._core.inputs import is_masked
from distributions._numeric.blocks import blockwise
from distributions._numeric.elementary import Real, log, log_ratio, times
from distributions.special.stirling import log_beta, log_rising_excess


def as_labels(given: Any, name: str) -> np.ndarray:
    """Labels as an array that can be sorted. None may be missing."""
    if is_masked(given) and np.ma.is_masked(given):
        raise ValueError(f"{name} must not be missing, but {np.ma.count_masked(given)} are masked")
    try:
        labels = np.asarray(given)
    except ValueError:
        raise ValueError(f"{name} must have the same length in every partition") from None
    if labels.ndim == 0:
        raise ValueError(f"{name} must be a sequence with one label per customer, got {given!r}")
    if labels.dtype.kind in "US" and not isinstance(given, np.ndarray):
        labels = np.asarray(given, object)  # numpy would turn 1 into "1", and NaN into "nan"
    if labels.dtype.kind == "O":
        return _numbered(labels, name)
    if missing := np.count_nonzero(labels != labels):
        raise ValueError(f"{name} must not be missing, but {missing} are NaN")
    return labels


def _numbered(labels: np.ndarray, name: str) -> np.ndarray:
    """Numbers before text, each in rising order."""
    items = labels.ravel().tolist()
    try:
        distinct = set(items)
    except TypeError as error:
        raise TypeError(f"{name} must be numbers or text: {error}") from None
    for item in distinct:
        if not isinstance(item, numbers.Real | str | bytes) or item != item:
            raise ValueError(f"{name} must be numbers or text, and not missing, got {item!r:.40}")
    ordered = sorted(distinct, key=lambda x: (isinstance(x, str), isinstance(x, bytes), x))
    codes = {item: code for code, item in enumerate(ordered)}
    return np.array([codes[item] for item in items], np.intp).reshape(labels.shape)


def table_sizes(labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The sizes of all the tables of each row in turn, and where each row's sizes start."""
    ordered = np.sort(labels, axis=1)
    is_first = np.ones(labels.shape, bool)
    is_first[:, 1:] = ordered[:, 1:] != ordered[:, :-1]
    places = is_first.ravel().nonzero()[0]
    starts = places.searchsorted(np.arange(0, labels.size, labels.shape[1]))
    return np.diff(places, append=labels.size), starts


def log_rising(base: Real, count: Real) -> Real:
    """log(base (base + 1) ... (base + count - 1))."""
    return log_rising_excess(base, count) + times(count, log(base))


@np.errstate(all="ignore")
def log_probabilities(
    sizes: np.ndarray, starts: np.ndarray, n: int, alpha: float, d: float
) -> np.ndarray:
    """The log of Pitman's (1995) formula for each partition that `table_sizes` describes.

    Its terms would cancel when one table holds nearly everyone, or nearly everyone sits alone.
    So the largest table is seated first, then one customer at each other table, then the rest.
    """
    tables = np.diff(starts, append=sizes.size)
    largest = np.maximum.reduceat(sizes, starts)
    rank = np.arange(sizes.size) - starts.repeat(tables)
    its_largest = largest.repeat(tables)
    opening = log_ratio(alpha + d * rank, alpha + (its_largest + rank - 1))
    opening[starts] = 0.0

    def filled(size: Real) -> Real:
        return log_rising(1.0 - d, size - 1.0)

    def all_together(size: Real) -> Real:
        return log_beta(alpha + d, size - d) - log_beta(alpha + d, 1.0 - d)

    is_smaller = sizes < its_largest
    ties = tables - np.add.reduceat(is_smaller, starts, dtype=np.intp) - 1
    joining = np.add.reduceat(_at_sizes(filled, sizes) * is_smaller, starts)
    joining += ties * _at_sizes(filled, largest)
    joining -= _at_sizes(lambda done: log_rising(alpha + done, n - done), largest + tables - 1)
    first = _at_sizes(all_together, largest) * (largest > 1)
    return np.minimum(first + np.add.reduceat(opening, starts) + joining, 0.0)


def _at_sizes(kernel: Any, sizes: np.ndarray) -> np.ndarray:
    """The kernel at whole numbers from 1, each evaluated once if they repeat."""
    top = sizes.max()
    if top < sizes.size:
        return blockwise(kernel, np.arange(1.0, top + 1)).take(sizes - 1)
    return blockwise(kernel, sizes)
