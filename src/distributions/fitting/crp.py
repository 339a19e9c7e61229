"""Maximum likelihood for the Chinese restaurant process, from the sizes of its tables."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.domains import INTEGER_FUZZ, POSITIVE, REAL, Domain, ParameterError
from distributions._numeric.elementary import INF
from distributions.empirical.sample import as_sample
from distributions.fitting.estimate import ConvergenceError
from distributions.fitting.maximise import maximise
from distributions.fitting.observations import outside
from distributions.fitting.problem import Params, Problem
from distributions.fitting.profile import Likelihood
from distributions.fitting.result import FitResult
from distributions.fitting.space import Space
from distributions.processes.crp import CRP
from distributions.processes.pitman_yor import DISCOUNT


@np.errstate(all="ignore")
def fit_crp(sizes: ArrayLike, *, discount: float | None = 0.0, na_rm: bool = False) -> FitResult:
    """The concentration alpha of a `CRP`, from how many sit at each table (or species, or cluster).

    `discount=None` estimates the discount too. The log-likelihood is that of one partition with
    these sizes, and `n` counts the customers.

    >>> fit_crp([10, 5, 2, 1, 1, 1]).params
    {'alpha': 2.523638}
    """
    counts = as_sample(sizes, "sizes", na_rm=na_rm)
    wrong = (counts < 0.5) | (abs(counts - np.rint(counts)) > INTEGER_FUZZ)
    if wrong.any():
        raise outside(counts, wrong, "the possible sizes of a table, 1, 2, 3, ...", name="sizes")
    counts = np.rint(counts)
    n, tables = int(counts.sum()), counts.size
    if not 1 < tables < n:
        seating, end = ("at one table", "least") if tables == 1 else ("alone", "greatest")
        raise ConvergenceError(
            f"there is no optimum: all {n} customers sit {seating}, so the fit keeps improving as "
            f"alpha goes to the boundary of its {end} values"
        )
    # At discount 0 the estimate makes the expected number of tables the observed one.
    guess = CRP.with_expected_tables(tables, n, 0.1 if discount is None else discount)
    fixed = {} if discount is None else {"discount": guess.discount}
    domains = {"alpha": Domain(-guess.discount, INF) if guess.discount else POSITIVE}
    if discount is None:
        domains = {"alpha": REAL, "discount": DISCOUNT}
    start = {name: guess.params[name] for name in domains}
    function = partial(_log_likelihood, counts, n, fixed)
    estimate = maximise(Problem(function, Space(domains), n), [start])
    if discount == 0:
        estimate.params["alpha"] = guess.alpha
    return FitResult(
        CRP(n=n, **estimate.params, **fixed),
        estimate,
        n=n,
        fixed=fixed,
        likelihood=Likelihood(function, domains, n, inside=start),
        notes=[f"They sit at {tables:,} tables."],
    )


def _log_likelihood(sizes: np.ndarray, n: int, fixed: Params, params: Params) -> float:
    try:
        process = CRP(n=n, **params, **fixed)
    except ParameterError:
        return -INF
    return process.pdf_of_sizes(sizes, log=True)
