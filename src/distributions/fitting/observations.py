"""The data of a fit: exact or censored, with their weights and truncation."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.inputs import as_real, is_masked
from distributions._numeric.elementary import INF
from distributions.empirical.sample import as_column, as_weighted_sample, as_weights, counted
from distributions.fitting.sample import Sample, Wanted


class DataError(ValueError):
    """The values, well formed as they are, cannot be fitted by this family."""


class Intervals:
    """Observations known only to lie in (left, right]: censored or binned data.

    Equal ends are an exact value, and an open end is infinite. One number serves every row.

    >>> Intervals([0, 2.5, 10], [2.5, 2.5, float("inf")])
    Intervals(3 rows: 1 exact, 1 bounded, 1 right-censored)
    """

    def __init__(self, left: ArrayLike, right: ArrayLike) -> None:
        ends = [as_column(left, "left"), as_column(right, "right")]
        if ends[0].size != ends[1].size and np.ndim(left) and np.ndim(right):
            raise ValueError(f"left and right must pair up, got {ends[0].size} and {ends[1].size}")
        self.left, self.right = (np.array(end) for end in np.broadcast_arrays(*ends))
        self.left.flags.writeable = self.right.flags.writeable = False
        for name, given, open_end in (("left", left, "-inf"), ("right", right, "inf")):
            missing = np.isnan(getattr(self, name))
            if missing.any():
                found = f"{missing.sum()} {'masked or NaN' if is_masked(given) else 'NaN'}"
                raise ValueError(
                    f"Intervals: {name} holds {found} among {counted(missing.size, 'row')}. Write "
                    f"an open end as {open_end}; na_rm does not apply, since it would drop the "
                    "censored rows"
                )
        empty = (self.left > self.right) | (self.left == INF) | (self.right == -INF)
        if empty.any():
            row = int(empty.argmax())
            raise ValueError(
                f"Intervals: no finite value lies between left and right in "
                f"{counted(int(empty.sum()), 'row')}, the first being row {row}: "
                f"({self.left[row]:g}, {self.right[row]:g}]"
            )

    @classmethod
    def from_breaks(cls, breaks: ArrayLike) -> Intervals:
        """The bins between consecutive breaks. Give their counts to `fit` as `weights`.

        >>> Intervals.from_breaks([0, 25, 50, 100])
        Intervals(3 rows: 3 bounded)
        """
        edges = as_column(breaks, "breaks")
        return cls(edges[:-1], edges[1:])

    @classmethod
    def right_censored(cls, x: ArrayLike, censored: ArrayLike) -> Intervals:
        """The values x, of which those marked `censored` are only known to be exceeded.

        >>> Intervals.right_censored([3, 5, 8], [False, False, True])
        Intervals(3 rows: 2 exact, 1 right-censored)
        """
        values, flags = as_column(x, "x"), as_column(censored, "censored")
        if flags.size != values.size or not ((flags == 0) | (flags == 1)).all():
            raise ValueError(f"censored must hold True or False for each of {values.size} values")
        return cls(values, np.where(flags == 1, INF, values))

    def __len__(self) -> int:
        return self.left.size

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Intervals):
            return NotImplemented
        return np.array_equal(self.left, other.left) and np.array_equal(self.right, other.right)

    def __repr__(self) -> str:
        below, above = self.left == -INF, self.right == INF
        kinds = {
            "exact": self.left == self.right,
            "bounded": (self.left < self.right) & ~below & ~above,
            "left-censored": below & ~above,
            "right-censored": above,
        }
        found = ", ".join(f"{rows.sum()} {kind}" for kind, rows in kinds.items() if rows.any())
        return f"Intervals({counted(len(self), 'row')}: {found})"


class Observations:
    """Checked data, which nothing outside can change.

    `x` is a vector or `Intervals`, less any dropped rows, and `weights` is None or pairs up with
    it. `truncated` is None or the inclusive bounds. `exact` holds the values known exactly;
    `censored` holds the other rows and `censored_weights` their weights, or both are None.
    `is_plain` says that nothing is censored or truncated.
    """

    x: Any
    censored: Intervals | None
    censored_weights: Any

    def __init__(
        self,
        x: Sample | Intervals,
        weights: np.ndarray | None = None,
        truncated: tuple[float, float] | None = None,
    ) -> None:
        self.weights, self.truncated, self.is_plain = weights, truncated, truncated is None
        self.censored = self.censored_weights = None
        if isinstance(x, Sample):
            self.exact, self.x, self.n = x, x.values, x.n
            return
        self.x = x
        known = x.left == x.right
        self.exact = Sample(x.left[known], None if weights is None else weights[known])
        self.n = len(x) if weights is None else float(weights.sum())
        if not known.all():
            self.is_plain = False
            self.censored = Intervals(x.left[~known], x.right[~known])
            ones = np.ones(len(self.censored))
            self.censored_weights = ones if weights is None else weights[~known]

    @classmethod
    def checked(
        cls, x: Any, weights: Any, truncated: Any, na_rm: bool, wanted: Wanted
    ) -> Observations:
        """From what a user gave, and what will be `wanted` of it. The caller silences warnings."""
        is_vector = type(x) is np.ndarray and x.ndim == 1 and x.dtype.char == "d" and x.size
        if is_vector and weights is None and truncated is None:
            sample = Sample.copy_of(x, wanted)
            if sample:
                return cls(sample)
        if not isinstance(x, Intervals):
            x, weights = as_weighted_sample(x, weights, na_rm=na_rm)
        elif weights is not None:
            weights = as_weights(weights, len(x))
            x, weights = Intervals(x.left[weights > 0], x.right[weights > 0]), weights[weights > 0]
        if not len(x):
            raise ValueError("x is empty, or all its weights are 0")
        bounds = None if truncated is None else _as_bounds(truncated)
        weights = None if weights is None else weights.copy()
        data = cls(x if isinstance(x, Intervals) else Sample(x.copy(), weights), weights, bounds)
        if bounds:
            data.require_within(*bounds, f"the truncation bounds [{bounds[0]:g}, {bounds[1]:g}]")
        return data

    def require_within(self, low: float, high: float, place: str, advice: str = "") -> None:
        """Raise unless each value lies in [low, high], and each interval meets it."""
        exact = self.exact
        if exact.values.size and (
            (low > -INF and exact.least() < low) or (high < INF and exact.greatest() > high)
        ):
            raise outside(exact.values, (exact.values < low) | (exact.values > high), place, advice)
        if self.censored is not None:
            left, right = self.censored.left, self.censored.right
            apart = (right < low) | (left >= high)
            if apart.any():
                first = f"({left[apart][0]:g}, {right[apart][0]:g}]"
                found = counted(int(apart.sum()), "interval")
                raise ValueError(f"x holds {found} outside {place}, the first being {first}")


def outside(
    values: np.ndarray, wrong: np.ndarray, place: str, advice: str = "", name: str = "x"
) -> ValueError:
    """The error that counts and names the values that a model cannot produce."""
    offenders = values[wrong]
    distinct = np.unique(offenders)
    if distinct.size == 1 and distinct[0] == 0:
        found, listed = counted(offenders.size, "zero"), ""
    else:
        found = counted(offenders.size, "value")
        listed = ": " + ", ".join(f"{value:.10g}" for value in distinct[:5])
        listed += ", ..." * (distinct.size > 5)
    message = f"{name} holds {found} (of {values.size}) outside {place}{listed}"
    return DataError(f"{message}. {advice}" if advice else message)


def _as_bounds(truncated: Any) -> tuple[float, float] | None:
    ends = list(truncated) if np.iterable(truncated) else []
    if len(ends) != 2 or any(np.ndim(end) for end in ends):
        raise ValueError(f"truncated must be two numbers, (lower, upper), got {truncated!r:.60}")
    lower, upper = (
        default if end is None else as_real(end, "truncated")
        for end, default in zip(ends, (-INF, INF))
    )
    if not lower < upper:
        raise ValueError(f"truncated must have lower < upper, got ({lower:g}, {upper:g})")
    return None if (lower, upper) == (-INF, INF) else (lower, upper)
