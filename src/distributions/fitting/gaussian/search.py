"""Climb from several starts, settle which parameters are at a limit, and measure the peak."""

import math
from typing import Any

import numpy as np

from distributions.fitting.estimate import ConvergenceError
from distributions.fitting.gaussian.marginal import LIMIT, Marginal
from distributions.fitting.gaussian.peak import NO_LOSS, Summit, measure_peak
from distributions.fitting.gaussian.rivals import moved, rivals
from distributions.fitting.gaussian.starts import distance, starts, strides
from distributions.fitting.newton import rounding_noise

SAME_HILL = 0.2  # a climb that comes this near a known peak, and is lower, is abandoned
ROUNDS = 8
RUN_OFF = 50.0  # a variance this far above that of the data, in logs, is on its way to infinity
# Where to look for a way back from a limit, or from the plateau before it.
_LADDER = {"variance": -np.arange(0.0, 24, 2), "length": np.arange(-4.0, 6, 1.5)}
_LADDER |= {"noise": _LADDER["variance"], "shape": np.arange(-2.0, 8, 2)}


def find_summit(marginal: Marginal, restarts: int) -> Summit:
    if not marginal.unknowns:
        none = np.empty(0)
        return Summit(none, marginal.value(none), np.empty((0, 0)), none.astype(bool))
    point, variances = _highest_peak(marginal, restarts), marginal.of_kind("variance")
    for _ in range(ROUNDS):
        if (point[variances] > RUN_OFF).any():
            break
        point = _at_limits(marginal, point)
        summit, converged = measure_peak(marginal, point)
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


def _highest_peak(marginal: Marginal, restarts: int) -> np.ndarray:
    """Climb from the starts, then from the rivals of the best peak for as long as one wins."""
    peaks: list[tuple[float, np.ndarray]] = []
    points, best = starts(marginal, restarts), (-math.inf, np.empty(0))
    if not points:
        raise ConvergenceError("the data are impossible at every start: check the kernel")
    for _ in range(ROUNDS):
        for start in points:
            peaks.append(_ascend(marginal, start, peaks))
        highest = max(value for value, _ in peaks)
        last, best = best, next(peak for peak in peaks if peak[0] >= highest - NO_LOSS)
        if not restarts or highest < last[0] + 0.01:
            break
        points = rivals(marginal, *best)[: restarts * (3 if marginal.n <= 100 else 1)]
    return best[1]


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
        trials = [moved(point, i, -LIMIT)]
        if kinds[i] == "variance" and "noise" in kinds:  # the term may be only more noise
            j = kinds.index("noise")
            trials.append(moved(trials[0], j, np.logaddexp(point[i], point[j])))
        elif kinds[i] in ("length", "shape"):
            trials.append(moved(point, i, LIMIT))
        heights = np.array([marginal.value(trial) for trial in trials])
        # A leap upwards is no limit of this peak, but the spike at a repeated observation.
        level = (heights > value - slack) & (heights < value + 1 + slack)
        if level.any() and (kinds[i] == "variance" or len(level) == 1 or not level.all()):
            point, value = trials[level.argmax()], heights[level.argmax()]
    return point


def _way_back(marginal: Marginal, summit: Summit) -> np.ndarray | None:
    """A higher point off a limit. In log coordinates the slope there is 0 either way."""
    trials = [
        moved(summit.point, i, coordinate)
        for i in np.flatnonzero(summit.at_limit).tolist()
        for coordinate in _LADDER.get(marginal.unknowns[i].kind, ())
    ]
    heights = [marginal.value(trial) for trial in trials]
    if not trials or max(heights) <= summit.value + 3 * _slack(marginal, summit.point):
        return None
    return trials[np.argmax(heights)]
