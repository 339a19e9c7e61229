"""The kernels of a truncated law, written in those of the law beneath it."""

from functools import partial
from typing import ClassVar, NamedTuple

import numpy as np

from distributions._core import excess, expectations
from distributions._core.continuous import ContinuousLaw
from distributions._core.count import CountLaw
from distributions._core.law import Law
from distributions._core.streams import uniforms
from distributions._numeric.axes import Axis, Line, axis_for
from distributions._numeric.blocks import blockwise, on_floats, quietly
from distributions._numeric.elementary import (
    INF,
    LOG_2,
    NAN,
    TINY,
    Mask,
    Real,
    anywhere,
    clip,
    everywhere,
    exp,
    log,
    log_add,
    maximum,
    minimum,
    where,
)
from distributions._numeric.regions import first_argument, select
from distributions._numeric.roots import solve_increasing
from distributions._numeric.tails import LogOdds, OneTail, SmallTail, Tails
from distributions.laws.truncated.differences import CANCELS, Edge, log_between, log_over_one_panel

_PARTS = "low", "left", "below left", "above left", "high", "below high", "above high", "mass"
_NAMES = [f"the window's {part}" for part in _PARTS]
OWN = len(_NAMES)  # a window's kernels take this many arguments before those of the base law
_DISTANT = 10.0  # a bound this many times the size of a typical value is far from the law's body


class Window(Law):
    """The part of the law `_base` between two bounds."""

    _base: Law

    def _open(self, base: Law, lower: Real, upper: Real) -> Mask:
        """Set `_base` and the kernels' arguments, and say where the window has any mass."""
        raise NotImplementedError


class _Frame(NamedTuple):
    """The kernels' arguments, by name. The window is [low, right.x], or (left.x, right.x]."""

    low: Real
    left: Edge
    right: Edge
    log_mass: Real
    args: tuple[Real, ...]


def _frame(args: tuple[Real, ...]) -> _Frame:
    return _Frame(args[0], Edge(*args[1:4]), Edge(*args[4:7]), args[7], args[OWN:])


class Conditioned(Window):
    """A window that divides differences of the base law's tails by its mass, all in logs."""

    def _open(self, base: Law, lower: Real, upper: Real) -> Mask:
        self._base = base
        least, most = base.support()
        if not anywhere(least == most):
            self.__dict__["_point_density"] = 1.0  # a window of one point holds an atom
        low, high = self._ends(lower, upper, least, most)
        before = base._evaluate(base._just_below, low)
        left, right = _edge(base, before), _edge(base, high)

        def log_mass(*given: Real) -> Real:
            args = base._arguments(*given[6:])
            return log_between(base, Edge(*given[:3]), Edge(*given[3:6]), *args)

        given = *left, *right, *base._values.values()
        mass = blockwise(log_mass, *given) if self._shape else on_floats(log_mass, *given)
        self._values = dict(zip(_NAMES, (low, *left, *right, mass)))
        self._values |= {f"the law's {name}": value for name, value in base._values.items()}
        return (low <= high) & (mass > -INF)

    def _ends(self, lower: Real, upper: Real, least: Real, most: Real) -> tuple[Real, Real]:
        return maximum(lower, least), minimum(upper, most)

    def _arguments(self, *values: Real) -> tuple[Real, ...]:
        return *values[:OWN], *self._base._arguments(*values[OWN:])

    def _support(self, *args: Real) -> tuple[Real, Real]:
        return args[0], args[4]  # as in `_frame`, at less cost

    def _just_below(self, x: Real, *args: Real) -> Real:
        return self._base._just_below(x, *args[OWN:])

    def _log_density(self, x: Real, *args: Real) -> Real:
        return self._base._log_density(x, *args[OWN:]) - args[7]

    def _tails(self, x: Real, *args: Real) -> Tails:
        _, left, right, log_mass, args = _frame(args)
        tails = self._base._tails(x, *args)
        here = Edge(x, tails.log_lower, tails.log_upper)
        below = log_between(self._base, left, here, *args)
        above = log_between(self._base, here, right, *args)
        return SmallTail(above < below, 1.0, minimum(minimum(below, above) - log_mass, -LOG_2))

    def _guess(self, p: Tails, *args: Real) -> Real:
        return self._base_quantile(p, _frame(args))[0]

    def _base_quantile(self, p: Tails, frame: _Frame) -> tuple[Real, Real]:
        """The base law's quantile at the same place, and the log of its smaller tail there."""
        low, left, right, log_mass, args = frame
        below = log_add(left.below, p.log_lower + log_mass)
        above = log_add(right.above, p.log_upper + log_mass)
        return clip(self._quantile_at(below, above, *args), low, right.x), minimum(below, above)

    def _quantile_at(self, below: Real, above: Real, *args: Real) -> Real:
        """The base law's quantile, from the smaller of these two log tails."""

        def quantile(upper: bool, logs: Real, *args: Real) -> Real:
            return self._base._guarded_quantile(OneTail(logs, upper, True), *args)

        sides = partial(quantile, True), partial(quantile, False)
        return select(above < below, *sides, minimum(below, above), *args)

    def _mean(self, *args: Real) -> Real:
        frame = _frame(args)
        total = self._by_partial_means(frame.left.x, frame.right.x, frame)
        numerical = super()._mean
        mean = select(total == total, first_argument, lambda _, *a: numerical(*a), total, *args)
        return clip(mean, frame.low, frame.right.x)

    def _partial_mean(self, x: Real, upper: bool, *args: Real) -> Real:
        def numerical(_: Real, x: Real, *args: Real) -> Real:
            return expectations.partial_mean(self, x, upper, *args)

        frame = _frame(args)
        ends = (x, frame.right.x) if upper else (frame.left.x, x)
        total = self._by_partial_means(*ends, frame)
        return select(total == total, first_argument, numerical, total, x, *args)

    def _by_partial_means(self, left: Real, right: Real, frame: _Frame) -> Real:
        """E[X; left < X <= right] from the base law's closed form; NaN where that loses digits."""
        best = NAN * frame.log_mass
        if type(self._base)._partial_mean is Law._partial_mean:
            return best
        for upper in (False, True):
            first, last = (
                expectations.guarded_partial_mean(self._base, upper, x, *frame.args)
                for x in (left, right)
            )
            part = first - last if upper else last - first
            sound = abs(part) > CANCELS * maximum(abs(first), abs(last)) + TINY
            best = where(sound & (frame.log_mass > -30), part * exp(-frame.log_mass), best)
        return best


