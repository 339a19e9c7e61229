"""The quantile of a count law: confirm a guess, correct it, or search from it."""

from functools import partial
from typing import TYPE_CHECKING

from distributions._numeric.elementary import (
    EPS,
    INF,
    Mask,
    Real,
    anywhere,
    both,
    clip,
    everywhere,
    exp,
    floor,
    minimum,
    negate,
    nextafter,
    where,
)
from distributions._numeric.regions import select, where_possible
from distributions._numeric.roots import least_integer
from distributions._numeric.tails import OneTail, Tails

if TYPE_CHECKING:
    from distributions._core.count import CountLaw

_STEPS, _JUMPS = 12, 2  # corrections to a guess, before the search takes over
_DOUBT = 1e-9  # a p this near to a jump of the cdf, relatively, is left to the search

# A count k, cdf(k) - p, the mass at k, and a margin for rounding in those two. It is the quantile
# if the second lies between 0 and the third.
type _Trial = tuple[Real, Real, Real, Real]


def from_guess(law: CountLaw, guess: Real, p: Tails, *args: Real, jumps: int = _JUMPS) -> Real:
    """A good guess is usually right, and one tail and one mass can show that."""
    low, high = law._support(*args)
    k = floor(clip(guess, low, nextafter(high, -INF)))
    if anywhere(k != k):
        k = where(k == k, k, where(low > -INF, low, minimum(high - 1.0, 0.0)))
    tails, mass = law._tails_and_mass(k, *args)
    is_upper, factor, exponent = tails.smaller()
    small = factor * exp(exponent)
    excess = where(is_upper, p.upper - small, small - p.lower)
    margin = _DOUBT * small + 2 * EPS  # p may be 1 - small, rounded
    return _settle((k, excess, mass, margin), law, _STEPS, jumps, p, *args)


def _settle(trial: _Trial, *rest: Real) -> Real:
    k, excess, mass, margin = trial
    right = (excess > margin) & (excess < mass - margin)
    return k if right is True else select(right, lambda trial, *_: trial[0], _correct, trial, *rest)


def _correct(trial: _Trial, law: CountLaw, steps: int, *rest: Real) -> Real:
    k, excess, mass, margin = trial
    miss = abs(excess - 0.5 * mass)
    near = (miss > 0.5 * mass + margin) & (miss < steps * mass) & (abs(k) < 2.0**52)
    return where_possible(both(law._has_mass_ratio(), near), _step, _jump, trial, law, steps, *rest)


def _step(trial: _Trial, law: CountLaw, steps: int, jumps: int, p: Tails, *args: Real) -> Real:
    """To the next count, whose mass follows from this one's."""
    k, excess, mass, margin = trial
    up = excess < 0
    ratio = law._mass_ratio(k - negate(up), *args)
    moved = where(up, mass * ratio, mass / ratio)
    excess = excess + where(up, moved, -mass)
    trial = (k + (2.0 * up - 1.0), excess, moved, margin + _DOUBT * moved)
    return _settle(trial, law, steps - 1, jumps, p, *args)


def _jump(trial: _Trial, law: CountLaw, steps: int, jumps: int, p: Tails, *args: Real) -> Real:
    """By Newton's method, or failing that by strides and halving."""
    k, excess, mass, margin = trial
    if jumps and everywhere((abs(excess) < 1e6 * mass) & (mass > margin)):
        return from_guess(law, k + 1.0 - excess / mass, p, *args, jumps=jumps - 1)
    if not isinstance(p, OneTail):
        p = OneTail(p.log_lower, False, True)
    start = k + where(excess < 0, 1.0, -1.0)
    return least_integer(partial(_reaches, law), start, *law._support(*args), p, *args)


def _reaches(law: CountLaw, k: Real, p: OneTail, *args: Real) -> Mask:
    threshold = law._threshold(p.is_upper, p.in_logs, k, *args)
    return threshold <= p.value if p.is_upper else threshold >= p.value
