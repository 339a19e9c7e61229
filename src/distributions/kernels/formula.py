"""A kernel that is one formula, with named hyperparameters."""

import copy
from collections.abc import Iterable, Iterator
from typing import Any, ClassVar, Self

import numpy as np

from distributions.kernels.base import Hyperparameter, Kernel, Slopes, positive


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
