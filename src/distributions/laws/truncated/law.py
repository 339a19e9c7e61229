"""Any law, given that it falls between two bounds."""

from collections.abc import Mapping
from functools import cache
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.count import CountLaw
from distributions._core.domains import Domain, ParameterError, first_offender
from distributions._core.inputs import as_real, common_shape
from distributions._core.law import Law
from distributions._numeric.elementary import INF, Mask, Real
from distributions.laws.discrete import Discrete
from distributions.laws.truncated.finite import FiniteWindow
from distributions.laws.truncated.lattice import AtomWindow, LatticeWindow
from distributions.laws.truncated.windows import (
    ContinuousWindow,
    CountWindow,
    Window,
)
from distributions.laws.tweedie import Tweedie

_BOUND = Domain(-INF, INF, "[]")


class Truncated(Law):
    """The law of X given lower <= X <= upper, where X follows `law`. Both bounds are inclusive.

    Its density is the law's divided by P(lower <= X <= upper), which may be too small for a
    double. It is a `CountLaw`, a `DiscreteLaw` or a `ContinuousLaw` as `law` is.

    >>> from distributions import Normal, Poisson
    >>> Truncated(Normal(), lower=40).mean()
    40.02496885
    >>> Truncated(Poisson(2), lower=1).pdf(1)
    0.31303529
    """

    domains = {"lower": _BOUND, "upper": _BOUND}

    _given: dict[str, Any] = {}  # the parameters; `_values` holds what the kernels take

    def __init__(self, law: Law, lower: ArrayLike = -INF, upper: ArrayLike = INF) -> None:
        if not isinstance(law, Law):
            raise TypeError(f"Truncated: law must be a law, such as Normal(), got {law!r:.60}")
        super().__init__(lower=lower, upper=upper)
        self._given = {"law": law, **self._values}
        low, high = self._values.values()
        if self._shape or law._shape:
            self._shape = common_shape(law=law._shape, lower=np.shape(low), upper=np.shape(high))
        self._require(low <= high, "lower must not exceed upper")
        if isinstance(law, Window):  # one window on the first law keeps more digits than two
            inner = law.support()
            low, high = np.maximum(low, inner[0]), np.minimum(high, inner[1])
            law = law._base
        # The kernels to inherit depend on the law, so the class can be settled only now.
        object.__setattr__(self, "__class__", _variant(self._declared(), _window_for(law)))
        assert isinstance(self, Window)
        has_mass = self._open(law, as_real(low, "lower"), as_real(high, "upper"))
        self._require(has_mass, "the law must have mass between lower and upper")
        self._freeze()

    def _require(self, holds: Mask, rule: str) -> None:
        if holds is not True and not np.all(holds):
            broken = ~np.broadcast_to(holds, self._shape)
            found = (f"{k} = {first_offender(self._given[k], broken)}" for k in Truncated.domains)
            raise ParameterError(f"Truncated: {rule}, got {', '.join(found)}")

    @property
    def law(self) -> Law:
        """The law before truncation."""
        return self._given["law"]

    @property
    def lower(self) -> Real:
        """The lower bound, as it was given."""
        return self._given["lower"]

    @property
    def upper(self) -> Real:
        """The upper bound, as it was given."""
        return self._given["upper"]

    @property
    def params(self) -> Mapping[str, Any]:
        """`law`, `lower` and `upper` by name; read-only."""
        return MappingProxyType(self._given)

    @classmethod
    def _declared(cls) -> type:
        """The class as it was written, without the kernels that `__init__` adds."""
        return cls.__bases__[0] if issubclass(cls, Window) else cls

    def _freeze(self) -> None:
        for value in (*self._values.values(), *self._given.values()):
            if type(value) is np.ndarray:
                value.flags.writeable = False

    def __reduce__(self) -> tuple[Any, ...]:
        return _blank, type(self).__bases__, self.__dict__


def _window_for(law: Law) -> type:
    if isinstance(law, CountLaw):
        return CountWindow
    if isinstance(law, Discrete):
        return FiniteWindow
    if not law.discrete:
        return ContinuousWindow
    return LatticeWindow if isinstance(law, Tweedie) else AtomWindow


@cache
def _variant(declared: type, window: type) -> type:
    shown = {"__module__": declared.__module__, "__doc__": declared.__doc__}
    return type(declared.__name__, (declared, window), shown)


def _blank(declared: type, window: type) -> Any:
    return object.__new__(_variant(declared, window))
