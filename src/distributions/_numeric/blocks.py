"""Run a kernel on floats, or over broadcast arrays in blocks that stay in the cache."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from distributions._numeric.elementary import Real

BLOCK = 16_000  # a block's temporaries stay under the size at which malloc maps fresh pages

Kernel = Callable[..., Real]


@np.errstate(all="ignore")
def on_floats(kernel: Kernel, *args: Real) -> float:
    """The kernel's value at floats. Where they raise, numpy's arithmetic gives inf or NaN."""
    try:
        return float(kernel(*args))
    except (ZeroDivisionError, OverflowError):
        return float(np.ravel(kernel(*[np.array([arg]) for arg in args]))[0])


def on_block(kernel: Kernel, *args: Real) -> Real:
    """As `on_floats`, where some arguments are one-dimensional arrays of equal length."""
    try:
        return kernel(*args)
    except (ZeroDivisionError, OverflowError):
        return kernel(*np.broadcast_arrays(*args))


@np.errstate(all="ignore")
def blockwise(kernel: Kernel, *args: Real, block: int = BLOCK) -> np.ndarray:
    """The kernel over floats and arrays (at least one), as a new array of the broadcast shape.

    The kernel sees floats as they are, and arrays as one-dimensional float64 blocks, which it
    must not write to.
    """
    arrays = [arg for arg in args if type(arg) is np.ndarray]
    only = arrays[0]
    if len(arrays) == 1 and only.ndim == 1 and 0 < only.size <= block and only.dtype == float:
        result: np.ndarray = np.empty(only.size)
        result[:] = on_block(kernel, *args)
        return result
    result = np.empty(np.broadcast(*arrays).shape)
    for target, *blocks in _blocks(result, arrays, block):
        parts = iter(blocks)
        filled = [next(parts) if type(arg) is np.ndarray else arg for arg in args]
        target[:] = on_block(kernel, *filled)
    return result


def _blocks(result: np.ndarray, arrays: list[np.ndarray], block: int) -> Iterator[Any]:
    modes: Any = [["writeonly"]] + [["readonly"]] * len(arrays)
    with np.nditer(
        [result, *arrays],
        ["external_loop", "buffered", "zerosize_ok"],
        modes,
        op_dtypes=[np.float64] * len(modes),
        casting="same_kind",
        order="C",
        buffersize=block,
    ) as iterator:
        yield from iterator
