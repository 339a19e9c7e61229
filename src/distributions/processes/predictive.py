"""The mean of a Dirichlet process after data: its prior's base, mixed with the observations."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from functools import cached_property, partial
from types import MappingProxyType
from typing import Any

import numpy as np

from distributions._core.count_tables import TAIL_FUZZ, thresholds
from distributions._core.expectations import guarded_partial_mean
from distributions._core.law import DiscreteLaw, Law
from distributions._numeric.blocks import blockwise
from distributions._numeric.elementary import (
    EPS,
    INF,
    Real,
    clip,
    exp,
    log,
    maximum,
    minimum,
    times,
    where,
)
from distributions._numeric.regions import select
from distributions._numeric.tails import OneTail, SmallTail, Tails
from distributions.laws.discrete import Discrete, merged


class Predictive(Law):
    """The law of a Dirichlet process's next observation: (alpha base + n data) / (alpha + n).

    `pdf` is the mass at an atom, and the density elsewhere.

    >>> from distributions import DirichletProcess, Normal
    >>> DirichletProcess(2, Normal()).condition([1.0, 3.0]).predictive().mean()
    1.0
    """

    _atom_at_low = True

    def __init__(self, alpha: float, base: Law, n: float, data: Discrete) -> None:
        self._values, self._shape = {}, ()
        self._given = {"alpha": alpha, "base": base, "n": n, "data": data}
        self._base, self._data = base, data
        self._base_args = base._arguments(*base._values.values())
        self._shares = alpha / (alpha + n), n / (alpha + n)

    @property
    def params(self) -> Mapping[str, Any]:
        """The prior's `alpha` and `base`, and the number and empirical law of the observations."""
        return MappingProxyType(self._given)

    def _both(self, kernel: Callable[..., Any], *leading: Any) -> tuple[Any, Any]:
        """`kernel(law, *leading, *arguments)` for the base and for the data."""
        return kernel(self._base, *leading, *self._base_args), kernel(self._data, *leading)

    def _mixed(self, prior: Real, seen: Real) -> Real:
        return self._shares[0] * prior + self._shares[1] * seen

    def _log_mixed(self, prior: Real, seen: Real) -> Real:
        return _plain(np.logaddexp(log(self._shares[0]) + prior, log(self._shares[1]) + seen))

    def _support(self) -> tuple[Real, Real]:
        lows, highs = zip(*self._both(lambda law, *args: law._support(*args)))
        return float(min(lows)), float(max(highs))

    def _mass(self, x: Real) -> Real:
        return self._mixed(*self._both(lambda law, *args: law._guarded_mass(*args), x))

    def _log_density(self, x: Real) -> Real:
        prior, seen = self._both(lambda law, *args: law._guarded_density(True, *args), x)
        if self._base.discrete:
            return self._log_mixed(prior, seen)
        mass = self._mass(x)
        return where(mass > 0, log(mass), log(self._shares[0]) + prior)

    def _tails(self, x: Real) -> Tails:
        prior, seen = self._both(lambda law, *args: law._guarded_tails(*args), x)
        lower, upper = self._mixed(prior.lower, seen.lower), self._mixed(prior.upper, seen.upper)
        is_upper = upper < lower
        # Beyond the data only the base is left, and its tail may be too small for a double.
        beyond = where(is_upper, seen.upper, seen.lower) == 0
        side, factor, exponent = prior.smaller()
        alone = beyond & (side == is_upper)
        factor = where(alone, self._shares[0] * factor, minimum(lower, upper))
        return SmallTail(is_upper, factor, where(alone, exponent, 0.0))

    def _just_below(self, x: Real) -> Real:
        prior, seen = self._both(lambda law, *args: law._just_below(*args), x)
        # A count law steps back a whole unit, which may pass over observations.
        previous = _plain(self._gaps[0][self._data.values.searchsorted(x)])
        return where(prior == x, seen, maximum(prior, previous))

    @cached_property
    def _gaps(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The edges of the gaps between observations, and the data's two tails within each."""
        edges = np.concatenate([[-INF], self._data.values, [INF]])
        return edges, self._data.cdf(edges[:-1]), self._data.sf(edges[:-1])

    @cached_property
    def _steps(self) -> dict[tuple[bool, bool], np.ndarray]:
        """For each setting of the flags, `cdf` at the observations, signed so that it rises."""
        return {}

    def _quantile(self, p: Tails) -> Real:
        value, upper, in_logs = p if isinstance(p, OneTail) else (p.log_lower, False, True)
        sign = -1.0 if upper else 1.0

        def reach(x: Real) -> Real:
            return sign * thresholds(self._guarded_tails(x), upper, in_logs)

        if (upper, in_logs) not in self._steps:
            self._steps[upper, in_logs] = np.maximum.accumulate(blockwise(reach, self._data.values))
        gap = self._steps[upper, in_logs].searchsorted(sign * value)
        x = self._within_gap(p, gap)
        # Taking the data's share from p rounds it, which could carry it past an atom of the base.
        eased = value * (1.0 - sign * TAIL_FUZZ * (-10.0 if in_logs else 10.0))
        if not in_logs:
            eased = where(value > 0.5, value - sign * (EPS + 10 * TAIL_FUZZ * (1 - value)), eased)
        atom = self._within_gap(OneTail(eased, upper, in_logs), gap)
        is_answer = (self._guarded_mass(atom) > 0) & (reach(atom) >= sign * value)
        return where(is_answer, atom, x)

    def _within_gap(self, p: Tails, gap: Any) -> Real:
        """The base's quantile at what the data leave of p, kept between two observations."""
        edges, below, above = self._gaps

        def on_side(upper: bool, log_p: Real, gap: Any) -> Real:
            seen = self._shares[1] * _plain((above if upper else below)[gap])
            left = where(seen > 0, log(maximum(exp(log_p) - seen, 0.0)), log_p)
            rest = OneTail(minimum(left - log(self._shares[0]), 0.0), upper, True)
            return self._base._guarded_quantile(rest, *self._base_args)

        small = p.smaller()
        sides = partial(on_side, True), partial(on_side, False)
        x = select(small.is_upper, *sides, small.log_value, gap)
        return clip(x, _plain(edges[gap]), _plain(edges[gap + 1]))

    def _draw(self, rng: np.random.Generator, n: int) -> Real:
        draws = self._data._draw(rng, n)
        is_new = rng.random(n) < self._shares[0]
        draws[is_new] = self._base.rvs(int(is_new.sum()), rng=rng)
        return draws

    def _mean(self) -> Real:
        return self._mixed(self._base.mean(), self._data.mean())

    def _central_moment(self, order: int) -> float:
        """Each part's moments about its own mean, moved to the mixture's."""
        apart = self._base.mean() - self._data.mean()
        return self._mixed(
            _moment_about(self._base, self._shares[1] * apart, order),
            _moment_about(self._data, -self._shares[0] * apart, order),
        )

    def _var(self) -> Real:
        return self._central_moment(2) if math.isfinite(self._base.var()) else self._base.var()

    def _skewness(self) -> Real:
        if not math.isfinite(self._base.var()):
            return self._base.skewness()
        return self._central_moment(3) / self._central_moment(2) ** 1.5

    def _kurtosis(self) -> Real:
        if not math.isfinite(self._base.var()) or self._base.kurtosis() == INF:
            return self._base.kurtosis()
        return self._central_moment(4) / self._central_moment(2) ** 2 - 3.0

    def _partial_mean(self, x: Real, upper: bool) -> Real:
        return self._mixed(*self._both(guarded_partial_mean, upper, x))

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self._given == other._given

    __hash__ = Law.__hash__


class DiscretePredictive(Predictive, DiscreteLaw):
    """The same where the base is discrete, so that all the mass sits on atoms."""

    def _finish_draws(self, draws: np.ndarray) -> np.ndarray:
        values = self._data.values
        return self._base._finish_draws(draws) if (values == np.rint(values)).all() else draws


def updated(alpha: float, base: Law, observations: np.ndarray) -> Law:
    """The base of the posterior, after at least one observation."""
    n = float(observations.size)
    values, counts = np.unique(observations, return_counts=True)
    if isinstance(base, Discrete):
        law = Discrete._of(*_pooled(base, alpha, values, counts))
        if base._has_integer_draws:
            law._draw_integers()
        return law
    weights = counts.astype(float)
    if isinstance(base, Predictive):  # keep one mixture, however many batches the data came in
        values, weights = _pooled(base._data, alpha * base._shares[1], values, weights)
        alpha, n, base = alpha * base._shares[0], n + alpha * base._shares[1], base._base
    kind = DiscretePredictive if base.discrete else Predictive
    return kind(alpha, base, n, Discrete._of(values, weights))


def _pooled(
    law: Discrete, weight: float, values: np.ndarray, counts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    return merged(np.append(law.values, values), np.append(weight * law.probs, counts))


def _moment_about(law: Law, offset: float, order: int) -> float:
    """E[(X - mean + offset)^order], for an order from 2 to 4."""
    sd = law.std()
    central = [1.0, 0.0, sd * sd]
    if order > 2:
        central.append(times(sd**3, law.skewness()))
    if order > 3:
        central.append(times(sd**4, law.kurtosis() + 3.0))
    return sum(math.comb(order, j) * central[j] * offset ** (order - j) for j in range(order + 1))


def _plain(value: Any) -> Real:
    """Kernels tell floats from arrays by type, so a numpy scalar must become a float."""
    return value if type(value) is np.ndarray else float(value)
