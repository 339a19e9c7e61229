"""Windows on laws of atoms that are neither counts nor finite."""

from functools import partial

from distributions._core.count import CountLaw
from distributions._core.law import DiscreteLaw, Law
from distributions._numeric.elementary import INF, Real, rint, where
from distributions._numeric.tails import Tails
from distributions.laws.truncated.windows import Conditioned

_PAST = 1e-11  # in a log tail: more than rounding, and less than any atom that matters


class AtomWindow(Conditioned, DiscreteLaw):
    """A window on any law of atoms. It finds them through that law's quantiles."""

    def _ends(self, lower: Real, upper: Real, least: Real, most: Real) -> tuple[Real, Real]:
        base = self._base

        def atom(is_first: bool, x: Real, *args: Real) -> Real:
            """The first atom at or above x, or the last at or below it."""
            tails = base._guarded_tails(base._just_below(x, *args) if is_first else x, *args)
            past = _PAST * is_first
            below, above = tails.log_lower * (1.0 - past), tails.log_upper * (1.0 + past)
            return where(abs(x) < INF, self._quantile_at(below, above, *args), x)

        low, high = super()._ends(lower, upper, least, most)
        last = base._evaluate(partial(atom, False), high)
        return base._evaluate(partial(atom, True), low), where(low > high, -INF, last)

    def _quantile(self, p: Tails, *args: Real) -> Real:
        return self._guess(p, *args)


def _step(law: Law, *args: Real) -> Real:
    return -law._just_below(0.0, *args)


class _InSteps(CountLaw):
    """X / step, for the sums and the quantile search of a count law. It takes X's arguments."""

    def __init__(self, window: LatticeWindow) -> None:
        self._window = window

    def _support(self, *args: Real) -> tuple[Real, Real]:
        step, (low, high) = _step(self._window, *args), self._window._support(*args)
        return rint(low / step), rint(high / step)

    def _log_density(self, k: Real, *args: Real) -> Real:
        return self._window._log_density(k * _step(self._window, *args), *args)

    def _tails(self, k: Real, *args: Real) -> Tails:
        return self._window._tails(k * _step(self._window, *args), *args)

    def _guess(self, p: Tails, *args: Real) -> Real:
        return rint(self._window._guess(p, *args) / _step(self._window, *args))


class LatticeWindow(AtomWindow):
    """A window on the multiples of a step, as in a Tweedie of power 1. It sums as a count does."""

    def _ends(self, lower: Real, upper: Real, least: Real, most: Real) -> tuple[Real, Real]:
        step, counts = self._base._evaluate(partial(_step, self._base)), _InSteps(self)
        first, last = counts._just_below(lower / step) + 1.0, counts._floor(upper / step)
        return Conditioned._ends(self, first * step, last * step, least, most)

    def _quantile(self, p: Tails, *args: Real) -> Real:
        return _InSteps(self)._quantile(p, *args) * _step(self, *args)

    def _mean(self, *args: Real) -> Real:
        return _InSteps(self)._mean(*args) * _step(self, *args)

    def _var(self, *args: Real) -> Real:
        return _InSteps(self)._var(*args) * _step(self, *args) ** 2

    def _skewness(self, *args: Real) -> Real:
        return _InSteps(self)._skewness(*args)

    def _kurtosis(self, *args: Real) -> Real:
        return _InSteps(self)._kurtosis(*args)

    def _partial_mean(self, x: Real, upper: bool, *args: Real) -> Real:
        counts, step = _InSteps(self), _step(self, *args)
        return counts._partial_mean(counts._floor(x / step), upper, *args) * step
