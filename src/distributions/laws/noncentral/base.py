"""What the four non-central laws share."""

from __future__ import annotations

from typing import ClassVar

from distributions._core.continuous import ContinuousLaw
from distributions._numeric.elementary import Mask, Real
from distributions._numeric.regions import select
from distributions._numeric.tails import Tails


class NoncentralLaw(ContinuousLaw):
    """A law that becomes a simpler one, its limit, at ncp = 0 or at an infinite df."""

    _shortcuts_from: ClassVar[float] = 2000

    def _is_limit(self, *args: Real) -> Mask:
        return args[-1] == 0

    def _limit(self, *args: Real) -> tuple[ContinuousLaw, tuple[Real, ...]]:
        """Any law of the simpler family, for its kernels, and the arguments that they take."""
        raise NotImplementedError

    def _shifted_log_density(self, x: Real, *args: Real) -> Real:
        raise NotImplementedError

    def _shifted_tails(self, x: Real, *args: Real) -> Tails:
        raise NotImplementedError

    def _log_density(self, x: Real, *args: Real) -> Real:
        return select(
            self._is_limit(*args), self._limit_log_density, self._shifted_log_density, x, *args
        )

    def _tails(self, x: Real, *args: Real) -> Tails:
        return select(self._is_limit(*args), self._limit_tails, self._shifted_tails, x, *args)

    def _limit_log_density(self, x: Real, *args: Real) -> Real:
        law, its_args = self._limit(*args)
        return law._log_density(x, *its_args)

    def _limit_tails(self, x: Real, *args: Real) -> Tails:
        law, its_args = self._limit(*args)
        return law._guarded_tails(x, *its_args)
