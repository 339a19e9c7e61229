"""Kernels that lay a column of nodes under each element, run on pieces that fit the cache."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from distributions._numeric.blocks import BLOCK
from distributions._numeric.elementary import Real
from distributions._numeric.regions import subset


def by_columns(kernel: Callable[..., tuple[Real, ...]], rows: int, *args: Any) -> tuple[Real, ...]:
    """The kernel's results, each a float if all the arguments are floats, or else a vector.

    Arguments are as for `select`. The kernel sums or otherwise reduces matrices that have this
    many rows and a column per element (one column for floats).
    """
    size = next((value.size for value in _leaves(args) if type(value) is np.ndarray), None)
    if size is None:
        return tuple(float(result[0]) for result in kernel(*args))
    width = max(BLOCK // rows, 1)
    if size <= width:
        return kernel(*args)
    pieces = [np.arange(start, min(start + width, size)) for start in range(0, size, width)]
    return tuple(map(np.concatenate, zip(*[kernel(*subset(args, piece)) for piece in pieces])))


def flattened(value: Any, shape: tuple[int, ...]) -> Any:
    """An array, or each array in a tuple, broadcast to this shape and made one-dimensional."""
    if type(value) is np.ndarray:
        return (value if value.shape == shape else np.broadcast_to(value, shape)).ravel()
    if isinstance(value, tuple):
        return tuple.__new__(type(value), [flattened(part, shape) for part in value])
    return value


def _leaves(values: tuple[Any, ...]) -> Iterator[Any]:
    for value in values:
        if isinstance(value, tuple):
            yield from _leaves(value)
        else:
            yield value
