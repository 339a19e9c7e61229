"""The two searches behind every quantile that has no closed form."""

from collections.abc import Callable
from typing import Any, NamedTuple

from distributions._numeric.axes import Axis
from distributions._numeric.elementary import (
    EPS,
    HUGE,
    INF,
    Mask,
    Real,
    anywhere,
    asinh,
    clip,
    copysign,
    floor,
    maximum,
    minimum,
    nextafter,
    sinh,
    sqrt,
    where,
)
from distributions._numeric.regions import first_argument, select

MAX_ROUNDS = 200  # enough to bisect the whole range of doubles, with Newton steps in between
LAST_STEP = 1e-8  # Newton's next step would be the square of this


class _Bracket(NamedTuple):
    below: Real
    above: Real
    allowed: Real  # a longer Newton step than this is not converging
    stride: Real  # how far to go instead


def solve_increasing(
    evaluate: Callable[..., tuple[Real, Real]],
    goal: Real,
    start: Real,
    axis: Axis,
    low: Real,
    high: Real,
    *args: Any,
) -> Real:
    """The x in [low, high] at which an increasing function, such as log odds, meets the goal.

    `evaluate(x, *args)` gives the value and its slope along the axis. Newton steps are kept
    inside a bracket, with bisection when they leave it or stop shrinking.
    """

    def search(
        x: Real, bracket: _Bracket, rounds: int, goal: Real, ends: Any, axis: Axis, *args: Any
    ) -> Real:
        value, slope = evaluate(x, *args)
        miss = goal - value
        short = miss > 0
        below, above = where(short, x, bracket.below), where(short, bracket.above, x)
        step = _damped(miss, value, goal) / slope
        newton = axis.move(x, step)
        size = maximum(abs(goal), 1.0)
        close = (abs(step) < LAST_STEP) & (abs(miss) < LAST_STEP * size)
        # A step too short to move x proves nothing far from the root, where the slope may be noise.
        stuck = (newton == x) & (slope < INF) & (abs(miss) < 100.0)
        settled = close | stuck | (abs(miss) <= EPS * size)
        trusted = (newton > below) & (newton < above) & ((abs(step) <= bracket.allowed) | settled)
        toward = copysign(bracket.stride, miss), where(short, ends[1], ends[0])
        x = where(trusted, newton, x)
        x = select(trusted | settled, first_argument, _fallback, x, below, above, *toward, axis)
        done = settled | (x <= below) | (x >= above) | (miss != miss) | (rounds == 0)
        stride = where(trusted, bracket.stride, minimum(4.0 * bracket.stride, 256.0))
        allowed = where(trusted, 0.7 * maximum(abs(step), 0.5 * bracket.allowed), stride)
        state = where(miss == miss, x, miss), _Bracket(below, above, allowed, stride), rounds - 1
        return select(done, first_argument, search, *state, goal, ends, axis, *args)

    start = where(start == start, start, axis.inverse(0.0))
    start = clip(start, nextafter(low, INF), nextafter(high, -INF))
    return search(start, _Bracket(low, high, 8.0, 2.0), MAX_ROUNDS, goal, (low, high), axis, *args)


def _damped(miss: Real, value: Real, goal: Real) -> Real:
    """The miss as measured on asinh(value), where exponential growth is a straight line."""
    stretch = where(abs(value) < 1e100, sqrt(16.0 + value * value), abs(value))
    far = (asinh(0.25 * goal) - asinh(0.25 * value)) * stretch
    return where(abs(miss) < 1e-3 * stretch, miss, far)


def _fallback(x: Real, below: Real, above: Real, stride: Real, limit: Real, axis: Axis) -> Real:
    """A stride toward the root, or the middle of the bracket if that is nearer.

    It returns an end of the bracket only when no double lies between them.
    """
    least, most = nextafter(below, INF), nextafter(above, -INF)
    width = axis.forward(most) - axis.forward(least)
    halfway = where(width > 1e-6, 0.5 * width, 0.0)
    moved = axis.move(x, copysign(minimum(abs(stride), halfway), stride))
    # Past an end of the support, try its last double. Past a point already tried, just halve.
    end = where(stride > 0, above, below)
    lost = (halfway == 0) | (moved != moved) | (((moved > most) | (moved < least)) & (end != limit))
    moved = clip(where(lost, 0.5 * least + 0.5 * most, moved), least, most)
    return where(least <= most, moved, end)


def least_integer(
    reached: Callable[..., Mask], start: Real, low: Real, high: Real, *args: Any
) -> Real:
    """The least whole k in [low, high] with `reached(k, *args)`, which is taken to hold at high.

    Strides grow from the start until they bracket the answer, then the bracket is halved.
    """

    def search(answer: Real, k: Real, below: Real, stride: Real, *args: Any) -> Real:
        hit = reached(k, *args)
        below, above = where(hit, below, k), where(hit, k, answer)
        stride = maximum(stride, 2.0 * EPS * abs(k))
        middle = _middle(maximum(below, -HUGE), minimum(above, HUGE))
        k = floor(where(hit, maximum(above - stride, middle), minimum(below + stride, middle)))
        done = (k <= below) | (k >= above)
        stride = stride * clip(stride / 16.0, 2.0, 1e30)
        return select(done, first_argument, search, above, k, below, stride, *args)

    start = clip(
        where(start == start, floor(start), low), maximum(low, -HUGE), minimum(high - 1.0, HUGE)
    )
    return search(high, start, low - 1.0, 1.0, *args)


def _middle(low: Real, high: Real) -> Real:
    """Halfway, in orders of magnitude if the two are very far apart."""
    middle = 0.5 * low + 0.5 * high
    wide = high - low > 1e6 * maximum(minimum(abs(low), abs(high)), 1e6)
    return where(wide, sinh(0.5 * (asinh(low) + asinh(high))), middle) if anywhere(wide) else middle
