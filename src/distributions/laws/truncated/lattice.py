"""A window on a law that lives on the multiples of a step, as a Tweedie of power 1 does."""

from __future__ import annotations

import numpy as np

from distributions._core.count import CountLaw
from distributions._core.law import DiscreteLaw, Law
from distributions._numeric.elementary import TINY, Real, rint
from distributions._numeric.tails import Tails
from distributions.laws.truncated.windows import Conditioned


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


class LatticeWindow(Conditioned, DiscreteLaw):
    """Its ends are atoms, and whatever needs the next atom is done in whole steps."""

    def _ends(self, lower: Real, upper: Real, least: Real, most: Real) -> tuple[Real, Real]:
        step = self._base._evaluate(lambda *args: _step(self._base, *args))
        if not np.all(step > TINY):
            name = type(self._base).__name__
            raise TypeError(f"Truncated: a discrete {name} must be a CountLaw or a Discrete")
        counts = _InSteps(self)
        first, last = counts._just_below(lower / step) + 1.0, counts._floor(upper / step)
        return super()._ends(first * step, last * step, least, most)

    def _log_by_density(self, rough: Real, *_: Real) -> Real:
        return rough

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
