"""The log marginal likelihood, in coordinates that do not depend on the units of x or y."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from distributions.kernels import Custom, Kernel, Periodic
from distributions.kernels.base import Hyperparameter
from distributions.kernels.points import columns
from distributions.processes.gaussian.dense import Dense
from distributions.processes.gaussian.factors import prior_scale
from distributions.processes.gaussian.markov.solver import Markov, suits_likelihood
from distributions.processes.gaussian.readings import Readings
from distributions.processes.gaussian.solver import Solver

LIMIT = 70.0  # a coordinate this far out stands for a value of 0 or infinity
# Under n times this share of the prior variance, noise leaves a dense likelihood to rounding.
FLOOR = 1e-13
AMPLE_NOISE = 1e-7  # of the prior variance: a dense likelihood is then good enough to climb


class Unknown(NamedTuple):
    """A parameter to estimate. Its coordinate is log(value / scale), or mean / scale."""

    name: str
    kind: str  # "variance", "length", "period", "shape", "custom", "noise" or "mean"
    place: int  # among the solver's slopes
    scale: float
    axis: int | None = None


class Marginal:
    """`data` holds y less a first guess at the mean; its noise is 1 where that is estimated."""

    def __init__(self, kernel: Kernel, data: Readings, *, fit_noise: bool, fit_mean: bool) -> None:
        self.kernel, self.data, self.n = kernel, data, len(data.x)
        self.sd = float(np.sqrt(np.mean(data.y**2)))
        self.extents = np.ptp(columns(data.x), axis=0)
        self.given = [*kernel.params.values(), 1.0, 0.0]  # then the noise's multiplier, the mean
        hyperparameters = kernel._hyperparameters()
        self.unknowns = [
            self._unknown(place, each)
            for place, each in enumerate(hyperparameters)
            if not (each.fixed or each.redundant)
        ]
        if fit_noise:
            self.unknowns.append(Unknown("noise", "noise", len(hyperparameters), self.sd**2))
        if fit_mean:
            self.unknowns.append(Unknown("mean", "mean", len(hyperparameters) + 1, self.sd))
        self.places = [each.place for each in self.unknowns]
        self.logarithmic = np.array([each.kind != "mean" for each in self.unknowns], bool)
        self.scales = np.array([each.scale for each in self.unknowns])
        self._scale_variances()

    def _unknown(self, place: int, each: Hyperparameter) -> Unknown:
        if each.role == "variance":
            kind, scale = "variance", 1.0
        elif isinstance(each.owner, Custom):
            kind, scale = "custom", each.value
        elif each.role == "alpha" or (each.role, type(each.owner)) == ("length", Periodic):
            kind, scale = "shape", 1.0
        else:
            extent = math.hypot(*self.extents) if each.axis is None else self.extents[each.axis]
            kind, scale = each.role, float(extent) or each.value
        return Unknown(each.name, kind, place, scale, each.axis)

    def _scale_variances(self) -> None:
        """A variance's scale is the value at which its term alone would have the spread of y."""
        sample = self.data.x[:: -(-self.n // 64)]
        for i in self.of_kind("variance"):
            kernel = self.model(np.zeros(len(self.unknowns)))[0]
            share = kernel._slopes(sample, sample)[1][self.places[i]].diagonal().mean()
            self.scales[i] = self.sd**2 / share if share > 0 else 1.0

    def of_kind(self, *kinds: str) -> list[int]:
        """The coordinates of these kinds."""
        return [i for i, each in enumerate(self.unknowns) if each.kind in kinds]

    def natural(self, point: np.ndarray) -> np.ndarray:
        return self.scales * np.where(self.logarithmic, np.exp(point.clip(-LIMIT, LIMIT)), point)

    def coordinates(self, values: np.ndarray) -> np.ndarray:
        ratios = values / self.scales
        return np.where(self.logarithmic, np.log(ratios).clip(-LIMIT, LIMIT), ratios)

    def model(self, point: np.ndarray) -> tuple[Kernel, float, float]:
        """The kernel, the multiplier of the noise, and the shift of the mean."""
        values = np.array(self.given)
        values[self.places] = self.natural(point)
        *hyperparameters, noise, shift = values.tolist()
        return self.kernel._with_values(iter(hyperparameters)), noise, shift

    def solver(self, point: np.ndarray) -> Solver:
        kernel, times_noise, shift = self.model(point)
        x, y, noise = self.data
        data = Readings(x, y - shift, times_noise * noise)
        if suits_likelihood(kernel, data, AMPLE_NOISE):
            return Markov(kernel, data)
        low = data.noise < FLOOR * self.n * prior_scale(kernel, x)
        data = data._replace(noise=np.where(low, 0.0, data.noise))
        return Dense(kernel, data, nugget=FLOOR * self.n * low)

    def value(self, point: np.ndarray) -> float:
        """The log-likelihood of y / sd; -inf where the kernel is no covariance."""
        try:
            value = float(self.solver(point).log_density()[0]) + self.n * math.log(self.sd)
        except ValueError, ArithmeticError:
            return -math.inf
        return value if math.isfinite(value) else -math.inf

    def value_and_slopes(self, point: np.ndarray) -> tuple[float, np.ndarray]:
        try:
            value, slopes = self.solver(point).gradient(self.places)
        except ValueError, ArithmeticError:
            return -math.inf, np.zeros(len(point))
        stretch = np.where(self.logarithmic, abs(point) < LIMIT, self.scales)
        slopes = slopes[self.places] * stretch
        if not np.isfinite(value + slopes.sum()):
            return -math.inf, np.zeros(len(point))
        return float(value) + self.n * math.log(self.sd), slopes


class ByName:
    """The same likelihood in the user's units, as a function of named values, for profiles."""

    def __init__(self, marginal: Marginal, centre: float) -> None:
        self.marginal, self.names = marginal, [each.name for each in marginal.unknowns]
        self.offsets = np.where(marginal.logarithmic, 0.0, centre)
        self.change_of_units = marginal.n * math.log(marginal.sd)

    def params(self, point: np.ndarray) -> dict[str, float]:
        values = self.marginal.natural(point) + self.offsets
        at_limit = self.marginal.logarithmic & (abs(point) >= LIMIT)
        values[at_limit] = np.where(point[at_limit] > 0, math.inf, 0.0)
        return dict(zip(self.names, values.tolist()))

    def _point(self, params: Mapping[str, float]) -> np.ndarray:
        return self.marginal.coordinates(np.array([params[k] for k in self.names]) - self.offsets)

    @np.errstate(all="ignore")
    def value(self, params: Mapping[str, float]) -> float:
        return self.marginal.value(self._point(params)) - self.change_of_units

    @np.errstate(all="ignore")
    def with_gradient(self, params: Mapping[str, float]) -> tuple[float, list[float]]:
        point = self._point(params)
        value, slopes = self.marginal.value_and_slopes(point)
        return value - self.change_of_units, (slopes / self.stretches(point)).tolist()

    def stretches(self, point: np.ndarray) -> np.ndarray:
        """The derivative of each value in its coordinate."""
        return self.marginal.natural(np.where(self.marginal.logarithmic, point, 1.0))
