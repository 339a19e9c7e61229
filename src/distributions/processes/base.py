"""What every process shares: its cdf, quantiles and moments are those of its marginal law."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.inputs import as_flag
from distributions._core.law import Law
from distributions._numeric.elementary import Real


class Process:
    """A random object with many coordinates. It is immutable, and it pickles.

    `pdf` is the joint density of what `rvs` returns. `marginal` returns an ordinary law, and
    the methods here are that law's: they pass any further keywords, such as `at`, to `marginal`.

    >>> from distributions.processes.base import Process
    >>> from distributions import Normal
    >>> class BrownianMotion(Process):
    ...     def marginal(self, *, at): return Normal(0, at**0.5)
    >>> BrownianMotion().var(at=4)
    4.0
    """

    _values: dict[str, Any]

    def __init__(self, **values: Any) -> None:
        self._values = values

    def marginal(self, **where: Any) -> Law:
        """The law of one coordinate or summary, or of several side by side."""
        raise NotImplementedError(f"{type(self).__name__} must define marginal")

    def cdf(
        self, q: ArrayLike, *, lower_tail: bool = True, log_p: bool = False, **where: Any
    ) -> Real:
        """The distribution function of `marginal`."""
        return self.marginal(**where).cdf(q, lower_tail=lower_tail, log_p=log_p)

    def ppf(
        self, p: ArrayLike, *, lower_tail: bool = True, log_p: bool = False, **where: Any
    ) -> Real:
        """The quantile function of `marginal`."""
        return self.marginal(**where).ppf(p, lower_tail=lower_tail, log_p=log_p)

    def mean(self, **where: Any) -> Real:
        """The mean of `marginal`."""
        return self.marginal(**where).mean()

    def var(self, **where: Any) -> Real:
        """The variance of `marginal`."""
        return self.marginal(**where).var()

    def std(self, **where: Any) -> Real:
        """The standard deviation of `marginal`."""
        return self.marginal(**where).std()

    def median(self, **where: Any) -> Real:
        """The median of `marginal`."""
        return self.marginal(**where).median()

    def interval(self, confidence: ArrayLike, **where: Any) -> tuple[Real, Real]:
        """The equal-tailed interval of `marginal`. It holds pointwise, not for all at once."""
        return self.marginal(**where).interval(confidence)

    @property
    def params(self) -> Mapping[str, Any]:
        """The parameters by name; read-only."""
        return MappingProxyType(self._values)

    def replace(self, **changes: Any) -> Self:
        """A process like this one, with some parameters changed."""
        return type(self)(**{**self.params, **changes})

    def __getattr__(self, name: str) -> Any:
        try:
            return self.__dict__["_values"][name]
        except KeyError:
            raise AttributeError(f"{type(self).__name__} has no attribute {name!r}") from None

    def __setattr__(self, name: str, value: Any) -> None:
        if not name.startswith("_"):
            raise AttributeError(f"{type(self).__name__} is immutable; use replace({name}=...)")
        self.__dict__[name] = value

    def __repr__(self) -> str:
        listed = ", ".join(f"{name}={value!r}" for name, value in self.params.items())
        return f"{type(self).__name__}({listed})"


class PlainProcess(Process):
    """A process that its parameters define entirely, so that equal ones make equal processes."""

    def __eq__(self, other: object) -> bool:
        return self._values == other._values if type(other) is type(self) else NotImplemented

    def __hash__(self) -> int:
        return hash((type(self), *self._values.values()))


@np.errstate(all="ignore")
def as_asked(logs: Any, in_logs: bool) -> Real:
    """Log densities, or the densities themselves; a float if there is just one."""
    value = logs if as_flag(in_logs, "log") else np.exp(logs)
    return value if np.ndim(value) else float(value)


@np.errstate(all="ignore")
def sum_of_logs(terms: np.ndarray) -> np.ndarray:
    """A joint log density from its factors. Where a pole meets a zero, the pole prevails."""
    total = terms.sum(-1)
    return np.where(total == total, total, np.inf)
