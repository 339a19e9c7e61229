"""One comparison, and a table of them."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from distributions._numeric.elementary import Real
from distributions.empirical.printing import aligned


@dataclass(frozen=True)
class Check:
    """One row of a report. It passes if |observed - expected| <= tolerance.

    Equal infinities agree, and so do two NaNs.

    >>> Check("mean", observed=2.501, expected=2.5, tolerance=0.01).verdict
    'pass'
    """

    name: str
    observed: float
    expected: float
    tolerance: float
    false_alarm: float = 0.0  # the chance that sound code fails this row
    subject: str = ""

    @property
    def passed(self) -> bool:
        """Whether the observed value is within tolerance of the expected one."""
        return bool(_excess(self.observed, self.expected, self.tolerance) <= 1)

    @property
    def verdict(self) -> str:
        """The word for `passed`: "pass" or "FAIL"."""
        return "pass" if self.passed else "FAIL"


@np.errstate(all="ignore")
def _excess(observed: Real, expected: Real, tolerance: Real) -> np.ndarray:
    """The miss in tolerances: 0 for the same value, inf where there is no comparing them."""
    same = np.equal(observed, expected) | (np.isnan(observed) & np.isnan(expected))
    ratio = np.divide(abs(np.subtract(observed, expected)), tolerance)
    return np.where(same, 0.0, np.where(ratio >= 0, ratio, np.inf))


@np.errstate(all="ignore")
def close(
    name: str,
    observed: ArrayLike,
    expected: ArrayLike,
    *,
    rtol: ArrayLike = 1e-10,
    atol: ArrayLike = 0.0,
) -> Check:
    """The row for the element that uses most of its tolerance, atol + rtol * |expected|.

    >>> close("squares", [1, 4, 9.1], [1, 4, 9], rtol=1e-3).observed
    9.1
    """
    seen, wanted = np.asarray(observed, float), np.asarray(expected, float)
    allowed = atol + np.asarray(rtol, float) * np.where(np.isfinite(wanted), abs(wanted), 0.0)
    columns = [column.ravel() for column in np.broadcast_arrays(seen, wanted, allowed)]
    if not columns[0].size:
        raise ValueError(f"{name}: there is nothing to compare")
    worst = _excess(*columns).argmax()
    seen, wanted, allowed = (column[worst] for column in columns)
    return Check(name, float(seen), float(wanted), float(allowed))


def attempted(name: str, checks: Callable[..., Iterable[Check]], *args: Any) -> Iterator[Check]:
    """The rows of `checks(*args)`. An exception in the code under test becomes a failed row."""
    rows: list[Check] = []
    try:
        with np.errstate(all="ignore"):
            rows += checks(*args)
    except Exception as error:
        rows.append(Check(f"{name}: raised {error!r:.200}", 1.0, 0.0, 0.0))
    yield from rows


def about(subject: Any, rows: Iterable[Check]) -> Iterator[Check]:
    """The rows under the subject's name, unless they already stand under another."""
    title = " ".join(repr(subject).split())
    return (replace(row, subject=row.subject or title) for row in rows)


class Report:
    """Rows of checks. It prints as a table, and is true if they all passed.

    >>> print(Report([Check("mean", 2.501, 2.5, 0.01, subject="Gamma(2.5)")]))
    Gamma(2.5)
      check  observed  expected  tolerance  verdict
      mean      2.501       2.5       0.01  pass
    <BLANKLINE>
    1 of 1 checks passed
    """

    def __init__(self, checks: Iterable[Check]) -> None:
        self.checks = tuple(checks)

    @property
    def passed(self) -> bool:
        """Whether there are rows and all of them passed."""
        return bool(self.checks) and not self.failures

    @property
    def failures(self) -> tuple[Check, ...]:
        """The rows that failed."""
        return tuple(row for row in self.checks if not row.passed)

    @property
    def false_alarm(self) -> float:
        """A bound on the chance that sound code fails any row."""
        return math.fsum(row.false_alarm for row in self.checks)

    def __bool__(self) -> bool:
        return self.passed

    def __iter__(self) -> Iterator[Check]:
        return iter(self.checks)

    def __len__(self) -> int:
        return len(self.checks)

    def __repr__(self) -> str:
        groups = groupby(self.checks, lambda row: row.subject)
        tables = [f"{subject}\n{_table(rows)}".lstrip("\n") for subject, rows in groups]
        failed = len(self.failures)
        total = f"{len(self) - failed} of {len(self)} checks passed"
        return "\n\n".join([*tables, total + (f"; {failed} FAILED" if failed else "")])


def _table(rows: Iterable[Check]) -> str:
    cells = [("check", "observed", "expected", "tolerance", "verdict")]
    for row in rows:
        numbers = f"{row.observed:.12g}", f"{row.expected:.12g}", f"{row.tolerance:.2g}"
        cells.append((row.name, *numbers, row.verdict))
    return "\n".join("  " + line for line in aligned(cells))
