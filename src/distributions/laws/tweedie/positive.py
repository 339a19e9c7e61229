"""Powers between 1 and 2, given that Y > 0: which sum gives each tail, and where searches start."""

import numpy as np

from distributions._core.continuous import ContinuousLaw
from distributions._numeric.elementary import (
    HUGE,
    INF,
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
from distributions._numeric.regions import first_argument, select
from distributions._numeric.tails import OneTail, SmallTail, Tails
from distributions.laws.poisson import Poisson
from distributions.laws.tweedie import circle, mixture, polynomials
from distributions.laws.tweedie.density import log_density
from distributions.laws.tweedie.saddle import Saddle, jump_rate, jump_scale, jump_shape, saddle_at
from distributions.special.gamma import gamma_guess

# The polynomial's rounding error grows with its exponent, and again when an upper tail is found
# by subtraction. These are the losses allowed, in epsilons: for a user's value, and for a table's.
DIRECT_LOSS, TABLE_LOSS = 1000.0, 30.0


def bounded_rate(mu: Real, phi: Real, power: Real) -> Real:
    """The Poisson rate, kept where its log and its reciprocal are finite."""
    return clip(jump_rate(mu, phi, power), 1e-307, HUGE)


def positive_tail(x: Real, mu: Real, phi: Real, power: Real, loss: float) -> SmallTail:
    """P(0 < Y <= x) or P(Y > x), whichever is well short of P(Y > 0)."""

    def wide(saddle: Saddle, x: Real, rate: Real, scale: Real, power: Real) -> SmallTail:
        args = saddle, x, rate, scale, power
        if type(power) is np.ndarray:
            return _by_mixture(*args)
        is_upper = saddle.offset + log(-expm1(-rate)) > 0
        hopeful = (saddle.offset < 0) | (saddle.fall < log(loss) - 2.0)
        few = polynomials.applies(saddle.count, power) & (
            rate + x / scale < polynomials.MOST_EXPONENT
        )
        tail = select(few & hopeful, _by_polynomial, _unsure, is_upper, loss, *args)
        return select(tail.factor > 0, first_argument, _without_subtraction, tail, *args)

    saddle = saddle_at(x, mu, phi, power)
    args = saddle, x, bounded_rate(mu, phi, power), jump_scale(mu, phi, power), power
    return select(circle.applies(saddle.count, power), _by_circle, wide, *args)


def _unsure(is_upper: Mask, *_: object) -> SmallTail:
    return SmallTail(is_upper, 0.0, 0.0)


def _by_polynomial(
    _: Mask, loss: float, saddle: Saddle, x: Real, rate: Real, scale: Real, power: float
) -> SmallTail:
    """The smaller tail, or 0 where underflow or subtraction has spoilt it."""
    z, positive = x / scale, -expm1(-rate)
    lower = polynomials.lower_tail(saddle.count, z, rate, power)
    upper = positive - lower
    is_upper = upper < lower
    sure = where(is_upper, upper * loss > positive * (rate + z + 4.0), lower > 1e-200)
    return SmallTail(is_upper, where(sure, minimum(lower, upper), 0.0), 0.0)


def _without_subtraction(
    side: SmallTail, saddle: Saddle, x: Real, rate: Real, scale: Real, power: float
) -> SmallTail:
    reach = polynomials.upper_reach(saddle.count, x / scale, power)
    args = reach, saddle, x, rate, scale, power
    smooth = side.is_upper & (reach > 0)
    return select(smooth, _by_quadrature, lambda _, *args: _by_mixture(*args), *args)


def _by_quadrature(
    reach: Real, saddle: Saddle, x: Real, rate: Real, scale: Real, power: float
) -> SmallTail:
    area = polynomials.upper_tail(saddle.count, x / scale, reach, power)
    return SmallTail(True, area, -saddle.fall)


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
        return log_density(x, *args) - log1m_exp(-bounded_rate(*args))

    def _tails(self, x: Real, mu: Real, phi: Real, power: Real) -> Tails:
        is_upper, factor, exponent = positive_tail(x, mu, phi, power, self._loss)
        return SmallTail(is_upper, factor / -expm1(-bounded_rate(mu, phi, power)), exponent)

    def _guess(self, p: Tails, mu: Real, phi: Real, power: Real) -> Real:
        # Near power 1 each number of jumps has its own peak, if the rate is low enough.
        separate = (power < 1.1) & (bounded_rate(mu, phi, power) * (power - 1.0) < 0.15)
        return select(separate, _guess_within_peak, _guess_by_moments, p, mu, phi, power)


def _guess_by_moments(p: Tails, mu: Real, phi: Real, power: Real) -> Real:
    """The quantile of the gamma with the positive part's mean and variance."""
    rate = bounded_rate(mu, phi, power)
    positive = -expm1(-rate)
    spread = positive / rate / jump_shape(power) + maximum(positive / rate - exp(-rate), 0.0)
    return gamma_guess(p.log_odds, 1.0 / spread) * spread * (mu / positive)


def _guess_within_peak(p: Tails, mu: Real, phi: Real, power: Real) -> Real:
    """The Poisson quantile picks the number of jumps; what is left of p, the place in its gamma."""
    rate = bounded_rate(mu, phi, power)
    beyond = OneTail(p.log_upper + log1m_exp(-rate), True, True)
    jumps = maximum(_POISSON._guarded_quantile(beyond, rate), 1.0)
    log_mass, after = _POISSON._log_density(jumps, rate), _POISSON._tails(jumps, rate).log_upper
    above = clip(exp(beyond.value - log_mass) - exp(after - log_mass), 1e-9, 1.0 - 1e-9)
    in_first = p.log_lower + log1m_exp(-rate) - log_mass
    odds = where((jumps == 1) & (in_first < -1), in_first, log1p(-above)) - log(above)
    return gamma_guess(odds, jumps * jump_shape(power)) * jump_scale(mu, phi, power)


_POISSON = Poisson(1.0)
QUICK_PART, QUIET_PART = PositivePart(DIRECT_LOSS), PositivePart(TABLE_LOSS)
