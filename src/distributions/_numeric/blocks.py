"""Run a kernel on floats, or over broadcast arrays in blocks that stay in the cache."""

import contextvars
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from distributions._numeric.elementary import Mask, Real, everywhere

BLOCK = 32000  # long enough to hide numpy's call overhead, short enough to stay in the cache

# glibc hands freed temporaries back to the system, and faults them in again for the next
# block, until the process has once freed a large array. This one is never touched.
np.empty(1 << 21)

type Kernel = Callable[..., Real]


# numpy keeps its error state in a context variable. Running in a copy of this context
# silences it at a tenth of the cost of `np.errstate`, which matters on scalars.
_QUIET = contextvars.Context()
_QUIET.run(np.seterr, all="ignore")


def quietly(function: Callable[..., Any], *args: Any) -> Any:
    """`function(*args)` with numpy's floating-point warnings off."""
    return _QUIET.copy().run(function, *args)


def on_floats(kernel: Kernel, *args: Real) -> float:
    """The kernel's value at floats. Where they raise, numpy's arithmetic gives inf or NaN."""
    try:
        return float(_QUIET.copy().run(kernel, *args))
    except ZeroDivisionError, OverflowError:
        return float(blockwise(kernel, *[np.array([arg]) for arg in args])[0])


def on_block(kernel: Kernel, *args: Real) -> Real:
    """As `on_floats`, where some arguments are one-dimensional arrays of equal length."""
    try:
        return kernel(*args)
    except ZeroDivisionError, OverflowError:
        return kernel(*np.broadcast_arrays(*args))


def on_vector(kernel: Kernel, x: np.ndarray, *args: float) -> np.ndarray:
    """`blockwise` at less cost, for one float64 vector that fits in a block."""
    result = np.empty(x.size)
    result[:] = quietly(on_block, kernel, x, *args)
    return result


@np.errstate(all="ignore")
def blockwise(kernel: Kernel, *args: Real, block: int = BLOCK) -> np.ndarray:
    """The kernel over floats and arrays (at least one), as a new array of the broadcast shape.

    The kernel sees floats as they are, and arrays as one-dimensional float64 blocks, which it
    must not write to.
    """
    arrays = [arg for arg in args if type(arg) is np.ndarray]
    only = arrays[0]
    if only.ndim == 1 and 0 < only.size <= block and all(a.shape == only.shape for a in arrays):
        result: np.ndarray = np.empty(only.size)
        result[:] = on_block(kernel, *[_as_float(arg) for arg in args])
        return result
    result = np.empty(np.broadcast(*arrays).shape)
    for target, *blocks in _blocks(args, block, result):
        target[:] = on_block(kernel, *blocks)
    return result


@np.errstate(all="ignore")
def holds_everywhere(test: Callable[..., Mask], *args: Real) -> bool:
    """Whether a test passes on every element, without forming an array of their whole size."""
    if all(type(arg) is not np.ndarray or arg.size <= BLOCK for arg in args):
        return everywhere(test(*[_as_float(arg) for arg in args]))
    return all(everywhere(test(*blocks)) for blocks in _blocks(args, BLOCK))


def _as_float(arg: Real) -> Real:
    return arg.astype(float, copy=False) if type(arg) is np.ndarray else arg


def _blocks(args: tuple[Real, ...], block: int, *results: np.ndarray) -> Iterator[list[Real]]:
    """For each block: its part of each result, then the arguments."""
    arrays = [arg for arg in args if type(arg) is np.ndarray]
    modes: Any = [["writeonly"]] * len(results) + [["readonly"]] * len(arrays)
    with np.nditer(
        [*results, *arrays],
        ["external_loop", "buffered", "zerosize_ok"],
        modes,
        op_dtypes=[np.float64] * len(modes),
        casting="same_kind",
        order="C",
        buffersize=block,
    ) as iterator:
        for step in iterator:
            parts = iter(step if len(modes) > 1 else [step])
            yield [next(parts) if type(arg) is np.ndarray else arg for arg in (*results, *args)]


def batches(count: int, width: int, entries: int = BLOCK) -> Iterator[slice]:
    """Slices that cover `count` rows of this width, about `entries` entries at a time."""
    step = max(1, entries // max(width, 1))
    return (slice(start, min(start + step, count)) for start in range(0, count, step))
