"""Limited and tail means from a law's partial mean."""

from __future__ import annotations

from typing import TYPE_CHECKING

from distributions._numeric.elementary import Real, times, where
from distributions._numeric.regions import select

if TYPE_CHECKING:
    from distributions._core.law import Law


def _guarded_partial_mean(law: Law, upper: bool, x: Real, *args: Real) -> Real:
    def inside(x: Real, *args: Real) -> Real:
        return law._partial_mean(law._floor(x), upper, *args)

    def outside(x: Real, *args: Real) -> Real:
        return times(law._tails_outside(x, *args).get(upper, False), law._mean(*args))

    return select(law._has_both_tails(law._floor(x), *args), inside, outside, x, *args)


def limited_mean(law: Law, limit: Real, *args: Real) -> Real:
    beyond = times(law._guarded_tails(limit, *args).upper, limit)
    return _guarded_partial_mean(law, False, limit, *args) + beyond


def tail_mean(law: Law, upper: bool, p: Real, quantile: Real, *args: Real) -> Real:
    nominal = 1.0 - p if upper else p
    # What the tail lacks of its nominal mass sits at the quantile itself.
    lacking = nominal - law._guarded_tails(quantile, *args).get(upper, False)
    total = _guarded_partial_mean(law, upper, quantile, *args) + times(lacking, quantile)
    return where(nominal == 0, quantile, total / nominal)


def partial_mean(law: Law, x: Real, upper: bool, *args: Real) -> Real:
    raise NotImplementedError(f"{type(law).__name__} must define _partial_mean")


def moment(law: Law, order: int, *args: Real) -> Real:
    raise NotImplementedError(f"{type(law).__name__} must define its moments")
