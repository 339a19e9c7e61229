"""Each law's estimators and starting values. A law that has none gets the generic methods."""

from functools import cache
from typing import Any

from distributions._core.count import CountLaw
from distributions._core.domains import COUNT, REAL
from distributions.fitting.recipes import (
    beta,
    counts,
    edged,
    gamma,
    logistic,
    noncentral,
    normal,
    student_t,
    tweedie,
    weibull,
)  # fmt: skip
from distributions.fitting.recipes.recipe import Recipe

_MODULES = beta, counts, edged, gamma, logistic, noncentral, normal, student_t, tweedie, weibull
_BUILT_IN = {name: recipe for module in _MODULES for name, recipe in module.RECIPES.items()}


def is_built_in(law: Any) -> bool:
    """Going by the module spares importing every law."""
    return law.__module__.startswith("distributions.laws.")


@cache
def recipe_of(law: type) -> Recipe:
    """A subclass may have changed the mathematics, so it inherits hints but no estimator."""
    for ancestor in law.__mro__:
        recipe = _BUILT_IN.get(ancestor.__name__) if is_built_in(ancestor) else None
        if recipe and ancestor is law:
            return recipe
        if recipe:
            return Recipe(
                start=recipe.start,
                space=recipe.space,
                synonyms=recipe.synonyms,
                domains=recipe.domains,
            )
    return Recipe(COUNT if issubclass(law, CountLaw) else REAL)
