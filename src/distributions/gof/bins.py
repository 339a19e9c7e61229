"""Bins for the chi-squared test, which cover the whole line, and Pearson's statistic on them."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from distributions._core.checks import checked_count
from distributions._core.inputs import as_real
from distributions._numeric.tails import LogOdds
from distributions.empirical.breaks import breaks_for
from distributions.empirical.sample import as_column
from distributions.gof.cells import Rows
from distributions.gof.models import Model, log_odds

LEAST_EXPECTED = 5.0


@dataclass(frozen=True)
class Bins:
    """The right-closed bins between the cuts, with one more at each end. It is a `Measure`."""

    cuts: np.ndarray

    def probabilities(self, law: Model) -> np.ndarray:
        """Each bin's probability, from the nearer tail, in a row for each set of parameters."""
        odds = log_odds(law, self.cuts[None])
        ends = np.full((len(odds), 1), np.inf)
        tails = LogOdds(np.hstack([-ends, odds, ends]))
        with np.errstate(over="ignore"):
            shares = np.where(tails.value[:, :-1] < 0, np.diff(tails.lower), -np.diff(tails.upper))
        return np.maximum(shares, 0.0)

    def counts(self, rows: Rows) -> np.ndarray:
        """How many of each sample fall in each bin."""
        samples = len(rows.right if rows.counts is None else rows.counts)
        size = self.cuts.size + 1
        place = self.cuts.searchsorted(rows.right) + size * np.arange(samples)[:, None]
        weights = None if rows.counts is None else rows.counts.ravel()
        counts = np.bincount(place.ravel(), weights, samples * size)
        return counts.astype(np.int64).reshape(samples, size)

    def __call__(self, source: Model, law: Model, rows: Rows) -> np.ndarray:
        return pearson(self.counts(rows), rows.n * self.probabilities(law))


@np.errstate(all="ignore")
def pearson(observed: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """The sum of (observed - expected)^2 / expected along the last axis."""
    gap = observed - expected
    return np.where(abs(gap) <= 1e-13 * expected, 0.0, gap * gap / expected).sum(-1)


def pooled_ends(expected: np.ndarray, least: float) -> np.ndarray:
    """Where to cut a row of cells so that each group expects at least `least`, and more than 0."""
    ends, held = [], 0.0
    for i, count in enumerate(expected.tolist()):
        held += count
        if held > 0 and held >= least * (1 - 1e-9):
            ends.append(i)
            held = 0.0
    return np.array(ends[:-1], int)  # what is left over joins the last group


def cuts_for(breaks: Any, law: Model, rows: Rows) -> np.ndarray:
    """The finite cuts that `breaks` stands for: cuts, a number of bins, a rule's name, or None."""
    if isinstance(breaks, str):
        cuts = breaks_for(rows.right[np.isfinite(rows.right)], breaks)
    elif breaks is None or np.ndim(breaks) == 0:
        cuts = _quantile_cuts(breaks, law, rows.n)
    else:
        cuts = as_column(breaks, "breaks")
        if not (cuts.size and (cuts[1:] > cuts[:-1]).all() and not np.isnan(cuts[0])):
            raise ValueError(f"breaks must be numbers in strictly rising order, got {breaks!r:.80}")
    if rows.left is not None:
        cuts = _around_intervals(cuts, rows.left[0], rows.right[0], np.ndim(breaks) > 0)
    return cuts[np.isfinite(cuts)]


def _quantile_cuts(number: Any, law: Model, n: int) -> np.ndarray:
    def quantiles(bins: int) -> np.ndarray:
        return np.unique(law.ppf(np.arange(1, bins) / bins))

    if number is not None:
        bins = checked_count(as_real(number, "breaks"), "a number of breaks", 2)
        if bins > n:
            raise ValueError(f"breaks asks for {bins} bins, which is more than the {n} values")
        return quantiles(bins)
    most = max(2, int(n / LEAST_EXPECTED))
    usual = min(math.ceil(2 * n**0.4), most)  # Moore's (1986) rule
    if law.discrete:  # each value has a bin of its own, unless they are many
        values = quantiles(min(4 * most, 4000))
        if values.size <= 2 * usual:
            return values
    return quantiles(usual)


def _around_intervals(
    cuts: np.ndarray, left: np.ndarray, right: np.ndarray, is_given: bool
) -> np.ndarray:
    """Cuts that split no interval of censored data."""
    hidden = left < right
    ends = np.union1d(left[hidden], right[hidden])
    splits = ((cuts[:, None] > left[hidden]) & (cuts[:, None] < right[hidden])).any(1)
    if hidden.all():
        splits = np.isfinite(cuts) & ~np.isin(cuts, ends)
    if not is_given:
        return np.union1d(cuts[~splits], ends)
    if splits.any():
        raise ValueError(f"the break at {cuts[splits][0]:g} falls within an interval of the data")
    return cuts
