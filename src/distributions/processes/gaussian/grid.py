"""Even grids: recognising one, and thinning it where the kernel is smooth."""

import math
from typing import NamedTuple

import numpy as np

from distributions._numeric.elementary import EPS
from distributions.kernels import Kernel
from distributions.kernels.points import columns

SPARSEST = 4  # cells of the grid for each point asked for
ORDER = 16  # nodes in each interpolating polynomial
SMOOTH = 1e-13  # the error that interpolation may make in a covariance, as a share of the variance
_NODES = np.arange(ORDER) - (ORDER // 2 - 1)


class Grid(NamedTuple):
    """The points origin + index * steps, for every index within `shape`."""

    origin: np.ndarray
    steps: np.ndarray
    shape: tuple[int, ...]

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def lags(self) -> list[np.ndarray]:
        """The distances from the origin along each axis."""
        return [step * np.arange(n) for step, n in zip(self.steps, self.shape)]

    def offsets(self) -> np.ndarray:
        """Every point less the origin, of shape (size, d)."""
        mesh = np.meshgrid(*self.lags(), indexing="ij", copy=False)
        return np.stack(mesh, axis=-1).reshape(self.size, -1)


def find_grid(points: np.ndarray) -> tuple[Grid, np.ndarray] | None:
    """The grid that these points fill, or nearly fill, in any order; and each one's flat index."""
    origin, steps, shape, index = [], [], list[int](), np.zeros(len(points), np.intp)
    for column in columns(points).T:
        values = np.unique(column)
        gaps, span = np.diff(values), values[-1] - values[0]
        count = np.rint(gaps / gaps.min(initial=np.inf)).sum() + 1
        if not count * math.prod(shape) <= SPARSEST * len(points):
            return None
        step = span / max(count - 1, 1)
        shifted = column - values[0]
        places = np.rint(shifted / (step or 1.0))
        rounding = _precision(values) * max(-values[0], values[-1])
        if abs(shifted - places * step).max() > min(max(rounding, 1e-9 * step), 0.01 * step):
            return None
        origin.append(values[0])
        steps.append(step)
        shape.append(int(count))
        index = index * shape[-1] + places.astype(np.intp)
    return Grid(np.array(origin), np.array(steps), tuple(shape)), index


def _precision(values: np.ndarray) -> float:
    """The relative rounding in coordinates: more if they are fractions that were once float32."""
    was_single = (values.astype(np.float32) == values).all() and (values != np.rint(values)).any()
    return 2 * float(np.finfo(np.float32).eps) if was_single else 8 * EPS


def covariances(kernel: Kernel, offsets: np.ndarray) -> np.ndarray:
    """A stationary kernel at these offsets, of shape (n, d)."""
    return kernel._matrix(offsets, np.zeros((1, offsets.shape[1])))[:, 0]


class Thinning(NamedTuple):
    """A `coarse` grid whose values fix those on a fine one, to rounding, by interpolation."""

    coarse: Grid
    fine: Grid
    strides: list[int]

    def refine(self, values: np.ndarray) -> np.ndarray:
        """Values of shape (count, coarse size) as (count, fine size)."""
        values = values.reshape(-1, *self.coarse.shape)
        for axis, (stride, n) in enumerate(zip(self.strides, self.fine.shape), start=1):
            if stride > 1:
                along = np.moveaxis(values, axis, -1)
                windows = np.lib.stride_tricks.sliding_window_view(along, ORDER, axis=-1)
                filled = windows.reshape(-1, ORDER) @ _lagrange(np.arange(stride) / stride)
                values = np.moveaxis(filled.reshape(*along.shape[:-1], -1)[..., :n], -1, axis)
        return values.reshape(len(values), -1)


def find_thinning(kernel: Kernel, grid: Grid) -> Thinning | None:
    """The coarsest grid that resolves this stationary kernel, if that is much smaller."""
    strides = [_stride(kernel, step, n) for step, n in zip(np.diag(grid.steps), grid.shape)]
    shape = tuple(n if s == 1 else (n - 1) // s + ORDER for n, s in zip(grid.shape, strides))
    if math.prod(shape) > 0.7 * grid.size:
        return None
    steps = grid.steps * strides
    origin = grid.origin + np.where(np.array(strides) > 1, _NODES[0] * steps, 0.0)
    return Thinning(Grid(origin, steps, shape), grid, strides)


def _stride(kernel: Kernel, step: np.ndarray, n: int) -> int:
    """The longest stride at which interpolation gives back the kernel's peak, its hardest part."""
    best, stride = 1, 2
    while stride <= min(n // 4, 2**14):
        inside = np.unique(np.ceil(stride * np.array([1e-9, 0.21, 0.38, 0.5])))
        lags = np.concatenate([stride * _NODES, inside])
        known, wanted = np.split(covariances(kernel, np.outer(lags, step)), [ORDER])
        if not abs(known @ _lagrange(inside / stride) - wanted).max() <= SMOOTH * known.max():
            break
        best, stride = stride, stride + max(1, stride // 4)
    return best if (n - 1) // best + ORDER < n else 1


def _lagrange(places: np.ndarray) -> np.ndarray:
    """Each node's weight at places in [0, 1), between the middle two: shape (ORDER, places)."""
    apart = _NODES[:, None] - _NODES
    ratios = (places - _NODES[:, None]) / np.where(apart, apart, 1)[:, :, None]
    return np.where(apart[:, :, None], ratios, 1.0).prod(axis=1)
