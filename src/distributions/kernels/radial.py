"""Kernels that depend only on r, the Euclidean distance in units of `length`."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.domains import ParameterError
from distributions.kernels.base import Slopes, positive
from distributions.kernels.formula import Formula
from distributions.kernels.points import columns

# exp is slow where it underflows, and so is a factorisation full of subnormal numbers.
LEAST_EXPONENT = -345.0
FAR = 1e300  # a squared distance that overflowed, made finite so that 0 * FAR is 0


def squared_distances(a: np.ndarray, b: np.ndarray, length: Any) -> np.ndarray:
    """r^2 for every pair. Differences come first, so that a large offset costs no digits."""
    a, b = columns(a), columns(b)
    if a.shape[1] == 1:
        squares = a - b.T
        squares /= length
        squares *= squares
    else:
        from scipy.spatial.distance import cdist

        # Scaling by a power of two is exact, and keeps the squares in range in any units.
        mantissa, power = np.frexp(length)
        scale = np.ldexp(1.0, -power)
        if np.ndim(length):
            squares = cdist(a * scale, b * scale, "sqeuclidean", w=mantissa**-2)
        else:
            squares = cdist(a * scale, b * scale, "sqeuclidean")
            squares *= mantissa**-2
    if squares.max(initial=0.0) < FAR:
        return squares
    if a.shape[1] > 1:  # the scaled points themselves may have overflowed
        sides = zip(a.T, b.T, np.full(a.shape[1], length))
        squares = np.sum([squared_distances(*side) for side in sides], axis=0)
    return np.minimum(squares, FAR)


def decay(exponent: np.ndarray, variance: float) -> np.ndarray:
    """variance * exp(exponent), in place; 0 where the factor is below 1e-150."""
    factor: Any = variance
    if exponent.min(initial=0.0) < LEAST_EXPONENT:
        factor = variance * (exponent >= LEAST_EXPONENT)
        exponent.clip(LEAST_EXPONENT, 0.0, exponent)
    np.exp(exponent, out=exponent)
    exponent *= factor
    return exponent


class Radial(Formula):
    """A kernel k(r). `length` is one number, or one per input dimension."""

    _per_dimension = ("length",)

    def _profile(self, squares: np.ndarray) -> np.ndarray:
        """k, from r^2, which may be overwritten."""
        raise NotImplementedError

    def _profile_slopes(self, squares: np.ndarray) -> tuple[np.ndarray, np.ndarray, list[Any]]:
        """k, then -k'(r) / r, then the slopes in the hyperparameters that precede `length`."""
        raise NotImplementedError

    def _tile(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return self._profile(squared_distances(a, b, self.length))

    def _slopes(self, a: np.ndarray, b: np.ndarray) -> Slopes:
        length = self.length
        if np.ndim(length):
            sides = zip(columns(a).T, columns(b).T, length)
            shares = [squared_distances(*side) for side in sides]
        else:
            shares = [squared_distances(a, b, length)]
        tile, steepness, others = self._profile_slopes(sum(shares[1:], shares[0]))
        for share in shares:
            share *= steepness
        return tile, [*others, *shares, tile]


class RBF(Radial):
    """The squared exponential, variance * exp(-r^2 / 2). Its draws are infinitely smooth.

    >>> RBF(length=2)([0], [2])
    array([[0.60653066]])
    """

    _label = "rbf"

    def __init__(
        self, length: ArrayLike = 1.0, variance: float = 1.0, *, fixed: str | Iterable[str] = ()
    ) -> None:
        super().__init__(fixed, length=length, variance=variance)

    def _profile(self, squares: np.ndarray) -> np.ndarray:
        squares *= -0.5
        return decay(squares, self.variance)

    def _profile_slopes(self, squares: np.ndarray) -> tuple[np.ndarray, np.ndarray, list[Any]]:
        tile = decay(-0.5 * squares, self.variance)
        return tile, tile, []


class Matern(Radial):
    """The Matern kernel, variance * p(t) * exp(-t) at t = sqrt(2 nu) r.

    For nu = 0.5, 1.5 and 2.5, p is 1, 1 + t and 1 + t + t^2 / 3, and draws have nu - 1/2
    derivatives. On one-dimensional inputs everything takes O(n) time.

    >>> Matern(nu=0.5)([0], [1])
    array([[0.36787944]])
    """

    _label = "matern"

    def __init__(
        self,
        nu: float = 1.5,
        length: ArrayLike = 1.0,
        variance: float = 1.0,
        *,
        fixed: str | Iterable[str] = (),
    ) -> None:
        self._nu: float = positive(nu, "Matern: nu")
        if self._nu not in (0.5, 1.5, 2.5):
            raise ParameterError(f"Matern: nu must be 0.5, 1.5 or 2.5, got {self._nu!r}")
        super().__init__(fixed, length=length, variance=variance)

    @property
    def nu(self) -> float:
        """The smoothness, which is never fitted."""
        return self._nu

    def _settings(self) -> dict[str, Any]:
        return {"nu": self.nu}

    def _profile(self, squares: np.ndarray) -> np.ndarray:
        minus_t = np.sqrt(squares, out=squares)
        minus_t *= -math.sqrt(2 * self.nu)
        if self.nu == 0.5:
            return decay(minus_t, self.variance)
        if self.nu == 1.5:
            tile = 1 - minus_t
        else:
            tile = minus_t * (1 / 3)
            tile -= 1
            tile *= minus_t
            tile += 1
        tile *= decay(minus_t, self.variance)
        return tile

    def _profile_slopes(self, squares: np.ndarray) -> tuple[np.ndarray, np.ndarray, list[Any]]:
        t = np.sqrt(squares * (2 * self.nu))
        fall = decay(-t, self.variance)
        if self.nu == 0.5:
            return fall, fall / np.where(t > 0, t, 1.0), []
        linear = (1 + t) * fall
        if self.nu == 1.5:
            return linear, 3 * fall, []
        return linear + (5 / 3) * squares * fall, (5 / 3) * linear, []


class RationalQuadratic(Radial):
    """variance * (1 + r^2 / (2 alpha))^-alpha: a mixture of RBF kernels of every length.

    >>> RationalQuadratic(alpha=1)([0], [2])
    array([[0.33333333]])
    """

    _label = "rational_quadratic"

    def __init__(
        self,
        alpha: float = 1.0,
        length: ArrayLike = 1.0,
        variance: float = 1.0,
        *,
        fixed: str | Iterable[str] = (),
    ) -> None:
        super().__init__(fixed, alpha=alpha, length=length, variance=variance)

    def _profile(self, squares: np.ndarray) -> np.ndarray:
        return decay(-self.alpha * np.log1p(squares * (0.5 / self.alpha)), self.variance)

    def _profile_slopes(self, squares: np.ndarray) -> tuple[np.ndarray, np.ndarray, list[Any]]:
        u = squares * (0.5 / self.alpha)
        logarithm = np.log1p(u)
        tile = decay(-self.alpha * logarithm, self.variance)
        steepness = tile / (1 + u)
        return tile, steepness, [self.alpha * (u * steepness - logarithm * tile)]
