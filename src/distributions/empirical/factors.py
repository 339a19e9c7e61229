"""Turn numbers into the intervals that hold them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from distributions.empirical.breaks import as_bin_count, as_edges, interval_names
from distributions.empirical.sample import as_column, as_sample


@dataclass(frozen=True, repr=False, eq=False)
class Factor:
    """What `cut` returns: a sequence of labels, with None for a value in no interval.

    `codes` holds each value's place in `levels`, or -1.

    >>> cut([1, 7, 12], [0, 5, 10]).codes
    array([ 0,  1, -1])
    """

    codes: np.ndarray
    levels: tuple[Any, ...]
    breaks: np.ndarray

    def __len__(self) -> int:
        return self.codes.size

    def __getitem__(self, index: Any) -> Any:
        codes = self.codes[index]
        if codes.ndim:
            return Factor(codes, self.levels, self.breaks)
        return self.levels[codes] if codes >= 0 else None

    def __iter__(self) -> Iterator[Any]:
        return iter(self.__array__())

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.asarray(np.fromiter((*self.levels, None), object)[self.codes], dtype)

    def __repr__(self) -> str:
        labels = np.array2string(self.__array__(), threshold=24, separator=", ", prefix="Factor(")
        return f"Factor({labels})"


def cut(
    x: ArrayLike,
    breaks: ArrayLike,
    labels: Sequence[Any] | None = None,
    *,
    right: bool = True,
    include_lowest: bool = False,
    na_rm: bool = False,
) -> Factor:
    """The interval (a, b] that holds each value, or [a, b) without `right`.

    `breaks` is the edges, or a number of equal intervals that cover x. `include_lowest` closes
    the one open outer edge. Rows keep their places: a value outside the edges, a masked one and,
    with `na_rm`, a NaN have no label.

    >>> cut([1, 5, 7], [0, 5, 10])
    Factor(['(0,5]', '(0,5]', '(5,10]'])
    """
    present, values = as_sample(x, na_rm=na_rm), as_column(x, "x")
    if np.ndim(breaks) == 0:
        edges = _equal_edges(present, as_bin_count(breaks, "breaks"))
    else:
        edges = as_edges(breaks)
    bins = edges.size - 1
    levels = tuple(interval_names(edges, right, include_lowest) if labels is None else labels)
    if len(levels) != bins or len(set(levels)) != bins:
        found = f"{len(levels)} labels, {len(set(levels))} distinct, for {bins} intervals"
        raise ValueError(f"each interval needs a label of its own, got {found}")
    codes = edges.searchsorted(values, "left" if right else "right") - 1
    codes[codes == bins] = -1
    if include_lowest:
        codes[values == edges[0 if right else -1]] = 0 if right else bins - 1
    return Factor(codes, levels, edges)


def _equal_edges(values: np.ndarray, bins: int) -> np.ndarray:
    """As in R, the outer edges lie a thousandth of the range beyond the data."""
    low, high = float(values.min()), float(values.max())
    margin = (high / 1000 - low / 1000) or abs(low) / 1000 or 0.001
    first, last = np.nextafter([low, high], [-np.inf, np.inf])
    first, last = min(first, low - margin), max(last, high + margin)
    edges = np.linspace(low, high, bins + 1) if low < high else np.linspace(first, last, bins + 1)
    edges[[0, -1]] = first, last
    return as_edges(edges)
