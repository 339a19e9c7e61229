"""Minimum-distance estimation: the common ground of moments, quantiles, summaries and GMM."""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from distributions._core.domains import Domain, ParameterError
from distributions._numeric.elementary import INF
from distributions.fitting.estimate import ConvergenceError, Estimate, JTest
from distributions.fitting.family import Family
from distributions.fitting.maximise import maximise
from distributions.fitting.mle import MaximumLikelihood
from distributions.fitting.observations import DataError, Observations
from distributions.fitting.problem import Params, Problem
from distributions.fitting.replicator import observed
from distributions.fitting.sample import Sample
from distributions.fitting.search import is_interior, own_starts, searched_starts
from distributions.fitting.space import closed_ends, is_bounded, stretch
from distributions.laws.chi_squared import ChiSquared

# The sample's summaries less a law's, as a vector.
type Gaps = Callable[[Any], np.ndarray]


class Matching:
    """An estimator that makes summaries of the law agree with those of the data."""

    method: str

    def __init__(self, family: Family, start: Params) -> None:
        self.family, self.start = family, start

    def __call__(self, data: Observations) -> Estimate:
        if data.censored is not None:
            raise ValueError(f'censored or binned data need method="mle", not {self.method!r}')
        if data.exact.least() == data.exact.greatest() or data.n < 2:
            found = "constant" if data.n >= 2 else f"too short (its frequencies sum to {data.n:g})"
            raise DataError(f"x is {found}, and method={self.method!r} needs its spread")
        return self._estimate(data)

    def _estimate(self, data: Observations) -> Estimate:
        raise NotImplementedError

    def many(self, samples: Sample) -> Mapping[str, np.ndarray] | None:
        return None

    def _hints(self, data: Observations) -> list[Params]:
        """Starting values to try before a search."""
        own = own_starts(self.family, data.exact)
        if not own and len(self.start) < len(self.family.free):
            with suppress(ValueError):  # a likelihood is far cheaper to search than a quadrature
                own = [MaximumLikelihood(self.family, self.start)(data).params]
        return [{**start, **self.start} for start in own or [{}]]


