"""Pearson's chi-squared test, of counts or of raw data."""

import math
from collections.abc import Mapping
from concurrent.futures import Executor
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.checks import checked_count, checked_vector, require_unit_sum
from distributions._core.domains import COUNT, NON_NEGATIVE
from distributions._core.streams import Seed
from distributions.empirical.sample import counted
from distributions.gof.bins import LEAST_EXPECTED, Bins, cuts_for, pearson, pooled_ends
from distributions.gof.result import GofResult
from distributions.gof.runner import REPLICATES, Runner
from distributions.gof.simulation import BATCH_VALUES, p_value_among
from distributions.gof.subject import Subject
from distributions.laws.chi_squared import ChiSquared

TABLE_REPLICATES = 9999  # tables cost little to simulate


def chisq_test(
    x: Any,
    model: Any = None,
    breaks: Any = None,
    classical: bool = False,
    *,
    p: ArrayLike | None = None,
    min_expected: float | None = None,
    ddof: int = 0,
    replicates: int | None = None,
    rng: Seed = None,
    executor: Executor | None = None,
    progress: bool | None = None,
    na_rm: bool = False,
    **params: Any,
) -> GofResult:
    """Pearson's test: X2 is the sum of (observed - expected)^2 / expected over the cells.

    Without a model, x holds counts and `p` their probabilities, equal by default. `ddof` is the
    number of parameters estimated from them. If a cell expects under 5, the p-value is checked by
    simulation, and the larger is reported.

    With a model, as for `ks_test`, x holds raw data. `breaks` gives the cuts between right-closed
    bins, their number, or a rule of `hist`; by default they are about equally likely. The outer
    bins run to the ends of the support. Bins are pooled until each expects `min_expected`, or 5.
    A fit's p-value is simulated, by refitting.

    `classical` gives the textbook form: the chi-squared tail, with one df less for each estimated
    parameter, and no pooling of breaks that were given.

    >>> chisq_test([47, 97], p=[0.5, 0.5])
    Chi-squared test of 144 values in 2 cells
    X2 = 17.3611, df = 1, p = 3.091e-05 (asymptotic)
    """
    if min_expected is not None and not 0 <= min_expected < math.inf:
        raise ValueError(f"min_expected must be a number of at least 0, got {min_expected!r}")
    ddof = checked_count(ddof, "ddof", 0)
    usual = TABLE_REPLICATES if model is None else REPLICATES
    runner = Runner(usual if replicates is None else replicates, rng, executor, progress)
    if model is None:
        if breaks is not None or params:
            unused = ", ".join(["breaks"] * (breaks is not None) + [*params])
            raise TypeError(f"{unused} can be given only with a model, for raw data")
        return _of_counts(x, p, min_expected or 0.0, ddof, None if classical else runner)
    if p is not None:
        raise TypeError("give either probabilities p for counts, or a model for raw data")
    if isinstance(model, list | np.ndarray) or type(model) is tuple:
        raise TypeError("give the probabilities of counts by name: chisq_test(counts, p=probs)")
    if min_expected is None:
        min_expected = 0.0 if classical and breaks is not None else LEAST_EXPECTED
    subject = Subject(x, model, params, na_rm)
    if subject.fit is not None and ddof:
        raise TypeError("ddof does not apply to a fit, which knows what was estimated")
    return _of_data(subject, breaks, min_expected, ddof, None if classical else runner)


