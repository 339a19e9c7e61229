"""The inputs of a kernel: n numbers, shape (n,), or n points in d dimensions, shape (n, d)."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from distributions._core.checks import as_finite
from distributions._numeric.blocks import BLOCK


def as_points(value: Any, name: str) -> np.ndarray:
    """Finite points, of shape (n,) or (n, d). A number is one point."""
    points = np.atleast_1d(as_finite(value, name))
    if points.ndim > 2 or points.shape[1:] == (0,):
        raise ValueError(f"{name} must have shape (n,) or (n, d), got {points.shape}")
    return points


def as_points_like(value: Any, name: str, model: np.ndarray, model_name: str) -> np.ndarray:
    """As `as_points`, in the dimension and the form of `model`."""
    points = as_points(value, name)
    d = dimension(model)
    if points.size and dimension(points) != d:
        raise ValueError(
            f"{name} has shape {points.shape}, but {model_name} has shape {model.shape}: "
            f"{name} must have shape {'(n,)' if d == 1 else f'(n, {d})'}"
        )
    return points.reshape(len(points), *model.shape[1:])


def columns(points: np.ndarray) -> np.ndarray:
    """The points as shape (n, d)."""
    return points[:, None] if points.ndim == 1 else points


def dimension(points: np.ndarray) -> int:
    return columns(points).shape[1]


def upper_tiles(n: int) -> Iterator[tuple[slice, slice]]:
    """Rows and columns of strips that cover the upper triangle of an n by n matrix."""
    start = 0
    while start < n:
        stop = min(n, start + max(1, BLOCK // (n - start)))
        yield slice(start, stop), slice(start, n)
        start = stop
