"""The base of laws on the whole numbers: snapping, the quantile search, and tables."""

from functools import partial
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from distributions._core import count_quantiles, count_tables
from distributions._core.domains import INTEGER_FUZZ
from distributions._core.inputs import as_flag, warn
from distributions._core.law import DiscreteLaw
from distributions._core.shortcuts import Shortcut
from distributions._numeric.blocks import BLOCK
from distributions._numeric.elementary import (
    INF,
    Real,
    anywhere,
    ceil,
    everywhere,
    floor,
    rint,
    where,
)
from distributions._numeric.tails import Tails
from distributions.special.normal import normal_quantile, rough_normal_quantile


class CountLaw(DiscreteLaw):
    """A law on the whole numbers. A subclass gives its parameters, log mass and tails.

    Its kernels see whole numbers only, as floats. It should add `_support` unless that is
    0, 1, 2, ..., and its moments or a `_guess` at its quantiles.

    >>> from distributions import Poisson
    >>> isinstance(Poisson(3), CountLaw)
    True
    """

    _shortcuts_from: ClassVar[float] = 5
    _inversion_from: ClassVar[float] = 10_000

    def pdf(self, x: ArrayLike, *, log: bool = False) -> Real:
        """The mass at x. It is 0, with a warning, where x is not a whole number."""
        offenders: list[float] = []
        kernel = partial(self._snapped_density, offenders, as_flag(log, "log"))
        result = self._map(kernel, x, "x", self._pdf_shortcut, log)
        if offenders:
            warn(f"{type(self).__name__} has no mass at the non-integer x = {offenders[0]!r}")
        return result

    def _support(self, *args: Real) -> tuple[Real, Real]:
        return 0.0, INF

    def _guarded_density(self, in_logs: bool, x: Real, *args: Real) -> Real:
        return self._snapped_density([], in_logs, x, *args)

    def _snapped_density(self, offenders: list[float], in_logs: bool, x: Real, *args: Real) -> Real:
        k = rint(x)
        if anywhere(k != x):
            fractional = abs(x - k) > INTEGER_FUZZ
            if anywhere(fractional):
                offenders.append(float(np.extract(fractional, x)[0]))
            k = where(fractional | ((x < 0) & (k == 0)), -INF, k)
        return super()._guarded_density(in_logs, k, *args)

    def _guarded_tails(self, x: Real, *args: Real) -> Tails:
        # Quantiles compare in this form, so the cdf must round in it too.
        return super()._guarded_tails(x, *args).smaller()

    def _floor(self, x: Real) -> Real:
        k = floor(x)
        return k if everywhere(k == x) else floor(x + INTEGER_FUZZ * (x >= 0))

    def _just_below(self, x: Real, *args: Real) -> Real:
        return ceil(x - INTEGER_FUZZ) - 1.0

    def _cornish_fisher(self, p: Tails, *args: Real) -> Real:
        """A guess at the quantile from three moments, for laws that have them in closed form."""
        std = self._std(*args)
        z = rough_normal_quantile(p.log_odds) if everywhere(std < 50) else normal_quantile(p)
        bend = self._skewness(*args) * (z * z - 1.0) / 6.0
        return self._mean(*args) + std * (z + where(abs(bend) < 1e3, bend, 0.0)) + 0.5

    def _quantile(self, p: Tails, *args: Real) -> Real:
        return count_quantiles.from_guess(self, self._guess(p, *args), p, *args)

    def _threshold(self, upper: bool, in_logs: bool, k: Real, *args: Real) -> Real:
        return count_tables.thresholds(self._guarded_tails(k, *args), upper, in_logs)

    def _tails_and_mass(self, k: Real, *args: Real) -> tuple[Tails, Real]:
        """Both at once, for a law that finds the mass on its way to the tails."""
        return self._tails(k, *args), self._density(k, *args)

    def _mass_ratio(self, k: Real, *args: Real) -> Real:
        """mass(k + 1) / mass(k). Given this and closed-form moments, short arrays are faster."""
        raise NotImplementedError

    def _has_mass_ratio(self) -> bool:
        return type(self)._mass_ratio is not CountLaw._mass_ratio

    def _pdf_shortcut(self, in_logs: bool, x: np.ndarray, *args: float) -> Shortcut | None:
        return count_tables.pdf_table(self, in_logs, x, *args)

    def _cdf_shortcut(
        self, upper: bool, in_logs: bool, x: np.ndarray, *args: float
    ) -> Shortcut | None:
        return count_tables.cdf_table(self, upper, in_logs, x, *args)

    def _ppf_shortcut(
        self, upper: bool, in_logs: bool, p: np.ndarray, *args: float
    ) -> Shortcut | None:
        return count_tables.ppf_table(self, upper, in_logs, p, *args)

    def _tabulated_draws(self, rng: np.random.Generator, n: int, *args: float) -> np.ndarray | None:
        return count_tables.draws_by_table(self, rng, n, *args)

    def _finish_draws(self, draws: np.ndarray) -> np.ndarray:
        if draws.dtype.kind == "i" or (draws.size and not draws.max() < 2**63):
            return draws
        counts = draws.reshape(-1).view(np.int64)  # in place, block by block, to spare memory
        for start in range(0, draws.size, BLOCK):
            counts[start : start + BLOCK] = draws.reshape(-1)[start : start + BLOCK]
        return counts
