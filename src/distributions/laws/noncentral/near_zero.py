"""Long arrays of a gamma or beta mixture that has much of its mass very near 0.

Those values span hundreds of orders of magnitude, which would stretch a table's cells. There
the lower tail is a power law times a short power series.
"""

from functools import partial

import numpy as np

from distributions._core.shortcuts import Builder, Shortcut, sample_of
from distributions._numeric.blocks import on_floats
from distributions._numeric.elementary import NAN, TINY, Real, scaled_exp, where
from distributions._numeric.regions import select
from distributions._numeric.series import horner
from distributions._numeric.tails import OneTail
from distributions.laws.noncentral.base import NoncentralLaw
from distributions.laws.noncentral.points import Point

_ORDERS = np.arange(1.0, 18.0)  # each term is at most an eighth of the one before


class PoissonMixture(NoncentralLaw):
    """A law whose kernels take the first shape a, one more argument, and the Poisson's mean."""

    def _point(self, x: Real, *args: Real) -> Point:
        raise NotImplementedError

    def _edge(self, a: float, second: float, mean: float) -> float:
        """The x up to which the series is short; NaN if there is no need of it."""
        growth = self._point(1e-100, a, second, mean).lead(a + 2.0) * 1e100
        is_slow = a < 1 and a + mean > 1e-50 and mean < 10 and 1e-50 < growth < 1e50
        return 0.25 / (1.0 + mean) / growth if is_slow else NAN

    def _pdf_shortcut(self, in_logs: bool, x: np.ndarray, *args: float) -> Shortcut | None:
        is_spread = np.count_nonzero(sample_of(x) < 1e-6 * self._edge(*args)) > 2
        return None if is_spread else super()._pdf_shortcut(in_logs, x, *args)

    def _cdf_shortcut(
        self, upper: bool, in_logs: bool, x: np.ndarray, *args: float
    ) -> Shortcut | None:
        build, edge = partial(super()._cdf_shortcut, upper, in_logs), self._edge(*args)
        if edge != edge:
            return build(x, *args)
        series = self._series(upper, in_logs, edge, *args)
        return _in_two_parts(lambda x: x <= edge, series, build, x, *args)

    def _ppf_shortcut(
        self, upper: bool, in_logs: bool, p: np.ndarray, *args: float
    ) -> Shortcut | None:
        a, _, mean = args
        build = partial(super()._ppf_shortcut, upper, in_logs)
        end = 1e-17 * self._edge(*args) * a / (a + mean + TINY)  # the series is 1 up to here
        if not end > 1e-200:
            return build(p, *args)
        at_end, limit = self._tail(end, False, True, *args), self._tail(end, upper, in_logs, *args)

        def power_law(p: np.ndarray) -> np.ndarray:
            return scaled_exp(end, (OneTail(p, upper, in_logs).log_lower - at_end) / a)

        return _in_two_parts(
            lambda p: p > limit if upper else p < limit, power_law, build, p, *args
        )

    def _tail(self, x: float, upper: bool, in_logs: bool, *args: float) -> float:
        return on_floats(lambda x: self._guarded_tails(x, *args).get(upper, in_logs), x)

    def _series(self, upper: bool, in_logs: bool, edge: float, *args: float) -> Shortcut:
        """The tail up to the edge, from its value there. It keeps its digits as a + mean -> 0."""
        a, _, mean = args
        top, k = self._point(edge, *args), _ORDERS
        # The density over its power law is a product of two series. The integral takes a times it.
        central = np.cumprod(np.append(1.0, (k * top.x - top.lead(0.0)) / k))
        ratios = mean * top.lead(a + (k - 1.0)) / (k * np.append(1.0, a + k[:-1]))
        rest = a * central[1:] + np.convolve(np.cumprod(ratios), central)[: k.size]
        terms = rest / (a + k)
        count = np.flatnonzero(abs(terms) > 1e-18 * (a + mean)).max(initial=0) + 1
        descending = [*terms[:count][::-1].tolist(), 0.0]
        offset = self._tail(edge, False, True, *args) - np.log1p(sum(descending))
        at_zero = self._tail(0.0, upper, in_logs, *args)

        def series(x: np.ndarray) -> np.ndarray:
            place = self._point(x, *args)[0]
            ratio = np.maximum(place, TINY) / top[0]
            logs = np.log1p(horner(descending, np.maximum(ratio, 1e-100)))
            logs += a * np.log(ratio) + offset
            values = OneTail(logs, False, True).get(upper, in_logs)
            usual = (place > TINY) & (x > 0)
            return values if usual.all() else where(usual, values, where(x == 0, at_zero, NAN))

        return series


def _in_two_parts(
    is_low: Shortcut, low: Shortcut, build: Builder, x: np.ndarray, *args: float
) -> Shortcut:
    """`low` where it applies, and a table that is built for the other values alone."""
    seen = sample_of(x)
    others = seen[~is_low(seen), None]
    table = build(np.broadcast_to(others, (others.size, x.size // seen.size)), *args)
    return lambda x: select(is_low(x), low, table or (lambda x: NAN * x), x)
