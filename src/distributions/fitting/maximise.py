"""The one shared optimiser: the maximum of a function of named parameters, or why there is none.

Newton's method finds an interior peak. Around it stand the cases that it cannot settle alone:
an end of a domain, a whole-number parameter, an edge of the support, and a kink.
"""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import combinations
from operator import attrgetter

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
from distributions.fitting.problem import Params, Problem
from distributions.fitting.simplex import simplex, unit_falls
from distributions.fitting.space import Space, closed_ends, from_free, is_bounded, to_free
from distributions.fitting.whole import maximise_whole

UNSETTLED = ("drifting", "rising")
RIVAL_STEPS = 30
SLIGHT = 0.02  # once long steps gain less than this, an end of a domain is worth trying


@np.errstate(all="ignore")
def maximise(problem: Problem, starts: Sequence[Params], pilot: Estimate | None = None) -> Estimate:
    """The highest maximum reached from these starts; `ConvergenceError` if there is none.

    `pilot` is an interior estimate for nearly the same problem, whose errors set the first probes.
    """
    found, failure, root = [], None, None
    if pilot and not pilot.at_boundary and not pilot.is_rough:
        spreads, axes = np.linalg.eigh(pilot.correlation)
        lengths = np.array(pilot.se) / problem.space.stretches(pilot.params)
        shear = problem.space.unsheared(pilot.params, np.eye(lengths.size))
        root = np.linalg.solve(shear, lengths[:, None] * axes * np.sqrt(abs(spreads)))
    for start in starts:
        try:
            found.append(_from_start(problem, start, root))
        except ConvergenceError as error:
            failure = failure if failure and failure.reached >= error.reached else error
    # A local peak is no estimate if another path passed it and was still rising to a limit.
    if failure and all(estimate.loglik + 1e-3 < failure.reached for estimate in found):
        raise failure
    return _best_of(found)


def highest(
    found: Estimate,
    rivals: Sequence[Params],
    peak: Callable[[Params], Estimate | None],
    lead: float = NEGLIGIBLE,
) -> Estimate:
    """The estimate, or a peak from a rival start that tops it by `lead`.

    A climb up a spike finds no peak.
    """
    peaks = [found]
    for start in rivals:
        with suppress(ConvergenceError, ArithmeticError):
            peaks += filter(None, [peak(start)])
    return _best_of(peaks, lead if found.params else NEGLIGIBLE)


def _best_of(peaks: Sequence[Estimate], lead: float = NEGLIGIBLE) -> Estimate:
    """The first, unless the highest tops it by `lead`. It keeps those of other heights."""
    best, others = max(peaks, key=attrgetter("loglik")), list[Estimate]()
    best = best if best.loglik > peaks[0].loglik + lead else peaks[0]
    for peak in peaks:
        if peak.params and all(abs(peak.loglik - other.loglik) > 1e-4 for other in (best, *others)):
            others.append(peak)
    return best._replace(other_peaks=(*best.other_peaks, *others)) if others else best


@np.errstate(all="ignore")
def quick_peak(problem: Problem, start: Params) -> Estimate | None:
    """`maximise`, unless a short climb does not level out, as none up a spike does."""
    peak = climb(problem.surface(), problem.space.point(start), RIVAL_STEPS)
    if peak.outcome in ("rising", "stalled"):
        return None
    return maximise(
        problem, [problem.space.params(peak.point) if peak.outcome == "converged" else start]
    )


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
        peak = simplex(surface, peak)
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
    peak = climb(surface, first, least_gain=SLIGHT if problem.is_smooth else NEGLIGIBLE)
    if peak.outcome == "drifting" and problem.is_smooth:
        on_boundary = _at_closed_end(problem, peak, first, False)
        if on_boundary and _higher_inside(problem, on_boundary, start) is None:
            return on_boundary
        peak = climb(surface, peak.point)
    if peak.value == -INF:
        raise ConvergenceError(f"the data are impossible at the starting values {dict(start)}")
    if not first.size:
        return Estimate({}, (), peak.value)
    # A root comes from a peak that was checked already. A sharp, smooth one needs no check.
    is_sharp = problem.is_smooth and 0 < max(map(surface.reach, peak.root.T)) < 0.2
    is_checked = (root is not None or is_sharp) and peak.outcome == "converged"
    peak, is_peak = (peak, True) if is_checked else _confirmed(surface, peak)
    on_boundary = _at_closed_end(problem, peak, first, is_peak)
    inside = _higher_inside(problem, on_boundary, start) if on_boundary else None
    if on_boundary and inside is None:
        return on_boundary
    if inside or (peak.outcome in UNSETTLED and not _has_run_off(surface, peak, first)):
        surface = problem.surface()
        peak = climb(surface, space.point(inside) if inside else peak.point, 40, least_gain=0.0)
        peak, is_peak = _confirmed(surface, peak)
    if peak.outcome in UNSETTLED or _has_run_off(surface, peak, first):
        raise _no_maximum(problem, peak, first)
    if is_peak:
        return _estimate_at(space, peak)
    return _rough_maximum(problem, surface, simplex(surface, peak), first)


