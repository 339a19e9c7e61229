"""A power-law tail, with its threshold chosen as Clauset, Shalizi and Newman (2009) do."""

import numpy as np
from numpy.typing import ArrayLike

from distributions._numeric.elementary import INF, NAN, log_ratio
from distributions.empirical.sample import as_weighted_sample
from distributions.fitting.family import Family
from distributions.fitting.mle import MaximumLikelihood
from distributions.fitting.observations import Observations
from distributions.fitting.replicator import Experiment
from distributions.fitting.result import FitResult
from distributions.fitting.sample import Sample
from distributions.laws.pareto import Pareto

REFUSAL = (
    "xmin was selected from the data, and the values below it have no model to be simulated from"
)


@np.errstate(all="ignore")
def fit_tail(
    x: ArrayLike, *, weights: ArrayLike | None = None, min_tail: int = 10, na_rm: bool = False
) -> FitResult:
    """A Pareto law for the values of at least xmin, where xmin makes the KS distance least.

    Every distinct positive value that leaves `min_tail` observations is tried, with the exponent
    by maximum likelihood. The result's `n` counts the tail, and its `details` hold `ks_distance`
    and `tail_share`. The exponent's standard error takes xmin as known.

    >>> from distributions import Pareto
    >>> x = [0.2, 0.3, 0.4, *Pareto(2.5, xmin=3).ppf([(i + 0.5) / 200 for i in range(200)])]
    >>> fit_tail(x).params
    {'exponent': 2.506, 'xmin': 3.005}
    """
    if not min_tail >= 2:
        raise ValueError(f"min_tail must be at least 2, got {min_tail!r}")
    values, counts = as_weighted_sample(x, weights, na_rm=na_rm)

    def from_(lowest: float) -> Observations:
        kept = values >= lowest
        sample = Sample(values[kept], None if counts is None else counts[kept])
        return Observations(sample, sample.weights)

    xmin, distance = _Thresholds(from_(5e-324).exact.merged(), min_tail).best()
    data, total = from_(xmin), Sample(values, counts).n
    estimator = MaximumLikelihood(Family(Pareto, {"xmin": xmin}), {})
    given = estimator(data)
    params, se = {**given.params, "xmin": xmin}, (*given.se, NAN)
    note = (
        f"xmin has the least KS distance, {distance:.4g}, and keeps {data.n:,.10g} of "
        f"{total:,.10g} values. The standard error takes it as known."
    )
    return FitResult(
        Pareto(**params),
        given._replace(params=params, se=se, selected=("xmin",)),
        n=data.n,
        notes=[note],
        details={"ks_distance": distance, "tail_share": data.n / total},
        experiment=Experiment(estimator, data, REFUSAL),
    )


class _Thresholds:
    """The KS distance of each candidate threshold, among distinct rising values.

    A distance is a maximum over the tail, so the gap at any one value bounds it from below. Where
    one candidate is worst, by value or by rank within the tail, others are nearly at their worst
    too. So each full evaluation rules out many candidates, and the exact minimum takes few.
    """

    def __init__(self, sample: Sample, min_tail: float) -> None:
        self.values = values = sample.values
        self.at_least = sample.counts()[::-1].cumsum()[::-1]
        self.beyond = np.append(self.at_least[1:], 0.0)
        self.count = np.count_nonzero(self.at_least[:-1] >= min_tail)
        if not self.count:
            raise ValueError(
                f"fit_tail needs at least {min_tail} positive values, not all equal; x has "
                f"{sample.n:g}, of which {values.size} distinct"
            )
        self.logs = log_ratio(values, float(values[values.size // 2]))
        spans = log_ratio(values[1:], values[:-1]) * self.at_least[1:]
        self.shapes = self.at_least[:-1] / spans[::-1].cumsum()[::-1]

    def gaps(self, start: np.ndarray | int, place: np.ndarray | int | slice) -> np.ndarray:
        """How far the fit above `start` is from the ecdf's step at `place`, on its worse side."""
        size = self.at_least[start]
        expected = size * np.exp(self.shapes[start] * (self.logs[start] - self.logs[place]))
        return np.maximum(self.at_least[place] - expected, expected - self.beyond[place]) / size

    def best(self) -> tuple[float, float]:
        """The threshold, the lowest if several tie, and its distance."""
        size, alive = self.values.size, np.arange(self.count)
        floors = np.zeros(self.count)
        for share in np.arange(8) / 8:
            places = alive + (share * (size - alive)).astype(np.intp)
            floors = np.maximum(floors, self.gaps(alive, places))
        best = INF, 0
        while alive.size:
            start = int(alive[floors.argmin()])
            gaps = self.gaps(start, slice(start, None))
            worst = start + int(gaps.argmax())
            best = min(best, (float(gaps.max()), start))
            alike = alive + (worst - start) * (size - alive) // (size - start)
            for places in (np.maximum(alive, worst), alike):
                floors = np.maximum(floors, self.gaps(alive, places))
            kept = (floors <= best[0]) & (alive != start)
            alive, floors = alive[kept], floors[kept]
        return float(self.values[best[1]]), best[0]
