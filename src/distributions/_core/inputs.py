"""Turn what users pass into floats and arrays, and tell them when it is suspect."""

import numbers
import os
import sys
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from distributions._numeric.elementary import Real

type Size = int | float | Sequence[int] | None

_PACKAGE = os.path.dirname(os.path.dirname(__file__)) + os.sep


def as_real(value: Any, name: str) -> Real:
    """A Python float, or a plain array of real numbers that may share the caller's memory.

    Masked entries become NaN. The array keeps its dtype, so that a long one is not copied.
    """
    if isinstance(value, (float, int)):
        return float(value)
    if type(value) is np.ndarray and value.ndim and value.dtype.kind in "fiu":
        return value
    array = np.asarray(value)
    if array.dtype.kind == "O":
        array = _from_objects(array, name)
    elif array.dtype.kind not in "fiub":
        kinds = {"U": "text", "S": "text", "T": "text", "c": "complex numbers"}
        found = kinds.get(array.dtype.kind, array.dtype.name)
        raise TypeError(f"{name} must hold real numbers, not {found}")
    if is_masked(value):
        array = np.where(np.ma.getmaskarray(value), np.nan, array)
    return array if array.ndim else float(array)


def _from_objects(array: np.ndarray, name: str) -> np.ndarray:
    for item in array.flat:
        is_complex = isinstance(item, numbers.Complex) and not isinstance(item, numbers.Real)
        if is_complex or not isinstance(item, numbers.Number | np.bool_):
            raise TypeError(f"{name} must hold real numbers, not {type(item).__name__}")
    return array.astype(float)


def is_masked(value: Any) -> bool:
    subclass = type(value) is not np.ndarray and isinstance(value, np.ndarray)
    return subclass and isinstance(value, np.ma.MaskedArray)


def masked_like(given: Any, result: Real) -> Real:
    """The result, masked wherever the input that it was computed from is."""
    if not is_masked(given) or not np.ndim(result):
        return result
    return np.ma.array(result, mask=np.broadcast_to(np.ma.getmaskarray(given), result.shape).copy())


def as_flag(value: Any, name: str) -> bool:
    """A flag. Text or a list is refused, since it would pass for True."""
    if value is True or value is False:
        return value
    if isinstance(value, (int, np.integer, np.bool_)) and value in (0, 1):
        return bool(value)
    raise TypeError(f"{name} must be True or False, got {value!r:.60}")


def as_shape(size: Size, name: str = "size") -> tuple[int, ...]:
    """A count or a tuple of counts as a shape; None is the empty shape. 1e6 is a count."""
    if type(size) is int and size >= 0:
        return (size,)
    if size is None:
        return ()
    counts = size if isinstance(size, tuple) else (size,)
    shape = []
    for count in counts:
        if not isinstance(count, numbers.Real):
            raise TypeError(f"{name} must be a count or a tuple of counts, not {size!r:.60}")
        if not (count >= 0 and float(count).is_integer()):  # type: ignore[operator]
            raise ValueError(f"{name} must be a whole number of at least 0, got {size!r}")
        shape.append(int(float(count)))
    return tuple(shape)


def common_shape(**shapes: tuple[int, ...]) -> tuple[int, ...]:
    """The broadcast shape, or an error that names the arguments."""
    if len(distinct := set(shapes.values())) == 1:
        return distinct.pop()
    try:
        return np.broadcast_shapes(*shapes.values())
    except ValueError:
        listed = ", ".join(f"{name} has shape {shape}" for name, shape in shapes.items() if shape)
        raise ValueError(f"arguments do not broadcast and are not recycled: {listed}") from None


def warn(message: str) -> None:
    """Issue a RuntimeWarning that points at the user's own line."""
    level, frame = 2, sys._getframe(1)
    while frame.f_back and frame.f_code.co_filename.startswith(_PACKAGE):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, RuntimeWarning, stacklevel=level)
