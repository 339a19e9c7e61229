"""The Kolmogorov-Smirnov test, of one sample or two."""

import math
from concurrent.futures import Executor
from functools import partial
from typing import Any

import numpy as np

from distributions._core.limits import TooLargeError
from distributions._core.streams import Seed
from distributions.empirical.sample import as_sample
from distributions.gof.crossing import (
    Band,
    counted_exits,
    is_countable,
    one_sample_band,
    two_sample_band,
)
from distributions.gof.kolmogorov import (
    checked_alternative,
    distance_for,
    finite_tail,
    limiting_tail,
)
from distributions.gof.models import Model
from distributions.gof.result import GofResult
from distributions.gof.runner import REPLICATES, Runner
from distributions.gof.statistics import ks_distance
from distributions.gof.subject import FittedElsewhere, Subject

# In multiplications: what an exact p-value may cost by default, and when it is asked for.
USUAL_COST, MOST_COST = 1e9, 5e10
SCALED_SIZE = 4000

_SYMBOLS = {"two-sided": "D", "greater": "D+", "less": "D-"}


def ks_test(
    x: Any,
    model: Any,
    alternative: str = "two-sided",
    exact: bool | None = None,
    *,
    replicates: int = REPLICATES,
    rng: Seed = None,
    executor: Executor | None = None,
    progress: bool | None = None,
    na_rm: bool = False,
    **params: Any,
) -> GofResult:
    """The Kolmogorov-Smirnov test: D is the greatest gap between the ecdf of x and the model's cdf.

    `model` is a law, a p function with its parameters by name, a fit to x, or a second sample.
    `alternative` is "two-sided", "greater" (the ecdf of x lies above) or "less". By default the
    p-value is exact under 100 values (two samples: under 10,000 pairs) as in R, and also where
    atoms or many ties would make the asymptotic one too large.

    Given a fit, it allows for the estimation by refitting `replicates` simulated samples. `rng`
    seeds them, and the answer is the same with any `executor` or none. `progress` turns the bar on
    or off; by default it shows on a terminal or in a notebook.

    >>> from distributions import Binomial, pnorm
    >>> ks_test([-1.2, 0.3, 0.8, 2.5], pnorm, mean=0, sd=2).p_value
    0.7405
    >>> coin = ks_test([0] * 10 + [1] * 10, Binomial(1, 0.5))
    >>> coin.statistic, coin.p_value
    (0.0, 1.0)
    """
    alternative = checked_alternative(alternative)
    if exact not in (None, True, False):
        raise ValueError(f"exact must be True, False or None, got {exact!r}")
    runner = Runner(replicates, rng, executor, progress)
    if _is_sample(model):
        if params:
            raise TypeError(f"unexpected {', '.join(params)}: only a p function takes parameters")
        samples = as_sample(x, na_rm=na_rm), as_sample(model, "y", na_rm=na_rm)
        return _two_samples(*samples, alternative, exact)
    subject = Subject(x, model, params, na_rm)
    statistic = partial(ks_distance, alternative=alternative)
    d, n = subject.distance(statistic), subject.n
    fields: dict[str, Any]
    if subject.fit is not None:
        if exact is not None:
            raise ValueError(
                "exact does not apply to a fit, whose p-value is simulated; to treat its "
                "parameters as known, pass result.law"
            )
        fields = subject.simulated_distance(statistic, d, runner)
    elif subject.cells.has_atoms and (exact is None or exact):
        fields = _with_atoms(subject.law, n, d, alternative, bool(exact))
    elif n < 100 if exact is None else exact:
        fields = {"p_value": finite_tail(d, n, alternative == "two-sided"), "method": "exact"}
    else:
        fields = _asymptotic(math.sqrt(n) * d, alternative, subject.cells.has_atoms)
    symbol = _SYMBOLS[alternative]
    return subject.result("Kolmogorov-Smirnov", symbol, d, alternative=alternative, **fields)


def _is_sample(model: Any) -> bool:
    is_model = callable(model) or isinstance(model, str | FittedElsewhere)
    return not is_model and hasattr(type(model), "__len__") and not hasattr(type(model), "cdf")


def _asymptotic(z: float, alternative: str, has_ties: bool) -> dict[str, Any]:
    method = "asymptotic, and conservative with ties" if has_ties else "asymptotic"
    return {"p_value": limiting_tail(z, alternative == "two-sided"), "method": method}


def _is_affordable(band: Band, demanded: bool) -> bool:
    cost = band.cost()
    if demanded and cost > MOST_COST:
        raise TooLargeError(
            f"the exact p-value would take {cost:.1g} operations, and the limit is "
            f"{MOST_COST:.1g}; leave exact at its default"
        )
    return demanded or cost <= USUAL_COST


def _with_atoms(law: Model, n: int, d: float, alternative: str, demanded: bool) -> dict[str, Any]:
    two_sided = alternative == "two-sided"
    bound = finite_tail(d, n, two_sided)  # atoms can only lower it
    if d == 0 or (bound == 0 and d < 1):
        return {"p_value": bound, "method": "exact"}
    band, method = one_sample_band(law, n, d, alternative), "exact"
    if not _is_affordable(band, demanded) and n > SCALED_SIZE:
        matching = distance_for(bound, SCALED_SIZE, two_sided)
        band = one_sample_band(law, SCALED_SIZE, matching, alternative)
        method = f"scaled from the exact law for {SCALED_SIZE:,} values"
    return {"p_value": band.exit_probability(), "method": method}


def _two_samples(x: np.ndarray, y: np.ndarray, alternative: str, exact: bool | None) -> GofResult:
    m, n = x.size, y.size
    pooled = np.concatenate([np.sort(x), np.sort(y)])
    order = pooled.argsort(kind="stable")  # which merges two sorted runs in one pass
    pooled = pooled[order]
    ranks = np.append((pooled[1:] != pooled[:-1]).nonzero()[0] + 1, m + n)
    gaps = (order < m).cumsum()[ranks - 1] * (m + n) - ranks * m  # the ecdfs' difference times m n
    excess, shortfall = int(gaps.max()), -int(gaps.min())
    gap = {"greater": excess, "less": shortfall}.get(alternative, max(excess, shortfall))
    d, has_ties = gap / (m * n), 20 * (m + n - ranks.size) > m + n
    p = None
    if (m * n < 10_000 or has_ties) if exact is None else exact:
        band = two_sample_band(ranks, m, n, gap, alternative)
        if gap == 0:
            p = 1.0
        elif is_countable(band):
            p = counted_exits(band)
        elif _is_affordable(band, bool(exact)):
            p = band.exit_probability()
    z = math.sqrt(m * n / (m + n)) * d
    fields = (
        _asymptotic(z, alternative, has_ties) if p is None else {"p_value": p, "method": "exact"}
    )
    title = f"Kolmogorov-Smirnov test of two samples, of {m} and {n} values"
    return GofResult(title, _SYMBOLS[alternative], d, n=m + n, alternative=alternative, **fields)
