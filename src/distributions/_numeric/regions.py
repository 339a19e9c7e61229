"""The one way that a kernel branches: an `if` on floats, a split and a merge on arrays."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import ndarray

from distributions._numeric.elementary import Mask, Real, everywhere
from distributions._numeric.series import SHORT
from distributions._numeric.tails import Tails


def select(
    condition: Mask, if_true: Callable[..., Any], if_false: Callable[..., Any], *args: Any
) -> Any:
    """`if_true(*args)` where the condition holds and `if_false(*args)` elsewhere.

    Each function sees only its own elements. Arguments and results are scalars,
    one-dimensional arrays as long as the condition, or tuples of them, such as `Tails`.
    """
    if type(condition) is not ndarray:
        return if_true(*args) if condition else if_false(*args)
    count = np.count_nonzero(condition)
    if count == condition.size:
        return if_true(*args)
    if count == 0:
        return if_false(*args)
    chosen, others = condition.nonzero()[0], (~condition).nonzero()[0]
    first = if_true(*[subset(arg, chosen) for arg in args])
    second = if_false(*[subset(arg, others) for arg in args])
    return _merge(first, second, chosen, others)


def mostly(
    condition: Mask, usual: Callable[..., Real], rare: Callable[..., Real], *args: Any
) -> Real:
    """`select`, quicker when the condition seldom fails and `usual` is harmless everywhere."""
    if type(condition) is not ndarray or np.count_nonzero(condition) < 0.7 * condition.size:
        return select(condition, usual, rare, *args)
    result = usual(*args)
    others = (~condition).nonzero()[0]
    if others.size:
        result[others] = rare(*[subset(arg, others) for arg in args])
    return result


def where_possible(
    condition: Mask, quick: Callable[..., Any], general: Callable[..., Any], *args: Any
) -> Any:
    """`select`, where `general` is right everywhere. A short array is not worth splitting."""
    if type(condition) is ndarray and condition.size <= SHORT:
        condition = everywhere(condition)
    return select(condition, quick, general, *args)


def first_argument(value: Any, *_: Any) -> Any:
    """The branch that has nothing left to do."""
    return value


def subset(value: Any, index: ndarray) -> Any:
    """The indexed elements of an array, or of each array in a tuple."""
    if type(value) is ndarray:
        return value[index]
    if isinstance(value, tuple):
        return tuple.__new__(type(value), [subset(part, index) for part in value])
    return value


def _merge(first: Any, second: Any, chosen: ndarray, others: ndarray) -> Any:
    if isinstance(first, Tails):
        first, second = first.smaller(), second.smaller()
    if isinstance(first, tuple):
        parts = [_merge(a, b, chosen, others) for a, b in zip(first, second)]
        return tuple.__new__(type(first), parts)
    merged = np.empty(chosen.size + others.size, np.result_type(first, second))
    merged[chosen] = first
    merged[others] = second
    return merged
