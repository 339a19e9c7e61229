"""Powers between 1 and 2: a Poisson number of gamma jumps, summed."""

from __future__ import annotations

import numpy as np

from distributions._core.continuous import ContinuousLaw
from distributions._core.shortcuts import Shortcut, sample_of
from distributions._core.tabulation import quantile_table
from distributions._numeric.blocks import BLOCK
from distributions._numeric.elementary import (
    EPS,
    HUGE,
    INF,
    LOG_2,
    TINY,
    Mask,
    Real,
    clip,
    exp,
    expm1,
    log,
    log1m_exp,
    log1p,
    maximum,
    minimum,
    where,
)
from distributions._numeric.regions import first_argument, select, subset
from distributions._numeric.tails import LogOdds, OneTail, SmallTail, Tails
from distributions.laws.poisson import Poisson, poisson_variates
from distributions.laws.tweedie import circle, mixture, polynomials
from distributions.laws.tweedie.density import log_density, positive_log_density
from distributions.laws.tweedie.saddle import Saddle, jump_rate, jump_scale, jump_shape, saddle_at
from distributions.special.gamma import gamma_guess
from distributions.special.variates import gamma_variates

# The polynomial's rounding error grows with its exponent, and again when an upper tail is found
# by subtraction. These are the losses allowed, in epsilons: for a user's value, and for a table's.
_DIRECT_LOSS, _TABLE_LOSS = 1000.0, 30.0
_LEAST = 5e-324  # a positive draw that underflows must not pass for the atom
_INVERSION_FROM = 300_000  # this many positive draws repay a table of quantiles


def _rate(mu: Real, phi: Real, power: Real) -> Real:
    """The Poisson rate, kept where its log and its reciprocal are finite."""
    return clip(jump_rate(mu, phi, power), 1e-307, HUGE)


def positive_tail(x: Real, mu: Real, phi: Real, power: Real, loss: float) -> SmallTail:
    """P(0 < Y <= x) or P(Y > x), whichever is well short of P(Y > 0)."""

    def wide(saddle: Saddle, x: Real, rate: Real, scale: Real, power: Real) -> SmallTail:
        few = polynomials.applies(saddle.count, power)
        if few is not False:
            few = few & (rate + x / scale < min(polynomials.MOST_EXPONENT, loss - 4.0))
            few = few & ((saddle.offset < 0) | (saddle.fall < log(loss) - 2.0))
        return select(few, by_polynomial, _by_mixture, saddle, x, rate, scale, power)

    def by_polynomial(saddle: Saddle, x: Real, rate: Real, scale: Real, power: float) -> SmallTail:
        z, positive = x / scale, -expm1(-rate)
        lower = polynomials.lower_tail(saddle.count, z, rate, power)
        upper = positive - lower
        sure = (lower > 1e-200) & (upper * loss > positive * (rate + z + 4.0))
        tail = SmallTail(upper < lower, minimum(lower, upper), 0.0)
        rest = saddle, x, rate, scale, power
        return select(sure, first_argument, lambda _, *rest: _by_mixture(*rest), tail, *rest)

    saddle = saddle_at(x, mu, phi, power)
    args = saddle, x, _rate(mu, phi, power), jump_scale(mu, phi, power), power
    return select(circle.applies(saddle.count, power), _by_circle, wide, *args)


def _by_circle(saddle: Saddle, x: Real, rate: Real, scale: Real, power: Real) -> SmallTail:
    is_upper, factor, exponent = circle.tails(saddle, power)
    # The atom over exp(-fall), in a form where nothing cancels.
    atom = exp(saddle.count * (jump_shape(power) * expm1((power - 1.0) * saddle.offset) - 1.0))
    return SmallTail(is_upper, where(is_upper, factor, factor - atom), exponent)


def _by_mixture(saddle: Saddle, x: Real, rate: Real, scale: Real, power: Real) -> SmallTail:
    """Sum the side that the mean of the positive part suggests, then the other if need be."""
    positive = -expm1(-rate)
    is_upper = saddle.offset + log(positive) > 0
    args = x, saddle.count, rate, jump_shape(power), scale
    first = SmallTail(is_upper, 1.0, mixture.log_tail(is_upper, False, *args))

    def upper(_: SmallTail, *args: Real) -> SmallTail:
        return SmallTail(True, 1.0, mixture.log_tail(True, False, *args))

    return select(exp(first.exponent) > 0.9 * positive, upper, first_argument, first, *args)


