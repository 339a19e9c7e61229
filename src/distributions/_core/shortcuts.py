"""Run a long array through a table, and whatever the table declines through the exact kernel."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from distributions._numeric.blocks import BLOCK, Kernel, blockwise, on_floats, on_vector

Shortcut: TypeAlias = Callable[[np.ndarray], np.ndarray]  # NaN where it has no answer

CHUNK = 64 * BLOCK  # declined values are gathered over this many, to share the kernel's overhead
SAMPLE = 1009


@np.errstate(all="ignore")
def with_shortcut(
    build: Callable[..., Shortcut | None], kernel: Kernel, x: np.ndarray, *args: float
) -> np.ndarray:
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


def sample_of(x: np.ndarray) -> np.ndarray:
    """About a thousand of the values, evenly spaced, to say where a table is wanted."""
    places = np.arange(0, x.size, x.size / min(x.size, SAMPLE)).astype(np.intp)
    return x.flat[np.minimum(places, x.size - 1)].astype(float)
