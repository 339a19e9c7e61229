"""What is known about each class of law or process, gathered from `validate/suites/`."""

import importlib
import pkgutil
from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cache
from typing import Any

import numpy as np

from distributions.validate.report import Check

_PACKAGE = "distributions.validate.suites"


@dataclass(frozen=True)
class Suite:
    """The outside evidence for one class. It applies to any instance, and to subclasses.

    - `examples`: the instances that `check_all` and the test battery run.
    - `twin(law)`: the same law as a frozen scipy.stats object, or None where scipy lacks it or
      is not to be trusted. They must agree to `twin_rtol` between the 0.1% and 99.9% points.
    - `construction(law, rng, n)`: n draws made from the law's definition, or None where that
      cannot be done. `definition` says how, in a few words.
    - `checks(subject, rng)`: any further rows.
    - `r_suffix`: the suffix of the R functions that take the same parameters by name.

    `twin`, `construction` and a law's `checks` are given one parameter set at a time.

    >>> from distributions import Normal
    >>> Suite(Normal, examples=[Normal(1, 2)], r_suffix="norm").name
    'Normal'
    """

    family: type
    examples: Sequence[Any]
    _: KW_ONLY
    twin: Callable[[Any], Any] | None = None
    twin_rtol: float = 1e-9
    construction: Callable[[Any, np.random.Generator, int], np.ndarray | None] | None = None
    definition: str = "its definition"
    checks: Callable[[Any, np.random.Generator], Iterable[Check]] | None = None
    r_suffix: str | None = None

    @property
    def name(self) -> str:
        """The name of the class."""
        return self.family.__name__


@cache
def all_suites() -> tuple[Suite, ...]:
    """Every suite.

    >>> "Gamma" in [suite.name for suite in all_suites()]
    True
    """
    found = pkgutil.iter_modules(importlib.import_module(_PACKAGE).__path__)
    modules = [importlib.import_module(f"{_PACKAGE}.{module.name}") for module in found]
    return tuple(suite for module in modules for suite in getattr(module, "SUITES", ()))


def suite_for(subject: Any) -> Suite | None:
    """The suite of the subject's class, or of its nearest ancestor that has one."""
    by_family = {suite.family: suite for suite in all_suites()}
    return next((by_family[kind] for kind in type(subject).__mro__ if kind in by_family), None)
