"""The data and the model that a test was given, checked and paired."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from distributions.empirical.sample import as_sample, counted
from distributions.fitting import FitResult, Intervals
from distributions.gof.cells import Cells, Rows, exact_cells
from distributions.gof.models import as_law
from distributions.gof.result import GofResult
from distributions.gof.rounding import as_rounded
from distributions.gof.runner import Runner
from distributions.gof.simulation import Distance, Measure, Simulation, monte_carlo


class FittedElsewhere(NamedTuple):
    """A fit to other data from the same source, as a model."""

    fit: FitResult


class Subject:
    """One sample in `rows`, its `law`, and the `fit` that gave the law, if one did."""

    def __init__(
        self, x: Any, model: Any, params: Mapping[str, Any], na_rm: bool, at_least: int = 1
    ) -> None:
        if isinstance(x, Mapping):
            raise TypeError(
                "x must be raw data, not a table of counts; repeat each value as often as it "
                "occurs, or use chisq_test(counts, p=probs)"
            )
        self.is_held_out = isinstance(model, FittedElsewhere)
        model = model.fit if self.is_held_out else model
        self.fit = model if isinstance(model, FitResult) else None
        if self.fit is not None and not self.is_held_out:
            self.rows = _rows_of_fit(x, self.fit, na_rm)
            self.law = as_law(model, params)
        elif isinstance(x, Intervals):
            raise TypeError(
                "censored or binned data can be tested only against their own fit; to test bins "
                "against a known law, pass their counts and probabilities to chisq_test"
            )
        else:
            values = np.sort(as_sample(x, na_rm=na_rm, at_least=at_least))
            self.law, values = as_rounded(as_law(model, params, values), values)
            self.rows = Rows(values[None], None, None, values.size)
        self.n = self.rows.n

    @cached_property
    def cells(self) -> Cells:
        return exact_cells(self.law, self.rows)

    @property
    def is_known_and_continuous(self) -> bool:
        return self.fit is None and not self.cells.has_atoms

    @np.errstate(all="ignore")
    def distance(self, statistic: Callable[[Cells], np.ndarray]) -> float:
        return float(statistic(self.cells)[0])

    def simulated(self, measure: Measure, observed: float, runner: Runner) -> dict[str, Any]:
        """The fields of a result whose p-value comes from samples like this one."""
        replicator = None if self.fit is None else self.fit.replicator()
        simulation = Simulation(self.law, self.n, measure, replicator, self.is_held_out)
        method = "simulated" if self.fit is None else "parametric bootstrap"
        return {"method": method, **monte_carlo(simulation, observed, runner)}

    def simulated_distance(
        self, statistic: Callable[[Cells], np.ndarray], observed: float, runner: Runner
    ) -> dict[str, Any]:
        return self.simulated(Distance(statistic), observed, runner)

    def result(self, test: str, symbol: str, statistic: float, **fields: Any) -> GofResult:
        model = repr(self.law)
        if self.fit is not None:
            data = counted(round(self.fit.n), "other") if self.is_held_out else "them"
            model = f"the {self.fit.name} law fitted to {data}"
        title = f"{test} test of {counted(self.n, 'value')} against {model}"
        notes = (*fields.pop("notes", ()), *self._notes())
        return GofResult(title, symbol, statistic, n=self.n, fit=self.fit, notes=notes, **fields)

    def _notes(self) -> list[str]:
        if "cells" not in self.__dict__ or self.cells.has_atoms:
            return []
        values = self.rows.right[0]
        repeats = self.n - 1 - int(np.count_nonzero(values[1:] != values[:-1]))
        if 20 * repeats <= self.n:
            return []
        return [
            f"{counted(repeats, 'value')} tied with others, which the model does not allow for."
        ]


def _rows_of_fit(x: Any, fit: FitResult, na_rm: bool) -> Rows:
    if fit.irreproducible or fit.data is None:
        raise ValueError(
            f"a test cannot allow for the estimation of this fit, because {fit.irreproducible}. "
            "Test result.law on data that were not used to fit it"
        )
    weights = fit.data.weights
    given = _ends(x if isinstance(x, Intervals) else as_sample(x, na_rm=na_rm))
    own = _ends(fit.data.x)
    if weights is None and fit.data.censored is None:
        own.sort()
        counts, matches = None, np.array_equal(np.sort(given), own)
    else:
        rows = len(own)
        own, place = np.unique(own, return_inverse=True)
        counts = np.bincount(place, weights).astype(np.int64)[None]
        listed, times = np.unique(given, return_counts=True)
        # x may list the rows once or as often as they occur, and a table may have empty rows.
        is_table = weights is not None and listed.size == given.size and rows == own.size
        matches = is_table and bool(np.isin(own, listed).all())
        matches |= np.array_equal(listed, own) and any(
            np.array_equal(times, wanted) for wanted in (counts[0], np.bincount(place))
        )
    if not matches:
        raise ValueError(
            "x is not the data of this fit, so there is no estimation to allow for; to test new "
            "data, pass result.law"
        )
    left = None if fit.data.censored is None else own.imag[None]
    return Rows(own.real[None], left, counts, round(fit.n))


def _ends(x: np.ndarray | Intervals) -> np.ndarray:
    """A copy that sorts by value. An interval is the complex number (right, left)."""
    if not isinstance(x, Intervals):
        return x.copy()
    if (x.left == x.right).all():
        return x.right.copy()
    return np.column_stack([x.right, x.left]).view(complex)[:, 0]
