"""An immutable set of named, checked, broadcastable parameters."""

import inspect
import operator
from collections.abc import Callable, Iterator, Mapping
from functools import partial, reduce
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from distributions._core.domains import Constraint, Domain, ParameterError, first_offender
from distributions._core.inputs import as_real, common_shape
from distributions._numeric.blocks import Kernel, blockwise, holds_everywhere, on_floats
from distributions._numeric.elementary import Mask, Real, negate, rint


class Parameterised:
    """The base of every law: it holds the parameters and hands them to kernels."""

    domains: ClassVar[Mapping[str, Domain]] = {}
    constraints: ClassVar[tuple[Constraint, ...]] = ()

    _values: dict[str, Real]
    _shape: tuple[int, ...] = ()
    _is_temporary = False  # lives for one call, so it need not copy its arrays

    def __init_subclass__(cls) -> None:
        """Make each parameter an attribute, unless a method such as `mean` has its name."""
        for name in cls.domains:
            if not hasattr(cls, name):
                setattr(cls, name, property(partial(_parameter, name)))
        if cls.domains and cls.__init__ is Parameterised.__init__:
            cls.__init__ = _init_from_domains  # type: ignore[method-assign, assignment]

    def __init__(self, **values: Any) -> None:
        domains, plain = self.domains, True
        for name, value in values.items():
            if type(value) is not float:
                value = values[name] = float(value) if type(value) is int else as_real(value, name)
                plain = plain and type(value) is float
            domain = domains[name]
            plain = plain and domain.least <= value <= domain.most
            if domain.whole:
                plain = plain and value.is_integer()
        for constraint in self.constraints:
            plain = plain and constraint.holds(**values)
        self.__dict__["_values"] = values
        if not plain:
            self._check()

    def _check(self) -> None:
        values = self._values
        shapes = {name: value.shape for name, value in values.items() if type(value) is not float}
        if shapes:
            self._shape = common_shape(**shapes)
        within = all(self.domains[name].contains_all(value) for name, value in values.items())
        if not within or (self.constraints and not holds_everywhere(self._obeys, *values.values())):
            for holds, complaint in self._rules():
                if not np.all(holds):
                    raise ParameterError(complaint(negate(holds)))
        for name, value in values.items():
            if name in shapes and not self._is_temporary:
                value = values[name] = value.astype(float)
            if self.domains[name].whole and not holds_everywhere(lambda v: v == rint(v), value):
                values[name] = rint(value)
        if not self._is_temporary:
            self._freeze()

    def _obeys(self, *values: Real) -> Mask:
        named = dict(zip(self._values, values))
        return reduce(operator.and_, [rule.holds(**named) for rule in self.constraints])

    def _rules(self) -> Iterator[tuple[Mask, Callable[[Mask], str]]]:
        """For each rule: where it holds, and what to say about the elements that break it."""
        values, law = self._values, type(self).__name__

        def outside(offending: Mask) -> str:
            found = first_offender(values[name], offending)
            return f"{law}: {name} must be {self.domains[name]}, got {found}"

        def broken(offending: Mask) -> str:
            found = ", ".join(f"{k} = {first_offender(v, offending)}" for k, v in values.items())
            return f"{law}: {constraint.rule}, got {found}"

        for name in values:
            yield self.domains[name].contains(values[name]), outside
        for constraint in self.constraints:
            with np.errstate(all="ignore"):
                floats = {name: value * 1.0 for name, value in values.items()}
                holds = constraint.holds(**floats)
            yield holds, broken

    def _freeze(self) -> None:
        for value in self._values.values():
            if type(value) is np.ndarray:
                value.flags.writeable = False

    def _arguments(self, *values: Real) -> tuple[Real, ...]:
        """What the kernels take, from the parameters in order. By default, those parameters."""
        return values

    def _bound(self, kernel: Kernel, leading: int = 1) -> Kernel:
        """The kernel as a function of its leading arguments and the parameters as given."""
        if type(self)._arguments is Parameterised._arguments:
            return kernel
        return lambda *given: kernel(*given[:leading], *self._arguments(*given[leading:]))

    def _evaluate(self, kernel: Kernel, *leading: Real) -> Real:
        """`kernel(*leading, *arguments)`, broadcast: a float if everything is a scalar."""
        bound = self._bound(kernel, len(leading))
        if not self._shape and all(type(x) is float for x in leading):
            return on_floats(bound, *leading, *self._values.values())
        if self._shape and leading and np.shape(leading[0]) != self._shape:
            shapes = {name: np.shape(value) for name, value in self._values.items()}
            common_shape(**{"the first argument": np.shape(leading[0])}, **shapes)
        return blockwise(bound, *leading, *self._values.values())

    @property
    def params(self) -> Mapping[str, Any]:
        """The parameters by name, as they were given; read-only."""
        return MappingProxyType(self._values)

    @property
    def batch_shape(self) -> tuple[int, ...]:
        """The broadcast shape of the parameters: () for a single law."""
        return self._shape

    def replace(self, **changes: Any) -> Self:
        """A law like this one, with some parameters changed."""
        return type(self)(**{**self.params, **changes})

    if TYPE_CHECKING:  # the properties that __init_subclass__ adds

        def __getattr__(self, name: str) -> Any: ...

    def __setattr__(self, name: str, value: Any) -> None:
        if not name.startswith("_"):
            raise AttributeError(f"{type(self).__name__} is immutable; use replace({name}=...)")
        self.__dict__[name] = value

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self._freeze()

    def __repr__(self) -> str:
        listed = ", ".join(f"{name}={value!r}" for name, value in self.params.items())
        return f"{type(self).__name__}({listed})"

    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self):
            return NotImplemented
        mine, theirs = self.params, other.params
        return mine.keys() == theirs.keys() and all(
            np.array_equal(mine[k], theirs[k]) for k in mine
        )

    def __hash__(self) -> int:
        return hash((type(self), *[v for v in self._values.values() if type(v) is float]))


def _parameter(name: str, law: Parameterised) -> Any:
    if name not in law._values:
        raise AttributeError(f"this {type(law).__name__} was not given {name!r}")
    return law._values[name]


def _init_from_domains(self: Parameterised, *ordered: Any, **named: Any) -> None:
    """For a law with no `__init__`: every parameter is required, in the order of `domains`."""
    kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
    signature = inspect.Signature([inspect.Parameter(name, kind) for name in self.domains])
    Parameterised.__init__(self, **signature.bind(*ordered, **named).arguments)
