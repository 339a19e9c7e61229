"""Bootstrap intervals for any function of a fit."""

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

import numpy as np

from distributions._core.checks import checked_count, require_level
from distributions._core.inputs import as_real
from distributions._core.streams import Seed
from distributions.empirical.printing import aligned
from distributions.fitting import FitResult, Intervals
from distributions.gof.runner import REPLICATES, Runner, require_most_fitted
from distributions.gof.simulation import BATCH_VALUES, SLOW_BATCH
from distributions.laws.normal import Normal

_GRID = 4000  # quantiles that stand for the fitted law


@dataclass(frozen=True, eq=False, repr=False)
class BootstrapResult:
    """A function of a fit: its `estimate`, its `se`, and an `interval` (low, high) at `level`.

    Each has the form that the function returns: a number, an array, or a dictionary of numbers.
    `values` holds the function at each refit; `failed` more samples had no estimate.

    >>> from distributions import Poisson, fit
    >>> bootstrap(fit(Poisson, [2, 4, 3, 7, 4]), rng=1).estimate
    {'lambda_': 4.0}
    """

    estimate: Any
    se: Any
    interval: Any
    values: Any
    level: float
    failed: int

    def __repr__(self) -> str:
        if isinstance(self.estimate, dict):
            table = [(k, v, self.se[k], *self.interval[k]) for k, v in self.estimate.items()]
        else:
            columns = [np.ravel(part) for part in (self.estimate, self.se, *self.interval)]
            table = [(i if np.ndim(self.se) else "", *row) for i, row in enumerate(zip(*columns))]
        rows = [(str(name), *(f"{value:.5g}" for value in row)) for name, *row in table]
        lines = aligned([("", "estimate", "std. error", "low", "high"), *rows])
        notes = [f"{self.failed:,} samples had no estimate, and were left out."] * bool(self.failed)
        return "\n".join([f"Bootstrap, with {100 * self.level:g}% intervals", *lines, *notes])


