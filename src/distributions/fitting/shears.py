"""Coordinates that straighten the curved ridge of some likelihoods."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from distributions._core.domains import Domain
from distributions._numeric.elementary import INF, exp, log
from distributions.fitting.space import Space


class _Sheared(Space):
    """A space in which one parameter is measured in a unit that depends on another."""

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


class TweedieSpace(_Sheared):
    """phi has the data's unit to the power 2 - power, so that unit is taken out."""

    def __init__(self, domains: Mapping[str, Domain], typical: float) -> None:
        super().__init__(domains, "phi", "power")
        self._log_unit = log(typical) if 0 < typical < INF else 0.0

    def _straight(self, phi: float, power: float) -> float:
        return phi * exp((power - 2) * self._log_unit)

    def _curved(self, straight: float, power: float) -> float:
        return straight * exp((2 - power) * self._log_unit)

    def _slopes(self, params: Mapping[str, float]) -> tuple[float, float]:
        place = list(self.domains).index("power")
        return 1.0, -self._log_unit * self.stretches(params)[place]


class GaussianSpace(_Sheared):
    """The mean's distance from a centre, over the variance: the natural parameter.

    A far tail of a normal law fixes this ratio, and says little about either part of it.
    """

    def __init__(self, domains: Mapping[str, Domain], mean: str, sd: str, centre: float) -> None:
        super().__init__(domains, mean, sd)
        self._centre = centre

    def _straight(self, mean: float, sd: float) -> float:
        return (mean - self._centre) / sd / sd

    def _curved(self, straight: float, sd: float) -> float:
        return self._centre + straight * sd * sd

    def _slopes(self, params: Mapping[str, float]) -> tuple[float, float]:
        return params[self.measure] ** 2, 2 * (params[self.measured] - self._centre)
