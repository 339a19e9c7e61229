"""Newton's method for a log-likelihood, with derivatives by differences.

Everything is measured in standard errors, so the path does not depend on units, and the
curvature that ends the search is the observed information. General-purpose optimisers give
neither, and their set-up costs more than a whole fit of a thousand values.
"""

import math
from collections.abc import Callable
from itertools import combinations
from typing import Literal, NamedTuple

import numpy as np

from distributions._numeric.elementary import INF

MAX_STEPS = 250
LONGEST_STEP = 2.5  # in a coordinate that is a log
LONGEST_PROBE = 0.01  # the same, for differences
LAST_STEP = 2e-5  # in such a coordinate; it leaves its own square as the error
CLOSE = 3e-9  # the squared length, in standard errors, of a last step
NEGLIGIBLE = 1e-7  # a gain in log-likelihood that no one could care about

type Outcome = Literal["converged", "drifting", "rising", "stalled"]


class Peak(NamedTuple):
    """Where a climb ended. If it converged, `root @ root.T` is the covariance."""

    point: np.ndarray
    value: float
    outcome: Outcome
    root: np.ndarray


def rounding_noise(value: float, size: float) -> float:
    return 1e-15 * (abs(value) + size)


def climb(
    surface: Surface, point: np.ndarray, steps: int = MAX_STEPS, least_gain: float = NEGLIGIBLE
) -> Peak:
    """Damped Newton steps to a local maximum. The caller silences numpy's warnings.

    Long steps that gain under `least_gain` end the climb as "drifting". One that uses all its steps
    is still "rising".
    """
    value, root = surface.value(point), np.eye(point.size)
    if not point.size:
        return Peak(point, value, "converged", root)
    for _ in range(steps):
        slopes = surface.slopes(point, value) if value > -INF else None
        if slopes is None:
            return Peak(point, value, "stalled", root)
        pull, root, least_curvature = slopes
        noise, concave = rounding_noise(value, surface.size), least_curvature > 0
        step, distance = root @ pull, float(pull @ pull)
        reach = surface.reach(step)
        # In a long sample, a standard error is so short that the curvature is the same further off.
        is_close = reach < LAST_STEP and distance < min(LAST_STEP**2 * surface.size, 1e-4)
        if concave and (is_close or (distance < CLOSE + noise and reach < 1e-3)):
            return Peak(point + step, value + 0.5 * distance, "converged", root)
        is_level = abs(least_curvature) < 10 * noise
        # Towards a limit that is approached from below, Newton's steps in a log tend to 1.
        is_long = concave and reach > (0.1 if distance < NEGLIGIBLE else 0.8)
        if (is_level and distance < NEGLIGIBLE) or (is_long and distance < least_gain):
            return Peak(point, value, "stalled" if surface.walls else "drifting", root)
        if reach > LONGEST_STEP:  # axis by axis, so that a level one does not hold the others back
            shares = [
                LONGEST_STEP / max(surface.reach(axis), LONGEST_STEP) for axis in (root * pull).T
            ]
            step = root @ (pull * shares)
            reach = surface.reach(step)
        # Near the peak, the derivatives know better than a difference of two values does.
        is_near = concave and distance < 1e-6 + 10 * noise and reach < 0.01
        floor = value - is_near * (NEGLIGIBLE + 10 * noise)
        moved = _line_search(surface.value, point, floor, step, INF if is_near else distance, reach)
        if moved is None:
            return Peak(point, value, "stalled", root)
        point, value = moved
    return Peak(point, value, "stalled" if surface.walls else "rising", root)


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
    if length == 1 and found - value > 0.6 * slope:  # a parabola gains slope / 2
        while length < min(most, 1e6):
            length = min(2 * length, most)
            trial = point + length * step
            further = function(trial)
            if not further > found:
                break
            best, found = trial, further
    return best, found


class Surface:
    """A function to climb, known only by its values.

    It probes along the axes of the last curvature seen, each a small fraction of a standard
    error long, so that a narrow ridge costs no accuracy.
    """

    def __init__(
        self,
        function: Callable[[np.ndarray], float],
        size: float,
        logarithmic: np.ndarray,
        root: np.ndarray | None = None,
    ) -> None:
        self.value, self.size, self.logarithmic = function, size, logarithmic
        self.walls = 0  # how often an impossible region has cut a probe short
        self.fineness = 1.0  # of the probes, as a share of their usual length
        self._root = root  # about one standard error along each axis

    def slopes(
        self, point: np.ndarray, value: float
    ) -> tuple[np.ndarray, np.ndarray, float] | None:
        """The gradient along axes one standard error long, those axes, and the least curvature."""
        fall = self.fall(value)
        if self._root is None:
            lengths = np.where(self.logarithmic | (point == 0), 1.0, abs(point))
            self._root = np.diag(lengths / math.sqrt(max(self.size, 1.0)))
        probes = [self._probe(point, value, axis * math.sqrt(fall), fall) for axis in self._root.T]
        if self.walls > 2 or any(probe is None for probe in probes):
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
        # Absolute curvatures turn a saddle or a convex slope into a way up.
        axes /= np.sqrt(np.maximum(abs(curvatures), rounding_noise(value, self.size)))
        self._root = steps.T @ axes
        return 0.5 * (ahead - behind) @ axes, self._root, float(curvatures[0])

    def fall(self, value: float) -> float:
        """The second difference to aim at: it balances rounding against truncation."""
        noise = rounding_noise(value, self.size)
        return max(3 * math.sqrt(noise) * self.fineness**2, 1e5 * noise * self.fineness)

    def bend(self, point: np.ndarray, value: float, step: np.ndarray) -> float:
        """Minus the second difference along a step."""
        return (value - self.value(point + step)) + (value - self.value(point - step))

    def reach(self, step: np.ndarray) -> float:
        return max(map(abs, step[self.logarithmic].tolist()), default=0.0)

    def _probe(
        self, point: np.ndarray, value: float, step: np.ndarray, fall: float
    ) -> tuple[np.ndarray, float, float] | None:
        """The step, rescaled until its second difference is near `fall`, and the values there."""
        found, shrunk, walled = None, False, False
        for _ in range(24):
            room = self.fineness * LONGEST_PROBE / (self.reach(step) or 1e-300)
            step = step * min(room, 1.0)
            ahead, behind = self.value(point + step), self.value(point - step)
            ratio = abs((value - ahead) + (value - behind)) / fall
            if ratio < INF:
                found = step, ahead, behind
                if ratio < 30 and (ratio > 0.03 or room < 2 or shrunk):
                    break
            shrunk, walled = not ratio < 30, walled or not ratio < INF
            step = step * (max(ratio**-0.5, 0.01) if ratio > 1e-6 else 1e3)
        self.walls += walled and ratio < 0.03
        return found
