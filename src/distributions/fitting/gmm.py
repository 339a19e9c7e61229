"""The generalised method of moments (Hansen 1982)."""

import math
from collections.abc import Callable
from numbers import Integral
from typing import Any

import numpy as np

from distributions.fitting.distance import Distance, covariance_of_means, standardiser, whitener
from distributions.fitting.estimate import ConvergenceError, Estimate
from distributions.fitting.family import Family
from distributions.fitting.moments import MomentMatching
from distributions.fitting.observations import Observations
from distributions.fitting.problem import Params
from distributions.fitting.replicator import observed
from distributions.fitting.sample import Moments
from distributions.fitting.search import searched_starts

type Conditions = Callable[[np.ndarray, Any], Any]

WEIGHTINGS = ("two-step", "iterated", "identity")
MOST_ROUNDS = 100


class GeneralisedMoments(MomentMatching):
    """`moments` is how many of x, x^2, ... to match, or `conditions(x, law)` with mean zero."""

    method = "gmm"

    def __init__(
        self,
        family: Family,
        start: Params,
        moments: int | Conditions | None = None,
        weighting: str = "two-step",
    ) -> None:
        super().__init__(family, start)
        if weighting not in WEIGHTINGS:
            raise ValueError(f"weighting must be one of {WEIGHTINGS}, got {weighting!r}")
        least = len(family.free)
        moments = min(least + 1, 4) if moments is None else moments
        if not (callable(moments) or (isinstance(moments, Integral) and least <= moments <= 4)):
            raise ValueError(
                f"moments must be a count from {least} to 4, or a function of (x, law) that gives "
                f"the conditions; got {moments!r}"
            )
        self.moments, self.weighting = moments, weighting

    def _estimate(self, data: Observations) -> Estimate:
        if callable(self.moments):
            return self._on_conditions(data, self.moments)
        return self._on_powers(data, int(self.moments))

    def _on_powers(self, data: Observations, count: int) -> Estimate:
        """The covariance of powers does not depend on the parameters, so one step is all steps.

        Powers of the standardised data span the same conditions, and are far better conditioned.
        """
        moments, orders = Moments(data.exact), np.arange(1, count + 1)
        mean, sd = moments.mean, moments.sd or 1.0
        terms = np.cumprod([(data.exact.values - mean) / sd] * count, 0)
        averages = np.average(terms, 1, data.exact.weights)

        def gaps(law: Any) -> np.ndarray:
            spread = np.float64(law.std() / sd)
            central = [0.0, spread**2]
            central += [law.skewness() * spread**3] if count > 2 else []
            central += [(law.kurtosis() + 3) * spread**4] if count > 3 else []
            shift = np.float64(law.mean() - mean) / sd
            return averages - shift**orders - _shifted(shift, count) @ central[:count]

        distance, cov = Distance(self.family, data, gaps), covariance_of_means(terms, data.exact)
        whiten = whitener(cov, f"the first {count} powers of x")
        starts = distance.starts(whiten, self._hints(data), self.start)
        if not starts:
            raise ValueError(
                f"{self.family.name} has no {count} finite moments to match here; "
                'use fewer, or method="mle"'
            )
        if count == len(self.family.free):
            return distance.solve(cov, starts, f"the first {count} moments of x")
        params = distance.minimise(whiten, starts).params
        if self.weighting != "identity":
            estimate = distance.with_errors(params, whiten, cov)
            return estimate._replace(j_test=distance.j_test(estimate, whiten))
        to_raw = _shifted(mean / sd, count) * (sd**orders)[:, None]
        return _unweighted(distance, to_raw, cov, params)

    def _on_conditions(self, data: Observations, conditions: Conditions) -> Estimate:
        family, sample = self.family, data.exact
        values = sample.values.view()
        values.flags.writeable = False

        def terms(law: Any) -> np.ndarray:
            found = np.atleast_2d(np.asarray(conditions(values, law), float))
            found = found if found.shape[-1] == values.size else found.T
            if found.shape[1:] != (values.size,) or len(found) < len(family.free):
                raise ValueError(
                    f"moments(x, law) must give at least {len(family.free)} conditions for each of "
                    f"the {values.size} values, got shape {found.shape}"
                )
            return found

        def covariance(params: Params) -> np.ndarray:
            law = observed(family.member(params), data.truncated)
            return covariance_of_means(terms(law), sample)

        def length(params: Params) -> float:
            gaps = distance.gaps(params)
            return -math.inf if gaps is None else -float(gaps @ gaps)

        distance = Distance(family, data, lambda law: np.average(terms(law), 1, sample.weights))
        # The first step needs weights, and so parameters, before it has any.
        hints = [h for h in self._hints(data) if set(family.free) <= h.keys()]
        hints = [hint for hint in hints if length(hint) > -math.inf] or searched_starts(
            distance.problem(np.eye(1))._replace(function=length), sample, self.start
        )
        if not hints:
            raise ValueError(
                "moments(x, law) is not finite for any law that was tried; give start="
            )
        cov = covariance(hints[0])
        whiten = standardiser(cov)
        starts = distance.starts(whiten, hints, self.start)
        if len(cov) == len(family.free):
            params = distance.solve(cov, starts, "the conditions").params
            return distance.with_errors(params, whiten, covariance(params))
        params = distance.minimise(whiten, starts).params
        if self.weighting == "identity":
            params = _unweighted(distance, np.eye(len(cov)), covariance(params), params).params
            return _unweighted(distance, np.eye(len(cov)), covariance(params), params)
        for _ in range(MOST_ROUNDS):
            whiten = whitener(covariance(params), "the conditions")
            before = distance.problem(whiten).at(params)
            found = distance.minimise(whiten, distance.starts(whiten, [params, *starts], {}))
            params = found.params
            if self.weighting == "two-step" or found.loglik - before < 1e-12:
                estimate = distance.with_errors(params, whiten, covariance(params))
                return estimate._replace(j_test=distance.j_test(estimate, whiten))
        raise ConvergenceError(f"iterated GMM did not settle in {MOST_ROUNDS} rounds")


def _unweighted(distance: Distance, to_raw: np.ndarray, cov: np.ndarray, start: Params) -> Estimate:
    """The estimate that weights the raw conditions equally. It has no J test."""
    variances = np.linalg.svd(to_raw @ np.linalg.cholesky(cov), compute_uv=False) ** 2
    whiten = to_raw / math.sqrt(variances[len(start) - 1])  # so the least telling is one error
    params = distance.minimise(whiten, distance.starts(whiten, [start], {})).params
    return distance.with_errors(params, whiten, cov)


def _shifted(shift: float, count: int) -> np.ndarray:
    """The matrix that takes z, z^2, ... to (z + shift), (z + shift)^2, ..., less a constant."""
    orders = range(1, count + 1)
    return np.array([[math.comb(i, j) * shift ** max(i - j, 0) for j in orders] for i in orders])