class Distance:
    """The gaps as a function of the parameters, and the estimate that makes them least."""

    def __init__(self, family: Family, data: Observations, gaps: Gaps) -> None:
        self.family, self.data, self._gaps = family, data, gaps
        self.space = family.space(family.domains(), data.exact, bool(data.truncated))

    def gaps(self, params: Params) -> np.ndarray | None:
        """None where the parameters are invalid, or a summary does not exist."""
        try:
            gaps = self._gaps(observed(self.family.member(params), self.data.truncated))
        except ParameterError:
            return None
        return gaps if np.isfinite(gaps).all() else None

    def problem(self, whiten: np.ndarray) -> Problem:
        """Minus half the squared length of `whiten @ gaps`, which acts as a log-likelihood."""

        def closeness(params: Params) -> float:
            gaps = self.gaps(params)
            return -INF if gaps is None else -0.5 * float(np.square(whiten @ gaps).sum())

        return Problem(closeness, self.space, self.data.n)

    def starts(self, whiten: np.ndarray, hints: Sequence[Params], given: Params) -> list[Params]:
        """The first hint that works, or the best of a search; empty if no summary exists."""
        problem, free = self.problem(whiten), set(self.family.free)
        for hint in hints:
            if free <= hint.keys() and is_interior(hint, problem) and problem.at(hint) > -INF:
                return [hint]
        return searched_starts(problem, self.data.exact, given, 3)

    def slopes(self, params: Params, names: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """How the gaps change over a small step in each parameter, and those steps."""
        domains = self.space.domains
        found = [self._slope(params, name, domains[name]) for name in names]
        return np.array([slope for slope, _ in found]).T, np.array([step for _, step in found])

    def _slope(self, params: Params, name: str, domain: Domain) -> tuple[np.ndarray, float]:
        value, here = params[name], self.gaps(params)
        assert here is not None
        step = 1e-5 * (stretch(value, domain) if is_bounded(domain) else self._length(params, name))
        step = 1.0 if domain.whole else step
        ahead, behind = (self.gaps({**params, name: value + way * step}) for way in (1, -1))
        if ahead is not None and behind is not None:
            return 0.5 * (ahead - behind), 0.5 * ((value + step) - (value - step))
        if ahead is None:
            return (0 * here if behind is None else here - behind), step
        return ahead - here, step

    def _length(self, params: Params, name: str) -> float:
        """A change in an unbounded parameter that moves the law by about its own width."""

        def spread(params: Params) -> np.ndarray:
            return np.asarray(self.family.member(params).ppf([0.25, 0.75]))

        here, length = spread(params), abs(params[name]) or 1.0
        for _ in range(12):
            try:
                there = spread({**params, name: params[name] + 1e-3 * length})
            except ParameterError:
                there = here + INF
            moved = 1e3 * abs(there - here).max() / (here[1] - here[0])
            if not (moved > 3 or 0 < moved < 0.3):
                break
            length /= min(moved, 1e3)
        return length

    def minimise(self, whiten: np.ndarray, starts: Sequence[Params]) -> Estimate:
        """The closest member. Gauss-Newton steps, which see each gap, add the last digits."""
        problem = self.problem(whiten)
        found = maximise(problem, starts)
        domains, params = self.space.domains, found.params
        names = [k for k in params if k not in found.at_boundary and not domains[k].whole]
        for _ in range(2 if names else 0):
            slopes, steps = self.slopes(params, names)
            if (gaps := self.gaps(params)) is None:
                break
            change = _pseudo_inverse(whiten @ slopes) @ (whiten @ gaps) * steps
            moved = {**params, **{k: params[k] - c for k, c in zip(names, change.tolist())}}
            if problem.at(moved) >= problem.at(params) - 1e-12:
                params = moved
        return found._replace(params=params, loglik=problem.at(params))

    def with_errors(self, params: Params, whiten: np.ndarray, cov: np.ndarray) -> Estimate:
        """The estimate with its sandwich covariance, given the covariance of the gaps."""
        domains = self.space.domains
        at_boundary = [k for k in params if params[k] in closed_ends(domains[k])]
        names = [name for name in params if name not in at_boundary]
        if not names:
            return Estimate.from_covariance(params, np.empty((0, 0)), None, at_boundary)
        slopes, steps = self.slopes(params, names)
        if independent_rows(whiten @ slopes)[len(names) - 1 :] == []:
            raise ConvergenceError(f"these summaries do not determine all of {', '.join(names)}")
        response = _pseudo_inverse(whiten @ slopes) @ whiten
        return Estimate.from_covariance(
            params, response @ cov @ response.T, None, at_boundary, steps
        )

    def solve(self, cov: np.ndarray, starts: Sequence[Params], what: str) -> Estimate:
        """Close the gaps if they are as many as the parameters; else weight them by `cov`."""
        is_exact = len(cov) == len(self.family.free)
        whiten = standardiser(cov) if is_exact else whitener(cov, what)
        try:
            found = self.minimise(whiten, starts)
        except ConvergenceError as error:
            raise ConvergenceError(f"no {self.family.name} matches {what}: {error}") from None
        is_rounded = any(domain.whole for domain in self.space.domains.values())
        if is_exact and found.loglik < -1e-6 and not (found.at_boundary or is_rounded):
            raise ConvergenceError(f"no {self.family.name} matches {what}")
        return self.with_errors(found.params, whiten, cov)

    def j_test(self, estimate: Estimate, whiten: np.ndarray) -> JTest | None:
        df = len(whiten) - len(estimate.params)
        statistic = -2 * self.problem(whiten).at(estimate.params)
        return JTest(statistic, df, ChiSquared(df).sf(statistic)) if df else None


def standardiser(cov: np.ndarray) -> np.ndarray:
    """The matrix that measures each gap in its own standard error."""
    errors = np.sqrt(abs(np.diagonal(cov)))
    return np.diag(1 / np.where(errors > 0, errors, 1.0))


def whitener(cov: np.ndarray, what: str) -> np.ndarray:
    """A matrix W with W'W the inverse of `cov`."""
    scaling = standardiser(cov)
    variances, axes = np.linalg.eigh(np.nan_to_num(scaling @ cov @ scaling))
    if not variances[0] > 1e-12:
        raise DataError(
            f"{what} are linearly dependent in these data, so they cannot be weighted by their "
            "covariance; use fewer"
        )
    return (axes / np.sqrt(variances)).T @ scaling


def independent_rows(slopes: np.ndarray) -> list[int]:
    """The rows, taken in order, that each tell something new about the parameters."""
    scaled = slopes / np.maximum(abs(slopes).max(0), 1e-300)
    rows: list[int] = []
    for row in range(len(slopes)):
        if len(rows) < slopes.shape[1]:
            rows += [row] * bool(np.linalg.svd(scaled[[*rows, row]], compute_uv=False)[-1] > 1e-8)
    return rows


def covariance_of_means(terms: np.ndarray, sample: Sample) -> np.ndarray:
    """The covariance of the rows' means, with divisor n; `terms` has a column for each value."""
    weights = sample.weights
    centred = terms - np.average(terms, 1, weights)[:, None]
    return (centred if weights is None else centred * weights) @ centred.T / math.pow(sample.n, 2)


def _pseudo_inverse(matrix: np.ndarray) -> np.ndarray:
    lengths = np.maximum(abs(matrix).max(0), 1e-300)
    return np.linalg.pinv(matrix / lengths) / lengths[:, None]
