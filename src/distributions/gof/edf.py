"""The Anderson-Darling and Cramer-von Mises tests."""

import math
from collections.abc import Callable
from concurrent.futures import Executor
from functools import partial
from typing import Any

import numpy as np

from distributions._core.streams import Seed
from distributions.gof.cells import Cells
from distributions.gof.quadratic import ANDERSON_DARLING, CRAMER_VON_MISES, QuadraticLaw
from distributions.gof.result import GofResult
from distributions.gof.runner import REPLICATES, Runner
from distributions.gof.statistics import anderson_darling, cramer_von_mises
from distributions.gof.subject import Subject


def ad_test(
    x: Any,
    model: Any,
    *,
    replicates: int = REPLICATES,
    rng: Seed = None,
    executor: Executor | None = None,
    progress: bool | None = None,
    na_rm: bool = False,
    **params: Any,
) -> GofResult:
    """The Anderson-Darling test, which weighs the tails: A2 = n int (ecdf - F)^2 / (F (1 - F)) dF.

    The model and the options are those of `ks_test`. The p-value is simulated for a fit and for
    a law with atoms. Values that estimated an end of the support are left out.

    >>> from distributions import Normal
    >>> test = ad_test([-1.2, 0.3, 0.8, 2.5], Normal())
    >>> test.statistic, test.p_value
    (1.0610, 0.3219)
    """
    subject = Subject(x, model, params, na_rm)
    fit = subject.fit
    skip_ends = fit is not None and bool(fit._estimate.at_edge)
    statistic = partial(anderson_darling, skip_ends=skip_ends)
    runner = Runner(replicates, rng, executor, progress)
    return _quadratic_test("Anderson-Darling", "A2", subject, statistic, ANDERSON_DARLING, runner)


def cvm_test(
    x: Any,
    model: Any,
    *,
    replicates: int = REPLICATES,
    rng: Seed = None,
    executor: Executor | None = None,
    progress: bool | None = None,
    na_rm: bool = False,
    **params: Any,
) -> GofResult:
    """The Cramer-von Mises test: W2 = n int (ecdf - F)^2 dF.

    The model and the options are those of `ks_test`. The p-value is simulated for a fit and for
    a law with atoms.

    >>> from distributions import Normal
    >>> test = cvm_test([-1.2, 0.3, 0.8, 2.5], Normal())
    >>> test.statistic, test.p_value
    (0.1207, 0.5145)
    """
    subject, runner = Subject(x, model, params, na_rm), Runner(replicates, rng, executor, progress)
    null = CRAMER_VON_MISES
    return _quadratic_test("Cramer-von Mises", "W2", subject, cramer_von_mises, null, runner)


def _quadratic_test(
    test: str,
    symbol: str,
    subject: Subject,
    statistic: Callable[[Cells], np.ndarray],
    null: QuadraticLaw,
    runner: Runner,
) -> GofResult:
    value = subject.distance(statistic)
    fields: dict[str, Any]
    if subject.is_known_and_continuous:
        fields = {"p_value": null.tail(value, subject.n), "method": "finite-sample law"}
    else:
        fields = subject.simulated_distance(statistic, value, runner)
    if value == math.inf:
        fields["notes"] = ["Some values lie on or beyond an end of the support, where F is 0 or 1."]
    return subject.result(test, symbol, value, **fields)
