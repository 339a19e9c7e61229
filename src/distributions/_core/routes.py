"""The way from what a user passes to a kernel: on floats, in blocks, or through a table."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar

import numpy as np

from distributions._core.inputs import (
    Size,
    as_real,
    as_shape,
    common_shape,
    masked_like,
)
from distributions._core.kernels import Kernels
from distributions._core.shortcuts import (
    LAW_BY_LAW_FROM,
    Builder,
    Shortcut,
    law_by_law,
    with_shortcut,
)
from distributions._numeric.blocks import BLOCK, Kernel, blockwise, on_floats, on_vector
from distributions._numeric.elementary import INF, Real


class Routes(Kernels):
    """It picks the quickest route for the size of the input and the shape of the parameters."""

    _floats_up_to: ClassVar[int] = 4  # this few values are faster one at a time
    _shortcuts_from: ClassVar[float] = INF  # this many repay a table
    _inversion_from: ClassVar[float] = INF  # this many draws repay a table of quantiles

    # Fast paths for one parameter set and many values. None means that there is none.

    def _pdf_shortcut(self, in_logs: bool, x: np.ndarray, *args: float) -> Shortcut | None:
        return None

    def _cdf_shortcut(
        self, upper: bool, in_logs: bool, x: np.ndarray, *args: float
    ) -> Shortcut | None:
        return None

    def _ppf_shortcut(
        self, upper: bool, in_logs: bool, p: np.ndarray, *args: float
    ) -> Shortcut | None:
        return None

    def _map(
        self,
        kernel: Kernel,
        given: Any,
        name: str,
        shortcut: Callable[..., Shortcut | None] | None = None,
        *flags: bool,
    ) -> Real:
        """`kernel(x, *arguments)` over whatever the user gave, by the fastest route."""
        x: Real = given if type(given) is float else as_real(given, name)
        if type(x) is float and not self._shape:
            return on_floats(kernel, x, *self._arguments(*self._values.values()))
        build = partial(shortcut, *flags) if shortcut else None
        if not self._shape:
            result = self._over_array(kernel, build, x, *self._values.values())
        elif build and self._repays_a_table_for_each_law(x):
            result = law_by_law(partial(self._over_array, kernel, build), x, *self._values.values())
        else:
            result = self._evaluate(kernel, x)
        return result if given is x else masked_like(given, result)

    def _over_array(
        self, kernel: Kernel, build: Builder | None, x: np.ndarray, *values: float
    ) -> np.ndarray:
        """The kernel over an array, under one parameter set."""
        args = self._arguments(*values)
        if x.size <= self._floats_up_to:
            results = [on_floats(kernel, float(value), *args) for value in x.ravel().tolist()]
            return np.array(results).reshape(x.shape)
        if build and x.size >= self._shortcuts_from:
            return with_shortcut(build, kernel, x, *args)
        if x.size <= BLOCK and x.ndim == 1:
            return on_vector(kernel, x.astype(float, copy=False), *args)
        return blockwise(kernel, x, *args)

    def _repays_a_table_for_each_law(self, x: Real) -> bool:
        needed = max(self._shortcuts_from, LAW_BY_LAW_FROM)
        if type(x) is float or x.size < needed:  # no law can meet more values than x has
            return False
        shapes = {"the first argument": x.shape, "the parameters' array": self._shape}
        return math.prod(common_shape(**shapes)) >= needed * max(math.prod(self._shape), 1)

    def _draw_shape(self, size: Size) -> tuple[int, ...]:
        own = self._shape
        if size is None:
            return own
        shape = as_shape(size, "the number of draws")
        if own and (
            len(own) > len(shape) or any(a not in (1, b) for a, b in zip(own[::-1], shape[::-1]))
        ):
            raise ValueError(f"parameters of shape {own} do not fit draws of shape {shape}")
        return shape

    def _draws(self, rng: np.random.Generator, shape: tuple[int, ...]) -> np.ndarray:
        n = math.prod(shape)
        if not self._shape:
            args = self._arguments(*self._values.values())
            draws = self._tabulated_draws(rng, n, *args) if n >= self._inversion_from else None
            try:
                return self._identical_draws(rng, n, *args) if draws is None else draws
            except ZeroDivisionError, OverflowError:
                pass  # floats raise where arrays do not; the general route absorbs that
        kernel = self._bound(lambda place, *args: self._draw(rng, place.size, *args))
        return blockwise(kernel, np.broadcast_to(0.0, shape or 1), *self._values.values())

    def _identical_draws(self, rng: np.random.Generator, n: int, *args: float) -> np.ndarray:
        if 0 < n <= BLOCK:
            draws = self._draw(rng, n, *args)
            return draws if type(draws) is np.ndarray else np.array([draws] * n)
        draws = np.empty(n)
        for start in range(0, n, BLOCK):
            draws[start : start + BLOCK] = self._draw(rng, min(BLOCK, n - start), *args)
        return draws

    def _tabulated_draws(self, rng: np.random.Generator, n: int, *args: float) -> np.ndarray | None:
        return None

    def _finish_draws(self, draws: np.ndarray) -> np.ndarray:
        return draws.astype(float, copy=False)
