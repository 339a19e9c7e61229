"""Check a law or a process against itself, its definition and scipy.

>>> from distributions import Gamma, validate
>>> validate.check(Gamma(2.5)).passed
True

`python -m distributions.validate` checks every example of every suite.

To add a law or a process, put a module in `validate/suites/` that defines `SUITES`, a list with
one `Suite` for each class. Nothing else needs to know of it::

    SUITES = [
        Suite(
            Gamma,
            examples=[Gamma(2.5), Gamma(0.05, scale=30)],
            twin=lambda law: scipy.stats.gamma(law.shape, scale=law.scale),
            construction=gamma_from_exponentials,  # (law, rng, n) -> n draws
            r_suffix="gamma",
        ),
        Suite(GEM, examples=[GEM(2.0, k=5)], checks=gem_checks),  # (process, rng) -> rows
    ]

A law gets the general checks, and the test battery, from its `examples` alone. A process gets
only its suite's `checks`. Those yield rows made by `close` (arithmetic) or by `follows`,
`frequencies`, `mean_matches` and `same_law` (statistics). Each statistical row fails by chance
with probability at most `FALSE_ALARM`, however many values it compares, so that all suites share
one budget. `law_checks` gives the general checks of any law, such as a marginal.
"""

from distributions.validate.laws import law_checks
from distributions.validate.registry import Suite, all_suites
from distributions.validate.report import Check, Report, close
from distributions.validate.run import check, check_all
from distributions.validate.sampling import (
    FALSE_ALARM,
    follows,
    frequencies,
    mean_matches,
    same_law,
)

__all__ = [
    "FALSE_ALARM",
    "Check",
    "Report",
    "Suite",
    "all_suites",
    "check",
    "check_all",
    "close",
    "follows",
    "frequencies",
    "law_checks",
    "mean_matches",
    "same_law",
]