def _edge(law: Law, x: Real) -> Edge:
    tails = LogOdds(law._evaluate(lambda *given: law._guarded_tails(*given).log_odds, x))
    return Edge(x, *quietly(lambda: (tails.log_lower, tails.log_upper)))


class ContinuousWindow(Conditioned, ContinuousLaw):
    """A window on a law with a density, and perhaps some atoms."""

    _inversion_from: ClassVar[float] = 30_000

    def _open(self, base: Law, lower: Real, upper: Real) -> Mask:
        has_mass = super()._open(base, lower, upper)
        low, left = list(self._values.values())[:2]
        self._atom_at_low, self._has_atoms = anywhere(left < low), excess.may_have_atoms(base)
        if self._has_atoms:  # a table would blur them, unless the base law trusts one itself
            for threshold in ("_shortcuts_from", "_inversion_from"):
                self.__dict__[threshold] = getattr(base, threshold)
        return has_mass

    def _axis(self, *args: Real) -> Axis:
        low, high = self._support(*args)
        axis = self._base._axis(*args[OWN:]) if isinstance(self._base, ContinuousLaw) else None
        if isinstance(axis, Line):
            # An axis hung from two distant bounds would blur the body of the law.
            distant = _DISTANT * (abs(axis.centre) + axis.unit)
            if everywhere((low < -distant) & (high > distant)):
                return axis
        return axis_for(low, high)

    def _mass(self, x: Real, *args: Real) -> Real:
        low, _, right, log_mass, args = _frame(args)
        mass = exp(log(self._base._guarded_mass(x, *args)) - log_mass)
        return where((x >= low) & (x <= right.x), mass, 0.0)

    def _search(self, p: Tails, *args: Real) -> Real:
        """The base law's quantile, refined where rounding its tail has cost digits of x."""
        frame = _frame(args)
        x, tail = self._base_quantile(p, frame)
        blur = tail - self._base._guarded_density(True, x, *frame.args) + log(1.0 - tail)
        # Where the window's own tail is not much smaller than that one, a search gains nothing.
        gains = p.smaller().log_value + frame.log_mass < tail + log(CANCELS)
        blurred = gains & (blur > log(abs(x) / CANCELS))
        if self._has_atoms:
            blurred = blurred & (self._mass(x, *args) == 0)
        return select(blurred, self._refined, first_argument, x, p, *args)

    def _draw(self, rng: np.random.Generator, n: int, *args: Real) -> Real:
        if n > 10_000 or not everywhere(args[7] > log(CANCELS)):
            return super()._draw(rng, n, *args)
        # In so wide a window, the base law's quantile is as exact as the uniform draw itself.
        return self._guess(OneTail(uniforms(rng, n)), *args)

    def _refined(self, x: Real, p: Tails, *args: Real) -> Real:
        """One Newton step on the mass out to the nearer bound is usually enough."""
        (low, high), base_args = self._support(*args), args[OWN:]
        is_upper, factor, exponent = p.smaller()
        ends = where(is_upper, x, low), where(is_upper, high, x)
        log_mass = log_over_one_panel(self._base, *ends, *base_args)
        miss = log(factor) + exponent + args[7] - log_mass
        step = miss * exp(log_mass - self._base._guarded_density(True, x, *base_args))
        moved = x + where(is_upper, -step, step)
        return select(abs(miss) < 1e-8, first_argument, self._solved, moved, x, p, *args)

    def _solved(self, _: Real, x: Real, p: Tails, *args: Real) -> Real:
        low, high = self._support(*args)
        # Next to a bound the density is level, and that gives the start with all its digits.
        is_upper, factor, exponent = p.smaller()
        end = where(is_upper, high, low)
        height = self._guarded_density(True, end, *args)
        near = end + where(is_upper, -factor, factor) * exp(exponent - height)
        level = abs(self._guarded_density(True, near, *args) - height) < 1e-6
        start, odds = where(level, near, x), p.log_odds
        found = solve_increasing(
            self._odds_and_slope, odds, start, self._axis(*args), low, high, *args
        )
        return where(level & (near == end), end, found)


class CountWindow(Conditioned, CountLaw):
    """A window on a law on the whole numbers."""

    _floats_up_to: ClassVar[int] = 3

    def _ends(self, lower: Real, upper: Real, least: Real, most: Real) -> tuple[Real, Real]:
        return super()._ends(
            CountLaw._just_below(self, lower) + 1.0, self._floor(upper), least, most
        )

    def _draw(self, rng: np.random.Generator, n: int, *args: Real) -> Real:
        return super()._draw(rng, n, *args) if self._shape else self.ppf(uniforms(rng, n))
