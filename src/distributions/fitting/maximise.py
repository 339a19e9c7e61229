"""The one shared optimiser: the maximum of a function of named parameters, or why there is none.

Newton's method finds an interior peak. Around it stand the cases that it cannot settle alone:
an end of a domain, a whole-number parameter, an edge of the support, and a kink.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from itertools import combinations
from typing import NamedTuple, TypeAlias

import numpy as np

from distributions._numeric.elementary import INF
from distributions.fitting.estimate import ConvergenceError, Estimate
from distributions.fitting.newton import (
    LONGEST_PROBE,
    NEGLIGIBLE,
    Peak,
    Surface,
    climb,
    rounding_noise,
)
from distributions.fitting.space import Space, closed_ends, from_free, is_bounded, to_free
from distributions.fitting.whole import maximise_whole

Params: TypeAlias = Mapping[str, float]


class Problem(NamedTuple):
    """A log-likelihood, or a function on the same scale, and where its parameters may go."""

    function: Callable[[Params], float]  # anything but a finite value counts as impossible
    space: Space
    size: float  # the number of observations
    edges: tuple[str, ...] = ()  # parameters whose closed end is set by the data

    def at(self, params: Params) -> float:
        value = self.function(params)
        return value if value < INF else -INF

    def holding(self, **held: float) -> Problem:
        """The problem in the other parameters."""
        function = self.function
        return self._replace(
            function=lambda params: function({**params, **held}), space=self.space.without(*held)
        )

    def surface(self, root: np.ndarray | None = None) -> Surface:
        space = self.space
        return Surface(lambda u: self.at(space.params(u)), self.size, space.logarithmic(), root)


@np.errstate(all="ignore")
def maximise(problem: Problem, starts: Sequence[Params], pilot: Estimate | None = None) -> Estimate:
    """The highest maximum reached from these starts; `ConvergenceError` if there is none.

    `pilot` is an interior estimate for nearly the same problem, whose errors set the first probes.
    """
    found, failure, root = [], None, None
    if pilot and not pilot.at_boundary and not pilot.is_rough:
        spreads, axes = np.linalg.eigh(pilot.correlation)
        lengths = np.array(pilot.se) / problem.space.stretches(pilot.params)
        root = lengths[:, None] * axes * np.sqrt(abs(spreads))
    for start in starts:
        try:
            found.append(_from_start(problem, start, root))
        except ConvergenceError as error:
            failure = failure if failure and failure.reached >= error.reached else error
    best = max(found, key=lambda estimate: estimate.loglik, default=None)
    # A local peak is no estimate if another path passed it and was still rising to a limit.
    if failure and (best is None or best.loglik + 1e-3 < failure.reached):
        raise failure
    assert best is not None
    return best


def highest(
    found: Estimate, rivals: Sequence[Params], peak: Callable[[Params], Estimate | None]
) -> Estimate:
    """The estimate, or a higher peak from a rival start. A climb up a spike finds no peak."""
    for start in rivals:
        with suppress(ConvergenceError, ArithmeticError):
            other = peak(start)
            if other and other.loglik > found.loglik + NEGLIGIBLE:
                found = other
    return found


@np.errstate(all="ignore")
def supremum(problem: Problem, start: Params) -> tuple[float, Params]:
    """The highest value near the start, attained or only approached, and where."""
    if any(domain.whole for domain in problem.space.domains.values()):
        try:
            estimate = _from_start(problem, start)
        except ConvergenceError as error:
            return error.reached, start
        return estimate.loglik, estimate.params
    surface = problem.surface()
    peak = climb(surface, problem.space.point(start), 60)
    if peak.outcome == "stalled" and peak.value > -INF:
        peak = _simplex(surface, peak)
    return peak.value, problem.space.params(peak.point) if peak.outcome == "converged" else start


def _from_start(problem: Problem, start: Params, root: np.ndarray | None = None) -> Estimate:
    space = problem.space
    for name, domain in space.domains.items():
        if domain.whole:
            return maximise_whole(
                lambda value, name=name: _from_start(problem.holding(**{name: value}), start),  # type: ignore[misc]
                name,
                start[name],
                space.domains,
            )
    surface, first = problem.surface(root), space.point(start)
    peak = climb(surface, first)
    if peak.value == -INF:
        raise ConvergenceError(f"the data are impossible at the starting values {dict(start)}")
    if not first.size:
        return Estimate({}, (), peak.value)
    # A root comes from a peak that has been checked already.
    is_peak = peak.outcome == "converged" and (root is not None or _is_parabolic(surface, peak))
    on_boundary = _at_closed_end(problem, peak, first, is_peak)
    inside = _higher_inside(problem, on_boundary, start) if on_boundary else None
    if on_boundary and inside is None:
        return on_boundary
    if inside or (peak.outcome == "drifting" and not _has_run_off(surface, peak, first)):
        surface = problem.surface()
        peak = climb(surface, space.point(inside) if inside else peak.point, 40, patient=True)
        is_peak = peak.outcome == "converged" and _is_parabolic(surface, peak)
    if is_peak:
        return _estimate_at(space, peak)
    if peak.outcome == "drifting" or _has_run_off(surface, peak, first):
        raise _no_maximum(problem, peak, first)
    return _rough_maximum(problem, surface, _simplex(surface, peak), first)


def _estimate_at(space: Space, peak: Peak) -> Estimate:
    """The estimate at a converged peak, with errors from its curvature."""
    params = space.params(peak.point)
    root = space.unsheared(params, peak.root)
    lengths = abs(root).max(1)
    root = root / lengths[:, None]
    stretch = space.stretches(params) * lengths
    return Estimate.from_covariance(params, root @ root.T, peak.value, (), stretch)


def _is_parabolic(surface: Surface, peak: Peak) -> bool:
    """Whether longer probes see the same curvature. At a kink or on a level ridge they do not."""
    noise = rounding_noise(peak.value, surface.size)
    value = surface.value(peak.point)
    for axis in peak.root.T:
        longest = 4 * LONGEST_PROBE / (surface.reach(axis) or 1e-300)
        length = min(4 * math.sqrt(surface.fall(value)), longest)
        bend = surface.bend(peak.point, value, length * axis)
        if not (abs(bend / length**2 - 1) < 0.05 and bend > 100 * noise):
            return False
    return True


def _has_run_off(surface: Surface, peak: Peak, first: np.ndarray) -> bool:
    return surface.reach(peak.point - first) > 25


def _at_closed_end(
    problem: Problem, peak: Peak, first: np.ndarray, is_peak: bool
) -> Estimate | None:
    """The maximum with a parameter at an end of its domain, if that is as high as the peak."""
    domains, reached = problem.space.domains, problem.space.params(peak.point)
    errors, moved = np.sqrt((peak.root**2).sum(1)), peak.point - first
    enough = peak.value - NEGLIGIBLE - 10 * rounding_noise(peak.value, problem.size)
    names = list(domains)
    for i in np.argsort(-abs(moved)):
        name, domain = names[i], domains[names[i]]
        ends = closed_ends(domain)
        if len(ends) == 2:  # the one that the climb was making for
            ends = [ends[int((moved[i] if abs(moved[i]) > 1 else peak.point[i]) > 0)]]
        if not ends or (is_peak and errors[i] < 1):
            continue
        rest = problem.holding(**{name: ends[0]})
        if rest.at(reached) == -INF:
            continue
        try:
            estimate = _from_start(rest, reached)
        except ConvergenceError:
            continue
        if estimate.loglik >= enough:
            return estimate.with_boundary(name, ends[0], names, edge=name in problem.edges)
    return None


def _higher_inside(problem: Problem, estimate: Estimate, start: Params) -> Params | None:
    """A point above a boundary estimate, in case the climb overshot a peak onto the level."""
    name = estimate.at_boundary[-1]
    domain = problem.space.domains[name]
    way = 1 if estimate.params[name] == domain.high else -1
    origin = to_free(start[name], domain)
    trials = [
        {**estimate.params, name: from_free(origin + way * u, domain)} for u in range(0, 13, 2)
    ]
    best = max(trials, key=problem.at)
    margin = NEGLIGIBLE + 10 * rounding_noise(estimate.loglik, problem.size)
    if problem.at(best) < estimate.loglik + margin:
        return None
    return {k: start[k] if k in estimate.at_boundary[:-1] else value for k, value in best.items()}


def _no_maximum(problem: Problem, peak: Peak, first: np.ndarray) -> ConvergenceError:
    """The error for a climb that never levelled out, naming the parameters that ran away."""
    domains, moved = problem.space.domains, peak.point - first
    surface = problem.surface()
    far = np.where(
        surface.logarithmic, 1.0, 20 * abs(_unit_falls(surface, first, surface.value(first)))
    )
    limits = [
        f"{name} goes to {from_free(math.copysign(INF, way), domains[name]):g}"
        for name, way, enough in zip(domains, moved.tolist(), far)
        if abs(way) > enough
    ]
    if not limits:
        return _undetermined(problem, peak)
    message = f"there is no optimum: the fit keeps improving as {' and '.join(limits)}"
    return ConvergenceError(f"{message}; hold a parameter fixed, or try another law", peak.value)


def _undetermined(problem: Problem, peak: Peak) -> ConvergenceError:
    reached = ", ".join(f"{k} = {v:.4g}" for k, v in problem.space.params(peak.point).items())
    return ConvergenceError(
        f"the search did not converge: it found no peak near {reached}, so the data may not "
        "determine these parameters; hold one fixed, or give other starting values",
        peak.value,
    )


def _simplex(surface: Surface, peak: Peak) -> Peak:
    """Nelder and Mead's search, restarted until it gains nothing. It needs no derivatives."""
    from scipy.optimize import minimize

    point, value = peak.point, surface.value(peak.point)
    for _ in range(6):
        lengths = _unit_falls(surface, point, value)
        corners = np.vstack([np.zeros(point.size), np.eye(point.size)])
        options = {"initial_simplex": corners, "xatol": 1e-10, "fatol": INF}
        found = minimize(
            lambda z, point=point, lengths=lengths: -surface.value(point + z * lengths),
            corners[0],
            method="Nelder-Mead",
            options={**options, "maxfev": 400 * point.size},
        )
        point, value, gain = point + found.x * lengths, -found.fun, -found.fun - value
        if gain < 1e-9 + 10 * rounding_noise(value, surface.size):
            return Peak(point, value, "converged", np.diag(lengths))
    return Peak(point, value, "drifting", np.diag(lengths))