def _of_counts(x: Any, p: Any, least: float, ddof: int, runner: Runner | None) -> GofResult:
    if isinstance(x, Mapping):
        if isinstance(p, Mapping):  # a category that never occurred has no count
            x, p = {**dict.fromkeys(p, 0), **x}, [*p.values(), *(0.0 for k in x if k not in p)]
        x = list(x.values())
    observed = np.rint(checked_vector(x, "counts (raw data need a model)", COUNT)).astype(np.int64)
    n = int(observed.sum())
    if not n:
        raise ValueError("the counts are empty, or all 0")
    shares = np.ones(observed.size)
    if p is not None:
        shares = checked_vector(p, "p", NON_NEGATIVE)
        if shares.size != observed.size:
            raise ValueError(f"p must pair up with the counts: {shares.size} for {observed.size}")
        require_unit_sum(shares, "p")
    expected = n * shares.astype(float) / shares.sum(dtype=float)
    if least:
        starts = np.append(0, pooled_ends(expected, least) + 1)
        observed, expected = np.add.reduceat(observed, starts), np.add.reduceat(expected, starts)
    value, fields = _asymptotic(observed, expected, ddof)
    fields = _checked_if_sparse(value, fields, None if ddof else runner)
    title = f"Chi-squared test of {counted(n, 'value')} in {observed.size} cells"
    return GofResult(title, "X2", value, n=n, **fields)


def _of_data(
    subject: Subject, breaks: Any, least: float, ddof: int, runner: Runner | None
) -> GofResult:
    law, rows, n = subject.law, subject.rows, subject.n
    bins = Bins(cuts_for(breaks, law, rows))
    expected = n * bins.probabilities(law)[0]
    if least:
        bins = Bins(bins.cuts[pooled_ends(expected, least)])
        expected = n * bins.probabilities(law)[0]
    observed = bins.counts(rows)[0]
    if subject.fit is None or runner is None:
        estimated = subject.fit.n_params if subject.fit and not subject.is_held_out else ddof
        value, fields = _asymptotic(observed, expected, estimated)
        fields = _checked_if_sparse(value, fields, None if ddof else runner)
    else:
        value, fields = _asymptotic(observed, expected, 0)
        fields |= {"df": None, **subject.simulated(bins, value, runner)}
    edges = np.concatenate([[-np.inf], bins.cuts, [np.inf]])
    return subject.result("Chi-squared", "X2", value, breaks=edges, **fields)


def _asymptotic(
    observed: np.ndarray, expected: np.ndarray, estimated: int
) -> tuple[float, dict[str, Any]]:
    cells = int(np.count_nonzero(expected))
    df = cells - 1 - estimated
    if df < 1:
        less = f", less {counted(estimated, 'estimated parameter')}" if estimated else ""
        raise ValueError(
            f"no degrees of freedom are left: with {counted(int(observed.sum()), 'value')}, the "
            f"model gives only {counted(cells, 'usable cell')}{less}"
        )
    value = float(pearson(observed, expected))
    fields = {"df": df, "observed": observed, "expected": expected, "method": "asymptotic"}
    return value, {"p_value": ChiSquared(df).sf(value), **fields}


def _checked_if_sparse(
    value: float, fields: dict[str, Any], runner: Runner | None
) -> dict[str, Any]:
    """Sparse cells give X2 a longer tail than the chi-squared law has."""
    expected = fields["expected"][fields["expected"] > 0]
    sparse = int((expected < LEAST_EXPECTED * (1 - 1e-9)).sum())
    if not sparse or value == math.inf:
        return fields
    found = f"{sparse} of {expected.size} cells expect under {LEAST_EXPECTED:g}"
    if runner is None:
        return {**fields, "notes": (f"{found}, so the p-value is rough.",)}
    simulated = np.concatenate(runner.run(_Tables(expected), BATCH_VALUES // expected.size))
    checked = p_value_among(simulated, value)
    if checked["p_value"] <= fields["p_value"]:
        return {**fields, "notes": (f"{found}; simulation gave no larger a p-value.",)}
    return {**fields, **checked, "method": "simulated", "notes": (f"{found}.",)}


class _Tables:
    """Pearson's statistic on tables drawn with these expected counts."""

    def __init__(self, expected: np.ndarray) -> None:
        self.expected = expected

    def __call__(self, count: int, rng: np.random.Generator) -> np.ndarray:
        n = self.expected.sum()
        return pearson(rng.multinomial(round(n), self.expected / n, count), self.expected)