class PositivePart(ContinuousLaw):
    """Y given Y > 0. Its log odds are smooth along log x, as searches and tables need."""

    def __init__(self, loss: float) -> None:
        self._loss = loss

    def _support(self, *args: Real) -> tuple[Real, Real]:
        return 0.0, INF

    def _log_density(self, x: Real, *args: Real) -> Real:
        return positive_log_density(x, *args) - log1m_exp(-_rate(*args))

    def _tails(self, x: Real, mu: Real, phi: Real, power: Real) -> Tails:
        is_upper, factor, exponent = positive_tail(x, mu, phi, power, self._loss)
        return SmallTail(is_upper, factor / -expm1(-_rate(mu, phi, power)), exponent)

    def _guess(self, p: Tails, mu: Real, phi: Real, power: Real) -> Real:
        # Near power 1 each number of jumps has its own peak, if the rate is low enough.
        separate = (power < 1.1) & (_rate(mu, phi, power) * (power - 1.0) < 0.15)
        return select(separate, _guess_within_peak, _guess_by_moments, p, mu, phi, power)


def _guess_by_moments(p: Tails, mu: Real, phi: Real, power: Real) -> Real:
    """The quantile of the gamma with the positive part's mean and variance."""
    rate = _rate(mu, phi, power)
    positive = -expm1(-rate)
    spread = positive / rate / jump_shape(power) + maximum(positive / rate - exp(-rate), 0.0)
    return gamma_guess(p.log_odds, 1.0 / spread) * spread * (mu / positive)


def _guess_within_peak(p: Tails, mu: Real, phi: Real, power: Real) -> Real:
    """The Poisson quantile picks the number of jumps; what is left of p, the place in its gamma."""
    rate = _rate(mu, phi, power)
    beyond = OneTail(p.log_upper + log1m_exp(-rate), True, True)
    jumps = maximum(_POISSON._guarded_quantile(beyond, rate), 1.0)
    log_mass, after = _POISSON._log_density(jumps, rate), _POISSON._tails(jumps, rate).log_upper
    above = clip(exp(beyond.value - log_mass) - exp(after - log_mass), 1e-9, 1.0 - 1e-9)
    in_first = p.log_lower + log1m_exp(-rate) - log_mass
    odds = where((jumps == 1) & (in_first < -1), in_first, log1p(-above)) - log(above)
    return gamma_guess(odds, jumps * jump_shape(power)) * jump_scale(mu, phi, power)


_POISSON = Poisson(1.0)
_QUICK_PART, _QUIET_PART = PositivePart(_DIRECT_LOSS), PositivePart(_TABLE_LOSS)


class CompoundPoisson(ContinuousLaw):
    """The atom at zero and the positive part, as kernels in (mu, phi, power)."""

    _atom_at_low = True

    def __init__(self, loss: float = _DIRECT_LOSS) -> None:
        self._loss = loss

    def _support(self, *args: Real) -> tuple[Real, Real]:
        return 0.0, INF

    def _log_density(self, x: Real, *args: Real) -> Real:
        return log_density(x, *args)

    def _mass(self, x: Real, *args: Real) -> Real:
        return where(x == 0, exp(-jump_rate(*args)), 0.0)

    def _tails(self, x: Real, *args: Real) -> Tails:
        return select(x > 0, self._with_atom, lambda x, *args: _atom(jump_rate(*args)), x, *args)

    def _with_atom(self, x: Real, mu: Real, phi: Real, power: Real) -> SmallTail:
        rate = _rate(mu, phi, power)
        tail = positive_tail(x, mu, phi, power, self._loss)
        return select(tail.is_upper, first_argument, _add_atom, tail, rate)

    def _quantile(self, p: Tails, *args: Real) -> Real:
        odds = _positive_odds(p, jump_rate(*args))
        return select(odds > -INF, _QUICK_PART._search, lambda *_: 0.0, LogOdds(odds), *args)

    def _draw(self, rng: np.random.Generator, n: int, mu: Real, phi: Real, power: Real) -> Real:
        rate = _rate(mu, phi, power)
        return _total_of_jumps(rng, poisson_variates(rng, n, rate), rate, mu, power)

    def _partial_mean(self, x: Real, upper: bool, mu: Real, phi: Real, power: Real) -> Real:
        share = select(x > 0, _biased_tails, lambda *_: OneTail(0.0), x, mu, phi, power)
        return mu * share.get(upper, False)

    def _cdf_shortcut(
        self, upper: bool, in_logs: bool, x: np.ndarray, *args: float
    ) -> Shortcut | None:
        table = ContinuousLaw._cdf_shortcut(CompoundPoisson(_TABLE_LOSS), upper, in_logs, x, *args)
        at_zero = _atom(jump_rate(*args)).get(upper, in_logs)
        return table and (lambda x: _apart(x != 0, table, x, at_zero))

    def _ppf_shortcut(
        self, upper: bool, in_logs: bool, p: np.ndarray, *args: float
    ) -> Shortcut | None:
        rate = jump_rate(*args)
        seen = np.sort(_positive_odds(OneTail(sample_of(p), upper, in_logs), rate))
        table = quantile_table(_QUIET_PART, seen, int(p.size * np.isfinite(seen).mean()), *args)

        def quantiles(p: np.ndarray) -> np.ndarray:
            valid = p <= 0 if in_logs else (p >= 0) & (p <= 1)
            return _apart(
                ~(valid & _within_atom(OneTail(p, upper, in_logs), rate)),
                lambda p: table(_odds_past_atom(OneTail(p, upper, in_logs), rate)),  # type: ignore[misc]
                p,
                0.0,
            )

        return table and quantiles

    def _tabulated_draws(self, rng: np.random.Generator, n: int, *args: float) -> np.ndarray | None:
        mu, _, power = args
        rate = _rate(*args)
        positive = -expm1(-rate)
        # Near power 1 the quantiles climb in steps, which a table follows badly.
        smooth = power > 1.15 or rate * (power - 1.0) > 2
        if smooth and n * positive > _INVERSION_FROM and positive > 0.4:
            draws = _QUIET_PART._tabulated_draws(rng, n, *args)
            if draws is not None:
                for start in range(0, n, BLOCK):
                    block = draws[start : start + BLOCK]
                    np.maximum(block, _LEAST, out=block)
                    if positive < 1:
                        block *= rng.random(block.size) < positive
                return draws
        counts = Poisson(rate).rvs(n, rng=rng)
        draws = counts.view(float)  # in place, block by block, to spare memory
        for start in range(0, n, BLOCK):
            jumps = counts[start : start + BLOCK]
            draws[start : start + BLOCK] = _total_of_jumps(rng, jumps, rate, mu, power)
        return draws


