"""A kernel from a user's own function."""

import math
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from distributions._core.checks import as_finite
from distributions._numeric.blocks import batches
from distributions.kernels.base import Kernel, Slopes
from distributions.kernels.formula import Formula

LOG_STEP = 1e-3  # balances a fourth-order difference's error against rounding
_DIAGONAL_BATCH = 64
_CONTRACT = "given n and m points, a kernel function must return their (n, m) matrix of covariances"


class Custom(Formula):
    """variance * function(x1, x2, **hyperparameters), for a function of your own.

    It gets n and m points in the form that you gave them, (n,) or (n, d), and returns the (n, m)
    matrix. Further keywords are positive hyperparameters, which `fit_gp` estimates. Where a
    kernel is expected, a bare function stands for `Custom(function)`.

    >>> brownian = Custom(np.minimum.outer, variance=2)
    >>> brownian([1, 3], [2])
    array([[2.],
           [4.]])
    """

    _label = "custom"
    _stationary = False

    def __init__(
        self,
        function: Callable[..., Any],
        variance: float = 1.0,
        *,
        fixed: str | Iterable[str] = (),
        **hyperparameters: float,
    ) -> None:
        if not callable(function) or isinstance(function, type):
            wanted = "a kernel, such as RBF(), or a function of (x1, x2)"
            raise TypeError(f"kernel must be {wanted}, not {function!r:.80}")
        self._function = function
        super().__init__(fixed, **hyperparameters, variance=variance)

    def _settings(self) -> dict[str, Any]:
        return {"function": self._function}

    def _own_doubt(self, d: int) -> str | None:
        return "a kernel function must be symmetric and positive semi-definite"

    def _tile(self, a: np.ndarray, b: np.ndarray, **changes: float) -> np.ndarray:
        values = {**self._values, **changes}
        variance = values.pop("variance")
        try:
            found = self._function(a.copy(), b.copy(), **values)
        except (ValueError, IndexError) as error:
            error.add_note(f"x1 had shape {a.shape} and x2 {b.shape}; {_CONTRACT}")
            raise
        tile = as_finite(found, "the kernel function's result")
        if tile.shape != (len(a), len(b)):
            raise ValueError(
                f"{_CONTRACT}: for shapes {a.shape} and {b.shape} it gave {tile.shape}"
            )
        return variance * tile

    def _slopes(self, a: np.ndarray, b: np.ndarray) -> Slopes:
        def difference(role: str, step: float) -> np.ndarray:
            up, down = (self._values[role] * math.exp(each) for each in (step, -step))
            return self._tile(a, b, **{role: up}) - self._tile(a, b, **{role: down})

        slopes = [
            (8 * difference(role, LOG_STEP) - difference(role, 2 * LOG_STEP)) / (12 * LOG_STEP)
            if role not in self._fixed
            else np.zeros((len(a), len(b)))
            for role in list(self._values)[:-1]
        ]
        tile = self._tile(a, b)
        return tile, [*slopes, tile]

    def _diagonal(self, points: np.ndarray) -> np.ndarray:
        diagonal = np.empty(len(points))
        for rows in batches(len(points), 1, _DIAGONAL_BATCH):
            diagonal[rows] = self._tile(points[rows], points[rows]).diagonal()
        if (diagonal < 0).any():
            place = diagonal.argmin()
            raise ValueError(
                f"the kernel function gives a negative variance, {diagonal[place]:g}, "
                f"at {points[place].tolist()}"
            )
        return diagonal


def as_kernel(kernel: Kernel | Callable[..., Any]) -> Kernel:
    return kernel if isinstance(kernel, Kernel) else Custom(kernel)
