"""Newton's method for a log-likelihood, with exact derivatives or with differences.

Everything is measured in standard errors, so the path does not depend on units, and the
curvature that ends the search is the observed information. General-purpose optimisers give
neither, and their set-up costs more than a whole fit of a thousand values.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from itertools import combinations
from typing import Literal, NamedTuple, Protocol, TypeAlias

import numpy as np

from distributions._numeric.elementary import INF

MAX_STEPS = 250
LONGEST_STEP = 2.5  # in a coordinate that is a log
LONGEST_PROBE = 0.01  # the same, for differences
NEGLIGIBLE = 1e-7  # a gain in log-likelihood that no one could care about

# Gradient and minus the Hessian, both along the columns of the third matrix.
Shape: TypeAlias = tuple[np.ndarray, np.ndarray, np.ndarray]
Outcome: TypeAlias = Literal["converged", "drifting", "stalled"]


class Surface(Protocol):
    """A function to climb. `shape` is asked only at a point whose value has been asked."""

    size: float  # how many terms are summed, which sets the rounding noise
    tolerance: float  # the squared distance from the peak, in standard errors, of the last step
    logarithmic: np.ndarray

    def value(self, point: np.ndarray) -> float: ...

    def shape(self, point: np.ndarray, value: float) -> Shape | None: ...


class Peak(NamedTuple):
    """Where a climb ended. If it converged, `root @ root.T` is the covariance."""

    point: np.ndarray
    value: float
    outcome: Outcome
    root: np.ndarray


def rounding_noise(value: float, size: float) -> float:
    return 1e-15 * (abs(value) + size)


def climb(surface: Surface, point: np.ndarray, steps: int = MAX_STEPS) -> Peak:
    """Damped Newton steps to a local maximum. The caller silences numpy's warnings."""
    value, root = surface.value(point), np.eye(point.size)
    if not point.size:
        return Peak(point, value, "converged", root)
    for _ in range(steps):
        shape = surface.shape(point, value) if value > -INF else None
        if shape is None:
            return Peak(point, value, "stalled", root)
        gradient, information, basis = shape
        curvatures, axes = np.linalg.eigh(information)
        noise = rounding_noise(value, surface.size)
        concave = curvatures[0] > 0
        # Absolute curvatures turn a saddle or a convex slope into a way up.
        axes = axes / np.sqrt(np.maximum(abs(curvatures), 1e-3 * noise))
        root, pull = basis @ axes, gradient @ axes
        step, distance = root @ pull, float(pull @ pull)
        reach = max(map(abs, step[surface.logarithmic].tolist()), default=0.0)
        if concave and distance < max(surface.tolerance, 1e-3 * noise) and reach < 1e-3:
            return Peak(point + step, value + 0.5 * distance, "converged", root)
        if concave and distance < NEGLIGIBLE and reach > 0.1:
            return Peak(point, value, "drifting", root)
        # Near the peak, the derivatives know better than a difference of two values does.
        slack = NEGLIGIBLE + 10 * noise if concave and distance < 1e-6 + 10 * noise else 0.0
        moved = _line_search(surface.value, point, value - slack, step, distance, reach)
        if moved is None:
            return Peak(point, value, "stalled", root)
        point, value = moved
    return Peak(point, value, "drifting", root)


def _line_search(
    function: Callable[[np.ndarray], float],
    point: np.ndarray,
    value: float,
    step: np.ndarray,
    slope: float,
    reach: float,
) -> tuple[np.ndarray, float] | None:
    most = LONGEST_STEP / reach if reach else INF
    length = min(1.0, most)
    for _ in range(30):
        best = point + length * step
        found = function(best)
        if found > value:
            break
        length *= 0.3
    else:
        return None
    if length == 1 and slope > 1e-3 and found - value > 0.6 * slope:  # a parabola gains slope / 2
        while length < min(most, 1e6):
            length = min(2 * length, most)
            trial = point + length * step
            further = function(trial)
            if not further > found:
                break
            best, found = trial, further
    return best, found


class Differences:
    """A surface known only by its values.

    It probes along the axes of the last curvature seen, each a small fraction of a standard
    error long, so that a narrow ridge costs no accuracy.
    """

    tolerance = 1e-10

    def __init__(
        self,
        function: Callable[[np.ndarray], float],
        size: float,
        logarithmic: np.ndarray,
        root: np.ndarray | None = None,
    ) -> None:
        self.value, self.size, self.logarithmic = function, size, logarithmic
        self._root = root  # about one standard error along each axis

    def shape(self, point: np.ndarray, value: float) -> Shape | None:
        fall = self.fall(value)
        if self._root is None:
            lengths = np.where(self.logarithmic | (point == 0), 1.0, abs(point))
            self._root = np.diag(lengths / math.sqrt(max(self.size, 1.0)))
        probes = [self._probe(point, value, axis * math.sqrt(fall), fall) for axis in self._root.T]
        if any(probe is None for probe in probes):
            return None
        steps, ahead, behind = (np.array(part) for part in zip(*probes))
        falls = (value - ahead) + (value - behind)
        information = np.diag(falls)
        for i, j in combinations(range(point.size), 2):
            across = self.bend(point, value, steps[i] + steps[j])
            information[i, j] = information[j, i] = 0.5 * (across - falls[i] - falls[j])
        if not np.isfinite(information).all():
            return None
        curvatures, axes = np.linalg.eigh(information)
        self._root = steps.T @ axes / np.sqrt(np.maximum(abs(curvatures), 1e-6 * fall))
        return 0.5 * (ahead - behind), information, steps.T

    def fall(self, value: float) -> float:
        """The second difference to aim at: it balances rounding against truncation."""
        noise = rounding_noise(value, self.size)
        return max(3 * math.sqrt(noise), 1e5 * noise)

    def bend(self, point: np.ndarray, value: float, step: np.ndarray) -> float:
        """Minus the second difference along a step."""
        return (value - self.value(point + step)) + (value - self.value(point - step))

    def reach(self, step: np.ndarray) -> float:
        return max(map(abs, step[self.logarithmic].tolist()), default=0.0)

    def _probe(
        self, point: np.ndarray, value: float, step: np.ndarray, fall: float
    ) -> tuple[np.ndarray, float, float] | None:
        """The step, rescaled until its second difference is near `fall`, and the values there."""
        found, shrunk = None, False
        for _ in range(24):
            room = LONGEST_PROBE / (self.reach(step) or 1e-300)
            step = step * min(room, 1.0)
            ahead, behind = self.value(point + step), self.value(point - step)
            ratio = abs((value - ahead) + (value - behind)) / fall
            if ratio < INF:
                found = step, ahead, behind
                if ratio < 30 and (ratio > 0.03 or room < 2 or shrunk):
                    break
            shrunk = not ratio < 30
            step = step * (max(ratio**-0.5, 0.01) if ratio > 1e-6 else 1e3)
        return found