def _apart(wanted: np.ndarray, table: Shortcut, x: np.ndarray, otherwise: float) -> np.ndarray:
    """The table's values where they are wanted, and one constant elsewhere."""
    return select(wanted, table, lambda x: np.full(x.size, otherwise), x)


def _atom(rate: Real) -> SmallTail:
    return OneTail(-rate, False, True).smaller()


def _add_atom(lower: SmallTail, rate: Real) -> SmallTail:
    """The tails of Y, from P(0 < Y <= x)."""
    top = maximum(lower.exponent, -rate)
    factor = lower.factor * exp(lower.exponent - top) + exp(-rate - top)
    # The quick sums have no exponent; if the atom underflows beside them, it is negligible.
    is_upper = factor * exp(top) > 0.9
    upper = -expm1(-rate) - lower.value
    return SmallTail(is_upper, where(is_upper, upper, factor), where(is_upper, 0.0, top))


def _within_atom(p: Tails, rate: Real) -> Mask:
    """Whether the quantile is 0. The zero mass counts as within, however it was rounded."""
    atom = _atom(rate * (1.0 - 2.0 * EPS))
    if not isinstance(p, OneTail):
        return p.log_odds <= atom.log_odds
    edge = atom.get(p.is_upper, p.in_logs)
    if p.is_upper:
        return p.value >= edge
    return p.value <= (edge if p.in_logs else edge * (1.0 + EPS))


def _odds_past_atom(p: Tails, rate: Real) -> Real:
    """log((P(Y <= x) - P(Y = 0)) / P(Y > x)), from whichever tail of the atom is smaller."""

    def from_below(p: Tails, rate: Real) -> Real:
        return p.log_odds + log(-expm1(-maximum(rate + p.log_lower, TINY)))

    def from_above(p: Tails, rate: Real) -> Real:
        gap = maximum(log1m_exp(-rate) - p.log_upper, TINY)
        return gap + log(-expm1(-gap))

    return select(rate > LOG_2, from_below, from_above, p, rate)


def _positive_odds(p: Tails, rate: Real) -> Real:
    return where(_within_atom(p, rate), -INF, _odds_past_atom(p, rate))


def _biased_tails(x: Real, mu: Real, phi: Real, power: Real) -> Tails:
    """The tails of the law weighted by Y / mu."""

    def by_mixture(saddle: Saddle, x: Real, mu: Real, phi: Real, power: Real) -> SmallTail:
        rate, shape, scale = _rate(mu, phi, power), jump_shape(power), jump_scale(mu, phi, power)
        is_upper = x > mu + (1.0 + shape) * scale  # the mean of the weighted law
        log_tail = mixture.log_tail(is_upper, True, x, saddle.count, rate, shape, scale)
        return SmallTail(is_upper, 1.0, log_tail)

    def by_circle(saddle: Saddle, x: Real, mu: Real, phi: Real, power: Real) -> SmallTail:
        return circle.tails(saddle, power, biased=True)

    saddle = saddle_at(x, mu, phi, power)
    narrow = circle.applies(saddle.count, power)
    return select(narrow, by_circle, by_mixture, saddle, x, mu, phi, power)


def _total_of_jumps(
    rng: np.random.Generator, counts: np.ndarray, rate: Real, mu: Real, power: Real
) -> np.ndarray:
    """The sum of each count of jumps, which is one gamma draw."""
    some = (counts > 0).nonzero()[0]
    shape = jump_shape(subset(power, some))
    totals = np.zeros(counts.size)
    jumps = gamma_variates(rng, some.size, counts[some] * shape)
    totals[some] = np.maximum(jumps * (subset(mu / rate, some) / shape), _LEAST)
    return totals
