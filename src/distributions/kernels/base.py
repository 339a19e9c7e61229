"""What every kernel shares: its matrices, its hyperparameters and its operators."""

import math
import numbers
from collections import Counter
from collections.abc import Iterator, Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.domains import POSITIVE, ParameterError, first_offender
from distributions._core.inputs import as_real
from distributions._core.limits import require_memory
from distributions._numeric.blocks import batches
from distributions.kernels.points import as_points, as_points_like, dimension

if TYPE_CHECKING:
    from distributions.kernels.formula import Formula

type Slopes = tuple[
    np.ndarray, list[np.ndarray]
]  # a matrix, and its derivative in each log parameter


class Hyperparameter(NamedTuple):
    """One positive number in a kernel: `owner.role`, or its entry for one input dimension."""

    name: str
    value: float
    owner: Formula
    role: str
    axis: int | None
    fixed: bool
    redundant: bool = False  # a variance that only multiplies another, free, variance


class Kernel:
    """A covariance function k(x, x'). It is immutable, and it pickles.

    Kernels add and multiply; a positive number scales one, or adds a `Constant`.

    >>> from distributions.kernels import RBF, Linear
    >>> 2 * RBF(length=3) + Linear()
    RBF(length=3.0, variance=2.0) + Linear(variance=1.0)
    """

    __array_ufunc__ = None  # so that a numpy number on the left defers to __rmul__

    @np.errstate(all="ignore")
    def __call__(self, x1: ArrayLike, x2: ArrayLike | None = None) -> np.ndarray:
        """The matrix of k(x1[i], x2[j]). Inputs have shape (n,) or (n, d); x2 defaults to x1.

        >>> from distributions.kernels import RBF
        >>> RBF()([0], [0, 1])
        array([[1.        , 0.60653066]])
        """
        a = as_points(x1, "x1")
        b = a if x2 is None else as_points_like(x2, "x2", a, "x1")
        self._check(a)
        require_memory(8.0 * len(a) * len(b), f"a {len(a):,} by {len(b):,} kernel matrix")
        return self._matrix(a, b)

    @np.errstate(all="ignore")
    def diagonal(self, x: ArrayLike) -> np.ndarray:
        """k(x[i], x[i]), without forming the matrix.

        >>> from distributions.kernels import Linear
        >>> Linear().diagonal([1, 2, 3])
        array([1., 4., 9.])
        """
        points = as_points(x, "x")
        self._check(points)
        return self._diagonal(points)

    @property
    def params(self) -> Mapping[str, float]:
        """Every hyperparameter, under the name that `fit_gp` reports and `replace` takes.

        >>> from distributions.kernels import RBF, Constant
        >>> list((RBF(length=[1, 2]) + Constant()).params)
        ['rbf.length[0]', 'rbf.length[1]', 'rbf.variance', 'constant.variance']
        """
        return MappingProxyType({each.name: each.value for each in self._hyperparameters()})

    def replace(self, **changes: Any) -> Self:
        """A kernel like this one, with some of its `params` changed.

        >>> from distributions.kernels import RBF
        >>> RBF().replace(length=2)
        RBF(length=2.0, variance=1.0)
        """
        known = self.params
        for name, value in changes.items():
            if name not in known:
                raise ValueError(f"{name!r} is not a hyperparameter; choose from {list(known)}")
            changes[name] = positive(value, name)
        return self._with_values(iter({**known, **changes}.values()))

    def __add__(self, other: Kernel | float) -> Kernel:
        from distributions.kernels import Constant, Sum  # they are built on this class

        if isinstance(other, numbers.Real):
            return self if other == 0 else Sum(self, Constant(float(other)))
        return Sum(self, other) if isinstance(other, Kernel) else NotImplemented

    def __mul__(self, other: Kernel | float) -> Kernel:
        from distributions.kernels import Product

        if isinstance(other, numbers.Real):
            return self._scaled(positive(other, "a kernel's multiplier"))
        return Product(self, other) if isinstance(other, Kernel) else NotImplemented

    def __truediv__(self, divisor: float) -> Kernel:
        return self * (1 / positive(divisor, "a kernel's divisor"))

    __radd__ = __add__
    __rmul__ = __mul__

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash((type(self), *self.params.values()))

    def __setattr__(self, name: str, value: Any) -> None:
        if not name.startswith("_"):
            raise AttributeError(f"a kernel is immutable; use replace({name}=...)")
        self.__dict__[name] = value

    # What the solvers use. Points have been checked, and numpy's warnings are off.

    def _matrix(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        matrix = np.empty((len(a), len(b)))
        for rows in batches(len(a), len(b)) if len(b) else ():
            matrix[rows] = self._tile(a[rows], b)
        return matrix

    def _tile(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """A small matrix of covariances, which the caller may overwrite."""
        raise NotImplementedError

    def _slopes(self, a: np.ndarray, b: np.ndarray) -> Slopes:
        """The tile and its derivatives, in the order of `params`. They may share memory."""
        raise NotImplementedError

    def _diagonal(self, points: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def _formulas(self) -> list[Formula]:
        raise NotImplementedError

    def _own_hyperparameters(self) -> list[Hyperparameter]:
        raise NotImplementedError

    def _with_values(self, values: Iterator[float]) -> Self:
        """A copy that takes its hyperparameters, unchecked, in the order of `params`."""
        raise NotImplementedError

    def _scaled(self, factor: float) -> Kernel:
        raise NotImplementedError

    def _scale_is_free(self) -> bool:
        """Whether the free hyperparameters can multiply the whole kernel by any number."""
        raise NotImplementedError

    def _hyperparameters(self) -> list[Hyperparameter]:
        """In a sum or product each name gains a prefix, numbered where it would repeat."""
        own, formulas = self._own_hyperparameters(), self._formulas()
        if len(formulas) == 1:
            return own
        total, seen = Counter(each._label for each in formulas), Counter[str]()
        prefixes = []
        for formula in formulas:
            label = formula._label
            seen[label] += 1
            prefix = f"{label}{seen[label] if total[label] > 1 else ''}"
            prefixes += [prefix] * len(formula._own_hyperparameters())
        return [each._replace(name=f"{p}.{each.name}") for p, each in zip(prefixes, own)]

    def _check(self, points: np.ndarray) -> None:
        """Raise unless every per-dimension hyperparameter fits these points."""
        d = dimension(points)
        for formula in self._formulas() if len(points) else ():
            for role, value in formula._values.items():
                if isinstance(value, tuple) and len(value) != d:
                    raise ValueError(
                        f"{type(formula).__name__} has {len(value)} values of {role}, one per "
                        f"dimension, but inputs of shape {points.shape} have {d}"
                    )

    def _is_stationary(self) -> bool:
        return all(formula._stationary for formula in self._formulas())

    def _doubt(self, d: int) -> str | None:
        """Why this may not be a valid covariance in d dimensions, or None if it surely is."""
        return next(filter(None, (each._own_doubt(d) for each in self._formulas())), None)


def positive(value: Any, name: str, *, many: bool = False) -> Any:
    """A positive float or, with `many`, perhaps a tuple of them; or an error that names it."""
    if type(value) is float and 0 < value < math.inf:
        return value
    real = as_real(value, name)
    if np.ndim(real) > many or np.size(real) == 0:
        wanted = "a number, or one per dimension" if many else "a single number"
        raise ParameterError(f"{name} must be {wanted}, got shape {np.shape(real)}")
    invalid = np.logical_not(POSITIVE.contains(real))
    if invalid.any():
        raise ParameterError(f"{name} must be {POSITIVE}, got {first_offender(real, invalid)}")
    return tuple(map(float, real)) if np.ndim(real) else real
