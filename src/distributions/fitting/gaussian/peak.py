"""The last steps to a maximum, and its curvature, from differences of the exact gradient."""

import math
from typing import NamedTuple

import numpy as np

from distributions.fitting.gaussian.marginal import LIMIT, Marginal
from distributions.fitting.gaussian.starts import strides
from distributions.fitting.newton import rounding_noise

NO_LOSS = 1e-6  # in log-likelihood
LEVEL = 1e-4  # a curvature, per squared stride, that leaves a direction undetermined
STEPS = 8


class Summit(NamedTuple):
    """The maximum. `covariance` is NaN for coordinates at a limit, or not determined."""

    point: np.ndarray
    value: float
    covariance: np.ndarray
    at_limit: np.ndarray


class _Parabola(NamedTuple):
    """The likelihood near a point, in the directions where it is not level."""

    root: np.ndarray  # columns one standard error long
    pulls: np.ndarray  # the slope along each
    concave: bool
    undetermined: np.ndarray  # which coordinates have a part in a level direction


def measure_peak(marginal: Marginal, point: np.ndarray) -> tuple[Summit, bool]:
    """Newton's method in the coordinates that are not at a limit; and whether it converged."""
    at_limit = marginal.logarithmic & (abs(point) >= LIMIT)
    covariance, inside = np.full((len(point), len(point)), math.nan), np.flatnonzero(~at_limit)
    value = marginal.value(point)
    if not inside.size:
        return Summit(point, value, covariance, at_limit), True
    probe = _Probe(marginal, point, inside)
    for _ in range(STEPS):
        root, pulls, concave, undetermined = probe.parabola(point)
        gain, step = pulls @ pulls, np.zeros(len(point))
        step[inside] = root @ pulls
        step /= max(1.0, abs(step[marginal.logarithmic]).max(initial=0.0))
        close = gain < NO_LOSS + probe.noise
        for trial in (point + step * 0.3**power for power in range(1 if close else 12)):
            if (height := marginal.value(trial)) > value - close * probe.noise:
                point, value = trial, height
                break
        else:
            break
        if close:
            break
    known = np.where(undetermined, math.nan, 1.0)
    covariance[np.ix_(inside, inside)] = root @ root.T * np.outer(known, known)
    converged = concave and gain < 10 * (NO_LOSS + probe.noise)
    return Summit(point, value, covariance, at_limit), converged


class _Probe:
    """Differences whose steps suit both the rounding noise and the width of the peak."""

    def __init__(self, marginal: Marginal, point: np.ndarray, inside: np.ndarray) -> None:
        self.marginal, self.inside = marginal, inside
        self.noise = rounding_noise(0.0, marginal.solver(point).rounding())
        self.step = min(max(self.noise ** (1 / 3), 1e-4), 0.05)
        self.strides = strides(marginal, point)[inside]
        self.units = self.strides.copy()  # or a few standard errors, where that is less

    def _slopes(self, point: np.ndarray) -> np.ndarray:
        return self.marginal.value_and_slopes(point)[1][self.inside]

    def _falls(self, point: np.ndarray, i: int) -> np.ndarray:
        """How fast the slopes fall along one axis."""
        for _ in range(10):
            length = self.step * self.units[i]
            step = length * (np.arange(len(point)) == self.inside[i])
            falls = (self._slopes(point - step) - self._slopes(point + step)) / (2 * length)
            self.units[i] = min(self.units[i], 5 / np.sqrt(abs(falls[i])))
            if abs(falls[i]) * length**2 < 0.25:
                break
        return falls

    def parabola(self, point: np.ndarray) -> _Parabola:
        falls = np.array([self._falls(point, i) for i in range(len(self.inside))])
        falls *= np.outer(self.units, self.units)
        curvatures, axes = np.linalg.eigh((falls + falls.T) / 2)
        directions = self.units[:, None] * axes
        pulls = self._slopes(point) @ directions
        # The mean's coordinate is no log, so a small curvature there is only a large error.
        in_strides = (directions / self.strides[:, None])[self.marginal.logarithmic[self.inside]]
        reach = np.sqrt((in_strides**2).sum(axis=0))
        level = max(LEVEL, 0.2 * self.noise / self.step)
        error = abs(falls - falls.T).max()  # exact differences would be symmetric
        bent = (abs(curvatures) > level * reach**2 + error) | (abs(pulls) > level * reach)
        widths = np.maximum(abs(curvatures[bent]), 1e-30) ** -0.5
        return _Parabola(
            directions[:, bent] * widths,
            pulls[bent] * widths,
            bool((curvatures[bent] > 0).all()),
            (axes[:, ~bent] ** 2).sum(axis=1) > 1e-4,
        )