def _unit_falls(surface: Surface, point: np.ndarray, value: float) -> np.ndarray:
    """For each coordinate, a signed step over which the value falls by about a half."""
    lengths = []
    for i, axis in enumerate(np.eye(point.size)):
        length = 0.1 if surface.logarithmic[i] or not point[i] else 0.1 * abs(point[i])
        for attempt in range(40):
            ahead, behind = (surface.value(point + way * length * axis) for way in (1, -1))
            fall = value - max(ahead, behind)
            if 0.25 < fall < 1 or (fall < 1 and surface.logarithmic[i] and length > 1):
                break
            length *= (
                min(max(0.5 / fall, 1e-2), 10.0) ** 0.5 if fall > 0 else 3.0 / (1 + attempt / 20)
            )
        lengths.append(length if ahead >= behind else -length)
    return np.array(lengths)


def _rough_maximum(problem: Problem, surface: Surface, peak: Peak, first: np.ndarray) -> Estimate:
    """The estimate at a maximum that is no parabola: an edge of the support, or a kink."""
    if peak.outcome != "converged" or _has_run_off(surface, peak, first):
        raise _no_maximum(problem, peak, first)
    space, params = problem.space, problem.space.params(peak.point)
    blocked = [
        (name, step)
        for name, step in zip(space.domains, peak.root)
        if surface.value(peak.point - 1e-5 * step) == -INF
    ]
    for name, step in blocked:
        if peak.value - surface.value(peak.point + 1e-5 * step) > 0.01:
            raise ConvergenceError(
                f"there is no optimum: the likelihood is unbounded as {name} nears "
                f"{params[name]:g}; hold it fixed"
            )
    # Of several that are blocked, the most sharply determined one is the edge itself.
    for name, _ in sorted(blocked, key=lambda pair: is_bounded(space.domains[pair[0]]))[:1]:
        rest = _from_start(problem.holding(**{name: params[name]}), params)
        return rest.with_boundary(name, params[name], list(space.domains), edge=True)
    again = climb(problem.surface(), peak.point, 5)
    if again.outcome == "converged" and _is_parabolic(surface, again):
        return _estimate_at(space, again)
    return _estimate_at(space, _secant_peak(problem, surface, peak))._replace(is_rough=True)


