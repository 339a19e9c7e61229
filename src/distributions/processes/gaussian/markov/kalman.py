"""The Kalman filter: gains from the points, then means and likelihoods from the values."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from distributions._numeric.blocks import batches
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
from distributions.processes.gaussian.markov.stretches import (
    log_density_in_one_pass,
    spreads_leaving,
)
from distributions.processes.gaussian.readings import is_even

# With less noise than this share of the variance, a lane's gains given its start grow like a power
# of 1 / gap and cancel later, so the likelihood waits for the true gains.
AMPLE_NOISE = 1e-7
_PANEL = 2**20  # values filtered at once


def gaps_of(x: np.ndarray) -> np.ndarray:
    """Each sorted point's distance from the one before; inf for the first."""
    gaps = np.empty(len(x))
    gaps[0] = np.inf
    np.subtract(x[1:], x[:-1], out=gaps[1:])
    return gaps


def log_density(
    model: Model, x: np.ndarray, y: np.ndarray, noise: np.ndarray, times_noise: complex = 1.0
) -> np.ndarray:
    """The log-likelihood of each row of y, read at sorted points.

    A complex step in the model cannot take the single pass: a lane's evidence may be singular.
    """
    unit, scale = 1 / np.sqrt(model.variance), times_noise / model.variance
    least = scale * (noise[0] if is_even(noise) else noise.min())
    if len(y) == 1 and np.isrealobj(least) and least > AMPLE_NOISE:
        lanes = Lanes(len(x))
        steps, noises = map(model.step, lanes.fold(gaps_of(x))), _folded_noise(lanes, noise, scale)
        total = log_density_in_one_pass(lanes, steps, noises, (v * unit for v in lanes.fold(y)))
    else:
        forward, panels = Filter(model, x, noise, times_noise), batches(len(y), len(x), _PANEL)
        total = np.concatenate([forward.log_density(y[rows] * unit) for rows in panels])
    return total - 0.5 * len(x) * (LOG_2PI + np.log(model.variance))


def _folded_noise(lanes: Lanes, noise: np.ndarray, scale: complex) -> Any:
    if is_even(noise):
        return [noise.item(0) * scale + TINY] * lanes.steps
    return lanes.fold(noise) * scale + TINY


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
        steps = [model.step(gap) for gap in self.lanes.fold(gaps_of(x))]
        noises = _folded_noise(self.lanes, noise, times_noise / model.variance)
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
        """For y of shape (k, n), in units of the prior sd: the log-likelihood less its constant."""
        total: Any = 0
        for step, (_, error) in enumerate(self._run(y)):
            filled = self.lanes.filled(step)
            variance, error = self.gains[step].variance[filled], error[:, filled]
            total += np.log(variance).sum() + np.einsum("kn,kn->k", error, error / variance)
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
