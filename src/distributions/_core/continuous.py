"""The base of laws with a density: quantiles by search, and tables for long arrays."""

from functools import partial
from typing import ClassVar

import numpy as np

from distributions._core import tabulation
from distributions._core.law import Law
from distributions._core.shortcuts import CHUNK, Shortcut, with_shortcut
from distributions._core.streams import LEAST_UNIFORM, uniforms
from distributions._core.tabulation import FINE_FROM
from distributions._numeric.axes import Axis, axis_for
from distributions._numeric.blocks import BLOCK, blockwise
from distributions._numeric.elementary import INF, NAN, Real, exp, log, log1p_exp, where
from distributions._numeric.regions import first_argument, select
from distributions._numeric.roots import solve_increasing
from distributions._numeric.tails import OneTail, Tails


class ContinuousLaw(Law):
    """A law with a density. A subclass gives its parameters, log density and tails.

    It may add `_support`, `_quantile` or a `_guess` at it, `_draw` and moments.

    >>> from distributions.extend import POSITIVE, OneTail, log
    >>> class Rayleigh(ContinuousLaw):
    ...     domains = {"scale": POSITIVE}
    ...     def __init__(self, scale): super().__init__(scale=scale)
    ...     def _support(self, scale): return 0.0, float("inf")
    ...     def _log_density(self, x, scale): return log(x / scale**2) - (x / scale) ** 2 / 2
    ...     def _tails(self, x, scale):
    ...         return OneTail(-((x / scale) ** 2) / 2, is_upper=True, in_logs=True)
    >>> Rayleigh(2).median()
    2.35482005
    """

    _shortcuts_from: ClassVar[float] = 2000
    _inversion_from: ClassVar[float] = 150_000
    _fine_quantiles_from: ClassVar[float] = FINE_FROM

    def _axis(self, *args: Real) -> Axis:
        """The axis for searches and tables. A law on the whole line should centre and scale it."""
        return axis_for(*self._support(*args))

    def _quantile(self, p: Tails, *args: Real) -> Real:
        if not self._atom_at_low:
            return self._search(p, *args)
        atom = self._guarded_tails(self._support(*args)[0], *args)
        if isinstance(p, OneTail):  # compare in the caller's own terms, as cdf would round them
            at_low = atom.get(p.is_upper, p.in_logs)
            within = p.value >= at_low if p.is_upper else p.value <= at_low
        else:
            within = p.log_odds <= atom.log_odds
        return select(within, lambda p, *args: self._support(*args)[0], self._search, p, *args)

    def _completed(self, x: Real, p: Tails, *args: Real) -> Real:
        """The quantiles x of a quick method, with its NaNs replaced by the safeguarded search."""
        if type(x) is float and x == x:
            return x
        return select(x == x, first_argument, lambda _, *rest: self._search(*rest), x, p, *args)

    def _search(self, p: Tails, *args: Real) -> Real:
        start, axis = self._guess(p, *args), self._axis(*args)
        ends = self._support(*args)
        return solve_increasing(self._odds_and_slope, p.log_odds, start, axis, *ends, *args)

    def _odds_and_slope(self, x: Real, *args: Real) -> tuple[Real, Real]:
        odds = self._tails(x, *args).log_odds
        log_tails = abs(odds) + 2.0 * log1p_exp(-abs(odds))  # -log(lower * upper)
        log_slope = self._log_density(x, *args) + log(self._axis(*args).stretch(x)) + log_tails
        # Further out, those logs cancel to noise and the search must bisect.
        return odds, where(log_tails < 1e12, exp(log_slope), NAN)

    def _cdf_shortcut(
        self, upper: bool, in_logs: bool, x: np.ndarray, *args: float
    ) -> Shortcut | None:
        return tabulation.cdf_table(self, upper, in_logs, x, *args)

    def _ppf_shortcut(
        self, upper: bool, in_logs: bool, p: np.ndarray, *args: float
    ) -> Shortcut | None:
        return tabulation.ppf_table(self, upper, in_logs, p, *args)

    def _inverse_cdf(self, u: Real, *args: Real) -> Real:
        return self._guarded_quantile(OneTail(u), *args)

    def _draw(self, rng: np.random.Generator, n: int, *args: Real) -> Real:
        if n < self._shortcuts_from or any(type(arg) is np.ndarray for arg in args):
            return super()._draw(rng, n, *args)
        build = partial(self._ppf_shortcut, False, False)
        return with_shortcut(build, self._inverse_cdf, uniforms(rng, n), *args)

    def _tabulated_draws(self, rng: np.random.Generator, n: int, *args: float) -> np.ndarray | None:
        tables = tabulation.inversion_table(self, n, *args)
        if tables is None:
            return None
        coarse, fine = tables
        draws = np.empty(n)
        for chunk in range(0, n, CHUNK):
            places, declined = [], []
            for start in range(chunk, min(n, chunk + CHUNK), BLOCK):
                u = rng.random(min(BLOCK, n - start))
                missed = np.isnan(coarse(u, draws[start : start + BLOCK])).nonzero()[0]
                places.append(missed + start)
                declined.append(u[missed])
            u = np.maximum(np.concatenate(declined), LEAST_UNIFORM)
            values = blockwise(fine, u)
            outermost = np.isnan(values)
            values[outermost] = blockwise(self._inverse_cdf, u[outermost], *args)
            draws[np.concatenate(places)] = values
        return draws


class ClosedFormLaw(ContinuousLaw):
    """A continuous law whose tails and quantiles cost less than a table would.

    >>> from distributions import Pareto
    >>> isinstance(Pareto(2.5), ClosedFormLaw)
    True
    """

    _floats_up_to = 2
    _shortcuts_from = INF
    _inversion_from = INF
