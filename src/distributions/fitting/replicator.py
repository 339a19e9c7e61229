"""Repeat a fit on simulated data: the heart of a parametric bootstrap."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from distributions._core.limits import require_memory
from distributions._core.streams import Seed, generator
from distributions._numeric.elementary import INF
from distributions.fitting.estimate import Estimate
from distributions.fitting.family import Family
from distributions.fitting.observations import Intervals, Observations
from distributions.fitting.sample import Sample

if TYPE_CHECKING:
    from distributions.fitting.profile import Likelihood

REDRAWS = 30


class Estimator(Protocol):
    """One method of fitting one family."""

    family: Family
    method: str

    def __call__(self, data: Observations) -> Estimate: ...

    def many(self, samples: Sample) -> Mapping[str, np.ndarray] | None: ...


def observed(law: Any, truncated: tuple[float, float] | None) -> Any:
    """The law of what is seen."""
    if truncated is None:
        return law
    from distributions.laws.truncated import Truncated

    return Truncated(law, *truncated)


class Experiment:
    """Data and the estimator that was applied to them. `refusal` says why not to repeat it."""

    def __init__(
        self, estimator: Estimator, data: Observations, refusal: str | None = None
    ) -> None:
        self.estimator, self.data, self._refusal = estimator, data, refusal

    @cached_property
    def likelihood(self) -> Likelihood | None:
        build = getattr(self.estimator, "likelihood", None)
        return build(self.data) if build else None

    @cached_property
    def irreproducible(self) -> str | None:
        data = self.data
        if self._refusal:
            return self._refusal
        if not isinstance(self.estimator.family.law, type):
            return "a density function gives no draws; make it a subclass of ContinuousLaw"
        if data.weights is not None and (data.weights != np.rint(data.weights)).any():
            return "the weights are not whole numbers, so they are not counts of observations"
        if data.censored is not None and _cells(data) is None:
            return (
                "the censoring differs from row to row, and the data do not say how each row "
                "would have been censored had its value been another"
            )
        return None


def _cells(data: Observations) -> tuple[np.ndarray, np.ndarray] | None:
    """The intervals that hide a value, if that depends on the value alone (bins, fixed limits)."""
    assert data.censored is not None
    left, right = np.unique([data.censored.left, data.censored.right], axis=1)
    if (left[1:] < right[:-1]).any():
        return None
    if not data.exact.values.size:  # the gaps between the bins are bins that stayed empty
        breaks = np.unique([-INF, *left, *right, INF])
        return breaks[:-1], breaks[1:]
    hidden, _ = _hidden(data.exact.values, left, right)
    # Exact values among bounded intervals suggest inspections at each row's own times.
    return None if hidden.any() or np.isfinite(right - left).sum() > 1 else (left, right)


def _hidden(values: np.ndarray, left: np.ndarray, right: np.ndarray) -> tuple[Any, np.ndarray]:
    cell = np.minimum(right.searchsorted(values), right.size - 1)
    return (left[cell] < values) & (values <= right[cell]), cell


class Replicator:
    """Simulates samples like the one that was fitted, and refits them in the same way.

    It holds no data, so it is cheap to send to another process. `law` is the law of the observed
    values, `n` the size of a sample, and `params` the estimates that `law` was built from.

    >>> from distributions import Gamma, fit
    >>> again = fit(Gamma, [1, 2, 3, 5, 20]).replicator()
    >>> again.refit(again.simulate(100, rng=1))["shape"].shape
    (100,)
    """

    def __init__(self, experiment: Experiment, params: Mapping[str, float]) -> None:
        data = experiment.data
        self._estimator, self._truncated = experiment.estimator, data.truncated
        self._cells = None if data.censored is None else _cells(data)
        self.n, self.params = round(data.n), dict(params)
        self.law = self.observed_law(params)

    @property
    def is_vectorised(self) -> bool:
        """Whether `refit` takes all the rows at once, rather than one after another."""
        if self._cells is not None or self._truncated is not None:
            return False
        with np.errstate(all="ignore"):
            return self._estimator.many(Sample(np.array([[1.0], [2.0]]))) is not None

    def simulate(self, count: int, rng: Seed = None) -> np.ndarray:
        """`count` samples, one to a row, before any censoring."""
        require_memory(8 * count * self.n, f"{count} samples of {self.n} values")
        stream, support = generator(rng), self._estimator.family.recipe.support
        samples = np.asarray(self.law.rvs((count, self.n), rng=stream), float)
        if support.whole or support.contains_all(samples):
            return samples
        # Some draws have rounded onto an end of the support, where the data cannot have a value.
        for _ in range(REDRAWS if self._cells is None else 0):
            lost = ~support.contains(samples)
            if lost.any():
                samples[lost] = self.law.rvs(np.count_nonzero(lost), rng=stream)
        return samples.clip(support.least, support.most)

    def observe(self, values: np.ndarray) -> Observations:
        """One sample as it would have been recorded."""
        if self._cells is None:
            return Observations(Sample(values), None, self._truncated)
        hidden, cell = _hidden(values, *self._cells)
        ends = [np.where(hidden, end[cell], values) for end in self._cells]
        return Observations(Intervals(*ends), None, self._truncated)

    @np.errstate(all="ignore")
    def refit(self, samples: np.ndarray) -> dict[str, np.ndarray]:
        """For each parameter, its estimate from each row; NaN for a row that has no estimate."""
        family = self._estimator.family
        found = np.full((len(samples), len(family.free)), np.nan)
        is_plain = self._cells is None and self._truncated is None
        columns = self._estimator.many(Sample(samples.T)) if is_plain else None
        if columns is not None:
            for i, (name, domain) in enumerate(family.domains().items()):
                column = columns[name]
                found[:, i] = np.where(domain.contains(column), column, np.nan)
            if len(family.free) > 1:
                found[(samples == samples[:, :1]).all(1)] = np.nan
        for row in np.isnan(found).any(1).nonzero()[0]:
            try:
                data = self.observe(samples[row])
                family.require_support(data)
                params = self._estimator(data).params
                found[row] = [params[name] for name in family.free]
            except ValueError:
                found[row] = np.nan
        return dict(zip(family.free, found.T.copy()))

    def fitted_law(self, params: Mapping[str, Any]) -> Any:
        """The member of the family with these estimates, which may be arrays."""
        return self._estimator.family.member(params)

    def observed_law(self, params: Mapping[str, Any]) -> Any:
        """`fitted_law`, truncated as the data were."""
        return observed(self.fitted_law(params), self._truncated)
