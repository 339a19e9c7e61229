"""A family of laws: which parameters are free, where they may go, and what data it can produce."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from distributions._core.checks import parameters_of
from distributions._core.domains import COUNT, INTEGER_FUZZ, REAL, Domain, ParameterError
from distributions._core.inputs import as_real
from distributions._core.law import Law
from distributions._numeric.elementary import INF
from distributions.empirical.sample import counted
from distributions.fitting.observations import DataError, Intervals, Observations, outside
from distributions.fitting.recipes import recipe_of, tweedie
from distributions.fitting.recipes.recipe import Recipe
from distributions.fitting.sample import Sample, Wanted
from distributions.fitting.space import Space

INSTEAD = {
    "Truncated": "pass the class of the law inside, with truncated=(lower, upper)",
    "Discrete": "its maximum-likelihood estimate is ecdf(x)",
    "CRP": "use fit_crp",
    "GaussianProcess": "use fit_gp",
}
ZERO_ADVICE = "For amounts with exact zeros, fit Tweedie, or fit the positive values alone."


class Family:
    """The laws of one class that share the `fixed` parameters. `free` names the others."""

    def __init__(self, law: Any, fixed: Mapping[str, Any], started: Iterable[str] = ()) -> None:
        if not isinstance(law, type):
            hint = "for a density function or a law's name, use fitdistr"
            if isinstance(law, Law):
                hint = f"pass the class {type(law).__name__}, and any fixed parameters by name"
            raise TypeError(f"fit takes a class of law, such as Gamma, got {law!r:.60}; {hint}")
        if started and not isinstance(started, Mapping):
            raise TypeError(f"start must give values by name, as a dictionary, got {started!r:.60}")
        self.law: Any = law
        self.name = law.__name__
        self.free, self.is_standard = _free_names(law, (*fixed,), (*started,))
        self.recipe: Recipe = recipe_of(law)
        self.fixed = {k: self._checked(k, value) for k, value in fixed.items()} if fixed else {}
        if self.recipe.start is tweedie.start and self.fixed.get("power") == 0:  # the normal law
            self.recipe = Recipe(domains={"mu": REAL})
        recipe, support = self.recipe, self.recipe.support
        low = -INF if support.low == -INF else support.least
        high = INF if support.high == INF else support.most
        self._range = self.fixed.get(recipe.low_edge, low), self.fixed.get(recipe.high_edge, high)
        self.wanted: Wanted = (
            recipe.needs_mean,
            low > -INF or bool(recipe.low_edge),
            high < INF or bool(recipe.high_edge),
        )

    def _checked(self, name: str, given: Any) -> Any:
        domain = self.law.domains.get(name)
        if domain is None:
            return given
        value = as_real(given, name)
        if type(value) is not float:
            raise ValueError(f"a fixed {name} must be one number, got shape {value.shape}")
        if not domain.contains(value):
            raise ParameterError(f"{self.name}: {name} must be {domain}, got {value!r}")
        return float(round(value)) if domain.whole else value

    def checked_start(self, start: Mapping[str, Any]) -> dict[str, float]:
        """The user's starting values, each of which must be inside its domain."""
        domains, checked = self.domains(), {}
        for name, given in start.items():
            value, domain = as_real(given, f"the start for {name}"), domains[name]
            if type(value) is not float or not (domain.whole or domain.low < value < domain.high):
                wanted = f"one number strictly between {domain.low:g} and {domain.high:g}"
                raise ValueError(f"the start for {name} must be {wanted}, got {given!r}")
            checked[name] = value
        return checked

    def is_discrete(self) -> bool:
        return self.law.discrete

    def member(self, params: Mapping[str, Any]) -> Any:
        """The law with these values of the free parameters."""
        return self.law(**{**params, **self.fixed})

    def domains(self) -> dict[str, Domain]:
        narrower = self.recipe.domains
        return {
            name: narrower.get(name) or _searchable(self.law.domains[name]) for name in self.free
        }

    def space(self, domains: Mapping[str, Domain], points: Sample, truncated: bool) -> Space:
        """Coordinates for a search on data like these."""
        own = self.recipe.space
        return own(domains, points, truncated) if own else Space(domains)

    def require_support(self, data: Observations) -> None:
        """Raise unless some member could have produced the data, and they can tell which."""
        support, exact = self.recipe.support, data.exact
        low, high = self._range
        if (
            data.censored is not None
            or (low > -INF and exact.least() < low)
            or (high < INF and exact.greatest() > high)
        ):
            self._require_range(data, low, high)
        if support is COUNT and exact.values.size:
            fractional = abs(exact.values - np.rint(exact.values)) > INTEGER_FUZZ
            if fractional.any():
                raise outside(
                    exact.values, fractional, f"the whole numbers, where {self.name} lives"
                )
        values = exact.values
        if (
            data.censored is None
            and values.item(0) == values.item(-1)
            and (values == values[0]).all()
        ):
            self._reject_constant(float(values[0]), values.size)
        if data.censored is not None and not values.size and len(self.free) > 1:
            self._reject_overlapping(data.censored)

    def _require_range(self, data: Observations, low: float, high: float) -> None:
        exact, support = data.exact, self.recipe.support
        first = f"({support.low:g}" if low == support.least != support.low else f"[{low:.10g}"
        last = f"{support.high:g})" if high >= support.most != support.high else f"{high:.10g}]"
        first = "(-inf" if low == -INF else first
        advice = ""
        if exact.values.size and exact.least() == 0 == support.low and support.high == INF:
            advice = ZERO_ADVICE
        if self.recipe.low_edge in self.fixed:
            advice = f"To fit a tail, keep only the values of at least {self.recipe.low_edge}."
        data.require_within(low, high, f"the support of {self.name}, {first}, {last}", advice)

    def _reject_overlapping(self, intervals: Intervals) -> None:
        """Any law that lies wholly where they all overlap fits them perfectly."""
        left, right = intervals.left.max(), intervals.right.min()
        if left < right:
            raise DataError(
                f"all {len(intervals)} observations are censored or binned, and could lie in "
                f"({left:.10g}, {right:.10g}], so they cannot determine "
                f"{' and '.join(self.free)} of {self.name}"
            )

    def _reject_constant(self, value: float, count: int) -> None:
        """One free parameter may still be determined, as a Poisson's mean is."""
        centres = (self.fixed.get(name) for name in ("mean", "loc", "location"))
        ends = (self.recipe.support.low, *self._range, *centres)
        if len(self.free) > 1 or (value in ends and not self.is_discrete()):
            raise DataError(
                f"x is constant ({counted(count, 'value')} equal to {value:.10g}), so it cannot "
                f"determine {' and '.join(self.free)} of {self.name}"
            )


