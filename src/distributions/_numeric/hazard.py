"""Tails in terms of the cumulative hazard, -log P(X > x), which underflows in the lower tail."""

from collections.abc import Callable

from distributions._numeric.elementary import TINY, Real, anywhere, log, where
from distributions._numeric.regions import select
from distributions._numeric.tails import OneTail, SmallTail, Tails


def hazard_tails(hazard: Real, log_of_it: Callable[..., Real], *args: Real) -> Tails:
    """The tails at this cumulative hazard. Where it is tiny, `log_of_it(*args)` stands in."""
    return select(
        hazard > TINY,
        lambda hazard, *args: OneTail(-hazard, True, True),
        lambda hazard, *args: SmallTail(False, 1.0, log_of_it(*args)),
        hazard,
        *args,
    )


def log_hazard(p: Tails) -> Real:
    """log(-log P(X > x))."""
    value = log(-p.log_upper)
    return where(value < -600, p.log_lower, value) if anywhere(value < -600) else value
