"""Powers between 1 and 2: a Poisson number of gamma jumps, summed."""

import numpy as np

from distributions._core.continuous import ContinuousLaw
from distributions._core.shortcuts import Shortcut, sample_of
from distributions._core.tabulation import quantile_table
from distributions._numeric.blocks import BLOCK
from distributions._numeric.elementary import (
    EPS,
    INF,
    LOG_2,
    TINY,
    Mask,
    Real,
    exp,
    expm1,
    log,
    log1m_exp,
    maximum,
    where,
)
from distributions._numeric.regions import first_argument, select, subset
from distributions._numeric.tails import LogOdds, OneTail, SmallTail, Tails
from distributions.laws.poisson import Poisson, poisson_variates
from distributions.laws.tweedie import circle, mixture
from distributions.laws.tweedie.density import log_density
from distributions.laws.tweedie.positive import (
    DIRECT_LOSS,
    QUICK_PART,
    QUIET_PART,
    TABLE_LOSS,
    bounded_rate,
    positive_tail,
)
from distributions.laws.tweedie.saddle import (
    LEAST_DRAW,
    Saddle,
    jump_rate,
    jump_scale,
    jump_shape,
    saddle_at,
)
from distributions.special.variates import gamma_variates

_INVERSION_FROM = 300_000  # this many positive draws repay a table of quantiles


class CompoundPoisson(ContinuousLaw):
    """The atom at zero and the positive part, as kernels in (mu, phi, power)."""

    _atom_at_low = True

    def __init__(self, loss: float = DIRECT_LOSS) -> None:
        self._loss = loss

    def _support(self, *args: Real) -> tuple[Real, Real]:
        return 0.0, INF

    def _log_density(self, x: Real, *args: Real) -> Real:
        return log_density(x, *args)

    def _mass(self, x: Real, *args: Real) -> Real:
        return where(x == 0, exp(-jump_rate(*args)), 0.0)

    def _tails(self, x: Real, *args: Real) -> Tails:
        return select(x > 0, self._with_atom, lambda x, *args: _atom(bounded_rate(*args)), x, *args)

    def _with_atom(self, x: Real, mu: Real, phi: Real, power: Real) -> SmallTail:
        rate = bounded_rate(mu, phi, power)
        tail = positive_tail(x, mu, phi, power, self._loss)
        return select(tail.is_upper, first_argument, _add_atom, tail, rate)

    def _quantile(self, p: Tails, *args: Real) -> Real:
        odds = _positive_odds(p, jump_rate(*args))
        return select(odds > -INF, QUICK_PART._search, lambda *_: 0.0, LogOdds(odds), *args)

    def _draw(self, rng: np.random.Generator, n: int, mu: Real, phi: Real, power: Real) -> Real:
        rate = bounded_rate(mu, phi, power)
        return _total_of_jumps(rng, poisson_variates(rng, n, rate), rate, mu, power)

    def _partial_mean(self, x: Real, upper: bool, mu: Real, phi: Real, power: Real) -> Real:
        share = select(x > 0, _biased_tails, lambda *_: OneTail(0.0), x, mu, phi, power)
        return mu * share.get(upper, False)

    def _cdf_shortcut(
        self, upper: bool, in_logs: bool, x: np.ndarray, *args: float
    ) -> Shortcut | None:
        if not _repays_table(x.size, *args):
            return None
        table = ContinuousLaw._cdf_shortcut(CompoundPoisson(TABLE_LOSS), upper, in_logs, x, *args)
        at_zero = _atom(bounded_rate(*args)).get(upper, in_logs)
        return None if table is None else lambda x: _apart(x != 0, table, x, at_zero)

    def _ppf_shortcut(
        self, upper: bool, in_logs: bool, p: np.ndarray, *args: float
    ) -> Shortcut | None:
        if not _repays_table(p.size, *args):
            return None
        rate = jump_rate(*args)
        seen = np.sort(_positive_odds(OneTail(sample_of(p), upper, in_logs), rate))
        table = quantile_table(QUIET_PART, seen, int(p.size * np.isfinite(seen).mean()), *args)
        if table is None:
            return None

        def past_atom(p: np.ndarray) -> np.ndarray:
            return table(_odds_past_atom(OneTail(p, upper, in_logs), rate))

        def quantiles(p: np.ndarray) -> np.ndarray:
            valid = p <= 0 if in_logs else (p >= 0) & (p <= 1)
            is_zero = valid & _within_atom(OneTail(p, upper, in_logs), rate)
            return _apart(~is_zero, past_atom, p, 0.0)

        return quantiles

    def _tabulated_draws(self, rng: np.random.Generator, n: int, *args: float) -> np.ndarray | None:
        mu, _, power = args
        rate = bounded_rate(*args)
        positive = -expm1(-rate)
        # Near power 1 the quantiles climb in steps, which a table follows badly.
        smooth = power > 1.15 or rate * (power - 1.0) > 2
        if smooth and n * positive > _INVERSION_FROM and positive > 0.4:
            draws = QUIET_PART._tabulated_draws(rng, n, *args)
            if draws is not None:
                for start in range(0, n, BLOCK):
                    block = draws[start : start + BLOCK]
                    np.maximum(block, LEAST_DRAW, out=block)
                    if positive < 1:
                        block *= rng.random(block.size) < positive
                return draws
        counts = Poisson(rate).rvs(n, rng=rng)
        draws = counts.view(float)  # in place, block by block, to spare memory
        for start in range(0, n, BLOCK):
            jumps = counts[start : start + BLOCK]
            draws[start : start + BLOCK] = _total_of_jumps(rng, jumps, rate, mu, power)
        return draws


