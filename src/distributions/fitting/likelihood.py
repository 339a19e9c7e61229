"""The log-likelihood of exact, censored and truncated observations."""

import copy
import math
from collections.abc import Mapping
from typing import Any, Self

import numpy as np

from distributions._core.domains import ParameterError
from distributions._numeric.elementary import INF, log1m_exp
from distributions.fitting.family import Family
from distributions.fitting.observations import Observations
from distributions.fitting.sample import Sample

# Where the log of the chance of being seen is below this, dividing by it leaves only rounding.
UNSEEN = -1e8
NARROW = 1e-3  # a bin with less than this share of its tail is integrated, not differenced


class LogLikelihood:
    """The log-likelihood as a function of the free parameters, with ties merged.

    Truncation divides each term by the probability of the interval in which values are seen.
    """

    def __init__(self, family: Family, data: Observations) -> None:
        self.family, self.on_counts = family, family.recipe.support.whole
        self.n, self.terms, self.seen = data.n, list[_Exact | _Bins](), None
        if data.exact.values.size:
            exact = data.exact.mapped(np.rint) if self.on_counts else data.exact
            self.terms.append(_Exact(exact.merged()))
        lower, upper = data.truncated or (-INF, INF)
        is_count = self.on_counts and lower > -INF
        below = math.ceil(lower) - 1.0 if is_count else math.nextafter(lower, -INF)
        if data.censored is not None:
            left, right = data.censored.left, data.censored.right
            if data.truncated:
                left, right = np.maximum(left, below), np.minimum(right, upper)
            self.terms += _intervals(
                left, right, None if data.weights is None else data.censored_weights
            )
        if data.truncated:
            (self.seen,) = _intervals(np.array([below]), np.array([upper]), None)

    def __call__(self, params: Mapping[str, float]) -> float:
        """The caller silences numpy's warnings."""
        try:
            law = self.family.member(params)
        except ParameterError:
            return -INF
        return self.of(law)

    def of(self, law: Any) -> float:
        """The log-likelihood of one law."""
        total = 0.0
        if self.seen:
            (log_seen,) = self.seen.logs(law).tolist()
            total = -self.n * log_seen if log_seen > UNSEEN else -INF
        for term in self.terms:
            logs, weights = term.logs(law), term.sample.weights
            total += float(np.add.reduce(logs if weights is None else logs * weights))
        return total

    def __len__(self) -> int:
        return sum(term.sample.values.size for term in self.terms)

    def condensed(self, groups: int) -> Self:
        """Nearly the same function, at the cost of about this many values for each kind of row."""
        fewer = copy.copy(self)
        fewer.terms = [term.condensed(groups, self.on_counts) for term in self.terms]
        return fewer

    def points(self) -> Sample:
        """Exact values that are like the data, for starting values."""
        support, points = self.family.recipe.support, Sample(np.empty(0))
        for term in self.terms:
            if isinstance(term, _Bins):
                left, right = term.ends.clip(support.low, support.high)[[term.left, term.right]]
                middles = 0.5 * left + 0.5 * right
                points = points.joined(
                    Sample(np.ceil(middles) if self.on_counts else middles, term.sample.weights)
                )
            elif isinstance(term, _Tail):
                points = _passed_on(points, term.sample, -1.0 if term.is_lower else 1.0)
            else:
                points = term.sample
        inside = support.contains(np.rint(points.values) if self.on_counts else points.values)
        if not inside.any():
            raise ValueError("x says nothing: every interval covers the whole support")
        return points if inside.all() else Sample(points.values[inside], points.counts()[inside])


