"""Run the checks: of one subject, of every example, or from the command line."""

import argparse
from collections.abc import Iterator, Sequence
from typing import Any

from distributions._core.inputs import as_shape
from distributions._core.streams import Seed, generator
from distributions.validate.laws import DRAWS, law_checks
from distributions.validate.registry import Suite, all_suites, suite_for
from distributions.validate.report import Check, Report, about, attempted

LEAST_DRAWS = 1000


def check(subject: Any, *, rng: Seed = 0, draws: int = DRAWS) -> Report:
    """Check a law or a process, through its public methods only.

    `draws` is the size of a law's sample. The seed is fixed unless `rng` says otherwise.

    >>> from distributions import StudentT
    >>> check(StudentT(df=3)).passed
    True
    """
    count, stream, suite = as_shape(draws, "draws"), generator(rng), suite_for(subject)
    if len(count) != 1 or count[0] < LEAST_DRAWS:
        raise ValueError(f"draws must be a count of at least {LEAST_DRAWS}, got {draws!r}")
    if _is_law(subject):
        rows = law_checks(subject, stream, count[0])
    elif suite is not None and suite.checks is not None:
        rows = attempted("its own checks", suite.checks, subject, stream)
    else:
        wanted = "a law, such as Gamma(2.5), or a process that has a suite"
        raise TypeError(f"check needs {wanted}, got {subject!r:.80}")
    return Report(about(subject, rows))


def _is_law(subject: Any) -> bool:
    methods = ("pdf", "cdf", "ppf", "rvs", "support")
    return not isinstance(subject, type) and all(hasattr(subject, name) for name in methods)


def check_all(*, rng: Seed = 0, draws: int = DRAWS) -> Report:
    """Check every example of every law and process.

    >>> check_all().passed  # doctest: +SKIP
    True
    """
    return Report(row for report in _reports(all_suites(), rng, draws) for row in report)


def _reports(suites: Sequence[Suite], rng: Seed, draws: int) -> Iterator[Report]:
    stream = generator(rng)
    for suite in suites:
        for example in suite.examples:
            yield check(example, rng=stream, draws=draws)


def main(arguments: Sequence[str] | None = None) -> int:
    """The command line. It returns 0 if every check passed, and 1 otherwise."""
    parser = argparse.ArgumentParser(
        prog="python -m distributions.validate", description="Check every law and process."
    )
    parser.add_argument("names", nargs="*", help="classes to check, such as Gamma; default all")
    parser.add_argument("--seed", type=int, default=0, help="of the draws; default 0")
    parser.add_argument("--quiet", action="store_true", help="print only what failed")
    options = parser.parse_args(arguments)
    known = [suite.name for suite in all_suites()]
    if unknown := [name for name in options.names if name not in known]:
        parser.error(f"there is no suite for {unknown[0]}; choose from {', '.join(sorted(known))}")
    if options.seed < 0:
        parser.error(f"the seed must be at least 0, got {options.seed}")
    chosen = [suite for suite in all_suites() if suite.name in (options.names or known)]
    rows: list[Check] = []
    for report in _reports(chosen, options.seed, DRAWS):
        rows += report
        if not (options.quiet and report.passed):
            print(report, end="\n\n", flush=True)
    whole = Report(rows)
    for row in whole.failures:
        print(f"FAILED {row.subject}: {row.name}")
    print(f"In all, {len(whole) - len(whole.failures)} of {len(whole)} checks passed.")
    print(f"The chance of a false alarm is under {whole.false_alarm:.1g}.")
    return int(not whole.passed)
