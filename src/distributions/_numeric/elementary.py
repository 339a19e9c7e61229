"""Elementary functions that take a Python float or an array, and follow IEEE rules on both.

Floats go through `math`, which is ten times faster than numpy on one value. Division by zero
and `**` still raise on floats; `blocks.on_floats` absorbs that.
"""

import math
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import ndarray  # looking it up on numpy each time would double the cost on floats

type Real = Any  # a float or a float64 array
type Mask = Any  # a bool or a boolean array

INF = math.inf
NAN = math.nan
EPS = sys.float_info.epsilon
HUGE = sys.float_info.max
TINY = 1e-280  # below this, a product or a quotient may leave the normal range
LOG_2 = math.log(2)
_LONG = 4000  # past this length, the cost of each element outweighs that of a few more calls


def _on_both(on_float: Callable[[float], float], on_array: np.ufunc) -> Callable[[Real], Real]:
    def function(x: Real) -> Real:
        if type(x) is not float:
            return on_array(x)
        try:
            return on_float(x)
        except ValueError, OverflowError:
            with np.errstate(all="ignore"):
                return float(on_array(x))

    return function


exp = _on_both(math.exp, np.exp)
expm1 = _on_both(math.expm1, np.expm1)
log = _on_both(math.log, np.log)
log1p = _on_both(math.log1p, np.log1p)
sqrt = _on_both(math.sqrt, np.sqrt)
sin = _on_both(math.sin, np.sin)
cos = _on_both(math.cos, np.cos)
tan = _on_both(math.tan, np.tan)
asin = _on_both(math.asin, np.arcsin)
atan = _on_both(math.atan, np.arctan)
sinh = _on_both(math.sinh, np.sinh)
cosh = _on_both(math.cosh, np.cosh)
asinh = _on_both(math.asinh, np.arcsinh)
floor = _on_both(lambda x: float(math.floor(x)), np.floor)
ceil = _on_both(lambda x: float(math.ceil(x)), np.ceil)
rint = _on_both(lambda x: float(round(x)), np.rint)


def where(condition: Mask, if_true: Real, if_false: Real) -> Real:
    if type(condition) is not ndarray:
        return if_true if condition else if_false
    if condition.size > _LONG:
        first, second = np.asarray(if_true), np.asarray(if_false)
        if first.dtype == second.dtype == float and condition.dtype == bool:
            # numpy's own branches on each element, and a mispredicted branch costs five times this.
            bits = (first.view(np.int64) ^ second.view(np.int64)) * condition
            bits ^= second.view(np.int64)
            return bits.view(float)
    return np.where(condition, if_true, if_false)


def negate(condition: Mask) -> Mask:
    """Logical not. `~` would turn a Python bool into -1 or -2."""
    return ~condition if type(condition) is ndarray else not condition


def both(first: Mask, second: Mask) -> Mask:
    """`first & second`, but quick when the first is a bool: numpy is slow to broadcast one."""
    if type(first) is bool:
        return second if first else False
    return first & second


def anywhere(condition: Mask) -> bool:
    if type(condition) is bool:
        return condition
    return bool(np.count_nonzero(condition))


def everywhere(condition: Mask) -> bool:
    if type(condition) is bool:
        return condition
    return bool(np.count_nonzero(condition) == condition.size)


def within(x: Real, low: Real, high: Real) -> bool:
    """Whether every element lies strictly between the bounds; NaN does not."""
    if type(low) is ndarray or type(high) is ndarray:
        return everywhere((x > low) & (x < high))
    if type(x) is not ndarray:
        return low < x < high
    if x.size > _LONG:  # argmin starts sooner than a reduction, but copies a read-only array
        return bool(np.minimum.reduce(x, None) > low and np.maximum.reduce(x, None) < high)
    return not x.size or (x.item(x.argmin()) > low and x.item(x.argmax()) < high)


def minimum(x: Real, y: Real) -> Real:
    if type(x) is ndarray or type(y) is ndarray:
        return np.minimum(x, y)
    return x if x < y or x != x else y


def maximum(x: Real, y: Real) -> Real:
    if type(x) is ndarray or type(y) is ndarray:
        return np.maximum(x, y)
    return x if x > y or x != x else y


def clip(x: Real, low: Real, high: Real) -> Real:
    if type(x) is float and type(low) is float and type(high) is float:
        return high if x > high or low > high else low if x < low else x
    return np.minimum(np.maximum(x, low), high)


def largest(x: Real) -> float:
    """The greatest element, passing over NaN."""
    if type(x) is not ndarray:
        return x
    found = x.item(x.argmax()) if x.size <= _LONG else NAN
    return found if found == found else float(np.fmax.reduce(x, None))


def copysign(x: Real, sign: Real) -> Real:
    if type(x) is float and type(sign) is float:
        return math.copysign(x, sign)
    return np.copysign(x, sign)


def nextafter(x: Real, toward: float) -> Real:
    return math.nextafter(x, toward) if type(x) is float else np.nextafter(x, toward)


def times(weight: Real, value: Real) -> Real:
    """weight * value, where a weight of 0 cancels even an infinite value."""
    vanishes = weight == 0
    return where(vanishes, 0.0, weight * value) if anywhere(vanishes) else weight * value


def log_product(x: Real, y: Real) -> Real:
    """log(x * y), also where the product underflows or overflows."""
    value = log(x * y)
    return (
        value if within(value, -700.0, 700.0) else where(abs(value) > 700, log(x) + log(y), value)
    )


def log_ratio(x: Real, y: Real) -> Real:
    """log(x / y), with full relative accuracy near 1 and where the ratio would overflow."""
    gap = x - y
    size = log1p(abs(gap / minimum(x, y)))
    value, extreme = copysign(size, gap), size > 700
    return where(extreme, log(x) - log(y), value) if anywhere(extreme) else value


def scaled_exp(scale: Real, x: Real) -> Real:
    """scale * exp(x), also where exp(x) alone would overflow or underflow."""
    if within(x, -700.0, 700.0):
        return scale * exp(x)
    half = exp(0.5 * x)
    return scale * half * half


def log1m_exp(x: Real) -> Real:
    """log(1 - exp(x)) for x <= 0 (Maechler 2012)."""
    return where(x > -LOG_2, log(-expm1(x)), log1p(-exp(x)))


def log1p_exp(x: Real) -> Real:
    """log(1 + exp(x))."""
    if type(x) is float and x < 700:
        return math.log1p(math.exp(x))
    if type(x) is ndarray and x.size <= 100:  # one call, but not a vectorised one
        return np.logaddexp(0.0, x)
    return maximum(x, 0.0) + log1p(exp(-abs(x)))


def log_add(first: Real, second: Real) -> Real:
    """log(exp(first) + exp(second))."""
    top = maximum(first, second)
    return where(top > -INF, top + log1p_exp(-abs(first - second)), top)
