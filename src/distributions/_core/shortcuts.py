"""Run a long array through a table, and whatever the table declines through the exact kernel."""

from collections.abc import Callable
from typing import Any

import numpy as np

from distributions._numeric.blocks import BLOCK, Kernel, blockwise, on_floats, on_vector
from distributions._numeric.elementary import Real

type Shortcut = Callable[[np.ndarray], np.ndarray]  # NaN where it has no answer
type Builder = Callable[..., Shortcut | None]  # from the input and the law's arguments

LAW_BY_LAW_FROM = 4000  # values for each of several laws that repay a table apiece
CHUNK = 64 * BLOCK  # declined values are gathered over this many, to share the kernel's overhead
SAMPLE = 1009


@np.errstate(all="ignore")
def with_shortcut(build: Builder, kernel: Kernel, x: np.ndarray, *args: float) -> np.ndarray:
    """`kernel(x, *args)`, through `build(x, *args)` if that gives a shortcut."""
    if x.size <= BLOCK:  # in one piece
        flat = x.ravel().astype(float, copy=False)
        shortcut = build(flat, *args)
        if shortcut is None:
            return on_vector(kernel, flat, *args).reshape(x.shape)
        result = shortcut(flat)
        _fill_declined(result, flat, kernel, *args)
        return result.reshape(x.shape)
    shortcut = build(x, *args)
    if shortcut is None:
        return blockwise(kernel, x, *args)
    result = blockwise(shortcut, x)
    flat, source = result.reshape(-1), x.reshape(-1) if x.flags.c_contiguous else x.flat
    for start in range(0, flat.size, CHUNK):
        _fill_declined(flat[start : start + CHUNK], source[start : start + CHUNK], kernel, *args)
    return result


def _fill_declined(result: np.ndarray, x: np.ndarray, kernel: Kernel, *args: float) -> None:
    declined = np.isnan(result).nonzero()[0]
    if declined.size > 4:
        result[declined] = blockwise(kernel, x[declined], *args)
    else:
        for i in declined.tolist():
            result[i] = on_floats(kernel, float(x[i]), *args)


def law_by_law(evaluate: Callable[..., np.ndarray], x: np.ndarray, *values: Real) -> np.ndarray:
    """`evaluate(part of x, *floats)` for each parameter set in turn, as one broadcast array."""
    laws = np.broadcast_arrays(*values)
    result = np.empty(np.broadcast_shapes(x.shape, laws[0].shape))
    x = np.broadcast_to(x, result.shape)
    for index in np.ndindex(laws[0].shape):
        part: Any = (..., *[i if n > 1 else slice(None) for i, n in zip(index, laws[0].shape)])
        result[part] = evaluate(x[part], *[float(value[index]) for value in laws])
    return result


def sample_of(x: np.ndarray) -> np.ndarray:
    """About a thousand of the values, evenly spaced, to say where a table is wanted."""
    if x.size <= SAMPLE:
        return x.ravel().astype(float, copy=False)
    places = np.arange(0, x.size, x.size / SAMPLE).astype(np.intp)
    return (x if x.ndim == 1 else x.flat)[np.minimum(places, x.size - 1)].astype(float)
