"""Conditioning, prediction and draws for a Markov process, from a filter in each direction."""

from collections.abc import Collection
from functools import cached_property
from typing import Any

import numpy as np

from distributions._numeric.blocks import batches
from distributions.kernels import Kernel
from distributions.kernels.points import dimension
from distributions.processes.gaussian.factors import require_dense
from distributions.processes.gaussian.markov.algebra import (
    TINY,
    Spread,
    Vector,
    apply,
    identity,
    measured,
    negative,
    plus,
    times,
)
from distributions.processes.gaussian.markov.gains import Gain
from distributions.processes.gaussian.markov.kalman import Filter, gaps_of, log_density
from distributions.processes.gaussian.markov.lanes import WIDEST, Lanes, mapped
from distributions.processes.gaussian.markov.model import LARGEST_STATE, Model, terms_of
from distributions.processes.gaussian.readings import Readings
from distributions.processes.gaussian.solver import Solver

# Points for each entry of the state, below which a dense factor is the faster.
SUMS_FROM, LIKELIHOODS_FROM = 220, 320
COMPLEX_STEP = 1e-20


def markov_model(kernel: Kernel, points: np.ndarray, earlier: int = 0) -> Model | None:
    """The kernel's linear system, if it has one that is worth using on these points."""
    terms = terms_of(kernel) if dimension(points) == 1 else None
    if not terms or all(term.length is None for term in terms):
        return None
    size = sum(term.size for term in terms)
    if size > LARGEST_STATE or (len(terms) > 1 and earlier + len(points) < SUMS_FROM * size):
        return None
    return Model(terms)


def suits_likelihood(kernel: Kernel, data: Readings, ample: float) -> bool:
    """Whether to filter for a likelihood. An `ample` share of noise makes a dense one as good."""
    if (model := markov_model(kernel, data.x)) is None:
        return False
    return len(data.x) > LIKELIHOODS_FROM * model.size or data.noise.min() <= ample * model.variance


def sorting(x: np.ndarray) -> np.ndarray | None:
    """The order that sorts x, or None if it is sorted."""
    return None if (x[1:] >= x[:-1]).all() else np.argsort(x)


