"""Intervals by profile likelihood, from a plain log-likelihood function."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cache

import numpy as np

from distributions._core.domains import Domain
from distributions._numeric.elementary import INF
from distributions.fitting.estimate import Estimate
from distributions.fitting.maximise import supremum
from distributions.fitting.problem import Params, Problem
from distributions.fitting.space import Space, from_free, is_bounded, stretch, to_free
from distributions.laws.chi_squared import ChiSquared

FARTHEST = 40.0  # in a log coordinate; a profile that has not fallen by then never will


class Likelihood:
    """A log-likelihood as a function of a dictionary of the estimated parameters.

    `function` returns -inf or NaN where the parameters are impossible. `with_gradient`, if
    given, returns the value and the derivatives in the order of `domains`. `inside` holds a
    value well within its domain for each parameter whose estimate may be on a boundary.
    """

    def __init__(
        self,
        function: Callable[[Params], float],
        domains: Mapping[str, Domain],
        size: float,
        *,
        with_gradient: Callable[[Params], tuple[float, Sequence[float]]] | None = None,
        inside: Params | None = None,
    ) -> None:
        self.problem = Problem(function, Space(domains), size)
        self.with_gradient, self.inside = with_gradient, dict(inside or {})

    def profile(self, held: Params, start: Params, estimate: Estimate) -> tuple[float, Params]:
        """The highest log-likelihood with these parameters held, and the others' values there."""
        pinned = {k: estimate.params[k] for k in estimate.at_boundary if k not in held}
        pinned = {k: v for k, v in pinned.items() if not self.problem.space.domains[k].whole}
        value, params = self._highest({**held, **pinned}, start, estimate)
        freed = {k: self.inside[k] for k in pinned if k in self.inside.keys() - estimate.at_edge}
        if freed:  # away from the estimate, the best point may leave the boundary
            still = {k: v for k, v in pinned.items() if k not in freed}
            value = max(value, self._highest({**held, **still}, {**params, **freed}, estimate)[0])
        return value, params

    def _highest(self, held: Params, start: Params, estimate: Estimate) -> tuple[float, Params]:
        problem = self.problem.holding(**held)
        if self.with_gradient is None or not problem.space.domains:
            return supremum(problem, start)
        from scipy.optimize import minimize

        space, origin, with_gradient = problem.space, problem.space.point(start), self.with_gradient
        places = [list(self.problem.space.domains).index(name) for name in space.domains]
        errors = dict(zip(estimate.params, estimate.se))
        unit = np.array([errors[name] for name in space.domains]) / space.stretches(start)
        unit = np.fmin(unit, np.where(space.logarithmic(), 1.0, INF))

        def downhill(z: np.ndarray) -> tuple[float, np.ndarray]:
            params = space.params(origin + z * unit)
            value, slopes = with_gradient({**params, **held})
            if not math.isfinite(value):
                return INF, np.zeros(z.size)
            return -value, -np.asarray(slopes)[places] * space.stretches(params) * unit

        found = minimize(downhill, 0 * origin, jac=True, method="BFGS", options={"gtol": 1e-4})
        return -found.fun, space.params(origin + found.x * unit)


def critical_value(estimate: Estimate, name: str, level: float) -> float:
    """For twice the log ratio. At an edge of the support that is exponential, so it has 2 df."""
    return ChiSquared(2 if name in estimate.at_edge else 1).ppf(level)


@np.errstate(all="ignore")
def profile_interval(
    likelihood: Likelihood, estimate: Estimate, name: str, level: float
) -> tuple[float, float]:
    """The values of one parameter that a likelihood-ratio test would not reject."""
    if name in estimate.selected:
        return math.nan, math.nan
    critical, ends = critical_value(estimate, name, level), []
    for peak in (estimate, *estimate.other_peaks):  # the interval spans all that are high enough
        left = critical - 2 * (estimate.loglik - peak.loglik)
        if left > 0:
            ends += [_Side(likelihood, peak, name, math.sqrt(left)).end(way) for way in (-1, 1)]
    return min(ends), max(ends)


class _Side:
    """The search for one end of an interval, outwards from the estimate."""

    def __init__(self, likelihood: Likelihood, estimate: Estimate, name: str, limit: float) -> None:
        self.likelihood, self.estimate, self.name, self.limit = likelihood, estimate, name, limit
        self.domain = likelihood.problem.space.domains[name]
        self.best = estimate.params[name]
        self.accepted: tuple[float, Params] = self.best, estimate.params

    def excess(self, value: float) -> float:
        """The root of twice the fall in the profile, less its limit: nearly linear in the value."""
        known, start = self.accepted
        height, params = self.likelihood.profile({self.name: value}, start, self.estimate)
        excess = min(math.sqrt(max(2 * (self.estimate.loglik - height), 0.0)), 1e3) - self.limit
        if excess < 0 and (value > known) == (value > self.best):
            self.accepted = value, {**start, **params}
        return excess

    def end(self, way: int) -> float:
        from scipy.optimize import brentq

        domain = self.domain
        bound = domain.high if way > 0 else domain.low
        if self.best == bound:
            return bound
        if domain.whole:
            return self._whole_end(way)
        origin, stride, floor = self._first_stride(way)

        @cache
        def excess(t: float) -> float:
            if t == 0 and floor == 0:
                return -self.limit
            return self.excess(from_free(origin + way * t, domain))

        inner, outer = 0.0, stride
        while excess(inner) > 0:  # only when the estimate is a bound, and the origin is not it
            inner, outer = inner - 2, inner
            if inner < floor:
                return self.best
        while excess(outer) < 0:
            if outer > (FARTHEST if is_bounded(domain) else 1e6 * stride):
                return bound
            growth = min(max(1.1 * self.limit / (excess(outer) + self.limit + 1e-9), 1.2), 3.0)
            inner, outer = outer, outer * growth
        found = brentq(excess, inner, outer, xtol=1e-8 * (outer - inner))
        return from_free(origin + way * found, domain)

    def _first_stride(self, way: int) -> tuple[float, float, float]:
        """Where to start on the free scale, how far to look first, and how far to back away."""
        domain, origin = self.domain, to_free(self.best, self.domain)
        if not math.isfinite(origin):
            inside = self.likelihood.inside.get(self.name)
            return 0.0 if inside is None else to_free(inside, domain), 1.0, -FARTHEST
        error = dict(zip(self.estimate.params, self.estimate.se))[self.name]
        stride = self.limit * error / stretch(self.best, domain)
        if not stride > 0:
            stride = 1.0 if is_bounded(domain) else 1e-3 * abs(origin) or 1.0
        return origin, min(stride, 1.0) if is_bounded(domain) else stride, 0.0

    def _whole_end(self, way: int) -> float:
        def accepts(value: float) -> bool:
            return bool(self.domain.contains(value)) and self.excess(value) <= 0

        last, stride = self.best, 1.0
        while accepts(last + way * stride):
            last, stride = last + way * stride, 2 * stride
            if stride > 1e3 * max(self.best, 1.0):
                return way * INF
        while stride > 1:
            stride /= 2
            last += way * stride * accepts(last + way * stride)
        return last
