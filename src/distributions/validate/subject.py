"""A law under test, as its public methods show it."""

from functools import cached_property
from typing import Any

import numpy as np

from distributions._core import expectations
from distributions._core.continuous import ClosedFormLaw
from distributions._core.count import CountLaw
from distributions._core.law import Law
from distributions._numeric.elementary import EPS, INF, Real, clip, minimum, where
from distributions._numeric.tails import OneTail, SmallTail, Tails
from distributions.laws.discrete import Discrete

# Tail probabilities. They are not round, so that none ties with a step of a discrete cdf.
LEVELS = 1.0123 * np.array([1e-12, 1e-9, 1e-6, 1e-4, 1e-3, 0.01, 0.04, 0.1, 0.2, 0.3, 0.4, 0.49])
MOST_ATOMS = 1_000_000
MOST_STEPS = 500  # in a cdf that is to be integrated


class Subject:
    """One law, with the points and the references that several checks share."""

    def __init__(self, law: Any) -> None:
        self.law = law
        self.is_count = isinstance(law, CountLaw)
        self.is_discrete = bool(getattr(law, "discrete", False))

    def mass(self, x: Real) -> Real:
        """P(X = x)."""
        return self.law.mass(x) if hasattr(self.law, "mass") else np.zeros(np.shape(x))

    def tail(self, x: Real, upper: bool, *, before: bool = False) -> Real:
        """One tail at x, or just before any atom there."""
        if before and hasattr(self.law, "cdf_below"):
            return self.law.cdf_below(x, lower_tail=not upper)
        return self.law.cdf(x, lower_tail=False) if upper else self.law.cdf(x)

    def between(self, left: Real, right: Real, *, before: bool = False) -> Real:
        """P(left < X <= right), or P(left < X < right), from the smaller tail."""
        below, above = self.tail(right, False, before=before), self.tail(left, True)
        from_above = above - self.tail(right, True, before=before)
        return np.where(below < above, below - self.tail(left, False), from_above)

    def jump(self, x: Real) -> Real:
        """The rise of the cdf at x, from the smaller tail."""
        below, above = self.tail(x, False), self.tail(x, True, before=True)
        from_below = below - self.tail(x, False, before=True)
        return np.where(below < above, from_below, above - self.tail(x, True))

    def quantiles(self, levels: np.ndarray) -> np.ndarray:
        """The distinct finite points that leave these probabilities in either tail."""
        x = np.unique([self.law.ppf(levels), self.law.ppf(levels, lower_tail=False)])
        return x[np.isfinite(x)]

    @cached_property
    def points(self) -> np.ndarray:
        """Quantiles from far in one tail to far in the other."""
        x = self.quantiles(LEVELS)
        return x if x.size else np.clip(self.law.support(), -1e300, 1e300)

    @cached_property
    def is_point(self) -> bool:
        """Whether all the mass is at one point."""
        return bool(np.equal(*self.law.support()))

    @cached_property
    def grain(self) -> float:
        """The gap between doubles, as a share of the law's spread. Rounding shows at this size."""
        x = self.points if self.points.size < 8 else self.quantiles(LEVELS[3:])
        if self.is_discrete and abs(x).max() < 2**53:
            return EPS
        return float(np.fmin(8 * EPS * abs(x).max() / np.ptp(x), 1.0))

    @cached_property
    def inner_atoms(self) -> int:
        """How many atoms a law with a density has above its lower end, as a fine grid sees it."""
        if self.is_discrete or not hasattr(self.law, "mass"):
            return 0
        x = np.unique(self.law.ppf((np.arange(4096) + 0.5) / 4096))
        return int(np.count_nonzero(self.mass(x[x > self.law.support()[0]])))

    @cached_property
    def atoms(self) -> np.ndarray | None:
        """The atoms of a discrete law, found by halving the gaps between those already known."""
        x = self.quantiles(np.array([0.0, 1e-60, 0.5]))
        while x.size <= MOST_ATOMS:
            found = [x]
            for upper in (False, True):
                first, last = self.tail(x[:-1], upper), self.tail(x[1:], upper, before=True)
                gap = (first != last) & (np.minimum(first, last) <= 0.5)
                found.append(self.law.ppf(0.5 * (first + last)[gap], lower_tail=not upper))
            known, x = x, np.unique(np.concatenate(found))
            if x.size == known.size:
                return x
        return None

    @cached_property
    def reference(self) -> Law | None:
        """The same law, with moments that owe nothing to its own."""
        return self.clipped(-INF, INF)

    def clipped(self, low: float, high: float) -> Law | None:
        """The law of X clipped to [low, high], or None if it has too many atoms.

        Its moments are sums or integrals of the public pdf and cdf.
        """
        if self.is_count and not 2**53 <= high < INF:  # past that, an end cannot hold its tail
            return _ClippedCount(self, low, high)
        if self.is_count or not self.is_discrete:
            return _ClippedContinuous(self, low, high) if self.inner_atoms < MOST_STEPS else None
        if self.atoms is None:
            return None
        masses = self.mass(self.atoms)
        return Discrete(self.atoms.clip(low, high), masses / masses.sum())


class _Clipped(Law):
    """Kernels that call another law's public methods, for the core's quadrature to work on."""

    def __init__(self, subject: Subject, low: float, high: float) -> None:
        super().__init__()
        least, most = subject.law.support()
        self._law, self._has_atoms = subject.law, subject.inner_atoms > 0
        self._ends = float(max(low, least)), float(min(high, most))

    @cached_property
    def _moments(self) -> list[float]:
        return expectations.moments(self, 4)[:, 0].tolist()

    def _mean(self) -> Real:
        return self._moments[0]

    def _var(self) -> Real:
        return self._moments[1]

    def _skewness(self) -> Real:
        return self._moments[2]

    def _kurtosis(self) -> Real:
        return self._moments[3]

    def _support(self) -> tuple[Real, Real]:
        return self._ends

    def _tails(self, x: Real) -> Tails:
        logs = self._law.cdf(x, log_p=True), self._law.cdf(x, lower_tail=False, log_p=True)
        return SmallTail(logs[1] < logs[0], 1.0, minimum(*logs))

    def _quantile(self, p: Tails) -> Real:
        assert isinstance(p, OneTail)
        return clip(self._law.ppf(p.value, lower_tail=not p.is_upper, log_p=p.in_logs), *self._ends)

    def _log_density(self, x: Real) -> Real:
        return self._law.pdf(x, log=True)


class _ClippedContinuous(_Clipped, ClosedFormLaw):
    _atom_at_low = True


class _ClippedCount(_Clipped, CountLaw):
    def _log_density(self, k: Real) -> Real:
        (low, high), logs = self._ends, super()._log_density(k)
        first = self._law.cdf(low, log_p=True)
        last = self._law.cdf(high - 1.0, lower_tail=False, log_p=True)
        return where(k == low, first, where(k == high, last, logs))
