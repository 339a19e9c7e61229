"""Maximum likelihood for a family: its own estimator where one applies, else the optimiser."""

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
from distributions.fitting.maximise import highest, maximise, quick_peak
from distributions.fitting.observations import Observations, outside
from distributions.fitting.problem import Params, Problem
from distributions.fitting.profile import Likelihood
from distributions.fitting.recipes import is_built_in
from distributions.fitting.sample import Sample
from distributions.fitting.search import is_interior, own_starts, searched_starts

PILOT_GROUPS = 1000  # a long sample is first fitted on this many groups of neighbours
SEARCH_GROUPS = 100  # and a search for starting values sees this many


class MaximumLikelihood:
    """The estimator. `start` holds any starting values that the user gave."""

    method = "mle"

    def __init__(self, family: Family, start: Params) -> None:
        self.family, self.start = family, start
        own = family.recipe.closed_form or family.recipe.newton
        self._exact = own if family.is_standard else None

    def __call__(self, data: Observations) -> Estimate:
        found = self._own(data.exact, self.family.fixed) if data.is_plain else None
        return found or _Search(self, data).estimate()

    def many(self, samples: Sample) -> Mapping[str, np.ndarray] | None:
        """A vector of estimates for each parameter, NaN where a sample needs more care; or None."""
        family = self.family
        closed_form = family.recipe.closed_form if family.is_standard else None
        found = closed_form(samples, **family.fixed) if closed_form else None
        if found is None:
            return None
        return {k: np.where(np.isfinite(found.loglik), v, np.nan) for k, v in found.params.items()}

    def _own(self, sample: Sample, fixed: Params) -> Estimate | None:
        try:
            found = self._exact(sample, **fixed) if self._exact else None
        except ZeroDivisionError, OverflowError:
            return None
        return found if found and math.isfinite(found.loglik) else None

    @np.errstate(all="ignore")
    def likelihood(self, data: Observations) -> Likelihood:
        """The likelihood, for profiles."""
        search = _Search(self, data)
        return _FamilyLikelihood(self, data, search.problem, search.starts()[0])


class _Search:
    """One fit by the shared optimiser. `pilot` is its `problem`, or a cheap likeness of it."""

    def __init__(self, estimator: MaximumLikelihood, data: Observations) -> None:
        self.family, self.given, self.data = estimator.family, estimator.start, data
        self.function = short = LogLikelihood(self.family, data)
        if len(short) > 5 * PILOT_GROUPS:
            short = short.condensed(PILOT_GROUPS)
        self.points, (domains, edges) = short.points(), self._domains()
        space = self.family.space(domains, self.points, bool(data.truncated))
        is_smooth = not edges and is_built_in(self.family.law)
        self.problem = Problem(self.function, space, data.n, edges, is_smooth)
        self.pilot = self.problem._replace(function=short)

    def _domains(self) -> tuple[dict[str, Domain], tuple[str, ...]]:
        """The domains, with any end of the support kept clear of the data, and those ends."""
        family, data, domains, edges = self.family, self.data, self.family.domains(), []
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
        return domains, tuple(edges)

    def estimate(self) -> Estimate:
        starts, found, mean = self.starts(), None, self.family.recipe.mean
        if self.pilot.function is not self.function:
            with suppress(ConvergenceError):
                near = self._highest(self.pilot, starts)
                if is_interior(near.params, self.problem):
                    found = maximise(self.problem, [near.params], near)
        found = found or self._highest(self.problem, starts)
        if self.data.is_plain and mean in found.params:
            found.params[mean] = self.data.exact.mean()
        return found

    def _highest(self, problem: Problem, starts: list[Params]) -> Estimate:
        failure, rule, rivals = None, self.family.recipe.rivals, list[Params]()
        try:
            found = maximise(problem, starts)
        except ConvergenceError as error:  # a peak elsewhere may top the limit that this neared
            failure, found = error, Estimate({}, (), error.reached)
        if rule:
            with suppress(ArithmeticError):  # the points may be constant
                rivals += rule(
                    self.points, self.family.fixed, problem.at, found, self.data.is_plain
                )
        rivals = [start for start in rivals if is_interior(start, problem)]
        found = highest(found, rivals, partial(quick_peak, problem), self.family.recipe.lead)
        if failure and not found.params:
            raise failure
        return found

    def starts(self) -> list[Params]:
        """The user's, completed by the law's own; failing that, the best of a search."""
        problem, free = self.problem, len(self.family.free)
        own = own_starts(self.family, self.points) if len(self.given) < free else [{}]
        trial = self.pilot if problem.is_smooth else problem  # a support may move
        starts: list[Params] = [{**start, **self.given} for start in own]
        starts = [s for s in starts if is_interior(s, problem) and trial.at(s) > -INF]
        if starts:
            return starts
        small = problem._replace(function=self.function.condensed(SEARCH_GROUPS))
        for trial, given in ((small, self.given), (problem, {})):
            starts = [s for s in searched_starts(trial, self.points, given) if problem.at(s) > -INF]
            if starts:
                return starts
        raise self._impossible()

    def _impossible(self) -> ValueError:
        """The error that names the values left out by the member that covers the most."""
        family, problem, points = self.family, self.problem, self.points
        values = self.data.exact.values
        distinct = self.data.exact.merged().condensed(SEARCH_GROUPS, True).values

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
