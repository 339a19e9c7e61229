"""A window on a `Discrete` law, which is just the `Discrete` law of the values inside it."""

from typing import Any

import numpy as np

from distributions._core.law import DiscreteLaw, Law
from distributions._numeric.elementary import Mask, Real
from distributions._numeric.regions import select
from distributions._numeric.tails import Tails
from distributions.laws.discrete import Discrete
from distributions.laws.truncated.windows import Window


class FiniteWindow(Window, DiscreteLaw):
    """Its kernels take the first and the last value in the window."""

    _base: Discrete
    _only: Discrete | None = None

    def _open(self, base: Law, lower: Real, upper: Real) -> Mask:
        assert isinstance(base, Discrete)
        self._base, atoms = base, base.values
        first, last = atoms.searchsorted(lower), atoms.searchsorted(upper, "right") - 1
        ends = [atoms.take(place, mode="clip") for place in (first, last)]
        low, high = (end if np.ndim(end) else float(end) for end in ends)
        self._values = {"the window's low": low, "the window's high": high}
        if not self._shape:
            self._only = self._part(low, high)
        return first <= last

    def _part(self, low: float, high: float) -> Discrete:
        inside = slice(self._base._place(low), self._base._place(high) + 1)
        return Discrete._of(self._base._atoms[inside], self._base._weights[inside])

    def _ask(self, kernel: str, *args: Any) -> Any:
        """A kernel of each distinct window, whose ends are the last two arguments."""
        *given, low, high = args
        if self._only is not None:
            return getattr(self._only, kernel)(*given)
        for end in (low, high):
            if np.min(end) < np.max(end):
                distinct = np.unique(end)

                def half(*args: Any) -> Any:
                    return self._ask(kernel, *args)

                return select(end < distinct[distinct.size // 2], half, half, *args)
        return getattr(self._part(np.min(low), np.min(high)), kernel)(*given)

    def _support(self, low: Real, high: Real) -> tuple[Real, Real]:
        return low, high

    def _density(self, x: Real, *ends: Real) -> Real:
        return self._ask("_density", x, *ends)

    def _log_density(self, x: Real, *ends: Real) -> Real:
        return self._ask("_log_density", x, *ends)

    def _tails(self, x: Real, *ends: Real) -> Tails:
        return self._ask("_tails", x, *ends)

    def _quantile(self, p: Tails, *ends: Real) -> Real:
        return self._ask("_quantile", p, *ends)

    def _mean(self, *ends: Real) -> Real:
        return self._ask("_mean", *ends)

    def _var(self, *ends: Real) -> Real:
        return self._ask("_var", *ends)

    def _std(self, *ends: Real) -> Real:
        return self._ask("_std", *ends)

    def _skewness(self, *ends: Real) -> Real:
        return self._ask("_skewness", *ends)

    def _kurtosis(self, *ends: Real) -> Real:
        return self._ask("_kurtosis", *ends)

    def _partial_mean(self, x: Real, upper: bool, *ends: Real) -> Real:
        return self._ask("_partial_mean", x, upper, *ends)

    def _finish_draws(self, draws: np.ndarray) -> np.ndarray:
        return draws.astype(np.int64) if self._base._has_integer_draws else draws
