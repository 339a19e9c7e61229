"""What the four non-central laws share."""

from __future__ import annotations

from functools import partial
from typing import ClassVar

import numpy as np

from distributions._core.continuous import ContinuousLaw
from distributions._core.shortcuts import Shortcut, sample_of
from distributions._core.tabulation import KERNEL_NOISE, covering_table
from distributions._numeric.blocks import blockwise
from distributions._numeric.elementary import EPS, Mask, Real
from distributions._numeric.regions import select
from distributions._numeric.tails import Tails
from distributions.laws.noncentral.points import shrunk

_PDF_TABLE_FROM = 4000


class NoncentralLaw(ContinuousLaw):
    """A mixture that sometimes comes down to one term: at ncp = 0, or very near x = 0."""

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

    def _log_density(self, x: Real, *args: Real) -> Real:
        one = self._is_one_term(x, *args)
        return select(one, self._one_term_log_density, self._mixed_log_density, x, *args)

    def _tails(self, x: Real, *args: Real) -> Tails:
        one = self._is_one_term(x, *args)
        return select(one, self._one_term_tails, self._mixed_tails, x, *args)

    def _pdf_shortcut(self, in_logs: bool, x: np.ndarray, *args: float) -> Shortcut | None:
        """A table of the log density along the law's axis."""
        low, high = self._support(*args)
        seen = sample_of(x)
        seen = np.sort(seen[(seen > low) & (seen < high)])
        if x.size < _PDF_TABLE_FROM or not seen.size:
            return None
        axis = self._axis(*args).centred(float(seen[seen.size // 2]))

        def sample(t: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            points = axis.inverse(t)
            return axis.forward(points), blockwise(
                partial(self._guarded_density, True), points, *args
            )

        def tolerance(t: np.ndarray, value: np.ndarray, slope: np.ndarray) -> np.ndarray:
            return 3 * KERNEL_NOISE + EPS * (3 * abs(value) + 6 * slope)

        table = covering_table(sample, tolerance, axis.forward(seen), x.size)
        if table is None:
            return None

        def shortcut(x: np.ndarray) -> np.ndarray:
            value = table(axis.forward(x))
            # A log near 0 would have no relative accuracy.
            return np.where(abs(value) > 0.02, value, np.nan) if in_logs else np.exp(value)

        return shortcut

    def _one_term_log_density(self, x: Real, *args: Real) -> Real:
        log_weight, *its_args = self._one_term(*args)
        return self._central._log_density(x, *its_args) + log_weight

    def _one_term_tails(self, x: Real, *args: Real) -> Tails:
        log_weight, *its_args = self._one_term(*args)
        return shrunk(self._central._guarded_tails(x, *its_args), False, log_weight)
