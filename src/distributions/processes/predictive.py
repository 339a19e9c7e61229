"""The mean of a Dirichlet process after data: its prior's base, mixed with the observations."""

import math
from collections.abc import Mapping
from functools import cached_property, partial
from types import MappingProxyType
from typing import Any

import numpy as np

from distributions._core.checks import checked_number
from distributions._core.count_tables import TAIL_FUZZ, thresholds
from distributions._core.domains import POSITIVE
from distributions._core.expectations import guarded_partial_mean
from distributions._core.law import DiscreteLaw, Law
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
        alpha = checked_number(alpha, "Predictive: alpha", POSITIVE)
        n = checked_number(n, "Predictive: n", POSITIVE)
        self._values = {f"the base's {name}": value for name, value in base._values.items()}
        self._shape = ()
        self._given = {"alpha": alpha, "base": base, "n": n, "data": data}
        self._base, self._data = base, data
        self._shares = alpha / (alpha + n), n / (alpha + n)

    @property
    def params(self) -> Mapping[str, Any]:
        """The prior's `alpha` and `base`, and the number and empirical law of the observations."""
        return MappingProxyType(self._given)

    def _arguments(self, *values: Real) -> tuple[Real, ...]:
        return self._base._arguments(*values)

    def _mixed(self, prior: Real, seen: Real) -> Real:
        return self._shares[0] * prior + self._shares[1] * seen

    def _support(self, *args: Real) -> tuple[Real, Real]:
        (low, high), (first, last) = self._base._support(*args), self._data._support()
        return minimum(low, first), maximum(high, last)

    def _mass(self, x: Real, *args: Real) -> Real:
        return self._mixed(self._base._guarded_mass(x, *args), self._data._guarded_mass(x))

    def _log_density(self, x: Real, *args: Real) -> Real:
        mass = self._mass(x, *args)
        prior = log(self._shares[0]) + self._base._guarded_density(True, x, *args)
        return where(self._data._guarded_mass(x) > 0, log(mass), prior)

    def _tails(self, x: Real, *args: Real) -> Tails:
        prior, seen = self._base._guarded_tails(x, *args), self._data._guarded_tails(x)
        lower, upper = self._mixed(prior.lower, seen.lower), self._mixed(prior.upper, seen.upper)
        is_upper = upper < lower
        # Beyond the data only the base is left, and its tail may be too small for a double.
        beyond = where(is_upper, seen.upper, seen.lower) == 0
        side, factor, exponent = prior.smaller()
        alone = beyond & (side == is_upper)
        factor = where(alone, self._shares[0] * factor, minimum(lower, upper))
        return SmallTail(is_upper, factor, where(alone, exponent, 0.0))

    def _just_below(self, x: Real, *args: Real) -> Real:
        prior, seen = self._base._just_below(x, *args), self._data._just_below(x)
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

    def _quantile(self, p: Tails, *args: Real) -> Real:
        value, upper, in_logs = p if isinstance(p, OneTail) else (p.log_lower, False, True)
        sign = -1.0 if upper else 1.0

        def reach(x: Real, *args: Real) -> Real:
            return sign * thresholds(self._guarded_tails(x, *args), upper, in_logs)

        if (upper, in_logs) not in self._steps:
            steps = self._evaluate(reach, self._data.values)
            self._steps[upper, in_logs] = np.maximum.accumulate(steps)
        gap = self._steps[upper, in_logs].searchsorted(sign * value)
        x = self._within_gap(p, gap, *args)
        # Taking the data's share from p rounds it, which could carry it past an atom of the base.
        eased = value * (1.0 - sign * TAIL_FUZZ * (-10.0 if in_logs else 10.0))
        if not in_logs:
            eased = where(value > 0.5, value - sign * (EPS + 10 * TAIL_FUZZ * (1 - value)), eased)
        atom = self._within_gap(OneTail(eased, upper, in_logs), gap, *args)
        is_answer = (self._guarded_mass(atom, *args) > 0) & (reach(atom, *args) >= sign * value)
        return where(is_answer, atom, x)

    def _within_gap(self, p: Tails, gap: Any, *args: Real) -> Real:
        """The base's quantile at what the data leave of p, kept between two observations."""
        edges, below, above = self._gaps

        def on_side(upper: bool, log_p: Real, gap: Any, *args: Real) -> Real:
            seen = self._shares[1] * _plain((above if upper else below)[gap])
            left = where(seen > 0, log(maximum(exp(log_p) - seen, 0.0)), log_p)
            rest = OneTail(minimum(left - log(self._shares[0]), 0.0), upper, True)
            # A bounded base can run out short of p, and then the next observation supplies it.
            short = seen - exp(log_p) if upper else exp(log_p) - seen - self._shares[0]
            return where(short > 4 * EPS, INF, self._base._guarded_quantile(rest, *args))

        small = p.smaller()
        sides = partial(on_side, True), partial(on_side, False)
        x = select(small.is_upper, *sides, small.log_value, gap, *args)
        return clip(x, _plain(edges[gap]), _plain(edges[gap + 1]))

    def _draw(self, rng: np.random.Generator, n: int, *args: Real) -> Real:
        draws = self._data._draw(rng, n)
        is_new = rng.random(n) < self._shares[0]
        draws[is_new] = self._base.rvs(int(is_new.sum()), rng=rng)
        return draws

    def _mean(self, *args: Real) -> Real:
        return self._mixed(self._base.mean(), self._data.mean())

    def _central_moment(self, order: int) -> float:
        """Each part's moments about its own mean, moved to the mixture's."""
        apart = self._base.mean() - self._data.mean()
        return self._mixed(
            _moment_about(self._base, self._shares[1] * apart, order),
            _moment_about(self._data, -self._shares[0] * apart, order),
        )

    def _var(self, *args: Real) -> Real:
        return self._central_moment(2) if math.isfinite(self._base.var()) else self._base.var()

    def _skewness(self, *args: Real) -> Real:
        if not math.isfinite(self._base.var()):
            return self._base.skewness()
        return self._central_moment(3) / self._central_moment(2) ** 1.5

    def _kurtosis(self, *args: Real) -> Real:
        if not math.isfinite(self._base.var()) or self._base.kurtosis() == INF:
            return self._base.kurtosis()
        return self._central_moment(4) / self._central_moment(2) ** 2 - 3.0

    def _partial_mean(self, x: Real, upper: bool, *args: Real) -> Real:
        prior = guarded_partial_mean(self._base, upper, x, *args)
        return self._mixed(prior, guarded_partial_mean(self._data, upper, x))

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