def _passed_on(points: Sample, limits: Sample, way: float) -> Sample:
    """Each limit's weight is shared by all that lies beyond it, as in Kaplan and Meier's estimate.

    The limits that lie beyond every point become points themselves.
    """
    both = points.joined(limits)
    order = np.argsort(way * both.values, kind="stable")
    weights, is_point = both.counts()[order], order < points.values.size
    passes = ~is_point & (is_point[::-1].cumsum()[::-1] > 0)
    onwards = weights[::-1].cumsum()[::-1]
    growth = np.where(passes, onwards / np.append(onwards[1:], 1.0), 1.0).cumprod()
    return Sample(both.values[order[~passes]], (weights * growth)[~passes])


def _intervals(left: np.ndarray, right: np.ndarray, weights: Any) -> list[_Exact | _Bins]:
    """A term for each kind of interval: bounded, open above, and open below."""

    def chosen(rows: np.ndarray) -> np.ndarray | None:
        return None if weights is None else weights[rows]

    above, below = right == INF, (left == -INF) & (right < INF)
    bounded, terms = ~above & ~below, list[_Exact | _Bins]()
    if bounded.any():
        terms.append(_Bins(left[bounded], right[bounded], chosen(bounded)))
    for rows, ends, is_lower in ((above, left, False), (below, right, True)):
        if rows.any():
            terms.append(_Tail(Sample(ends[rows], chosen(rows)).merged(), is_lower))
    return terms


class _Exact:
    def __init__(self, sample: Sample) -> None:
        self.sample = sample

    def logs(self, law: Any) -> np.ndarray:
        return law.pdf(self.sample.values, log=True)

    def condensed(self, groups: int, on_counts: bool) -> Self:
        fewer = copy.copy(self)
        fewer.sample = self.sample.condensed(groups, on_counts)
        return fewer


class _Tail(_Exact):
    """Values known only to be at most, or to exceed, a limit."""

    def __init__(self, limits: Sample, is_lower: bool) -> None:
        self.sample, self.is_lower = limits, is_lower

    def logs(self, law: Any) -> np.ndarray:
        return law.cdf(self.sample.values, lower_tail=self.is_lower, log_p=True)


class _Bins:
    """Values in (left, right]. Bins share their ends, so each end is evaluated once."""

    def __init__(self, left: np.ndarray, right: np.ndarray, weights: Any) -> None:
        self.ends, places = np.unique([left, right], return_inverse=True)
        first, second = places.reshape(2, -1)
        self.sample = Sample(first * self.ends.size + second, weights).merged()
        self.left, self.right = np.divmod(self.sample.values, self.ends.size)

    def logs(self, law: Any) -> np.ndarray:
        """The log cdf keeps the upper tail's digits, until that tail underflows."""
        logs = law.cdf(self.ends, log_p=True)
        outer, inner = logs[self.right], logs[self.left]
        if logs[-1] > -1e-280:
            far = inner > -1e-280
            uppers = law.cdf(self.ends, lower_tail=False, log_p=True)
            outer[far], inner[far] = uppers[self.left[far]], uppers[self.right[far]]
        gap = inner - outer
        result = outer + log1m_exp(gap)
        share = gap / np.maximum(outer, -1.0)
        narrow = share < NARROW
        if narrow.any() and not law.discrete:
            rule = _log_gauss_rule(law, self.ends[self.left[narrow]], self.ends[self.right[narrow]])
            # Where they differ by more than the difference's rounding, the density is not level.
            rounding = 1e-13 * np.maximum(-outer[narrow], 1.0) / abs(share[narrow])
            result[narrow] = np.where(abs(rule - result[narrow]) > rounding, result[narrow], rule)
        return result

    def condensed(self, groups: int, on_counts: bool) -> _Bins:
        kept = self.sample.condensed(groups, True)
        left, right = self.ends[np.array(np.divmod(kept.values, self.ends.size))]
        return _Bins(left, right, kept.weights)


def _log_gauss_rule(law: Any, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The log of the density's integral, by the two-point Gauss-Legendre rule."""
    half = 0.5 * (right - left)
    nodes = left + half * (1 + np.array([[-1], [1]]) / math.sqrt(3))
    return np.logaddexp(*law.pdf(nodes, log=True)) + np.log(half)