def _total_of_jumps(
    rng: np.random.Generator, counts: np.ndarray, rate: Real, mu: Real, power: Real
) -> np.ndarray:
    """The sum of each count of jumps, which is one gamma draw."""
    some = (counts > 0).nonzero()[0]
    shape = jump_shape(subset(power, some))
    totals = np.zeros(counts.size)
    jumps = gamma_variates(rng, some.size, counts[some] * shape)
    totals[some] = np.maximum(jumps * (subset(mu / rate, some) / shape), LEAST_DRAW)
    return totals


def _repays_table(size: int, mu: float, phi: float, power: float) -> bool:
    """Zeros cost little, and near power 1 a table needs many cells to follow the ripples."""
    return size * -expm1(-bounded_rate(mu, phi, power)) > (1200 if power > 1.15 else 8000)


def _apart(wanted: np.ndarray, table: Shortcut, x: np.ndarray, otherwise: float) -> np.ndarray:
    """The table's values where they are wanted, and one constant elsewhere."""
    return select(wanted, table, lambda x: np.full(x.size, otherwise), x)


def _atom(rate: Real) -> SmallTail:
    return OneTail(-rate, False, True).smaller()


def _add_atom(lower: SmallTail, rate: Real) -> SmallTail:
    """The tails of Y, from P(0 < Y <= x)."""
    top = maximum(lower.exponent, -rate)
    factor = lower.factor * exp(lower.exponent - top) + exp(-rate - top)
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
        rate, shape, scale = (
            bounded_rate(mu, phi, power),
            jump_shape(power),
            jump_scale(mu, phi, power),
        )
        is_upper = x > mu + (1.0 + shape) * scale  # the mean of the weighted law
        log_tail = mixture.log_tail(is_upper, True, x, saddle.count, rate, shape, scale)
        return SmallTail(is_upper, 1.0, log_tail)

    def by_circle(saddle: Saddle, x: Real, mu: Real, phi: Real, power: Real) -> SmallTail:
        return circle.tails(saddle, power, biased=True)

    saddle = saddle_at(x, mu, phi, power)
    narrow = circle.applies(saddle.count, power)
    return select(narrow, by_circle, by_mixture, saddle, x, mu, phi, power)
