"""`fitdistr`: R's spelling, for a law's name or a density function."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

import distributions
from distributions._core.checks import parameters_of
from distributions.fitting.density import DensityFamily, DensityLikelihood
from distributions.fitting.family import Family
from distributions.fitting.front import fit
from distributions.fitting.observations import Intervals
from distributions.fitting.result import FitResult, fitted

_BY_SUFFIX = {
    "beta": "Beta", "binom": "Binomial", "cauchy": "Cauchy", "chisq": "ChiSquared",
    "exp": "Exponential", "f": "FisherF", "gamma": "Gamma", "geom": "Geometric",
    "hyper": "Hypergeometric", "lnorm": "LogNormal", "logis": "Logistic",
    "nbinom": "NegativeBinomial", "norm": "Normal", "pareto": "Pareto", "pois": "Poisson",
    "t": "StudentT", "tweedie": "Tweedie", "unif": "Uniform", "weibull": "Weibull",
}  # fmt: skip
_NONCENTRAL = {
    "beta": "NoncentralBeta", "chisq": "NoncentralChiSquared", "f": "NoncentralF",
    "t": "NoncentralT",
}  # fmt: skip
_BY_NAME = {name.lower(): name for name in (*_BY_SUFFIX.values(), *_NONCENTRAL.values())}
_FIT_OPTIONS = parameters_of(fit).keys()


def law_named(name: str) -> type:
    """The class for an R suffix or a full name, whatever its case, spaces and hyphens."""
    key = "".join(filter(str.isalpha, name.lower()))
    found = _BY_SUFFIX.get(key) or _BY_NAME.get(key)
    if found is None:
        raise ValueError(f"no law is named {name!r}; choose from {', '.join(_BY_SUFFIX)}")
    return getattr(distributions, found)


@np.errstate(all="ignore")
def fitdistr(
    x: ArrayLike | Intervals,
    densfun: str | Callable[..., Any],
    start: Mapping[str, float] | None = None,
    *,
    lower: Mapping[str, float] | None = None,
    upper: Mapping[str, float] | None = None,
    **fixed: Any,
) -> FitResult:
    """Maximum likelihood for a law given by name, or for a density function.

    A name ("gamma", "negative binomial", "lnorm") or one of the package's d functions stands for
    its class, and takes every option of `fit`. Any other function is called as
    `densfun(x, **parameters)`, with `log=True` if it has that argument. `start` names the
    parameters to estimate, and `lower` and `upper` may bound them; other keywords are passed on.

    >>> fitdistr([1, 2, 3, 5, 20], "gamma").params
    {'shape': 1.052544, 'rate': 0.169765}
    >>> def power_law(x, exponent, xmin):
    ...     return (exponent - 1) / xmin * (x / xmin) ** -exponent
    >>> fitdistr([1, 1.1, 1.2, 1.3, 1.5], power_law, start={"exponent": 2.5}, xmin=1).params
    {'exponent': 6.2884}
    """
    law: Any = law_named(densfun) if isinstance(densfun, str) else densfun
    if getattr(law, "__module__", "").startswith("distributions.laws") and inspect.isfunction(law):
        law, fixed = _class_of(law, start or {}, fixed)
    if isinstance(law, type):
        if lower or upper:
            raise TypeError(
                f"lower and upper are for a density function; {law.__name__} has its own"
            )
        return fit(law, x, start=start, **fixed)
    weights, na_rm = fixed.pop("weights", None), fixed.pop("na_rm", False)
    if isinstance(x, Intervals) or "truncated" in fixed or fixed.pop("method", "mle") != "mle":
        raise TypeError(
            "a density function allows only maximum likelihood on exact, untruncated values; "
            "for more, make it a subclass of ContinuousLaw"
        )
    family = DensityFamily(law, start or {}, fixed, lower or {}, upper or {})
    estimator = DensityLikelihood(family, family.checked_start(start or {}))
    return fitted(estimator, x, weights, None, na_rm)


def _class_of(
    function: Callable[..., Any], start: Mapping[str, float], given: Mapping[str, Any]
) -> tuple[type, dict[str, Any]]:
    """The class behind a d function. As in R, what has a default and no start stays there."""
    name, fixed = function.__name__, dict(given)
    if name[0] != "d" or name[1:] not in _BY_SUFFIX:
        raise TypeError(f"densfun must be a density, such as dgamma, not {name}")
    is_noncentral = "ncp" in (*start, *fixed) and name[1:] in _NONCENTRAL
    law = law_named(_NONCENTRAL[name[1:]] if is_noncentral else name[1:])
    own, defaults = parameters_of(function), parameters_of(law)
    held = {k: value for k, value in fixed.items() if k not in _FIT_OPTIONS}
    for free in Family(law, held, start).free:
        default = 1.0 if (name, free) == ("dgamma", "rate") else defaults[free].default
        if free not in start and isinstance(default, int | float) and (start or free not in own):
            fixed[free] = default
    return law, fixed
