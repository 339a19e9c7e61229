"""What the four non-central laws share."""

from typing import ClassVar

import numpy as np

from distributions._core.continuous import ContinuousLaw
from distributions._core.shortcuts import Shortcut
from distributions._core.tabulation import pdf_table
from distributions._numeric.elementary import NAN, Mask, Real
from distributions._numeric.regions import first_argument, select
from distributions._numeric.tails import LogOdds, Tails
from distributions.laws.noncentral.inversion import by_interpolation, by_steps
from distributions.laws.noncentral.mixture import unknown
from distributions.laws.noncentral.points import shrunk
from distributions.laws.noncentral.recurrence import Local

_MARGIN = 1.5  # in log odds, for the error of a guess


class NoncentralLaw(ContinuousLaw):
    """A mixture that sometimes comes down to one term: at ncp = 0, or very near x = 0."""

    _floats_up_to: ClassVar[int] = 3
    _shortcuts_from: ClassVar[float] = 800
    _inversion_from: ClassVar[float] = 300_000
    _central: ClassVar[ContinuousLaw]  # any law of that term's family, for its kernels

    def _is_one_term(self, x: Real, *args: Real) -> Mask:
        raise NotImplementedError

    def _one_term(self, *args: Real) -> tuple[Real, ...]:
        """The log of that term's weight, then the arguments of its kernels."""
        return -args[-1], *args[:-1]

    def _mixed_log_density(self, x: Real, *args: Real) -> Real:
        raise NotImplementedError

    def _mixed_tails(self, x: Real, *args: Real) -> Tails:
        raise NotImplementedError

    def _mixed_local(self, x: Real, *args: Real) -> Local:
        """The law near x, along its axis. It may be `unknown`."""
        raise NotImplementedError

    def _local(self, x: Real, *args: Real) -> Local:
        return select(self._is_one_term(x, *args), unknown, self._mixed_local, x, *args)

    def _search(self, p: Tails, *args: Real) -> Real:
        def stepped(start: Real, p: Tails, *args: Real) -> Real:
            start = select(start == start, first_argument, guessed, start, p, *args)
            x = by_steps(self._local, start, p.log_odds, self._axis(*args), *args)
            return select(x == x, first_argument, safeguarded, x, p, *args)

        def guessed(_: Real, p: Tails, *args: Real) -> Real:
            return self._guess(p, *args)

        def safeguarded(_: Real, p: Tails, *args: Real) -> Real:
            return ContinuousLaw._search(self, p, *args)

        p = LogOdds(goal := p.log_odds)
        if type(goal) is not np.ndarray or np.ndarray in map(type, args):
            return stepped(NAN, p, *args)
        ends = goal.item(goal.argmin()) - _MARGIN, goal.item(goal.argmax()) + _MARGIN
        x, is_exact = by_interpolation(
            lambda x: self._guarded_tails(x, *args).log_odds,
            goal,
            self._axis(*args),
            *[self._guess(LogOdds(end), *args) for end in ends],
        )
        return select(is_exact, first_argument, stepped, x, p, *args)

    def _log_density(self, x: Real, *args: Real) -> Real:
        one = self._is_one_term(x, *args)
        return select(one, self._one_term_log_density, self._mixed_log_density, x, *args)

    def _tails(self, x: Real, *args: Real) -> Tails:
        one = self._is_one_term(x, *args)
        return select(one, self._one_term_tails, self._mixed_tails, x, *args)

    def _pdf_shortcut(self, in_logs: bool, x: np.ndarray, *args: float) -> Shortcut | None:
        is_cheap = x.size < 15_000 and self._poisson_mean(*args) < 100  # by the recurrence
        return None if is_cheap else pdf_table(self, in_logs, x, *args)

    def _poisson_mean(self, *args: float) -> float:
        return args[-1]

    def _one_term_log_density(self, x: Real, *args: Real) -> Real:
        log_weight, *its_args = self._one_term(*args)
        return self._central._log_density(x, *its_args) + log_weight

    def _one_term_tails(self, x: Real, *args: Real) -> Tails:
        log_weight, *its_args = self._one_term(*args)
        return shrunk(self._central._guarded_tails(x, *its_args), False, log_weight)
