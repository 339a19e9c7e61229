"""The method of moments, with standard errors by the delta method."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from distributions.fitting.distance import (
    Distance,
    Matching,
    covariance_of_means,
    independent_rows,
    standardiser,
)
from distributions.fitting.estimate import ConvergenceError, Estimate
from distributions.fitting.observations import Observations
from distributions.fitting.problem import Params
from distributions.fitting.sample import Moments, Sample
from distributions.fitting.search import in_free_terms

NAMES = ("mean", "variance", "skewness", "kurtosis")


class MomentMatching(Matching):
    """The base of estimators that start from the closed form in the moments."""

    def _closed_form(self, sample: Sample) -> dict[str, float] | None:
        formula = self.family.recipe.by_moments
        with suppress(ArithmeticError, ValueError):
            return in_free_terms(self.family, formula(Moments(sample))) if formula else None
        return None

    def _hints(self, data: Observations) -> list[Params]:
        return [{**(self._closed_form(data.exact) or {}), **self.start}, *super()._hints(data)]


class MethodOfMoments(MomentMatching):
    """Matches the first of mean, variance, skewness and kurtosis that determine the parameters."""

    method = "moments"

    def many(self, samples: Sample) -> Mapping[str, np.ndarray] | None:
        formula, family = self.family.recipe.by_moments, self.family
        applies = formula and family.is_standard and not family.fixed
        return formula(Moments(samples)) if formula and applies else None

    def _estimate(self, data: Observations) -> Estimate:
        family, moments = self.family, Moments(data.exact)
        exact = None if family.fixed or data.truncated else self._closed_form(data.exact)
        if exact and not all(domain.contains(exact[k]) for k, domain in family.domains().items()):
            if any(exact[k] < domain.low <= 0 for k, domain in family.domains().items()):
                needed = ", ".join(f"{name} = {value:.4g}" for name, value in exact.items())
                raise ConvergenceError(
                    f"no {family.name} matches the moments of x, which need {needed}"
                )
            exact = None
        for count in range(len(family.free), 5):
            distance, cov = self._distance(data, moments, range(count))
            whiten = standardiser(cov)
            starts = [exact] if exact else distance.starts(whiten, self._hints(data), self.start)
            if not starts:
                raise ValueError(
                    f"{family.name} has no finite {NAMES[count - 1]} to match here; "
                    'use method="mle" or "quantiles"'
                )
            names = [k for k in family.free if np.isfinite(starts[0][k])]
            rows = independent_rows(whiten @ distance.slopes(starts[0], names)[0])
            if len(rows) < len(names) and not (exact and count == 4):
                continue
            distance, cov = self._distance(data, moments, rows)
            if exact:
                return distance.with_errors(exact, standardiser(cov), cov)
            return distance.solve(cov, starts, f"the {' and '.join(NAMES[i] for i in rows)} of x")
        raise ConvergenceError(f"four moments do not determine {', '.join(family.free)}")

    def _distance(
        self, data: Observations, moments: Moments, rows: Sequence[int]
    ) -> tuple[Distance, np.ndarray]:
        """The gaps in these moments, in units of the sample's sd, and their covariance."""
        mean, sd = moments.mean, moments.sd or 1.0
        skewness, kurtosis = moments.shape if max(rows, default=0) > 1 else (0.0, 0.0)
        gap = (
            lambda law: (mean - law.mean()) / sd,
            lambda law: 2 * np.log(sd / np.float64(law.std())),
            lambda law: skewness - law.skewness(),
            lambda law: kurtosis - law.kurtosis(),
        )
        z = (data.exact.values - mean) / (moments.root_mean_square or 1.0)
        influence = (
            lambda: z * (moments.root_mean_square / sd),
            lambda: z * z,
            lambda: z * (z * (z - 1.5 * skewness) - 3),
            lambda: z * (z * (z * z - 2 * (kurtosis + 3)) - 4 * skewness),
        )

        def gaps(law: Any) -> np.ndarray:
            return np.array([gap[row](law) for row in rows])

        terms = np.array([influence[row]() for row in rows]).reshape(len(rows), z.size)
        return Distance(self.family, data, gaps), covariance_of_means(terms, data.exact)
