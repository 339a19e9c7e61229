"""Sums and products of kernels."""

from collections.abc import Iterator
from typing import Self

import numpy as np

from distributions.kernels.base import Hyperparameter, Kernel, Slopes
from distributions.kernels.formula import Formula


class Combination(Kernel):
    """Several kernels, its `parts`, joined by one operation."""

    def __init__(self, *parts: Kernel) -> None:
        if not parts or not all(isinstance(part, Kernel) for part in parts):
            raise TypeError(f"{type(self).__name__} takes one or more kernels, got {parts!r:.80}")
        nested = (part.parts if isinstance(part, type(self)) else (part,) for part in parts)
        self._parts: tuple[Kernel, ...] = tuple(each for group in nested for each in group)

    @property
    def parts(self) -> tuple[Kernel, ...]:
        """The terms of a sum, or the factors of a product."""
        return self._parts

    def _formulas(self) -> list[Formula]:
        return [formula for part in self.parts for formula in part._formulas()]

    def _with_values(self, values: Iterator[float]) -> Self:
        return type(self)(*[part._with_values(values) for part in self.parts])


class Sum(Combination):
    """k1 + k2 + ...: the covariance of a sum of independent processes.

    >>> from distributions.kernels import Constant, Linear
    >>> (Constant(2) + Linear())([3], [4])
    array([[14.]])
    """

    def __repr__(self) -> str:
        return " + ".join(map(repr, self.parts))

    def _tile(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        total = self.parts[0]._tile(a, b)
        for part in self.parts[1:]:
            total += part._tile(a, b)
        return total

    def _slopes(self, a: np.ndarray, b: np.ndarray) -> Slopes:
        tiles, slopes = zip(*[part._slopes(a, b) for part in self.parts])
        return sum(tiles[1:], tiles[0]), [slope for group in slopes for slope in group]

    def _diagonal(self, points: np.ndarray) -> np.ndarray:
        return np.sum([part._diagonal(points) for part in self.parts], axis=0)

    def _own_hyperparameters(self) -> list[Hyperparameter]:
        return [each for part in self.parts for each in part._own_hyperparameters()]

    def _scaled(self, factor: float) -> Kernel:
        return Sum(*[part._scaled(factor) for part in self.parts])

    def _scale_is_free(self) -> bool:
        return all(part._scale_is_free() for part in self.parts)


class Product(Combination):
    """k1 * k2 * ...: the covariance of a product of independent processes.

    >>> from distributions.kernels import Constant, Linear
    >>> (Constant(2) * Linear())([3], [4])
    array([[24.]])
    """

    def __repr__(self) -> str:
        return " * ".join(f"({p!r})" if isinstance(p, Sum) else repr(p) for p in self.parts)

    def _tile(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        total = self.parts[0]._tile(a, b)
        for part in self.parts[1:]:
            total *= part._tile(a, b)
        return total

    def _slopes(self, a: np.ndarray, b: np.ndarray) -> Slopes:
        total, slopes = self.parts[0]._slopes(a, b)
        for part in self.parts[1:]:
            tile, more = part._slopes(a, b)
            slopes = [slope * tile for slope in slopes] + [total * slope for slope in more]
            total = total * tile
        return total, slopes

    def _diagonal(self, points: np.ndarray) -> np.ndarray:
        return np.prod([part._diagonal(points) for part in self.parts], axis=0)

    def _own_hyperparameters(self) -> list[Hyperparameter]:
        found = []
        for i, part in enumerate(self.parts):
            own = part._own_hyperparameters()
            if i != self._carrier() and part._scale_is_free():
                free = [h.role == "variance" and not (h.fixed or h.redundant) for h in own]
                first = free.index(True)
                own[first] = own[first]._replace(redundant=True)
            found += own
        return found

    def _carrier(self) -> int:
        """Which factor carries the product's scale: the first whose scale is free."""
        return next((i for i, part in enumerate(self.parts) if part._scale_is_free()), 0)

    def _scaled(self, factor: float) -> Kernel:
        carrier = self._carrier()
        return Product(
            *[p._scaled(factor) if i == carrier else p for i, p in enumerate(self.parts)]
        )

    def _scale_is_free(self) -> bool:
        return any(part._scale_is_free() for part in self.parts)
