"""The law of a statistic by simulation: draw like samples, refit them, and measure each."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from distributions._core.count import CountLaw
from distributions.fitting import Intervals
from distributions.fitting.replicator import Replicator
from distributions.gof.cells import Cells, Rows, quick_cells
from distributions.gof.models import Model
from distributions.gof.runner import Runner, require_most_fitted
from distributions.laws.discrete import Discrete

# From the law drawn from, the law or laws to compare with, and the samples: one value for each.
type Measure = Callable[[Model, Model, Rows], np.ndarray]

BATCH_VALUES = 80_000  # enough to spread the cost of each call, and few enough to stay in cache
SLOW_BATCH = 25  # samples that are refitted one by one: enough for a task, and a step of the bar
TIE = 1e-9  # statistics this close are equal, as those of count data often are


@dataclass(frozen=True)
class Distance:
    """The measure that applies a statistic of `Cells`."""

    statistic: Callable[[Cells], np.ndarray]

    def __call__(self, source: Model, law: Model, rows: Rows) -> np.ndarray:
        return self.statistic(quick_cells(source, law, rows))


class Simulation:
    """Measures samples of n from `law`, against it or against the replicator's refits.

    If the samples are `held_out`, the refits are made on others.
    """

    def __init__(
        self,
        law: Model,
        n: int,
        measure: Measure,
        replicator: Replicator | None = None,
        held_out: bool = False,
    ) -> None:
        self.law, self.n, self.measure = law, n, measure
        self.replicator, self.held_out = replicator, held_out

    @property
    def batch(self) -> int:
        """The most samples to take at once."""
        if self.replicator is None:
            return BATCH_VALUES // (self.n if self._table is None else self._table[0].size)
        most = BATCH_VALUES // max(self.n, self.replicator.n)
        return most if self.replicator.is_vectorised else min(most, SLOW_BATCH)

    @np.errstate(all="ignore")
    def __call__(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """The measure of `count` samples, less those that have no estimate."""
        if self.replicator is None:
            return self.measure(self.law, self.law, self._draw(count, rng))
        samples = self.replicator.simulate(count, rng)
        estimates = self.replicator.refit(samples)
        fitted = ~np.isnan(np.array(list(estimates.values()))).any(0)
        if not fitted.any():
            return np.empty(0)
        laws = self.replicator.observed_law({k: v[fitted, None] for k, v in estimates.items()})
        if self.held_out:
            return self.measure(self.law, laws, self._draw(int(fitted.sum()), rng))
        samples = samples if fitted.all() else samples[fitted]
        samples.sort()
        return self.measure(self.law, laws, self._as_recorded(samples))

    def _draw(self, count: int, rng: np.random.Generator) -> Rows:
        if self._table is not None:
            values, masses = self._table
            return Rows(values[None], None, rng.multinomial(self.n, masses, count), self.n)
        samples = np.asarray(self.law.rvs((count, self.n), rng=rng), float)
        samples.sort()
        return Rows(samples, None, None, self.n)

    @cached_property
    def _table(self) -> tuple[np.ndarray, np.ndarray] | None:
        """The law's values and their masses, if those are fewer than the n to be drawn."""
        if isinstance(self.law, Discrete):
            values = self.law.values
        elif isinstance(self.law, CountLaw):
            low, high = self.law.ppf(1e-12 / self.n), self.law.isf(1e-12 / self.n)
            if not (high - low < self.n and high < 2**53):
                return None
            values = np.arange(low, high + 1)
        else:
            return None
        masses = self.law.mass(values)
        return (values, masses / masses.sum()) if values.size <= self.n else None

    def _as_recorded(self, samples: np.ndarray) -> Rows:
        assert self.replicator is not None
        if not isinstance(self.replicator.observe(samples[0, :1]).x, Intervals):
            return Rows(samples, None, None, self.n)
        seen: Any = self.replicator.observe(samples.ravel()).x
        right, left = seen.right.reshape(samples.shape), seen.left.reshape(samples.shape)
        return Rows(right, left, None, self.n)


def monte_carlo(simulation: Simulation, observed: float, runner: Runner) -> dict[str, Any]:
    """The fields of a result whose p-value is simulated."""
    simulated = np.concatenate(runner.run(simulation, simulation.batch))
    failed = runner.replicates - simulated.size
    require_most_fitted(failed, runner.replicates)
    if np.isnan(simulated).any():
        raise ValueError(f"the cdf of {simulation.law!r}, or of a refit, is NaN at its own draws")
    return {"failed": failed, **p_value_among(simulated, observed)}


def p_value_among(simulated: np.ndarray, observed: float) -> dict[str, Any]:
    """The p-value (1 + as extreme) / (1 + replicates), which is valid however few those are."""
    p = (1 + int((simulated >= observed * (1 - TIE)).sum())) / (1 + simulated.size)
    return {"p_value": p, "mc_se": math.sqrt(p * (1 - p) / simulated.size), "simulated": simulated}
