"""Statistical comparisons, each with the same small chance of a false alarm."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from distributions._numeric.elementary import EPS, HUGE, Real
from distributions.validate.report import Check, close

FALSE_ALARM = 1e-8  # per row, so a run may hold 100,000 rows and still stay under 1 in 1,000

_TAIL = np.array([1e-5, 1e-4, 1e-3, 0.01, 0.03])
_LEVELS = np.concatenate([_TAIL, np.linspace(0.0625, 0.9375, 15), 1 - _TAIL[::-1]])


def by_chance(name: str, observed: ArrayLike, expected: ArrayLike, allowed: ArrayLike) -> Check:
    """The row for a comparison whose tolerance spends one `FALSE_ALARM`."""
    return replace(close(name, observed, expected, rtol=0, atol=allowed), false_alarm=FALSE_ALARM)


def surprise(comparisons: int) -> float:
    """-log of the chance allowed to each side of each of a row's comparisons (Bonferroni)."""
    return float(np.log(2 * comparisons / FALSE_ALARM))


def bernstein(variance: Real, reach: Real, n: int, comparisons: int = 1) -> Real:
    """How far a mean of n terms may stray, if none lies more than `reach` from its expectation.

    Bernstein's inequality holds at every n, however skewed the terms.
    """
    rate = surprise(comparisons) / n
    lean = np.multiply(reach, rate / 3)
    return lean + np.sqrt(lean * lean + np.multiply(variance, 2 * rate))


def share_tolerance(probs: np.ndarray, n: int) -> np.ndarray:
    """How far the share of successes in n trials may stray from each probability."""
    probs = probs.clip(0, 1)
    variance = probs * (1 - probs)
    return bernstein(variance, variance > 0, n, probs.size) + 1e-12


def frequencies(name: str, counts: ArrayLike, probs: ArrayLike, n: int | None = None) -> Check:
    """Whether each count is binomial on n trials with its probability. n defaults to their sum.

    >>> frequencies("a fair coin", [5040, 4960], [0.5, 0.5]).passed
    True
    """
    counts, probs = np.broadcast_arrays(np.asarray(counts, float), np.asarray(probs, float))
    n = int(counts.sum()) if n is None else n
    return by_chance(name, counts / n, probs, share_tolerance(probs, n))


def mean_matches(
    name: str, samples: ArrayLike, expected: ArrayLike, *, sd: ArrayLike | None = None
) -> Check:
    """Whether independent samples, along the first axis, have the expected mean.

    For a variance or a covariance, pass products of deviations. The bound is Bernstein's, with
    the sample's own range and (unless `sd` is given) spread: so the terms need light tails, and
    rare events belong in `frequencies`.

    >>> z = np.random.default_rng(1).standard_normal((10_000, 3))
    >>> mean_matches("variances", z**2, 1.0).passed
    True
    """
    terms = np.asarray(samples, float)
    mean = terms.mean(0)
    variance = terms.var(0, ddof=1) if sd is None else np.asarray(sd, float) ** 2
    allowed = bernstein(variance, abs(terms - mean).max(0), len(terms), mean.size)
    return by_chance(name, mean, expected, allowed + 1e-12 * abs(mean))


def follows(name: str, draws: ArrayLike, law: Any) -> Check:
    """Whether independent draws come from the law, which needs only `cdf` and `ppf`.

    It compares the share of draws in every interval between 25 quantiles with its probability.

    >>> from distributions import Normal
    >>> follows("draws", np.random.default_rng(1).standard_normal(10_000), Normal()).passed
    True
    """
    ordered = np.sort(np.asarray(draws, float), axis=None)
    cuts = np.unique(law.ppf(_LEVELS))
    cuts = cuts[np.isfinite(cuts)]
    probs, blur = _spans(law.cdf(cuts), 1.0), _spans(rounding_blur(law, cuts), 0.0, np.add)
    shares = _spans(_shares_up_to(ordered, cuts), 1.0 - np.isnan(ordered).mean())
    widest = np.clip(0.5, probs - blur, probs + blur)
    return by_chance(name, shares, probs, share_tolerance(widest, ordered.size) + blur)


def neighbours(x: np.ndarray, share: float = 16 * EPS) -> tuple[np.ndarray, np.ndarray]:
    """The points this share of x below and above it: by default, a few doubles away."""
    finite = np.clip(x, -HUGE, HUGE)
    with np.errstate(over="ignore"):
        step = share * abs(finite) + 1e-300
        return finite - step, finite + step


def rounding_blur(law: Any, x: np.ndarray) -> np.ndarray:
    """The mass so near x that rounding may put a draw of it on the wrong side."""
    (left, right), at = neighbours(x), law.cdf(x)
    atoms = law.mass(x) if hasattr(law, "mass") else 0.0
    return abs(law.cdf(right) - at) + np.maximum(at - atoms - law.cdf(left), 0)


def same_law(name: str, first: ArrayLike, second: ArrayLike) -> Check:
    """Whether two independent samples come from one law, by their shares of the same intervals.

    >>> rng = np.random.default_rng(1)
    >>> same_law("a gap", -np.log(rng.random(9000)), rng.standard_exponential(9000)).passed
    True
    """
    one, two = (np.sort(np.asarray(sample, float), axis=None) for sample in (first, second))
    pooled = np.sort(np.concatenate([one, two]))
    cuts = np.unique(pooled[(_LEVELS * pooled.size).astype(int)])
    seen, wanted, both = (_spans(_shares_up_to(x, cuts), 1.0) for x in (one, two, pooled))
    # Given the pooled values, the smaller sample is drawn from them without replacement, which
    # strays no more than drawing with replacement would (Hoeffding 1963, theorem 4).
    fewer = min(one.size, two.size)
    allowed = share_tolerance(both, fewer) * pooled.size / (pooled.size - fewer)
    return by_chance(name, seen, np.where(np.isnan(pooled[-1]), np.nan, wanted), allowed)


def _shares_up_to(ordered: np.ndarray, cuts: np.ndarray) -> np.ndarray:
    return ordered.searchsorted(cuts, "right") / ordered.size


def _spans(at_cuts: np.ndarray, at_end: float, combine: np.ufunc = np.subtract) -> np.ndarray:
    """A running total's change over every interval between the cuts and the ends of the line."""
    totals = np.concatenate([[0.0], at_cuts, [at_end]])
    start, stop = np.triu_indices(totals.size, 1)
    return combine(totals[stop], totals[start])