def _secant_peak(problem: Problem, surface: Surface, peak: Peak) -> Peak:
    """The peak with its curvature over a standard error or two, which smooths kinks away."""
    point, value, root = peak.point, peak.value, peak.root
    for _ in range(4):
        steps = 1.5 * root.T
        falls = [surface.bend(point, value, step) for step in steps]
        information = np.diag(falls)
        for i, j in combinations(range(point.size), 2):
            along, across = (surface.bend(point, value, steps[i] + s * steps[j]) for s in (1, -1))
            information[i, j] = information[j, i] = 0.25 * (along - across)
        if not np.isfinite(information).all():
            root = 0.5 * root
            continue
        curvatures, axes = np.linalg.eigh(information)
        if curvatures[0] < 1e-6:
            raise _undetermined(problem, peak)
        root = steps.T @ axes / np.sqrt(curvatures)
    # A level ridge that curves also bends a straight probe, so follow it.
    for name, axis in zip(problem.space.domains, root @ root.T):
        index = list(problem.space.domains).index(name)
        for way in (1, -1):
            moved = problem.space.params(point + 2 * way * axis / math.sqrt(axis[index]))
            if supremum(problem.holding(**{name: moved[name]}), moved)[0] > value - 0.01:
                raise _undetermined(problem, peak)
    return Peak(point, value, "converged", root)
