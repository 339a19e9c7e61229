"""Matching quantiles, or any summaries that the user supplies."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.limits import require_memory
from distributions.empirical.quantiles import quantiles_of, weighted_quantile
from distributions.empirical.sample import as_sample
from distributions.fitting.distance import Distance, Matching, standardiser
from distributions.fitting.estimate import ConvergenceError, Estimate
from distributions.fitting.family import Family
from distributions.fitting.observations import DataError, Observations
from distributions.fitting.problem import Params
from distributions.fitting.sample import Sample

type Summary = tuple[Callable[[np.ndarray], Any], Callable[[Any], Any]]

RESAMPLES = 500  # the bootstrap's errors are then good to about 3%


class QuantileMatching(Matching):
    """Matches the sample quantiles (R's type 7) at `probs`."""

    method = "quantiles"

    def __init__(self, family: Family, start: Params, probs: ArrayLike | None = None) -> None:
        super().__init__(family, start)
        self.probs = None if probs is None else np.unique(as_sample(probs, "probs"))
        if self.probs is not None:
            if not (self.probs[0] > 0 and self.probs[-1] < 1):
                raise ValueError(f"probs must lie strictly between 0 and 1, got {probs!r}")
            _require_enough(self.probs.size, family, "distinct probs")

    def _default_probs(self, sample: Sample) -> np.ndarray:
        family, count = self.family, len(self.family.free)
        if count == 1 and not (family.fixed and family.recipe.support.low < 0):
            probs = np.array([0.5])
        elif count <= 2:  # also for a lone scale, of which a symmetric law's median says nothing
            probs = np.array([0.25, 0.75])
        else:
            probs = np.linspace(0, 1, count + 2).clip(0.05, 0.95)
        if family.law._atom_at_low and not family.law.discrete:  # keep clear of the atom
            atom = sample.mean(lambda x: 1.0 * (x == 0))
            return atom + (1 - atom) * probs
        return probs

    def _estimate(self, data: Observations) -> Estimate:
        sample = data.exact.merged()
        probs = self._default_probs(sample) if self.probs is None else self.probs
        if self.family.law.discrete:
            return self._on_steps(data, sample, probs)
        if sample.weights is None:
            quantiles = quantiles_of(sample.values, probs)
        else:
            quantiles = np.array(
                [weighted_quantile(sample.values, sample.weights, p) for p in probs]
            )
        what = f"the quantiles of x at {_listed(probs)} ({_listed(quantiles)})"
        if np.unique(quantiles).size < len(self.family.free):
            raise DataError(f"{what} are tied, so they cannot determine the parameters")
        # On the scale of probability the gaps have a known covariance, and a bounded range.
        cov = _bridge_covariance(probs, data.n)
        by_cdf = Distance(self.family, data, lambda law: _odds_gaps(law, quantiles, probs))
        return by_cdf.solve(cov, self._starts(by_cdf, cov, data, what), what)

    def _on_steps(self, data: Observations, sample: Sample, probs: np.ndarray) -> Estimate:
        """A count's quantile is a step function of the parameters, so match the cdf there."""
        shares = sample.counts().cumsum()[:-1] / sample.n
        _require_enough(shares.size, self.family, "distinct values of x below the greatest")
        places = set(np.minimum(shares.searchsorted(probs), shares.size - 1).tolist())
        for place in np.argsort(abs(shares - 0.5)):
            if len(places) < len(self.family.free):
                places.add(int(place))
        counts, probs = sample.values[sorted(places)], shares[sorted(places)]
        distance = Distance(self.family, data, lambda law: _odds_gaps(law, counts, probs))
        cov, what = _bridge_covariance(probs, data.n), f"the cdf of x at {_listed(counts)}"
        return distance.solve(cov, self._starts(distance, cov, data, what), what)

    def _starts(
        self, distance: Distance, cov: np.ndarray, data: Observations, what: str
    ) -> list[Params]:
        starts = distance.starts(standardiser(cov), self._hints(data), self.start)
        if not starts:
            raise ConvergenceError(f"no {self.family.name} matches {what}")
        return starts


def _odds_gaps(law: Any, quantiles: np.ndarray, probs: np.ndarray) -> np.ndarray:
    """Nearly probs - cdf(quantiles) when that is small, but with a slope however far off."""
    odds = law.logcdf(quantiles) - law.logsf(quantiles)
    return probs * (1 - probs) * (np.log(probs / (1 - probs)) - odds)


def _bridge_covariance(probs: np.ndarray, n: float) -> np.ndarray:
    return (np.minimum.outer(probs, probs) - np.outer(probs, probs)) / n


def _listed(values: np.ndarray) -> str:
    return ", ".join(f"{value:.4g}" for value in values)


def _require_enough(count: int, family: Family, what: str) -> None:
    if count < len(family.free):
        names = ", ".join(family.free)
        raise ValueError(f"{names} need at least {len(family.free)} {what}, got {count}")


class SummaryMatching(Matching):
    """Matches pairs of functions: one of the data, and the same summary of a law.

    The summaries' covariance comes from a bootstrap of the data, seeded so that fits repeat.
    """

    method = "summaries"

    def __init__(self, family: Family, start: Params, summaries: Sequence[Summary] = ()) -> None:
        super().__init__(family, start)
        self.pairs = list(summaries) if np.iterable(summaries) else []
        if not self.pairs or not all(
            isinstance(pair, Sequence) and len(pair) == 2 and all(map(callable, pair))
            for pair in self.pairs
        ):
            raise TypeError(
                "summaries must be a list of pairs (function of the data, function of a law), "
                "such as [(np.median, Gamma.median), (np.std, Gamma.std)]"
            )

    def _of(self, side: int, subject: Any) -> np.ndarray:
        return np.hstack([np.asarray(pair[side](subject), float) for pair in self.pairs])

    def _estimate(self, data: Observations) -> Estimate:
        values, weights = data.exact.values, data.exact.weights
        if weights is not None:
            if (weights != np.rint(weights)).any():
                raise ValueError("summaries need weights that are whole numbers")
            require_memory(8 * data.n, f"{data.n:g} values for the summaries")
            values = values.repeat(weights.astype(np.intp))
        target, rng = self._of(0, values.copy()), np.random.default_rng(0)
        _require_enough(target.size, self.family, "summaries")
        resampled = [self._of(0, rng.choice(values, values.size)) for _ in range(RESAMPLES)]
        cov = np.atleast_2d(np.cov(resampled, rowvar=False))
        if not np.isfinite(target + np.diagonal(cov)).all():
            raise ValueError(f"the summaries of x, or of its resamples, are not finite: {target}")

        def gaps(law: Any) -> np.ndarray:
            found = self._of(1, law)
            if found.size != target.size:
                raise ValueError(f"the data give {target.size} summaries, but a law {found.size}")
            return target - found

        distance = Distance(self.family, data, gaps)
        starts = distance.starts(standardiser(cov), self._hints(data), self.start)
        if not starts:
            raise ValueError(f"the summaries are not finite for any {self.family.name} tried")
        return distance.solve(cov, starts, f"the summaries of x ({_listed(target)})")
