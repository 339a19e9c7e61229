"""What fitting knows about each built-in law. A law that is not listed gets the generic methods."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache
from typing import NamedTuple

from distributions._core.count import CountLaw
from distributions._core.domains import COUNT, NON_NEGATIVE, POSITIVE, REAL, Domain
from distributions.fitting import by_moments, closed_forms, exact_newton, starts
from distributions.fitting.by_moments import Moments, Named
from distributions.fitting.estimate import Estimate
from distributions.fitting.sample import Sample

UNIT_INTERVAL = Domain(0, 1)

# Towards 1 the density of rounded data is unbounded, so the search stops just short.
TWEEDIE_POWERS = Domain(1.001, 2, "[]")


class Traits(NamedTuple):
    support: Domain = REAL  # the values that some member gives a finite, positive likelihood
    closed_form: Callable[..., Estimate | None] | None = None
    newton: Callable[..., Estimate | None] | None = None
    by_moments: Callable[[Moments], Named] | None = None
    start: Callable[[Sample], Named] | None = None  # by default, the closed form
    rivals: Callable[[Sample, Mapping[str, float]], list[Named]] | None = None  # for other peaks
    synonyms: Mapping[str, str] = {}  # a parameter that is not reported, and the one it stands for
    domains: Mapping[str, Domain] = {}  # where the search is narrower than the law
    mean: str = ""  # a parameter whose estimate is the sample mean, whatever the others are
    low_edge: str = ""  # the parameter that is the lower end of the support
    high_edge: str = ""


_c, _n, _m = closed_forms, exact_newton, by_moments

_BUILT_IN = {
    "Normal": Traits(REAL, _c.normal, None, _m.normal),
    "LogNormal": Traits(POSITIVE, _c.log_normal, None, _m.log_normal),
    "Exponential": Traits(NON_NEGATIVE, _c.exponential, None, _m.exponential),
    "Gamma": Traits(POSITIVE, _c.gamma, None, _m.gamma, synonyms={"scale": "rate"}),
    "ChiSquared": Traits(POSITIVE, _c.chi_squared, None, _m.chi_squared),
    "Pareto": Traits(
        POSITIVE,
        _c.pareto,
        None,
        _m.pareto,
        starts.pareto,
        synonyms={"shape": "exponent"},
        low_edge="xmin",
    ),
    "Uniform": Traits(
        REAL, _c.uniform, None, _m.uniform, starts.uniform, low_edge="min", high_edge="max"
    ),
    "StudentT": Traits(
        REAL, None, _n.student_t, _m.student_t, starts.student_t, starts.student_t_rivals
    ),
    "Cauchy": Traits(REAL, None, _n.cauchy, None, starts.cauchy, starts.cauchy_rivals),
    "Logistic": Traits(REAL, None, _n.logistic, _m.logistic, starts.logistic),
    "Weibull": Traits(POSITIVE, None, _n.weibull, None, starts.weibull),
    "Beta": Traits(UNIT_INTERVAL, None, _n.beta, _m.beta, starts.beta),
    "FisherF": Traits(POSITIVE, start=starts.fisher_f),
    "Tweedie": Traits(
        NON_NEGATIVE,
        by_moments=_m.tweedie,
        start=starts.tweedie,
        mean="mu",
        domains={"mu": POSITIVE, "phi": POSITIVE, "power": TWEEDIE_POWERS},
    ),
    "Poisson": Traits(COUNT, _c.poisson, None, _m.poisson, starts.poisson),
    "Geometric": Traits(COUNT, _c.geometric, None, _m.geometric, starts.geometric),
    "Binomial": Traits(COUNT, _c.binomial, None, _m.binomial, starts.binomial, high_edge="size"),
    "NegativeBinomial": Traits(
        COUNT,
        None,
        None,
        _m.negative_binomial,
        starts.negative_binomial,
        synonyms={"prob": "mu"},
        mean="mu",
    ),
    "Hypergeometric": Traits(COUNT, start=starts.hypergeometric),
    "NoncentralT": Traits(REAL, start=starts.noncentral_t),
    "NoncentralChiSquared": Traits(POSITIVE, start=starts.noncentral_chi_squared),
    "NoncentralF": Traits(POSITIVE, start=starts.noncentral_f),
    "NoncentralBeta": Traits(UNIT_INTERVAL, start=starts.noncentral_beta),
}


def built_in_name(law: type) -> str | None:
    """The class's name if it is one of ours. Going by name spares importing every law."""
    return law.__name__ if law.__module__.startswith("distributions.laws.") else None


@cache
def traits_of(law: type) -> Traits:
    """A subclass may have changed the mathematics, so it inherits hints but no estimator."""
    for ancestor in law.__mro__:
        traits = _BUILT_IN.get(built_in_name(ancestor) or "")
        if traits:
            hints = Traits(start=traits.start, synonyms=traits.synonyms, domains=traits.domains)
            return traits if ancestor is law else hints
    return Traits(COUNT if issubclass(law, CountLaw) else REAL)