def bootstrap(
    result: FitResult,
    function: Callable[[FitResult], Any] | None = None,
    level: float = 0.95,
    *,
    resample: bool = False,
    replicates: int = REPLICATES,
    rng: Seed = None,
    executor: Executor | None = None,
    progress: bool | None = None,
) -> BootstrapResult:
    """A standard error and an interval for `function(result)`; by default, for the parameters.

    It refits samples drawn from the fitted law or, with `resample`, from the rows of the data,
    which does not assume that the law is right. The interval is Efron's (1987) BCa interval. The
    other options are those of `ks_test`.

    >>> from distributions import Exponential, fit
    >>> result = fit(Exponential, [1, 2, 3, 5, 20])
    >>> low, high = bootstrap(result, lambda refit: refit.law.ppf(0.99), rng=1).interval
    >>> low < result.law.ppf(0.99) < high
    True
    """
    if not isinstance(result, FitResult):
        raise TypeError(f"bootstrap takes the result of a fit, not {type(result).__name__}")
    require_level(level)
    runner = Runner(_enough(replicates, level), rng, executor, progress)
    refits = _Refits(result, function or attrgetter("params"), resample)
    given = refits.function(result)
    estimate = _as_numbers(given)
    batches = runner.run(refits, min(SLOW_BATCH, BATCH_VALUES // round(result.n)))
    found = [value for batch in batches for value in batch]
    failed = runner.replicates - len(found)
    require_most_fitted(failed, runner.replicates)
    if any(value.shape != estimate.shape for value, _ in found):
        raise ValueError("the function must return the same shape for every fit")
    values, params = (np.array(column) for column in zip(*found))
    acceleration = _acceleration(result, params, values, resample)
    se, (low, high) = _spread(values), _interval(estimate, values, acceleration, level)
    if isinstance(given, Mapping):
        columns = estimate.tolist(), se.tolist(), zip(low.tolist(), high.tolist()), values.T
        point, error, interval, draws = (dict(zip(given, column)) for column in columns)
        return BootstrapResult(point, error, interval, draws, level, failed)
    if not estimate.ndim:
        return BootstrapResult(
            float(estimate), float(se), (float(low), float(high)), values, level, failed
        )
    return BootstrapResult(estimate, se, (low, high), values, level, failed)


def _enough(replicates: int, level: float) -> int:
    return checked_count(replicates, f"at level {level:g}, replicates", round(2 / (1 - level)) - 1)


class _Refits:
    """The function and the parameters at the refits of a batch of samples."""

    def __init__(self, result: FitResult, function: Callable[..., Any], resample: bool) -> None:
        self.result, self.function, self.replicator = result, function, None
        data = result.data
        # Resampling reproduces any censoring, but not a selection of rows or a fractional weight.
        can_resample = data is not None and not result._estimate.selected
        if data is not None and data.weights is not None:
            can_resample &= bool((data.weights == np.rint(data.weights)).all())
        if result.irreproducible and not (resample and can_resample):
            advice = "; resample=True draws rows of the data instead" * can_resample
            raise ValueError(
                f"this fit cannot be repeated, because {result.irreproducible}{advice}"
            )
        if not resample:
            self.replicator = result.replicator()

    def __call__(
        self, count: int, rng: np.random.Generator
    ) -> list[tuple[np.ndarray, list[float]]]:
        values = []
        for x, weights in self._samples(count, rng):
            try:
                refit = self.result.refit(x, weights)
            except ValueError:
                continue
            values.append((_as_numbers(self.function(refit)), list(refit.params.values())))
        return values

    def _samples(self, count: int, rng: np.random.Generator) -> Iterator[tuple[Any, Any]]:
        if self.replicator is not None:
            for row in self.replicator.simulate(count, rng):
                yield self.replicator.observe(row).x, None
            return
        data: Any = self.result.data
        for _ in range(count):
            if data.weights is not None:
                yield data.x, rng.multinomial(round(data.n), data.weights / data.n)
                continue
            rows, x = rng.integers(len(data.x), size=len(data.x)), data.x
            yield (
                Intervals(x.left[rows], x.right[rows]) if isinstance(x, Intervals) else x[rows],
                None,
            )


def _as_numbers(given: Any) -> np.ndarray:
    listed = list(given.values()) if isinstance(given, Mapping) else given
    numbers = np.array(as_real(listed, "what the function returns"), float)
    if np.isnan(numbers).any():
        raise ValueError("the function returned NaN for the fit, or for a refit")
    return numbers


@np.errstate(all="ignore")
def _spread(values: np.ndarray) -> np.ndarray:
    """The standard deviation, in any units; infinite if some values are."""
    unit = np.maximum(abs(values).max(0), 1e-300)
    return np.where(unit < np.inf, unit * (values / unit).std(0, ddof=1), np.inf)


@np.errstate(all="ignore")
def _acceleration(result: FitResult, params: np.ndarray, values: np.ndarray, resample: bool) -> Any:
    """A sixth of the skewness of the score, in the direction that most changes the function.

    That direction is the covariance of the refits' parameters with the function. The result is 0
    unless the estimate is a root of the score of exact values.
    """
    data = result.data
    if data is None or data.censored is not None or result.irreproducible:
        return 0.0
    if result.method != "mle" or result.at_boundary:
        return 0.0
    family, best = result.replicator(), result.params
    x, weights = data.exact.values, data.weights
    if not resample:
        x, weights = family.law.ppf((np.arange(_GRID) + 0.5) / _GRID), None
    scores = []
    for name, se in result.se.items():
        try:
            up, down = (
                family.observed_law({**best, name: best[name] + h * se}) for h in (1e-4, -1e-4)
            )
        except ValueError:  # a whole number, or one that is all but on a boundary
            return 0.0
        scores.append(up.pdf(x, log=True) - down.pdf(x, log=True))
    regular = np.isfinite(params).all(1)
    ranks = values[regular].argsort(0).argsort(0) - 0.5 * (regular.sum() - 1)
    moves = (params[regular] - list(best.values())) / list(result.se.values())
    directions = moves.clip(-4, 4).T @ ranks.reshape(len(ranks), -1)  # both resist outliers
    skewness = []
    for direction in directions.T:
        score = direction @ np.array(scores)
        skewness.append(np.average(score**3, 0, weights) / np.average(score**2, 0, weights) ** 1.5)
    return np.nan_to_num(skewness).reshape(values.shape[1:]) / (6 * result.n**0.5)


@np.errstate(all="ignore")
def _interval(
    estimate: np.ndarray, values: np.ndarray, acceleration: Any, level: float
) -> np.ndarray:
    count, normal = len(values), Normal()
    share = 0.5 * ((values < estimate).mean(0) + (values <= estimate).mean(0))
    # Refits all on one side of the estimate mark an end of the support, which errs one way only.
    is_one_sided = (share == 0) | (share == 1)
    bias = normal.ppf(np.where(is_one_sided, 0.5, share))
    z = np.add.outer(normal.interval(level), bias)
    shares = normal.cdf(bias + z / np.maximum(1.0 - acceleration * z, 0.0))
    ranks = np.rint(shares * (count + 1)).clip(1, count).astype(int)
    ends = np.take_along_axis(np.sort(values, 0), ranks - 1, 0)
    return np.where(is_one_sided, estimate + (estimate - ends[::-1]), ends)
