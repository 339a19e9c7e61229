"""A probability and its complement, in whichever form keeps their digits.

A cdf kernel returns one of these, and a quantile kernel is given one. R's four flag settings
are derived here and nowhere else.
"""

from typing import NamedTuple

from distributions._numeric.elementary import (
    LOG_2,
    Mask,
    Real,
    exp,
    expm1,
    log,
    log1m_exp,
    log1p,
    log1p_exp,
    minimum,
    where,
)


class Tails:
    """P(X <= x) and P(X > x). Each form gives `get` and `smaller`; the rest follows."""

    __slots__ = ()

    def get(self, upper: bool, in_logs: bool) -> Real:
        """The upper or the lower tail, or its log."""
        raise NotImplementedError

    def smaller(self) -> SmallTail:
        raise NotImplementedError

    @property
    def lower(self) -> Real:
        return self.get(False, False)

    @property
    def upper(self) -> Real:
        return self.get(True, False)

    @property
    def log_lower(self) -> Real:
        return self.get(False, True)

    @property
    def log_upper(self) -> Real:
        return self.get(True, True)

    @property
    def log_odds(self) -> Real:
        """log(lower / upper)."""
        is_upper, factor, exponent = self.smaller()
        odds = log(factor / (1.0 - factor * exp(exponent))) + exponent
        return where(is_upper, -odds, odds)


class _SmallTail(NamedTuple):
    is_upper: Mask
    factor: Real
    exponent: Real


class SmallTail(_SmallTail, Tails):
    """One tail as factor * exp(exponent), which survives underflow.

    It need not be under 1/2, but its complement is found by subtraction: keep it under 0.97.
    """

    __slots__ = ()

    def get(self, upper: bool, in_logs: bool) -> Real:
        is_upper, factor, exponent = self
        other = is_upper != upper
        if not in_logs:
            return abs(other - factor * exp(exponent))
        if other is False:
            return log(factor) + exponent
        return where(other, log1p(0.0 - factor * exp(exponent)), log(factor) + exponent)

    def smaller(self) -> SmallTail:
        return self

    def mirrored(self, where_to: Mask = True) -> SmallTail:
        """The two tails exchanged."""
        return SmallTail(self.is_upper != where_to, self.factor, self.exponent)

    @property
    def value(self) -> Real:
        return self.factor * exp(self.exponent)

    @property
    def log_value(self) -> Real:
        return log(self.factor) + self.exponent


class _OneTail(NamedTuple):
    value: Real
    is_upper: bool = False
    in_logs: bool = False


class OneTail(_OneTail, Tails):
    """One tail, or its log, on the same side for every element. It is taken as exact."""

    __slots__ = ()

    def get(self, upper: bool, in_logs: bool) -> Real:
        value, is_upper, is_log = self
        if upper == is_upper:
            return value if in_logs == is_log else log(value) if in_logs else exp(value)
        if is_log:
            return log1m_exp(value) if in_logs else 0.0 - expm1(value)
        return log1p(0.0 - value) if in_logs else 1.0 - value

    def smaller(self) -> SmallTail:
        value, is_upper, is_log = self
        if not is_log:
            return SmallTail((value > 0.5) != is_upper, minimum(value, 1.0 - value), 0.0)
        large = value > -LOG_2
        factor = where(large, 0.0 - expm1(value), 1.0)
        return SmallTail(large != is_upper, factor, where(large, 0.0, value))

    @property
    def log_odds(self) -> Real:
        value, is_upper, is_log = self
        odds = value - log(-expm1(value)) if is_log else log(value / (1.0 - value))
        return -odds if is_upper else odds


class _BothTails(NamedTuple):
    below: Real
    above: Real


class BothTails(_BothTails, Tails):
    """The lower and the upper tail, each computed directly."""

    __slots__ = ()

    def get(self, upper: bool, in_logs: bool) -> Real:
        return self.smaller().get(upper, True) if in_logs else self[upper]

    def smaller(self) -> SmallTail:
        return SmallTail(self.above < self.below, minimum(self.below, self.above), 0.0)


class _LogOdds(NamedTuple):
    value: Real


class LogOdds(_LogOdds, Tails):
    """log(lower / upper)."""

    __slots__ = ()

    def get(self, upper: bool, in_logs: bool) -> Real:
        against = self.value if upper else -self.value
        return 0.0 - log1p_exp(against) if in_logs else 1.0 / (1.0 + exp(against))

    def smaller(self) -> SmallTail:
        exponent = -abs(self.value)
        return SmallTail(self.value > 0, 1.0 / (1.0 + exp(exponent)), exponent)

    @property
    def log_odds(self) -> Real:
        return self.value