def _estimate_at(space: Space, peak: Peak) -> Estimate:
    """The estimate at a converged peak, with errors from its curvature."""
    params = space.params(peak.point)
    root = space.unsheared(params, peak.root)
    lengths = abs(root).max(1)
    root = root / lengths[:, None]
    stretch = space.stretches(params) * lengths
    return Estimate.from_covariance(params, root @ root.T, peak.value, (), stretch)


def _confirmed(surface: Surface, peak: Peak) -> tuple[Peak, bool]:
    """The peak, refined if need be, and whether it is a parabola's.

    On a curved ridge, finer probes come to agree with longer ones. At a kink or on a level ridge
    they never do.
    """
    best, least, trial = peak, 0.05, peak
    for fineness in (0.25, 0.06, 0.0):
        departure = _departure(surface, trial) if trial.outcome == "converged" else INF
        if departure < least:
            best, least = trial, departure
        if least < 0.005 or departure == INF or not fineness:
            break
        surface.fineness = fineness
        trial = climb(surface, trial.point, 10, least_gain=0.0)
    return best, least < 0.05


def _departure(surface: Surface, peak: Peak) -> float:
    """The greatest share by which longer probes see another curvature."""
    value, worst = surface.value(peak.point), 0.0
    for axis in peak.root.T:
        longest = surface.fineness * LONGEST_PROBE / (surface.reach(axis) or 1e-300)
        length = 4 * min(math.sqrt(surface.fall(value)), longest)
        bend = surface.bend(peak.point, value, length * axis)
        if not 100 * rounding_noise(value, surface.size) < bend < INF:
            return INF
        worst = max(worst, abs(bend / length**2 - 1))
    return worst


def _has_run_off(surface: Surface, peak: Peak, first: np.ndarray) -> bool:
    """Whether the climb went so far that rounding, not the data, shapes what it found."""
    distance = surface.reach(peak.point - first)
    if distance < 3:
        return False
    value, nudge = surface.value(peak.point), 1e-11 * surface.logarithmic
    jitter = max(abs(surface.bend(peak.point, value, k * nudge)) for k in (1, 2, 3))
    is_noisy = NEGLIGIBLE + 100 * rounding_noise(value, surface.size) < jitter < INF
    return is_noisy or (distance > 25 and peak.outcome != "converged")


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
        surface.logarithmic, 1.0, 20 * abs(unit_falls(surface, first, surface.value(first)))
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


def _rough_maximum(problem: Problem, surface: Surface, peak: Peak, first: np.ndarray) -> Estimate:
    """The estimate at a maximum that is no parabola: an edge of the support, or a kink."""
    is_far = surface.reach(peak.point - first) > 25
    if peak.outcome != "converged" or is_far or _has_run_off(surface, peak, first):
        raise _no_maximum(problem, peak, first)
    space, params = problem.space, problem.space.params(peak.point)
    blocked = [
        (name, step)
        for name, step in zip(space.domains, peak.root)
        if not problem.is_smooth and surface.value(peak.point - 1e-5 * step) == -INF
    ]
    for name, step in blocked:
        if peak.value - surface.value(peak.point + 1e-5 * step) > 0.01:
            raise ConvergenceError(
                f"there is no optimum: the likelihood is unbounded as {name} nears "
                f"{params[name]:g}; hold it fixed"
            )
    # If several are blocked, a location is more likely than a scale or a shape to be the edge.
    for name, _ in sorted(blocked, key=lambda pair: is_bounded(space.domains[pair[0]]))[:1]:
        rest = _from_start(problem.holding(**{name: params[name]}), params)
        return rest.with_boundary(name, params[name], list(space.domains), edge=True)
    fresh = problem.surface()
    again, is_peak = _confirmed(fresh, climb(fresh, peak.point, 5))
    if is_peak:
        return _estimate_at(space, again)
    if problem.is_smooth:  # so this is a level ridge, or rounding
        raise _no_maximum(problem, peak, first)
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
        if np.linalg.eigvalsh(information)[0] < 1e-6:
            raise _undetermined(problem, peak)
        # A triangular root turns the axes no more than it must, so a kink stays on its own.
        root = np.linalg.solve(np.linalg.cholesky(information), steps).T
    # A level ridge that curves also bends a straight probe, so follow it.
    for name, axis in zip(problem.space.domains, root @ root.T):
        index = list(problem.space.domains).index(name)
        for way in (1, -1):
            moved = problem.space.params(point + 2 * way * axis / math.sqrt(axis[index]))
            if supremum(problem.holding(**{name: moved[name]}), moved)[0] > value - 0.01:
                raise _undetermined(problem, peak)
    return Peak(point, value, "converged", root)
