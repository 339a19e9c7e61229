"""`fit`: from a class of law and a column of data to a fitted law."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from numpy.typing import ArrayLike

from distributions._numeric.blocks import quietly
from distributions.fitting.family import Family
from distributions.fitting.gmm import Conditions, GeneralisedMoments
from distributions.fitting.mle import MaximumLikelihood
from distributions.fitting.moments import MethodOfMoments
from distributions.fitting.observations import Intervals
from distributions.fitting.replicator import Estimator
from distributions.fitting.result import FitResult, fitted
from distributions.fitting.summaries import QuantileMatching, Summary, SummaryMatching

# Each method's estimator, and the options that belong to it.
_METHODS: dict[str, tuple[Any, tuple[str, ...]]] = {
    "mle": (MaximumLikelihood, ()),
    "moments": (MethodOfMoments, ()),
    "quantiles": (QuantileMatching, ("probs",)),
    "summaries": (SummaryMatching, ("summaries",)),
    "gmm": (GeneralisedMoments, ("moments", "weighting")),
}


def fit(
    law: type,
    x: ArrayLike | Intervals,
    method: str = "mle",
    *,
    weights: ArrayLike | None = None,
    truncated: tuple[float, float] | None = None,
    start: Mapping[str, float] | None = None,
    na_rm: bool = False,
    probs: ArrayLike | None = None,
    summaries: Sequence[Summary] | None = None,
    moments: int | Conditions | None = None,
    weighting: str | None = None,
    **fixed: Any,
) -> FitResult:
    """Estimate the parameters of a class of law from x. One given by name is held fixed.

    x is a column of numbers, or `Intervals` for censored or binned data. `weights` are
    frequencies. `truncated=(lower, upper)` says that only values within those bounds, inclusive,
    could be seen. `start` is never needed, but may give starting values by name.

    `method` is one of:

    - "mle": maximum likelihood.
    - "moments": match the mean, the variance (divisor n - 1), and so on.
    - "quantiles": match the quantiles at `probs`.
    - "summaries": match `summaries`, pairs of (function of the data, function of a law).
    - "gmm": match more `moments` than there are parameters. That is a count of powers of x, or a
      function of (x, law) that gives conditions with mean zero. `weighting` is "two-step",
      "iterated" or "identity".

    Raises `ConvergenceError` if there is no estimate, and `ValueError` for unsuitable data.

    >>> from distributions import Pareto
    >>> result = fit(Pareto, [1, 1.1, 1.2, 1.3, 1.5], xmin=1)
    >>> result.params, result.se
    ({'exponent': 6.288425}, {'exponent': 2.365056})
    """
    if (
        method == "mle"
        and probs is summaries is moments is weighting is start is None
        and isinstance(law, type)
        and (not fixed or all(type(value) in (float, int) for value in fixed.values()))
    ):
        estimator = _usual_estimator(law, **fixed)
    else:
        options = {
            "probs": probs,
            "summaries": summaries,
            "moments": moments,
            "weighting": weighting,
        }
        estimator = _estimator(method, Family(law, fixed, start or ()), start, options)
    return quietly(fitted, estimator, x, weights, truncated, na_rm)


@lru_cache(256, typed=True)
def _usual_estimator(law: type, /, **fixed: float) -> Estimator:
    """It holds no data, and making it would be a third of a closed-form fit."""
    return MaximumLikelihood(Family(law, fixed), {})


def _estimator(
    method: str, family: Family, start: Mapping[str, float] | None, options: Mapping[str, Any]
) -> Estimator:
    if method not in _METHODS:
        raise ValueError(f"method must be one of {', '.join(map(repr, _METHODS))}, got {method!r}")
    kind, own = _METHODS[method]
    given = {name: value for name, value in options.items() if value is not None}
    for name in given:
        if name not in own:
            owner = next(other for other, (_, names) in _METHODS.items() if name in names)
            raise TypeError(f"{name} is an option of method={owner!r}, not of {method!r}")
    return kind(family, family.checked_start(start) if start else {}, **given)
