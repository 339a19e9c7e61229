"""The two searches behind every quantile that has no closed form."""

from collections.abc import Callable
from typing import Any

from distributions._numeric.axes import Axis
from distributions._numeric.elementary import (
    EPS,
    HUGE,
    INF,
    Mask,
    Real,
    asinh,
    clip,
    copysign,
    floor,
    maximum,
    minimum,
    nextafter,
    sqrt,
    where,
)
from distributions._numeric.regions import first_argument, select

MAX_ROUNDS = 150  # enough to bisect the whole range of doubles, with Newton steps in between
LAST_STEP = 1e-8  # Newton's next step would be the square of this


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
        x: Real,
        below: Real,
        above: Real,
        allowed: Real,
        rounds: int,
        goal: Real,
        ends: tuple[Real, Real],
        axis: Axis,
        *args: Any,
    ) -> Real:
        value, slope = evaluate(x, *args)
        miss = goal - value
        short = miss > 0
        below, above = where(short, x, below), where(short, above, x)
        step = _damped(miss, value, goal) / slope
        newton = axis.move(x, step)
        size = maximum(abs(goal), 1.0)
        close = (abs(step) < LAST_STEP) & (abs(miss) < LAST_STEP * size)
        settled = close | ((newton == x) & (slope < INF)) | (abs(miss) <= EPS * size)
        inside = (newton > below) & (newton < above)
        trusted = inside & ((abs(step) <= allowed) | settled)
        x = select(
            trusted | settled,
            first_argument,
            _fallback,
            where(trusted, newton, x),
            below,
            above,
            copysign(allowed, miss),
            where(short, ends[1], ends[0]),
            axis,
        )
        done = settled | ((x <= below) | (x >= above)) | (miss != miss) | (rounds == 0)
        allowed = where(trusted, maximum(abs(step), 0.5 * allowed) * 0.9, 4.0 * allowed)
        state = where(miss == miss, x, miss), below, above, minimum(allowed, 256.0), rounds - 1
        return select(done, first_argument, search, *state, goal, ends, axis, *args)

    start = where(start == start, start, axis.inverse(0.0))
    start = clip(start, nextafter(low, INF), nextafter(high, -INF))
    return search(start, low, high, 4.0, MAX_ROUNDS, goal, (low, high), axis, *args)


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
        half = 0.5 * above - 0.5 * below
        k = floor(where(hit, above - minimum(stride, half), below + minimum(stride, half)))
        done = (k <= below) | (k >= above)
        stride = where(stride < 64, 2.0 * stride, stride * stride)
        return select(done, first_argument, bounded, above, k, below, stride, *args)

    def bounded(answer: Real, k: Real, below: Real, stride: Real, *args: Any) -> Real:
        return search(answer, k, below, minimum(stride, maximum(1e3 * abs(k), 1e3)), *args)

    start = clip(where(start == start, floor(start), low), low, minimum(high - 1.0, HUGE))
    return search(high, start, low - 1.0, 1.0, *args)
