"""What every kernel shares: its hyperparameters, its matrices, and sums and products."""

from __future__ import annotations

import copy
import math
import numbers
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from types import MappingProxyType
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.domains import POSITIVE, ParameterError, first_offender
from distributions._core.inputs import as_real
from distributions._core.limits import require_memory
from distributions.kernels.points import as_points, as_points_like, batches, dimension

Slopes = tuple[np.ndarray, list[np.ndarray]]  # a matrix, and its derivative in each log parameter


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
        if isinstance(other, numbers.Real):
            from distributions.kernels.formulas import Constant

            return self if other == 0 else Sum(self, Constant(float(other)))
        return Sum(self, other) if isinstance(other, Kernel) else NotImplemented

    def __mul__(self, other: Kernel | float) -> Kernel:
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


class Formula(Kernel):
    """A single formula: its `variance` times a function of the other hyperparameters."""

    _label: ClassVar[str]
    _stationary: ClassVar[bool] = True
    _per_dimension: ClassVar[tuple[str, ...]] = ()

    def __init__(self, fixed: str | Iterable[str], **values: Any) -> None:
        kind = type(self).__name__
        self._values: dict[str, Any] = {
            role: positive(value, f"{kind}: {role}", many=role in self._per_dimension)
            for role, value in values.items()
        }
        self._fixed = frozenset([fixed] if isinstance(fixed, str) else fixed)
        known = {*values, *self._settings(), *self.params}
        if unknown := self._fixed - known:
            raise ValueError(
                f"{kind} cannot fix {min(unknown, key=str)!r}; it has {', '.join(values)}"
            )

    @property
    def fixed(self) -> frozenset[str]:
        """The names of the hyperparameters that `fit_gp` leaves alone."""
        return self._fixed

    def __getattr__(self, name: str) -> Any:
        try:
            value = self.__dict__["_values"][name]
        except KeyError:
            raise AttributeError(f"{type(self).__name__} has no attribute {name!r}") from None
        return np.array(value) if isinstance(value, tuple) else value

    def __repr__(self) -> str:
        shown = {**self._settings(), **self._values}
        listed = [f"{k}={list(v) if isinstance(v, tuple) else v!r}" for k, v in shown.items()]
        if self._fixed:
            listed.append(f"fixed={{{', '.join(map(repr, sorted(self._fixed)))}}}")
        return f"{type(self).__name__}({', '.join(listed)})"

    def _settings(self) -> dict[str, Any]:
        """The arguments that are never fitted."""
        return {}

    def _own_doubt(self, d: int) -> str | None:
        return None

    def _slopes(self, a: np.ndarray, b: np.ndarray) -> Slopes:
        """Enough where the variance is the only hyperparameter."""
        tile = self._tile(a, b)
        return tile, [tile]

    def _diagonal(self, points: np.ndarray) -> np.ndarray:
        return np.full(len(points), self.variance)

    def _formulas(self) -> list[Formula]:
        return [self]

    def _own_hyperparameters(self) -> list[Hyperparameter]:
        found = []
        for role, value in self._values.items():
            entries: Any = enumerate(value) if isinstance(value, tuple) else [(None, value)]
            for axis, entry in entries:
                name = role if axis is None else f"{role}[{axis}]"
                fixed = role in self._fixed or name in self._fixed
                found.append(Hyperparameter(name, entry, self, role, axis, fixed))
        return found

    def _with_values(self, values: Iterator[float]) -> Self:
        changed = copy.copy(self)
        changed._values = {
            role: tuple(next(values) for _ in old) if isinstance(old, tuple) else next(values)
            for role, old in self._values.items()
        }
        return changed

    def _scaled(self, factor: float) -> Kernel:
        return self.replace(variance=factor * self.variance)

    def _scale_is_free(self) -> bool:
        return "variance" not in self._fixed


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
