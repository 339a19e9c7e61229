"""How an estimator behaves: simulate from a known law, refit, and keep the score."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from distributions._core.checks import require_level
from distributions._core.inputs import as_shape
from distributions._core.law import Law
from distributions._core.streams import Seed, generator
from distributions.empirical.printing import aligned
from distributions.fitting.estimate import ConvergenceError
from distributions.fitting.family import Family
from distributions.fitting.front import fit
from distributions.fitting.observations import DataError
from distributions.fitting.replicator import observed
from distributions.fitting.result import METHODS, FitResult


class StudyRow(NamedTuple):
    """One parameter at one sample size. Infinite estimates count only towards the coverage."""

    n: int
    parameter: str
    truth: float
    bias: float
    bias_error: float  # the Monte Carlo error of the bias
    sd: float  # of the estimates
    mean_se: float  # what the fits took that spread to be
    rmse: float
    coverage: float
    at_boundary: int
    failed: int  # samples with no estimate, which are left out of all the rest


class EstimatorCheck(Sequence[StudyRow]):
    """The rows of `check_estimator`, which print as a table."""

    def __init__(self, title: str, rows: Iterable[StudyRow]) -> None:
        self.title, self.rows = title, tuple(rows)

    def __getitem__(self, index: Any) -> Any:
        return self.rows[index]

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        figures = ["n", "truth", "bias", "+/-", "sd", "mean se", "rmse"]
        lines = [["", *figures, "coverage", "boundary", "failed"]]
        for row in self.rows:
            figures = [f"{value:.4g}" for value in row[2:8]]
            counts = [f"{row.coverage:.3f}", str(row.at_boundary), str(row.failed)]
            lines.append([row.parameter, str(row.n), *figures, *counts])
        return "\n".join([self.title, "", *aligned(lines)])


def check_estimator(
    law: Law,
    sizes: int | Iterable[int] = (25, 100, 400),
    method: str = "mle",
    *,
    replicates: int = 200,
    level: float = 0.95,
    known: str | Iterable[str] = (),
    rng: Seed = None,
    **options: Any,
) -> EstimatorCheck:
    """Draw samples of each size from `law`, refit them, and report bias, spread and coverage.

    The parameters named in `known` are held at their true values. Other options go to `fit`.
    Coverage is that of `confint(level)`.

    >>> from distributions import Exponential
    >>> small, large = check_estimator(Exponential(2), sizes=(10, 1000), rng=1)
    >>> small.bias > 0.1 > large.sd, 0.9 < large.coverage < 0.99
    (True, True)
    """
    if not isinstance(law, Law) or law.batch_shape:
        raise TypeError(
            f"law must be one law with its parameters, such as Gamma(2), got {law!r:.60}"
        )
    (replicates,) = as_shape(replicates, "replicates")
    counts = as_shape(tuple(sizes) if isinstance(sizes, Iterable) else sizes, "sizes")
    if replicates < 2 or min(counts, default=0) < 2:
        raise ValueError(f"sizes and replicates must be at least 2, got {sizes!r} and {replicates}")
    require_level(level)
    fixed = {name: _true(law, name) for name in ([known] if isinstance(known, str) else known)}
    fixed.update({name: options.pop(name) for name in law.domains if name in options})
    truth = {name: _true(law, name) for name in Family(type(law), fixed).free}
    source, stream, rows = observed(law, options.get("truncated")), generator(rng), []
    for n in counts:
        records = []
        for _ in range(replicates):
            try:
                result = fit(type(law), source.rvs(n, rng=stream), method, **fixed, **options)
            except ConvergenceError, DataError:
                continue
            records.append([_record(result, name, value, level) for name, value in truth.items()])
        table = np.array(records, float).reshape(-1, len(truth), 4)
        for (name, value), found in zip(truth.items(), table.transpose(1, 2, 0)):
            rows.append(_row(n, name, value, found, replicates))
    title = (
        f"{law!r} by {METHODS[method]}: {replicates} samples of each size, {level:.4g} intervals"
    )
    return EstimatorCheck(title, sorted(rows, key=lambda row: list(truth).index(row.parameter)))


def _true(law: Law, name: str) -> Any:
    if name not in law.domains:
        raise ValueError(f"{type(law).__name__} has no parameter {name!r}")
    return law.params[name] if name in law.params else getattr(law, name)


def _record(result: FitResult, name: str, truth: float, level: float) -> tuple[float, ...]:
    covered = result.covers(level, **{name: truth})
    return result.params[name], result.se[name], covered, name in result.at_boundary


def _row(n: int, name: str, truth: float, found: np.ndarray, replicates: int) -> StudyRow:
    estimates, errors, covered, at_boundary = found
    gaps = estimates[np.isfinite(estimates)] - truth
    sd = float(gaps.std(ddof=1)) if gaps.size > 1 and math.isfinite(truth) else math.nan
    return StudyRow(
        n=n,
        parameter=name,
        truth=truth,
        bias=_mean(gaps),
        bias_error=sd / math.sqrt(gaps.size or 1),
        sd=sd,
        mean_se=_mean(errors[np.isfinite(errors)]),
        rmse=math.sqrt(_mean(gaps * gaps)),
        coverage=_mean(covered),
        at_boundary=int(at_boundary.sum()),
        failed=replicates - covered.size,
    )


def _mean(values: np.ndarray) -> float:
    return float(values.mean()) if values.size else math.nan