class Markov(Solver):
    """O(n) time and memory. It needs no jitter, and filters only when first asked."""

    name = "markov"

    def __init__(self, kernel: Kernel, data: Readings) -> None:
        order = sorting(data.x.reshape(-1))
        super().__init__(kernel, data if order is None else data.take(order))
        self.model, self.x = Model(terms_of(kernel) or ()), self.data.x.reshape(-1)

    @cached_property
    def _filters(self) -> tuple[Filter, Filter]:
        sides = (self.x, self.data.noise), (-self.x[::-1], self.data.noise[::-1])
        forward, backward = (Filter(self.model, *side, keep_spreads=True) for side in sides)
        return forward, backward

    @cached_property
    def _means(self) -> tuple[Vector, Vector]:
        return self._filtered(self.data.y)

    def _filtered(self, y: np.ndarray) -> tuple[Vector, Vector]:
        forward, backward = self._filters
        return forward.means(y), backward.means(y[:, ::-1])

    def extended(self, more: Readings) -> Markov:
        return Markov(self.kernel, self.data.then(more))

    def log_density(self) -> np.ndarray:
        return log_density(self.model, self.x, self.data.y, self.data.noise)

    def gradient(self, wanted: Collection[int]) -> tuple[float, np.ndarray]:
        """A complex step differentiates the filter itself, exactly (Squire and Trapp 1998)."""
        values: list[Any] = [*self.kernel.params.values(), 1.0]  # the last multiplies the noise
        (_, y, noise), sd = self.data, np.sqrt(self.model.variance)
        shifted = log_density(self.model, self.x, y - 1j * COMPLEX_STEP * sd, noise)[0]
        slopes = np.append(np.zeros(len(values)), shifted.imag / sd)
        for i in set(wanted) - {len(values)}:
            nudged = [*values[:i], values[i] * complex(1, COMPLEX_STEP), *values[i + 1 :]]
            model = Model(terms_of(self.kernel._with_values(iter(nudged))) or ())
            slopes[i] = log_density(model, self.x, y, noise, complex(nudged[-1]))[0].imag
        return shifted.real, slopes / COMPLEX_STEP

    def mean(self, z: np.ndarray, y: np.ndarray | None = None) -> np.ndarray:
        """With `y`, the mean had those values been read instead."""
        return self._smoothed(z, self._means if y is None else self._filtered(y))[0]

    def moments(self, z: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        mean, variance = self._smoothed(z, self._means)
        return mean[0], variance

    def _smoothed(self, z: np.ndarray, means: tuple[Vector, Vector]) -> tuple[Any, Any]:
        z, k = z.reshape(-1), len(means[0][0])
        mean, variance = np.empty((k, len(z))), np.empty(len(z))
        order = sorting(z)  # neighbours then read neighbouring memory
        for block in batches(len(z), k, WIDEST):
            rows = block if order is None else order[block]
            mean[:, rows], variance[rows] = self._combined(*self._forecasts(z[rows], means))
        return mean, variance

    def _forecasts(self, z: np.ndarray, means: tuple[Vector, Vector]) -> tuple[Any, ...]:
        """The state's mean and spread at z from the readings up to it; then from those beyond."""
        (forward, backward), seen = self._filters, np.searchsorted(self.x, z, side="right")
        beyond = backward.forecast(-z, len(self.x) - seen, means[1])
        return *forward.forecast(z, seen, means[0]), *beyond

    def _combined(
        self, mean: Vector, spread: Spread, back_mean: Vector, back_spread: Spread
    ) -> tuple[np.ndarray, np.ndarray]:
        """The function's mean and variance, given both forecasts (Fraser and Potter 1969).

        Their precisions add, less the prior's, which each has counted once: so the prior is
        a measurement of negative variance.
        """
        reversal, size = self.model.reversal(), self.model.size
        mean, spread = measured(mean, spread, reversal, back_mean, back_spread, wanted=size)
        loadings, variances = self.model.stationary()
        prior = Spread(loadings, negative(variances))
        mean, spread = measured(mean, spread, identity(size), [0] * size, prior, wanted=1)
        variance = np.where(spread.variances[0] < 100 * TINY, 0.0, spread.variances[0])
        return mean[0], self.model.variance * variance

    def joint(self, z: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The forward filter's errors at two points covary through the gains between them, and
        smoothing weighs that as it weighs the forward mean (Durbin and Koopman 2012, 4.7)."""
        require_dense(len(z) ** 2, len(z))
        mean, order = self.mean(z)[0], np.argsort(z.reshape(-1))
        z, m, size = z.reshape(-1)[order], len(z), self.model.size
        _, spread, _, back_spread = self._forecasts(z, self._means)
        units = list(np.eye(size)[:, :, None])
        influence, variance = self._combined(units, spread, [0] * size, back_spread)
        own = np.array([times(row[0], spread.variances[0]) for row in spread.loadings])
        carried, matrix = self.model.variance * own, np.zeros((m, m))
        for j, link in enumerate(self._links(z)):
            carried[:, :j] = link @ carried[:, :j]
            matrix[order[j], order[:j]] = matrix[order[:j], order[j]] = (
                influence[:, j] @ carried[:, :j]
            )
        matrix[order, order] = variance
        return mean, matrix.T

    def rounding_scale(self, z: np.ndarray, variances: np.ndarray) -> np.ndarray:
        return np.full(len(z), max(variances.max(), TINY * self.model.variance))

    def _links(self, z: np.ndarray) -> np.ndarray:
        """For each sorted z, the matrix that carries the filter's error from the z before."""
        places, size = np.searchsorted(self.x, z, side="right"), self.model.size
        merged = np.insert(self.x, places, z)
        lanes = Lanes(len(merged))

        def folded(values: np.ndarray) -> np.ndarray:  # at a z, gains of 0 clear the state
            return lanes.fold(np.insert(values, places, 0.0))

        gains = mapped(folded, self._filters[0].gains_in_order())
        is_reading, units = folded(np.ones(len(self.x))), np.eye(size)[:, :, None]
        moves = [self.model.step(gap)[0] for gap in lanes.fold(gaps_of(merged))]

        def advance(step: int, state: Vector, inputs: bool) -> tuple[Vector, Any]:
            arriving = apply(moves[step], state)
            gain: Gain = mapped(lambda values: values[step], gains)
            state = [times(each, is_reading[step]) for each in gain.update(arriving, 0)[0]]
            if inputs:
                state = list(map(plus, state, units * (1 - is_reading[step])))
            return state, np.broadcast_arrays(*arriving, np.empty((size, lanes.count)))[:-1]

        links = lanes.unfold(list(lanes.run_linear(advance, size)))
        return np.moveaxis(links[..., places + np.arange(len(z))], -1, 0)


def markov_draws(model: Model, z: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Prior draws, of shape (count, m), by running the system forwards."""
    order = sorting(z := z.reshape(-1))
    lanes = Lanes(len(z), count)
    steps = [model.step(gap) for gap in lanes.fold(gaps_of(z if order is None else z[order]))]
    shocks = []
    for _, (loadings, variances) in steps:
        normals = [np.sqrt(v) * rng.standard_normal((count, lanes.count)) for v in variances]
        shocks.append(apply(loadings, normals))

    def advance(step: int, state: Vector, inputs: bool) -> tuple[Vector, Any]:
        state = apply(steps[step][0], state)
        state = list(map(plus, state, shocks[step])) if inputs else state
        return state, state[0]

    draws = np.sqrt(model.variance) * lanes.unfold(list(lanes.run_linear(advance, model.size)))
    if order is not None:
        draws[:, order] = draws.copy()
    return draws
