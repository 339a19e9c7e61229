"""Maximum likelihood over a parameter that is a whole number, such as a binomial's size."""

import math
from collections.abc import Callable, Mapping
from functools import cache

import numpy as np

from distributions._core.domains import Domain
from distributions._numeric.elementary import INF
from distributions.fitting.estimate import ConvergenceError, Estimate

WINDOW = 16
FARTHEST = 2.0**14  # times the start; beyond it, neighbouring values differ by rounding alone


def maximise_whole(
    given: Callable[[float], Estimate], name: str, start: float, domains: Mapping[str, Domain]
) -> Estimate:
    """The best of `given(value)`, the estimate of the rest, whose likelihood has one peak."""
    domain, start = domains[name], float(round(start))
    most = min(domain.most, FARTHEST * max(start, 1.0))

    @cache
    def attempt(value: float) -> Estimate | ConvergenceError:
        if not domain.least <= value <= most:
            return ConvergenceError(f"{name} must be {domain}")
        try:
            return given(value)
        except ConvergenceError as error:
            return error

    def height(value: float) -> float:
        found = attempt(value)
        return found.loglik if isinstance(found, Estimate) else found.reached

    strides = (way * 2.0**k for k in range(int(math.log2(FARTHEST))) for way in (1, -1))
    possible = (v for v in (start, *(start + s for s in strides)) if height(v) > -INF)
    best = _ascend(height, next(possible, start))
    if sum(domain.whole for domain in domains.values()) > 1:
        best = _ascend(height, _scan(height, best))
    if most < domain.most and best > 0.25 * most:
        raise ConvergenceError(
            f"there is no optimum: the fit keeps improving as {name} goes to inf; "
            "hold it fixed, or try another law",
            height(best),
        )
    below, found, above = (attempt(best + shift) for shift in (-1, 0, 1))
    if not isinstance(found, Estimate):
        raise found
    joined = found.with_boundary(name, best, list(domains))
    fall = 2 * height(best) - height(best - 1) - height(best + 1)
    if not (isinstance(below, Estimate) and isinstance(above, Estimate) and fall > 0):
        return joined
    # The profile's curvature gives this variance; the others' add what they owe to it.
    slopes = np.array(
        [1.0 if k == name else 0.5 * (above.params[k] - below.params[k]) for k in joined.params]
    )
    cov = np.nan_to_num(joined.covariance()) + np.outer(slopes, slopes) / fall
    inside = [i for i, k in enumerate(joined.params) if k not in found.at_boundary]
    cov = cov[np.ix_(inside, inside)]
    return Estimate.from_covariance(joined.params, cov, found.loglik, found.at_boundary)


def _scan(height: Callable[[float], float], best: float) -> float:
    """The best of the neighbours. Whole numbers inside make a profile jagged, with many peaks."""
    centre = best
    for way in (1, -1):
        misses = 0
        for step in range(1, WINDOW):
            value = centre + way * step
            misses = misses + 1 if height(value) < height(best) - 2 else 0
            best = value if height(value) > height(best) else best
            if misses == 4:
                break
    return best


def _ascend(height: Callable[[float], float], best: float) -> float:
    """A compass search whose stride doubles on success and halves on failure."""
    stride = 1.0
    while stride >= 1:
        better = next((v for v in (best + stride, best - stride) if height(v) > height(best)), None)
        best, stride = (best, stride / 2) if better is None else (better, stride * 2)
    return best
