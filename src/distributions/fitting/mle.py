"""Maximum likelihood for a family: its own estimator where one applies, else the optimiser."""

from __future__ import annotations

import math
from collections.abc import Mapping
from contextlib import suppress
from functools import partial

import numpy as np

from distributions._core.domains import Domain, ParameterError
from distributions._numeric.elementary import INF, Real
from distributions.fitting.estimate import ConvergenceError, Estimate
from distributions.fitting.family import ZERO_ADVICE, Family
from distributions.fitting.likelihood import LogLikelihood
from distributions.fitting.maximise import highest, maximise
from distributions.fitting.observations import Observations, outside
from distributions.fitting.problem import Params, Problem
from distributions.fitting.profile import Likelihood
from distributions.fitting.recipes import is_built_in
from distributions.fitting.sample import Sample
from distributions.fitting.search import is_interior, own_start, representative, searched_starts

PILOT_GROUPS = 1000  # a long sample is first fitted on this many groups of neighbours
SEARCH_GROUPS = 100  # and a search for starting values sees this many


class MaximumLikelihood:
    """The estimator. `start` holds any starting values that the user gave."""

    method = "mle"

    def __init__(self, family: Family, start: Params) -> None:
        self.family, self.start = family, start

    def __call__(self, data: Observations) -> Estimate:
        found = self._own(data.exact, self.family.fixed) if data.is_plain else None
        return found or self._optimised(data)

    def many(self, samples: Sample) -> Mapping[str, np.ndarray] | None:
        """A vector of estimates for each parameter, NaN where a sample needs more care; or None."""
        family = self.family
        closed_form = family.recipe.closed_form if family.is_standard else None
        found = closed_form(samples, **family.fixed) if closed_form else None
        if found is None:
            return None
        return {k: np.where(np.isfinite(found.loglik), v, np.nan) for k, v in found.params.items()}

    def _own(self, sample: Sample, fixed: Params) -> Estimate | None:
        recipe = self.family.recipe
        estimator = recipe.closed_form or recipe.newton
        if estimator is None or not self.family.is_standard:
            return None
        try:
            found = estimator(sample, **fixed)
        except (ZeroDivisionError, OverflowError):
            return None
        return found if found and math.isfinite(found.loglik) else None

    def _optimised(self, data: Observations) -> Estimate:
        points = representative(self.family, data)
        problem = self._problem(data, points)
        start = self._first_start(problem, points)
        if start is None:
            return maximise(problem, self._searched(data, points, problem))
        family = self.family
        rivals = family.recipe.rivals(points, family.fixed) if family.recipe.rivals else []
        rivals = [{name: rival[name] for name in family.free} for rival in rivals]
        found = highest(self._climbed(problem, start), rivals, partial(self._climbed, problem))
        if data.is_plain and family.recipe.mean in found.params:
            found.params[family.recipe.mean] = data.exact.mean()
        return found

    def _climbed(self, problem: Problem, start: Params) -> Estimate:
        if len(_function(problem)) > 5 * PILOT_GROUPS:
            with suppress(ConvergenceError):
                pilot = maximise(_condensed(problem, PILOT_GROUPS), [start])
                if is_interior(pilot.params, problem):
                    return maximise(problem, [pilot.params], pilot)
        return maximise(problem, [start])

    def _first_start(self, problem: Problem, points: Sample) -> Params | None:
        start = dict(self.start)
        if len(start) < len(self.family.free):
            start = {**(own_start(self.family, points) or {}), **start}
        if len(start) < len(self.family.free):
            return None
        return start if is_interior(start, problem) and problem.at(start) > -INF else None

    def _searched(self, data: Observations, points: Sample, problem: Problem) -> list[Params]:
        small = _condensed(problem, SEARCH_GROUPS)
        for trial, given in ((small, self.start), (problem, {})):
            starts = [s for s in searched_starts(trial, points, given) if problem.at(s) > -INF]
            if starts:
                return starts
        raise self._impossible(data, points, problem)

    def _impossible(self, data: Observations, points: Sample, problem: Problem) -> ValueError:
        """The error that names the values left out by the member that covers the most."""
        family, values = self.family, data.exact.values
        distinct = data.exact.merged().condensed(SEARCH_GROUPS, True).values

        def covered(params: Params) -> float:
            try:
                return float(np.isfinite(family.member(params).pdf(distinct, log=True)).sum())
            except ParameterError:
                return -INF

        best = searched_starts(problem._replace(function=covered), points, {}, 1)
        if not best:  # the fixed values break a rule, and the law says which
            anywhere = problem._replace(function=lambda params: 0.0)
            best = searched_starts(anywhere, points, {}, 1)
        wrong = ~np.isfinite(family.member(best[0]).pdf(values, log=True))
        if not wrong.any():
            return ConvergenceError(
                f"found no {family.name} under which x is possible; give start="
            )
        advice = ZERO_ADVICE if not values[wrong].any() and not family.law._atom_at_low else ""
        return outside(values, wrong, f"the support of {family.name}", advice)

    def _problem(self, data: Observations, points: Sample) -> Problem:
        """The likelihood, with an end of the support kept clear of the data."""
        family, domains, edges = self.family, self.family.domains(), []
        exact, censored = data.exact.values, data.censored
        for name, way in ((family.recipe.low_edge, 1), (family.recipe.high_edge, -1)):
            if name not in domains or domains[name].whole:
                continue
            nearest = float((way * exact).min(initial=INF))
            ends: Real = (
                [] if censored is None else way * (censored.right if way > 0 else censored.left)
            )
            limit, old = way * float(np.min(ends, initial=nearest)), domains[name]
            reached = way * limit == nearest < INF
            if way > 0:
                domains[name] = Domain(old.low, limit, "(]" if reached else "()")
            else:
                domains[name] = Domain(limit, old.high, "[)" if reached else "()")
            edges.append(name)
        space = family.space(domains, points, bool(data.truncated))
        is_smooth = not edges and is_built_in(family.law)
        return Problem(LogLikelihood(family, data), space, data.n, tuple(edges), is_smooth)

    @np.errstate(all="ignore")
    def likelihood(self, data: Observations) -> Likelihood:
        """The likelihood, for profiles."""
        points = representative(self.family, data)
        problem = self._problem(data, points)
        inside = self._first_start(problem, points) or self._searched(data, points, problem)[0]
        return _FamilyLikelihood(self, data, problem, inside)


def _function(problem: Problem) -> LogLikelihood:
    assert isinstance(problem.function, LogLikelihood)
    return problem.function


def _condensed(problem: Problem, groups: int) -> Problem:
    return problem._replace(function=_function(problem).condensed(groups))


class _FamilyLikelihood(Likelihood):
    """A likelihood whose profiles use the family's own estimator where they can."""

    def __init__(
        self, estimator: MaximumLikelihood, data: Observations, problem: Problem, inside: Params
    ) -> None:
        self.problem, self.with_gradient, self.inside = problem, None, dict(inside)
        self._estimator, self._data = estimator, data

    def profile(self, held: Params, start: Params, estimate: Estimate) -> tuple[float, Params]:
        family, found = self._estimator.family, None
        is_inside = not held.keys() & {family.recipe.low_edge, family.recipe.high_edge}
        if self._data.is_plain and len(held) < len(family.free) and is_inside:
            found = self._estimator._own(self._data.exact, {**family.fixed, **held})
        return (found.loglik, found.params) if found else super().profile(held, start, estimate)
