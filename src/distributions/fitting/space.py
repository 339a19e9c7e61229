"""Unbounded coordinates for bounded parameters."""

import copy
from collections.abc import Callable, Mapping
from typing import Self

import numpy as np

from distributions._core.domains import Domain
from distributions._numeric.elementary import INF, exp, log


def to_free(value: float, domain: Domain) -> float:
    """The log of the distance to a single bound, the logit between two, or the value itself."""
    if domain.low == -INF:
        return value if domain.high == INF else -log(domain.high - value)
    above = log(value - domain.low)
    return above if domain.high == INF else above - log(domain.high - value)


def from_free(u: float, domain: Domain) -> float:
    """The inverse of `to_free`."""
    if domain.low == -INF:
        return u if domain.high == INF else domain.high - exp(-u)
    if domain.high == INF:
        return domain.low + exp(u)
    width = domain.high - domain.low
    return domain.low + width / (1 + exp(-u)) if u < 0 else domain.high - width / (1 + exp(u))


def stretch(value: float, domain: Domain) -> float:
    """The derivative of `from_free`, at this value of the parameter."""
    if domain.low == -INF:
        return 1.0 if domain.high == INF else domain.high - value
    above = value - domain.low
    if domain.high == INF:
        return above
    return above * ((domain.high - value) / (domain.high - domain.low))


def is_bounded(domain: Domain) -> bool:
    return domain.low > -INF or domain.high < INF


def closed_ends(domain: Domain) -> list[float]:
    """The ends that belong to the domain."""
    return [end for end, sign in zip((domain.low, domain.high), domain.ends) if sign in "[]"]


class Space:
    """The free parameters of a problem, as a point that an optimiser may move anywhere."""

    def __init__(self, domains: Mapping[str, Domain]) -> None:
        self.domains = dict(domains)

    def point(self, params: Mapping[str, float]) -> np.ndarray:
        return np.array([to_free(float(params[k]), domain) for k, domain in self.domains.items()])

    def params(self, point: np.ndarray) -> dict[str, float]:
        pairs = zip(self.domains.items(), point.tolist())
        return {name: from_free(u, domain) for (name, domain), u in pairs}

    def stretches(self, params: Mapping[str, float]) -> np.ndarray:
        return np.array([stretch(params[name], domain) for name, domain in self.domains.items()])

    def unsheared(self, params: Mapping[str, float], steps: np.ndarray) -> np.ndarray:
        """Steps from this point (columns), in each parameter's own `to_free` coordinate."""
        return steps

    def logarithmic(self) -> np.ndarray:
        """Which coordinates are logs, so that a step of 1 is large whatever the units."""
        return np.array([is_bounded(domain) for domain in self.domains.values()], bool)

    def without(self, *names: str) -> Self:
        smaller = copy.copy(self)
        smaller.domains = {k: domain for k, domain in self.domains.items() if k not in names}
        return smaller


class Sheared(Space):
    """A space that straightens a ridge: `measured` is `centre` plus a coordinate times a unit.

    `unit` takes the parameter `measure`, and gives that unit and the derivative of its log.
    """

    def __init__(
        self,
        domains: Mapping[str, Domain],
        measured: str,
        measure: str,
        unit: Callable[[float], tuple[float, float]],
        centre: float = 0.0,
    ) -> None:
        super().__init__(domains)
        self._measured, self._measure, self._unit, self._centre = measured, measure, unit, centre

    def _applies(self) -> bool:
        return self._measured in self.domains and self._measure in self.domains

    def point(self, params: Mapping[str, float]) -> np.ndarray:
        if self._applies():
            unit, _ = self._unit(params[self._measure])
            params = {**params, self._measured: (params[self._measured] - self._centre) / unit}
        return super().point(params)

    def params(self, point: np.ndarray) -> dict[str, float]:
        params = super().params(point)
        if self._applies():
            unit, _ = self._unit(params[self._measure])
            params[self._measured] = self._centre + params[self._measured] * unit
        return params

    def unsheared(self, params: Mapping[str, float], steps: np.ndarray) -> np.ndarray:
        if not self._applies():
            return steps
        i, j = (list(self.domains).index(name) for name in (self._measured, self._measure))
        (unit, growth), stretches = self._unit(params[self._measure]), self.stretches(params)
        along = 1.0 if is_bounded(self.domains[self._measured]) else unit
        across = (params[self._measured] - self._centre) / stretches[i] * growth * stretches[j]
        steps = steps.copy()
        steps[i] = along * steps[i] + across * steps[j]
        return steps