@lru_cache(256)
def _free_names(
    law: Any, fixed: tuple[str, ...], started: tuple[str, ...]
) -> tuple[tuple[str, ...], bool]:
    """The free parameters in order, and whether they are the ones that closed forms report."""
    instead = INSTEAD.get(law.__name__) if law.__module__.startswith("distributions.") else None
    if instead:
        raise TypeError(f"fit does not take {law.__name__}: {instead}")
    if not issubclass(law, Law):
        raise TypeError(f"fit takes a class of law, such as Gamma, got {law!r:.60}")
    synonyms = recipe_of(law).synonyms
    arguments = parameters_of(law)
    open_ended = any(p.kind == p.VAR_KEYWORD for p in arguments.values())
    known = [*arguments, *law.domains] if open_ended else list(arguments)
    names = [k for k in dict.fromkeys(known) if k in law.domains and k not in synonyms]
    for name in (*fixed, *started):
        if name not in known:
            listed = ", ".join(k for k in dict.fromkeys(known) if k in law.domains)
            raise TypeError(f"{law.__name__} has no parameter {name!r}; it has {listed}")
    for name in started:
        if name in fixed:
            raise TypeError(f"{name} is both fixed and given a starting value")
    is_standard = True
    for synonym, usual in synonyms.items():
        if synonym in (*fixed, *started) or (synonym in known and usual not in known):
            if usual in (*fixed, *started):
                raise TypeError(f"{law.__name__}: give {usual} or {synonym}, not both")
            names = [synonym if name == usual else name for name in names]
            names += [synonym] * (synonym not in names)
            is_standard = synonym in fixed
    free = tuple(name for name in names if name not in fixed)
    if not free:
        raise ValueError(f"no parameter of {law.__name__} is left to estimate")
    return free, is_standard


def _searchable(domain: Domain) -> Domain:
    """Without any bound that only guards against overflow: a logit that wide has no digits left."""
    if not (1e15 < -domain.low < INF or 1e15 < domain.high < INF):
        return domain
    low, first = (-INF, "(") if domain.low < -1e15 else (domain.low, domain.ends[0])
    high, last = (INF, ")") if domain.high > 1e15 else (domain.high, domain.ends[1])
    return Domain(low, high, first + last, whole=domain.whole)
