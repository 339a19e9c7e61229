"""Maximum likelihood for a user's density function."""

import warnings
from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.checks import parameters_of
from distributions._core.domains import Domain
from distributions._core.inputs import as_real
from distributions._numeric.elementary import INF, Real
from distributions.fitting.estimate import Estimate
from distributions.fitting.family import Family
from distributions.fitting.maximise import maximise
from distributions.fitting.observations import Observations, outside
from distributions.fitting.problem import Params
from distributions.fitting.profile import Likelihood
from distributions.fitting.recipes.recipe import Recipe
from distributions.fitting.sample import Sample


class Density:
    """A density function with its parameters filled in. It has `pdf` and `params` only."""

    def __init__(self, family: DensityFamily, params: Params) -> None:
        self._family, self._params = family, {**params, **family.fixed}

    @property
    def params(self) -> Mapping[str, Any]:
        return MappingProxyType(self._params)

    def pdf(self, x: ArrayLike, *, log: bool = False) -> Real:
        """The density at x."""
        function, x = self._family.law, as_real(x, "x") * 1.0
        if self._family.takes_log:
            return function(x, **self._params, log=log)
        with np.errstate(divide="ignore"):
            density = function(x, **self._params)
            return np.log(density) if log else density

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(
            f"a fitted density function has pdf and params, but no {name}; for a whole law, "
            "make it a subclass of ContinuousLaw"
        )

    def __repr__(self) -> str:
        listed = ", ".join(f"{name}={value!r}" for name, value in self._params.items())
        return f"{self._family.name}({listed})"


class DensityFamily(Family):
    """A function of (x, **parameters), of which those in `start` are free."""

    def __init__(
        self,
        function: Callable[..., Any],
        start: Params,
        fixed: Mapping[str, Any],
        lower: Params,
        upper: Params,
    ) -> None:
        if not callable(function):
            raise TypeError(f"densfun must be a law's name or a function, got {function!r:.60}")
        if not (isinstance(start, Mapping) and start):
            raise TypeError("a density function needs start={name: value} for each free parameter")
        for name in (*lower, *upper):
            if name not in start:
                raise TypeError(f"{name} has a bound but no starting value")
        for name in start.keys() & fixed.keys():
            raise TypeError(f"{name} is both fixed and given a starting value")
        self.law, self.name = function, getattr(function, "__name__", "density")
        self.free, self.fixed, self.recipe = tuple(start), dict(fixed), Recipe()
        self._range, self.wanted = (-INF, INF), (True, False, False)
        self.takes_log = "log" in parameters_of(function) and "log" not in fixed
        self._domains = {k: _between(lower.get(k, -INF), upper.get(k, INF)) for k in start}

    def member(self, params: Params) -> Density:
        return Density(self, params)

    def domains(self) -> dict[str, Domain]:
        return dict(self._domains)

    def is_discrete(self) -> bool:
        return False


def _between(low: float, high: float) -> Domain:
    return Domain(low, high, "(["[low > -INF] + ")]"[high < INF])


class DensityLikelihood:
    """The estimator. Rows keep their order, since the function may pair them with its own data."""

    method = "mle"

    def __init__(self, family: Family, start: Params) -> None:
        self.family, self.start = family, start

    def __call__(self, data: Observations) -> Estimate:
        values = data.exact.values
        logs = np.asarray(self.family.member(self.start).pdf(values, log=True), float)
        if logs.shape != values.shape:
            raise ValueError(
                f"densfun must give one density for each value, got shape {logs.shape}"
            )
        if not np.isfinite(logs).all():
            place = f"the range where {self.family.name} is positive and finite at {self.start}"
            advice = "Give other starting values, or a log argument if the density underflows."
            raise outside(values, ~np.isfinite(logs), place, advice)
        return maximise(self.likelihood(data).problem, [self.start])

    def many(self, samples: Sample) -> None:
        return None

    def likelihood(self, data: Observations) -> Likelihood:
        function = _DensityTotal(self.family, data.exact)
        return Likelihood(function, self.family.domains(), data.n, inside=self.start)


class _DensityTotal:
    def __init__(self, family: Family, sample: Sample) -> None:
        self.family, self.sample = family, sample

    def __call__(self, params: Params) -> float:
        # A search tries parameters that the function may reject, in any of these ways.
        try:
            with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
                logs = self.family.member(params).pdf(self.sample.values, log=True)
            return float(
                np.average(
                    np.asarray(logs).astype(float, casting="same_kind"), weights=self.sample.weights
                )
                * self.sample.n
            )
        except ArithmeticError, ValueError, TypeError, AssertionError:
            return -INF
