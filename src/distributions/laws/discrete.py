"""Any law on finitely many values."""

import math
from collections.abc import Mapping
from functools import cached_property
from types import MappingProxyType
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.checks import checked_vector, require_unit_sum
from distributions._core.domains import NON_NEGATIVE, REAL, ParameterError
from distributions._core.law import DiscreteLaw
from distributions._numeric.blocks import BLOCK
from distributions._numeric.elementary import EPS, NAN, Real, log, where
from distributions._numeric.running import running_sum, sums_from_right
from distributions._numeric.table import StepIndex
from distributions._numeric.tails import BothTails, OneTail, Tails

__all__ = ["Discrete"]


class Discrete(DiscreteLaw):
    """The law that gives each of `values` its share of `probs`; equal shares if none are given.

    The values may come in any order. Repeats are merged, and those with no mass are dropped.
    Draws are integers if the values are.

    >>> die = Discrete([1, 2, 3, 4, 5, 6], [0.1, 0.1, 0.1, 0.1, 0.1, 0.5])
    >>> die.mean(), die.cdf(2.5), die.ppf(0.3)
    (4.50000000, 0.20000000, 3.0)
    """

    _atoms: np.ndarray  # rising
    _weights: np.ndarray  # positive, in any unit: counts make a cdf of exactly k / n
    _has_integer_draws = False
    _floats_up_to = 1
    _inversion_from = 1000

    def __init__(self, values: ArrayLike, probs: ArrayLike | None = None) -> None:
        given = checked_vector(values, "Discrete: values", REAL)
        if not given.size:
            raise ParameterError("Discrete: values must not be empty")
        if probs is None:
            weights = np.ones(given.size)
        else:
            weights = checked_vector(probs, "Discrete: probs", NON_NEGATIVE)
            if weights.size != given.size:
                sizes = f"{given.size} values and {weights.size} probs"
                raise ParameterError(f"Discrete: values and probs must pair up, got {sizes}")
            require_unit_sum(weights, "Discrete: probs")
        self._hold(*merged(given.astype(float), weights.astype(float)))
        if given.dtype.kind in "iu":
            self._draw_integers()

    @classmethod
    def _of(cls, atoms: np.ndarray, weights: np.ndarray) -> Self:
        """The law of arrays that `_hold` may keep, unchecked."""
        law = cls.__new__(cls)
        law._hold(atoms, weights)
        return law

    def _hold(self, atoms: np.ndarray, weights: np.ndarray) -> None:
        """Keep these float64 arrays. Every table is built from them when it is first needed."""
        self.__dict__.update(_values={}, _shape=(), _atoms=atoms, _weights=weights)
        self._freeze()

    def _draw_integers(self) -> None:
        """Make draws int64, if every value is one."""
        atoms = self._atoms
        self._has_integer_draws = bool(((atoms == np.rint(atoms)) & (abs(atoms) < 2**63)).all())

    def _freeze(self) -> None:
        self._atoms.flags.writeable = self._weights.flags.writeable = False

    @property
    def values(self) -> np.ndarray:
        """The distinct values that have mass, in rising order."""
        return self._atoms

    @property
    def probs(self) -> np.ndarray:
        """The mass of each of `values`."""
        view = self._probs.view()
        view.flags.writeable = False
        return view

    @property
    def params(self) -> Mapping[str, Any]:
        """`values` and `probs` by name; read-only."""
        return MappingProxyType({"values": self.values, "probs": self.probs})

    @cached_property
    def _total(self) -> float:
        total = float(running_sum(self._weights)[-1])
        return 1.0 if abs(total - 1.0) <= 4 * EPS else total  # keep probabilities as given

    @cached_property
    def _probs(self) -> np.ndarray:
        return self._weights / self._total

    @cached_property
    def _staircase(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The atoms, then NaN; and both tails around them, each summed from its own end."""
        below = np.minimum(running_sum(self._weights[:-1]) / self._total, 1.0)
        above = np.minimum(sums_from_right(self._weights[1:]) / self._total, 1.0)
        return (
            np.concatenate([self._atoms, [NAN]]),
            np.concatenate([[0.0], below, [1.0, NAN]]),
            np.concatenate([[1.0], above, [0.0, NAN]]),
        )

    @property
    def _steps(self) -> BothTails:
        """Both tails at each atom but the last."""
        return BothTails(self._staircase[1][1:-2], self._staircase[2][1:-2])

    @cached_property
    def _thresholds(self) -> dict[tuple[bool, bool], np.ndarray]:
        """For each setting of the flags, `cdf` at those atoms, signed so that it rises."""
        return {}

    @cached_property
    def _partial_means(self) -> tuple[np.ndarray, np.ndarray]:
        terms = self._atoms * self._probs
        return running_sum(terms[:-1]), sums_from_right(terms[1:])

    def _support(self) -> tuple[Real, Real]:
        return float(self._atoms[0]), float(self._atoms[-1])

    def _place(self, x: Real) -> Any:
        """The index of the last atom at or below x."""
        return self._atoms.searchsorted(x, "right") - 1

    def _density(self, x: Real) -> Real:
        place = self._place(x)
        return self._probs[place] * (self._atoms[place] == x)

    def _log_density(self, x: Real) -> Real:
        return log(self._density(x))

    def _tails(self, x: Real) -> Tails:
        edges, below, above = self._staircase
        place = edges.searchsorted(x, "right")
        if type(x) is float:
            return BothTails(below.item(place), above.item(place))
        return BothTails(below[place], above[place])

    _guarded_tails = _tails  # it takes any x, and gives the same step by every route

    def _quantile(self, p: Tails) -> Real:
        value, upper, in_logs = p if isinstance(p, OneTail) else (p.log_lower, False, True)
        if self._atoms.size == 1:
            return self._atoms[0]
        sign = -1.0 if upper else 1.0
        if (upper, in_logs) not in self._thresholds:
            rising = np.maximum.accumulate(sign * self._steps.get(upper, in_logs))
            self._thresholds[upper, in_logs] = np.concatenate([[-np.inf], rising, [np.inf]])
        thresholds, goal = self._thresholds[upper, in_logs], sign * value
        place = thresholds.searchsorted(goal)
        # A step that misses p by rounding alone reaches it: 0.1 + 0.7 is a hair under 0.8.
        rounded = (goal - thresholds[place - 1] <= EPS * abs(goal)) & (thresholds[place] != goal)
        return self._atoms[place - 1 - rounded]

    def _draw(self, rng: np.random.Generator, n: int) -> Real:
        return self._atoms.take(self._steps.below.searchsorted(rng.random(n)))

    def _tabulated_draws(self, rng: np.random.Generator, n: int) -> np.ndarray | None:
        if n < self._atoms.size // 8:
            return None
        find = StepIndex(self._steps.below, n)
        draws = np.empty(n, np.int64 if self._has_integer_draws else float)
        for start in range(0, n, BLOCK):
            draws[start : start + BLOCK] = self._atoms.take(find(rng.random(min(BLOCK, n - start))))
        return draws

    def _finish_draws(self, draws: np.ndarray) -> np.ndarray:
        return draws.astype(np.int64 if self._has_integer_draws else float, copy=False)

    def _mean(self) -> Real:
        rough = (self._probs * self._atoms).sum()
        shift = (self._probs * (self._atoms - rough)).sum()
        # Correcting helps when the spread is small beside the mean, and harms otherwise.
        return where(self._atoms[-1] - self._atoms[0] < abs(rough), rough + shift, rough)

    def _deviations(self) -> tuple[np.ndarray, float]:
        """Distances from the mean, in a unit that keeps their powers in range; and that unit."""
        halves = 0.5 * self._atoms - 0.5 * self._mean()
        halves -= self._probs @ halves
        unit = math.ldexp(1.0, math.frexp((abs(halves) * np.sqrt(self._probs)).max())[1])
        return 2.0 * (halves / unit), unit

    def _moment(self, deviations: np.ndarray, order: int) -> float:
        terms = self._probs
        for _ in range(order):
            terms = terms * deviations
        return terms.sum()

    def _var(self) -> Real:
        deviations, unit = self._deviations()
        return self._moment(deviations, 2) * unit * unit

    def _std(self) -> Real:
        deviations, unit = self._deviations()
        return math.sqrt(self._moment(deviations, 2)) * unit

    def _skewness(self) -> Real:
        deviations, _ = self._deviations()
        return self._moment(deviations, 3) / self._moment(deviations, 2) ** 1.5

    def _kurtosis(self) -> Real:
        deviations, _ = self._deviations()
        return self._moment(deviations, 4) / self._moment(deviations, 2) ** 2 - 3.0

    def _partial_mean(self, x: Real, upper: bool) -> Real:
        return self._partial_means[upper][self._place(x)]

    def __repr__(self) -> str:
        if self._atoms.size > 12:
            low, high = self._support()
            return f"<{type(self).__name__}: {self._atoms.size} values from {low:g} to {high:g}>"
        return f"{type(self).__name__}(values={self.values.tolist()}, probs={self.probs.tolist()})"


def merged(values: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct values that have weight, in rising order, and their total weights."""
    if not weights.all():
        values, weights = values[weights > 0], weights[weights > 0]
    if (values[1:] < values[:-1]).any():
        order = values.argsort()
        values, weights = values[order], weights[order]
    is_new = values[1:] != values[:-1]
    if is_new.all():
        return values, weights
    starts = np.append(0, is_new.nonzero()[0] + 1)
    return values[starts], np.add.reduceat(weights, starts)
