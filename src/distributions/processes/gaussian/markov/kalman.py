"""The Kalman filter: gains from the points, then means and likelihoods from the values."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from distributions.processes.gaussian.factors import LOG_2PI
from distributions.processes.gaussian.markov.algebra import (
    TINY,
    Spread,
    Vector,
    apply,
    propagated,
)
from distributions.processes.gaussian.markov.gains import Gain, read
from distributions.processes.gaussian.markov.lanes import Lanes, entering, mapped
from distributions.processes.gaussian.markov.model import Model
from distributions.processes.gaussian.markov.stretches import spreads_leaving
from distributions.processes.gaussian.readings import is_even


def gaps_of(x: np.ndarray) -> np.ndarray:
    """Each sorted point's distance from the one before; inf for the first."""
    gaps = np.empty(len(x))
    gaps[0] = np.inf
    np.subtract(x[1:], x[:-1], out=gaps[1:])
    return gaps


class Filter:
    """The gains for sorted points, which do not depend on the values read there."""

    def __init__(
        self,
        model: Model,
        x: np.ndarray,
        noise: np.ndarray,
        times_noise: complex = 1.0,
        *,
        keep_spreads: bool = False,
    ) -> None:
        self.model, self.x, self.lanes = model, x, Lanes(len(x))
        self.sd = np.sqrt(model.variance)
        steps = [model.step(gap) for gap in self.lanes.fold(gaps_of(x))]
        even = is_even(noise)
        noises = (noise[:1] if even else self.lanes.fold(noise)) * (
            times_noise / model.variance
        ) + TINY
        noises = noises.tolist() * len(steps) if even else noises
        leaving = spreads_leaving(model, self.lanes, steps, noises)
        spread, spreads = entering(leaving, 1.0), []  # the first gap forgets its start
        self.moves, self.gains = [move for move, _ in steps], []
        for each in noises:
            spread, gain = read(propagated(spread, *steps.pop(0)), each)
            self.gains.append(gain)
            if keep_spreads:
                spreads.append(spread)
        self.spreads = self._unfolded(spreads) if keep_spreads else None

    def _unfolded(self, nests: list[Any]) -> Any:
        return mapped(lambda *rows: self.lanes.unfold(rows), *nests)

    def _run(self, y: np.ndarray) -> Iterator[tuple[Vector, Any]]:
        values = self.lanes.fold(y)

        def advance(step: int, state: Vector, inputs: bool) -> tuple[Vector, Any]:
            after = self.gains[step].update(
                apply(self.moves[step], state), values[step] if inputs else 0
            )
            return after[0], after

        return self.lanes.run_linear(advance, self.model.size)

    def log_density(self, y: np.ndarray) -> np.ndarray:
        """For y of shape (k, n): the sum of the log densities of the surprises."""
        total: Any = len(self.x) * (LOG_2PI + np.log(self.model.variance))
        for step, (_, error) in enumerate(self._run(y)):
            filled = self.lanes.filled(step)
            variance, error = self.gains[step].variance[filled], error[:, filled] * (1 / self.sd)
            total = total + (
                np.log(variance).sum() + np.einsum("kn,kn->k", error, error / variance)
            )
        return -0.5 * total

    def means(self, y: np.ndarray) -> Vector:
        """The state's mean just after each reading: a list of arrays of shape (k, n)."""
        return self._unfolded([state for state, _ in self._run(y)])

    def gains_in_order(self) -> Gain:
        return self._unfolded(self.gains)

    def forecast(self, z: np.ndarray, seen: np.ndarray, means: Vector) -> tuple[Vector, Spread]:
        """The state's mean and spread at each z, given the first `seen` readings."""
        last = seen - 1
        move, shock = self.model.step(np.where(seen > 0, z - self.x[last], np.inf))
        mean, spread = mapped(lambda values: values.take(last, axis=-1), [means, self.spreads])
        return apply(move, mean), propagated(spread, move, shock)
