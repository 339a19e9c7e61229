"""Count data in bins."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from distributions.empirical.breaks import Breaks, breaks_for, interval_names
from distributions.empirical.printing import abridged
from distributions.empirical.sample import as_weighted_sample

ON_THE_EDGE = 1e-7  # of a bin's width: 0.1 + 0.2 counts as 0.3


@dataclass(frozen=True, repr=False, eq=False)
class Histogram:
    """What `hist` returns: `counts[i]` values lie between `breaks[i]` and `breaks[i + 1]`.

    >>> hist([1, 2, 3, 5, 20]).mids
    array([ 2.5,  7.5, 12.5, 17.5])
    """

    breaks: np.ndarray
    counts: np.ndarray
    right: bool = True

    @property
    def mids(self) -> np.ndarray:
        """The middle of each bin."""
        return self.breaks[:-1] / 2 + self.breaks[1:] / 2

    @property
    def density(self) -> np.ndarray:
        """The heights that give the bars a total area of 1."""
        return self.counts / self.counts.sum() / np.diff(self.breaks)

    def __repr__(self) -> str:
        bins = interval_names(self.breaks, self.right, closed_ends=True)
        counts = [f"{count:.10g}" for count in self.counts.tolist()]
        heights = [f"{height:.4g}" for height in self.density.tolist()]
        return abridged([("bin", "count", "density"), *zip(bins, counts, heights)])


def hist(
    x: ArrayLike,
    breaks: Breaks = "sturges",
    *,
    right: bool = True,
    weights: ArrayLike | None = None,
    na_rm: bool = False,
) -> Histogram:
    """Count x in bins (a, b], or [a, b) without `right`. Both outer edges are included.

    `breaks` is the edges, or else a rough number of bins or the rule that gives one: "sturges",
    "scott" or "fd" (Freedman and Diaconis). The edges are then round numbers, from `pretty`.
    Rules see the rows, not their `weights`. `plot.hist` draws the result.

    >>> hist([1, 2, 3, 5, 20])
        bin  count  density
      [0,5]      4     0.16
     (5,10]      0        0
    (10,15]      0        0
    (15,20]      1     0.04
    """
    values, weights = as_weighted_sample(x, weights, na_rm=na_rm)
    rising = np.sort(values)
    edges = breaks_for(rising, breaks, is_sorted=True)
    ends = bin_ends(rising, edges, right)
    if outside := rising.size - (ends[-1] - ends[0]):
        raise ValueError(
            f"breaks from {edges[0]:g} to {edges[-1]:g} leave out {outside} of {rising.size}"
            f" values: x runs from {rising[0]:g} to {rising[-1]:g}"
        )
    counts = np.diff(ends)
    if weights is not None:
        greatest_before = np.where(ends[1:-1], rising[ends[1:-1] - 1], -np.inf)
        counts = np.bincount(greatest_before.searchsorted(values), weights, counts.size)
    return Histogram(edges, counts, bool(right))


def bin_ends(rising: np.ndarray, edges: np.ndarray, right: bool) -> np.ndarray:
    """For each edge, how many sorted values come before it. The outer edges are included."""
    # Each edge moves by a hair of the narrower bin beside it, or of the data if they are narrower.
    widths = np.minimum(np.diff(edges / 2), rising[-1] / 2 - rising[0] / 2 or abs(rising[0]) / 2)
    hair = 2 * ON_THE_EDGE * np.minimum(np.append(widths[0], widths), np.append(widths, widths[-1]))
    after, before = rising.searchsorted(edges + hair, "right"), rising.searchsorted(edges - hair)
    return np.append(before[0], after[1:]) if right else np.append(before[:-1], after[-1])
