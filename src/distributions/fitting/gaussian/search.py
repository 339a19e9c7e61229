"""Climb from several starts, settle which parameters are at a limit, and measure the peak."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np

from distributions.fitting.estimate import ConvergenceError
from distributions.fitting.gaussian.marginal import LIMIT, Marginal
from distributions.fitting.gaussian.starts import distance, starts, strides
from distributions.fitting.newton import Shape, climb, rounding_noise

SAME_HILL = 0.2  # a climb that comes this near a known peak, and is lower, is abandoned
NO_LOSS = 1e-6  # in log-likelihood
LEVEL = 1e-4  # a curvature, per squared stride, that leaves a direction undetermined
ROUNDS, NEWTON_STEPS = 8, 8
RUN_OFF = 50.0  # a variance this far above that of the data, in logs, is on its way to infinity
# Where to look for a way back from a limit, or from the plateau before it.
_LADDER = {"variance": -np.arange(0.0, 24, 2), "length": np.arange(-4.0, 6, 1.5)}
_LADDER |= {"noise": _LADDER["variance"], "shape": np.arange(-2.0, 8, 2)}


class Summit(NamedTuple):
    """The maximum. `covariance` is NaN for coordinates at a limit, or not determined."""

    point: np.ndarray
    value: float
    covariance: np.ndarray
    at_limit: np.ndarray


def find_summit(marginal: Marginal, restarts: int) -> Summit:
    if not marginal.unknowns:
        none = np.empty(0)
        return Summit(none, marginal.value(none), np.empty((0, 0)), none.astype(bool))
    peaks: list[tuple[float, np.ndarray]] = []
    for start in starts(marginal, restarts):
        peaks.append(_ascend(marginal, start, peaks))
    if not peaks:
        raise ConvergenceError("the data are impossible at every start: check the kernel")
    highest = max(value for value, _ in peaks)
    point = next(point for value, point in peaks if value >= highest - NO_LOSS)
    variances = np.array([each.kind == "variance" for each in marginal.unknowns])
    for _ in range(ROUNDS):
        if (point[variances] > RUN_OFF).any():
            break
        point = _at_limits(marginal, point)
        summit, converged = _measured(marginal, point)
        better = _way_back(marginal, summit)
        settled = np.array_equal(_at_limits(marginal, summit.point, summit), summit.point)
        if converged and settled and better is None and (summit.point[variances] < RUN_OFF).all():
            return summit
        point = summit.point if better is None else _ascend(marginal, better, [])[1]
    moving = [each.name for each, u in zip(marginal.unknowns, point) if abs(u) > 10]
    cause = (
        f"it keeps rising as {', '.join(moving)} go to extremes" if moving else "it is too rough"
    )
    raise ConvergenceError(
        f"the marginal likelihood has no maximum that could be found: {cause}; "
        "hold a hyperparameter fixed, or give the noise"
    )


def _ascend(
    marginal: Marginal, start: np.ndarray, known: list[tuple[float, np.ndarray]]
) -> tuple[float, np.ndarray]:
    """Quasi-Newton steps, without bounds: with them, L-BFGS-B leaps to a corner at once."""
    from scipy.optimize import minimize

    stride, best = strides(marginal, start), (-math.inf, start)

    def downhill(z: np.ndarray) -> tuple[float, np.ndarray]:
        nonlocal best
        point = start + z * stride
        value, slopes = marginal.value_and_slopes(point)
        if value > best[0]:
            best = value, point
        # A finite penalty lets the line search back away from an impossible point.
        return -value if value > -math.inf else marginal.n - best[0], -slopes * stride

    def stop_on_known_hill(_: Any) -> None:
        if any(best[0] < top and distance(marginal, best[1], at) < SAME_HILL for top, at in known):
            raise StopIteration

    options = {"maxcor": 30, "ftol": 1e-7 / (100 + 10 * marginal.n), "gtol": 1e-5, "maxfun": 1000}
    minimize(
        downhill,
        0 * start,
        jac=True,
        method="L-BFGS-B",
        callback=stop_on_known_hill,
        options=options,
    )
    return best


def _moved(point: np.ndarray, i: int, coordinate: float) -> np.ndarray:
    return np.where(np.arange(len(point)) == i, coordinate, point)


def _slack(marginal: Marginal, point: np.ndarray) -> float:
    return NO_LOSS + rounding_noise(0.0, marginal.solver(point).rounding())


def _at_limits(marginal: Marginal, point: np.ndarray, summit: Summit | None = None) -> np.ndarray:
    """The point, with each parameter that loses nothing by it moved to 0 or infinity.

    A `summit` spares the trial of those that it shows to be well determined.
    """
    value, slack = marginal.value(point), _slack(marginal, point)
    kinds = [each.kind for each in marginal.unknowns]
    for i in sorted(range(len(point)), key=lambda i: kinds[i] != "variance"):
        if kinds[i] not in _LADDER or abs(point[i]) >= LIMIT:
            continue
        if summit and summit.covariance[i, i] < 1:
            continue
        trials = [_moved(point, i, -LIMIT)]
        if kinds[i] == "variance" and "noise" in kinds:  # the term may be only more noise
            j = kinds.index("noise")
            trials.append(_moved(trials[0], j, np.logaddexp(point[i], point[j])))
        elif kinds[i] in ("length", "shape"):
            trials.append(_moved(point, i, LIMIT))
        heights = np.array([marginal.value(trial) for trial in trials])
        # A leap upwards is no limit of this peak, but the spike at a repeated observation.
        level = (heights > value - slack) & (heights < value + 1 + slack)
        if level.any() and (kinds[i] == "variance" or len(level) == 1 or not level.all()):
            point, value = trials[level.argmax()], heights[level.argmax()]
    return point


def _way_back(marginal: Marginal, summit: Summit) -> np.ndarray | None:
    """A higher point off a limit. In log coordinates the slope there is 0 either way."""
    trials = [
        _moved(summit.point, i, coordinate)
        for i in np.flatnonzero(summit.at_limit).tolist()
        for coordinate in _LADDER.get(marginal.unknowns[i].kind, ())
    ]
    heights = [marginal.value(trial) for trial in trials]
    if not trials or max(heights) <= summit.value + 3 * _slack(marginal, summit.point):
        return None
    return trials[np.argmax(heights)]


class _Curvature:
    """The surface that `climb` wants, in the coordinates not at a limit, measured in strides."""

    tolerance = 1e-6

    def __init__(self, marginal: Marginal, origin: np.ndarray, inside: np.ndarray) -> None:
        self.marginal, self.origin = marginal, origin
        self.axes = np.diag(strides(marginal, origin))[:, inside]
        self.logarithmic = marginal.logarithmic[inside]
        self.size = marginal.solver(origin).rounding()
        self.noise = rounding_noise(0.0, self.size)
        self.tolerance = max(self.tolerance, self.noise)
        self.step = min(max(self.noise ** (1 / 3), 1e-4), 0.05)
        self.units = np.ones(len(inside))  # a stride, or a few standard errors if that is less

    def point(self, z: np.ndarray) -> np.ndarray:
        return self.origin + self.axes @ z

    def value(self, z: np.ndarray) -> float:
        return self.marginal.value(self.point(z))

    def _slopes(self, z: np.ndarray) -> np.ndarray:
        return self.marginal.value_and_slopes(self.point(z))[1] @ self.axes

    def _falls(self, z: np.ndarray, i: int) -> np.ndarray:
        """How fast the slopes fall along one axis, by a step that stays well within the peak."""
        for _ in range(10):
            step = _moved(0 * z, i, self.step * self.units[i])
            falls = (self._slopes(z - step) - self._slopes(z + step)) / (2 * step[i])
            self.units[i] = min(self.units[i], 5 / np.sqrt(abs(falls[i])))
            if abs(falls[i]) * step[i] ** 2 < 0.25:
                break
        return falls

    def shape(self, z: np.ndarray, value: float) -> Shape:
        """The gradient and its differences, leaving out the directions in which all is level."""
        falls = np.array([self._falls(z, i) for i in range(len(z))])
        falls *= np.outer(self.units, self.units)
        curvatures, axes = np.linalg.eigh((falls + falls.T) / 2)
        directions = self.units[:, None] * axes
        pulls = self._slopes(z) @ directions
        # The mean's coordinate is no log, so a small curvature there is only a large error.
        squared_reach = (directions[self.logarithmic] ** 2).sum(axis=0)
        level = np.maximum(LEVEL, 0.2 * self.noise / self.step) * squared_reach
        error = abs(falls - falls.T).max()  # exact differences would be symmetric
        bent = (abs(curvatures) > level + error) | (pulls**2 > level**2 / squared_reach)
        self.undetermined = (axes[:, ~bent] ** 2).sum(axis=1) > 1e-4
        self.curvatures, self.pulls = curvatures[bent], pulls[bent]
        self.directions = directions[:, bent]
        if not bent.any():
            return np.zeros(1), np.ones((1, 1)), np.zeros((len(z), 1))
        return self.pulls, np.diag(self.curvatures), self.directions


def _measured(marginal: Marginal, point: np.ndarray) -> tuple[Summit, bool]:
    """Newton's method from a point near the peak; and whether it ended at one."""
    at_limit = marginal.logarithmic & (abs(point) >= LIMIT)
    covariance, inside = np.full((len(point), len(point)), math.nan), np.flatnonzero(~at_limit)
    if not inside.size:
        return Summit(point, marginal.value(point), covariance, at_limit), True
    surface = _Curvature(marginal, point, inside)
    point = surface.point(climb(surface, np.zeros(inside.size), NEWTON_STEPS).point)
    gain = (surface.pulls**2 / abs(surface.curvatures)).sum()
    converged = (surface.curvatures > 0).all() and gain < 10 * (NO_LOSS + surface.noise)
    root = surface.axes[inside] @ surface.directions / np.sqrt(abs(surface.curvatures))
    known = np.where(surface.undetermined, math.nan, 1.0)
    covariance[np.ix_(inside, inside)] = root @ root.T * np.outer(known, known)
    return Summit(point, marginal.value(point), covariance, at_limit), bool(converged)
