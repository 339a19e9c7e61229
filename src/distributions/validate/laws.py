"""The checks that apply to every law. They call public methods only."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from distributions.validate.registry import suite_for
from distributions.validate.report import Check, close
from distributions.validate.sampling import follows

DRAWS = 1_000_000


def law_checks(law: Any, rng: np.random.Generator, draws: int = DRAWS) -> Iterator[Check]:
    """The general checks of one law, then those of its suite."""
    yield follows("draws against cdf", law.rvs(draws, rng=rng), law)
    suite = suite_for(law)
    if suite is None:
        return
    twin = suite.twin(law) if suite.twin else None
    if twin is not None:
        x = law.ppf(np.linspace(0.001, 0.999, 21))
        yield close("cdf against scipy", law.cdf(x), twin.cdf(x), rtol=suite.twin_rtol)
    built = suite.construction(law, rng, draws // 5) if suite.construction else None
    if built is not None:
        yield follows(f"built as {suite.definition}", built, law)
    if suite.checks:
        yield from suite.checks(law, rng)
