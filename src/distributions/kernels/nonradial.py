"""The periodic, linear and constant kernels."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from distributions.kernels.base import Slopes
from distributions.kernels.formula import Formula
from distributions.kernels.points import columns
from distributions.kernels.radial import decay, squared_distances


class Periodic(Formula):
    """variance * exp(-2 sin^2(pi d / period) / length^2) at distance d. `length` has no units.

    In several dimensions give `period` or `length` one value per dimension: the kernel is then
    the product of one such factor for each. With single numbers d is the Euclidean distance, as
    in scikit-learn, and beyond one dimension that is not a valid covariance.

    >>> Periodic(period=2)([0], [1, 2])
    array([[0.13533528, 1.        ]])
    """

    _label = "periodic"
    _per_dimension = ("period", "length")

    def __init__(
        self,
        period: ArrayLike = 1.0,
        length: ArrayLike = 1.0,
        variance: float = 1.0,
        *,
        fixed: str | Iterable[str] = (),
    ) -> None:
        super().__init__(fixed, period=period, length=length, variance=variance)

    def _is_separable(self) -> bool:
        return bool(np.ndim(self.period) or np.ndim(self.length))

    def _own_doubt(self, d: int) -> str | None:
        if d == 1 or self._is_separable():
            return None
        return f"in {d} dimensions Periodic needs a period for each, as in {[self.period] * d}"

    def _factors(self, a: np.ndarray, b: np.ndarray) -> list[tuple[np.ndarray, float]]:
        """For each factor, the distances in periods, and 2 / length^2."""
        a, b = columns(a), columns(b)
        d = a.shape[1]
        periods, sharpness = np.full(d, self.period), 2 / np.full(d, self.length) ** 2
        if d > 1 and not self._is_separable():
            return [(np.sqrt(squared_distances(a, b, self.period)), sharpness[0])]
        return [((a[:, j, None] - b[:, j]) / periods[j], sharpness[j]) for j in range(d)]

    def _tile(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        terms = [-sharp * _sine_terms(turns)[0] for turns, sharp in self._factors(a, b)]
        return decay(sum(terms[1:], terms[0]), self.variance)

    def _slopes(self, a: np.ndarray, b: np.ndarray) -> Slopes:
        in_period, in_length = [], []
        for turns, sharp in self._factors(a, b):
            square, tangent = _sine_terms(turns)
            in_period.append((2 * np.pi * sharp) * turns * tangent / (1 + tangent * tangent))
            in_length.append(2 * sharp * square)
        tile = decay(-0.5 * sum(in_length[1:], in_length[0]), self.variance)
        slopes = []
        for value, terms in ((self.period, in_period), (self.length, in_length)):
            slopes += [tile * term for term in (terms if np.ndim(value) else [sum(terms)])]
        return tile, [*slopes, tile]


def _sine_terms(turns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """sin^2 and tan of pi * turns. Whole turns come off exactly; numpy's tan is the faster."""
    tangent = np.tan(np.pi * (turns - np.rint(turns)))
    square = tangent * tangent
    return square / (1 + square), tangent


class Linear(Formula):
    """variance * x . x': a line or plane through the origin. Add `Constant` for an intercept.

    >>> Linear(variance=2)([[1, 2]], [[3, 4]])
    array([[22.]])
    """

    _label = "linear"
    _stationary = False

    def __init__(self, variance: float = 1.0, *, fixed: str | Iterable[str] = ()) -> None:
        super().__init__(fixed, variance=variance)

    def _tile(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return np.dot(self.variance * columns(a), columns(b).T)

    def _diagonal(self, points: np.ndarray) -> np.ndarray:
        return (self.variance * columns(points) * columns(points)).sum(axis=1)


class Constant(Formula):
    """`variance` for every pair of points: one random level.

    >>> Constant(3)([0], [1, 2])
    array([[3., 3.]])
    """

    _label = "constant"

    def __init__(self, variance: float = 1.0, *, fixed: str | Iterable[str] = ()) -> None:
        super().__init__(fixed, variance=variance)

    def _tile(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return np.full((len(a), len(b)), self.variance)
