"""Starting values for any law: its own rule if it has one, else a search over its domains."""

import itertools
import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from distributions._core.domains import Domain
from distributions._numeric.elementary import INF
from distributions.fitting.family import Family
from distributions.fitting.problem import Params, Problem
from distributions.fitting.sample import Sample

MOST_TRIALS = 1500


def own_starts(family: Family, points: Sample) -> list[dict[str, float]]:
    """The starts that the law's own rule gives, if it has one and the rule works on these data."""
    recipe, hook = family.recipe, getattr(family.law, "_starts", None)
    if hook:
        return _checked(family, hook(points.values.copy(), points.counts().copy()))
    with suppress(ArithmeticError, ValueError, TypeError):  # constant data, or a subclass's names
        if recipe.start:
            return [in_free_terms(family, recipe.start(points, family.fixed))]
        if recipe.closed_form and (estimate := recipe.closed_form(points)):
            return [in_free_terms(family, estimate.params)]
    return []


def _checked(family: Family, given: Any) -> list[dict[str, float]]:
    starts = list(given) if np.iterable(given) and not isinstance(given, Mapping) else [given]
    if not all(isinstance(start, Mapping) and {*family.free} <= {*start} for start in starts):
        raise TypeError(
            f"{family.name}._starts must give a dictionary of {', '.join(family.free)}, or a list "
            f"of them, got {given!r:.80}"
        )
    return [in_free_terms(family, start) for start in starts]


def in_free_terms(family: Family, values: dict[str, float]) -> dict[str, float]:
    """The free parameters of the law that has these standard ones."""
    if all(name in values for name in family.free):
        return {name: float(values[name]) for name in family.free}
    law = family.law(**values)
    return {k: float(values[k] if k in values else getattr(law, k, math.nan)) for k in family.free}


def is_interior(start: Params, problem: Problem) -> bool:
    """Whether a search can set out from here."""
    return all(
        domain.contains(start[k]) if domain.whole else domain.low < start[k] < domain.high
        for k, domain in problem.space.domains.items()
    )


def searched_starts(
    problem: Problem, points: Sample, given: Params, count: int = 4
) -> list[Params]:
    """The best few of a grid built from the sizes in the data. `given` values are kept."""
    sizes = _sizes(points)
    options = {
        name: [given[name]] if name in given else _options(domain, sizes)
        for name, domain in problem.space.domains.items()
    }

    def height(values: tuple[float, ...]) -> float:
        return problem.at(dict(zip(options, values)))

    heights = {values: height(values) for values in _grid(list(options.values()))}
    ranked = sorted((v for v in heights if heights[v] > -INF), key=lambda v: -heights[v])
    # A start that shares no value with a better one is the likeliest to lie in another basin.
    chosen: list[tuple[float, ...]] = []
    for values in ranked[:60]:
        differences = (sum(a != b for a, b in zip(values, other)) for other in chosen)
        if len(chosen) < count and all(d >= min(2, len(options) - len(given)) for d in differences):
            chosen.append(values)
    return [dict(zip(options, values)) for values in chosen]


def _sizes(points: Sample) -> dict[str, float]:
    low, middle, high = points.rough_quantiles((0.25, 0.5, 0.75))
    least, most = points.least(), points.greatest()
    spread = 0.74 * (high - low) or most - least or abs(middle) or 1.0
    typical = abs(middle) or spread
    return {"middle": middle, "least": least, "most": most, "spread": spread, "typical": typical}


def _options(domain: Domain, sizes: dict[str, float]) -> list[float]:
    """What a shape, a scale, a rate, a variance, a location or an end point might be."""
    middle, least, most, spread, typical = sizes.values()
    beyond = [least - 0.1 * spread, least - 3 * spread, most + 0.1 * spread, most + 3 * spread]
    lengths = [1.1, 0.3, 3.3, 30.0, spread, typical, 1 / spread, 1 / typical, spread * spread]
    if domain.low == -INF and domain.high == INF:
        values = [middle, 0.1, -0.5, 1.1, math.log(typical), spread, 1 / spread, *beyond]
    elif domain.high == INF:
        values = [domain.low + length for length in lengths] + [0.9 * least, beyond[2], beyond[3]]
    elif domain.low == -INF:
        values = [domain.high - length for length in lengths] + beyond[:2]
    else:
        values = [
            domain.low + (domain.high - domain.low) * p for p in (0.5, 0.15, 0.85, 0.01, 0.99)
        ]
    if domain.whole:
        wholes = (float(math.ceil(value)) for value in [*values, most] if abs(value) < INF)
        return [value for value in dict.fromkeys(wholes) if domain.contains(value)]
    return [value for value in dict.fromkeys(values) if domain.low < value < domain.high]


def _grid(options: list[list[float]]) -> Iterator[tuple[float, ...]]:
    if math.prod(map(len, options)) <= MOST_TRIALS:
        return itertools.product(*options)
    rng = np.random.default_rng(0)
    return zip(
        *[rng.choice(values, MOST_TRIALS * len(options) // 2).tolist() for values in options]
    )
