"""Samples on the probability scale of their models, which is all that a statistic needs."""

from typing import NamedTuple

import numpy as np

from distributions._numeric.tails import LogOdds
from distributions.gof.interpolation import smooth_log_odds
from distributions.gof.models import Model, log_odds, odds_around, on_atoms


class Rows(NamedTuple):
    """Samples of `n` observations, one to a row, in rising order.

    An entry lies in (left, right], or is exact if the ends are equal or `left` is None. It stands
    for `counts` observations, or for one if that is None. With counts, samples may share a row.
    """

    right: np.ndarray
    left: np.ndarray | None
    counts: np.ndarray | None
    n: int


class Cells(NamedTuple):
    """For each entry of `Rows`, the log odds of its model's cdf just `below` it and `at` it.

    Those are one object if there are no atoms or intervals. Where they differ, the first of equal
    entries has the count of them all, and the rest have none.
    """

    below: np.ndarray
    at: np.ndarray
    counts: np.ndarray | None
    n: int

    @property
    def has_atoms(self) -> bool:
        return self.below is not self.at

    def probabilities(self) -> tuple[np.ndarray, np.ndarray]:
        """The model's cdf just below each entry, and at it."""
        at = LogOdds(self.at).lower
        return LogOdds(self.below).lower if self.has_atoms else at, at

    def steps(self) -> tuple[np.ndarray, np.ndarray | float]:
        """The ecdf at each entry, and the height of its step there."""
        if self.counts is None:
            return np.arange(1, self.n + 1) / self.n, 1 / self.n
        return self.counts.cumsum(1) / self.n, self.counts / self.n


def exact_cells(law: Model, rows: Rows) -> Cells:
    """The rows under the law, which has one set of parameters or one for each row."""
    below, at = odds_around(law, rows.right)
    if rows.left is not None:
        below = np.where(rows.left < rows.right, log_odds(law, rows.left), below)
    counts = rows.counts
    if counts is None and below is not at:
        counts = _run_lengths(rows.right)
    return Cells(below, at, counts, rows.n)


def quick_cells(source: Model, law: Model, rows: Rows) -> Cells:
    """`exact_cells` for many samples drawn from `source`, at less cost."""
    right, left, counts, n = rows
    if counts is not None:
        return exact_cells(law, rows)
    lumped = on_atoms(source, right)
    if left is not None:
        lumped |= left < right
    if not lumped.any():
        odds = smooth_log_odds(source, law, right)
        return Cells(odds, odds, None, n)
    counts = _run_lengths(right)
    row, column = (lumped & (counts > 0)).nonzero()
    values, first, place = np.unique(right[row, column], return_index=True, return_inverse=True)
    if values.size > n:
        return exact_cells(law, rows._replace(counts=counts))
    starts = None if left is None else left[row, column][first][None]
    tally = np.zeros((len(right), values.size), int)
    tally[row, place] = counts[row, column]
    lumps = exact_cells(law, Rows(values[None], starts, tally, n))
    if lumped.all():
        return lumps
    stand_in = np.where(lumped, np.inf, right).min(1, keepdims=True)
    at = smooth_log_odds(source, law, np.where(lumped, stand_in, right))
    below, index = at.copy(), (lumped.nonzero()[0], values.searchsorted(right[lumped]))
    below[lumped] = np.broadcast_to(lumps.below, tally.shape)[index]
    at[lumped] = np.broadcast_to(lumps.at, tally.shape)[index]
    return Cells(below, at, counts, n)


def _run_lengths(values: np.ndarray) -> np.ndarray:
    """At the first of each run of equal values in a row, its length; 0 elsewhere."""
    is_first = np.ones(values.shape, bool)
    is_first[:, 1:] = values[:, 1:] != values[:, :-1]
    starts = np.flatnonzero(is_first)
    lengths = np.zeros(values.size, int)
    lengths[starts] = np.diff(starts, append=values.size)
    return lengths.reshape(values.shape)
