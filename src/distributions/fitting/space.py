"""Unbounded coordinates for bounded parameters."""

from __future__ import annotations

import copy
from collections.abc import Mapping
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
    """One parameter is measured in a unit that depends on another, to straighten a ridge."""

    def __init__(self, domains: Mapping[str, Domain], measured: str, measure: str) -> None:
        super().__init__(domains)
        self.measured, self.measure = measured, measure

    def _straight(self, value: float, measure: float) -> float:
        raise NotImplementedError

    def _curved(self, straight: float, measure: float) -> float:
        raise NotImplementedError

    def _slopes(self, params: Mapping[str, float]) -> tuple[float, float]:
        """How the measured one's free coordinate follows the straight one, and the measure's."""
        raise NotImplementedError

    def _applies(self) -> bool:
        return self.measured in self.domains and self.measure in self.domains

    def point(self, params: Mapping[str, float]) -> np.ndarray:
        if self._applies():
            straight = self._straight(params[self.measured], params[self.measure])
            params = {**params, self.measured: straight}
        return super().point(params)

    def params(self, point: np.ndarray) -> dict[str, float]:
        params = super().params(point)
        if self._applies():
            params[self.measured] = self._curved(params[self.measured], params[self.measure])
        return params

    def unsheared(self, params: Mapping[str, float], steps: np.ndarray) -> np.ndarray:
        if not self._applies():
            return steps
        rows = [list(self.domains).index(name) for name in (self.measured, self.measure)]
        steps = steps.copy()
        steps[rows[0]] = np.array(self._slopes(params)) @ steps[rows]
        return steps
