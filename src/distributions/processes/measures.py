"""Draw the finite laws that a Dirichlet process stands for."""

import math

import numpy as np

from distributions._core.law import Law
from distributions._core.limits import require_memory
from distributions._numeric.elementary import HUGE
from distributions.laws.beta import Beta
from distributions.laws.discrete import Discrete, merged
from distributions.processes.predictive import Predictive
from distributions.processes.sticks import to_weights
from distributions.special.variates import log_gamma_variates

_KEPT_BYTES, _WORKING_BYTES, _LAW_BYTES = 16, 32, 1000  # per atom, per atom, per law
_BATCH = 100_000  # atoms drawn in one call

type Measure = tuple[np.ndarray, np.ndarray]  # atoms, and weights that sum to 1


@np.errstate(all="ignore")
def draw_measures(
    rng: np.random.Generator, count: int, alpha: float, base: Law, tolerance: float
) -> list[Discrete]:
    """`count` draws, each with under `tolerance` of its stick unbroken."""
    depth = -math.log(tolerance)
    atoms = _atoms_needed(alpha, base, depth)
    needed = count * (_KEPT_BYTES * atoms + _LAW_BYTES) + bool(count) * _WORKING_BYTES * atoms
    job = f"DirichletProcess: drawing {count} x about {atoms:.3g} atoms"
    require_memory(needed, job, "raise the tolerance, or use marginal, pdf or band")
    laws, batch = [], max(int(_BATCH / atoms), 1)
    for done in range(0, count, batch):
        measures = _measures(rng, min(batch, count - done), alpha, base, depth)
        laws += [Discrete._of(*merged(*measure)) for measure in measures]
    if base.discrete and base._finish_draws(np.zeros(1)).dtype.kind == "i":
        for law in laws:
            law._draw_integers()
    return laws


def _atoms_needed(alpha: float, base: Law, depth: float) -> float:
    if isinstance(base, Predictive):
        observed = _atoms_needed(alpha * base._shares[1], base._data, depth)
        return observed + _atoms_needed(alpha * base._shares[0], base._base, depth)
    sticks = alpha * depth + 2.0
    return min(sticks, base.values.size) if isinstance(base, Discrete) else sticks


def _measures(
    rng: np.random.Generator, count: int, alpha: float, base: Law, depth: float
) -> list[Measure]:
    if isinstance(base, Predictive):  # a beta mixture of two processes (Ferguson 1973)
        prior, seen = alpha * base._shares[0], alpha * base._shares[1]
        shares = Beta(prior, seen).rvs(count, rng=rng)
        new = _measures(rng, count, prior, base._base, depth)
        old = _measures(rng, count, seen, base._data, depth)
        return [
            (np.concatenate([x, y]), np.concatenate([share * v, (1.0 - share) * w]))
            for share, (x, v), (y, w) in zip(shares, new, old)
        ]
    if isinstance(base, Discrete) and base.values.size < alpha * depth + 2.0:
        return [(base.values, row) for row in _dirichlet(rng, count, alpha * base.probs)]
    return _by_sticks(rng, count, alpha, base, depth)


def _dirichlet(rng: np.random.Generator, count: int, shapes: np.ndarray) -> np.ndarray:
    logs = log_gamma_variates(rng, count * shapes.size, np.tile(shapes, count)).reshape(count, -1)
    weights = np.exp(logs - logs.max(1, keepdims=True))
    return weights / weights.sum(1, keepdims=True)


def _by_sticks(
    rng: np.random.Generator, count: int, alpha: float, base: Law, depth: float
) -> list[Measure]:
    """Sethuraman's (1994) construction. One more atom takes the unbroken rest.

    On the scale of -log(what is left), the breaks are a Poisson process of rate alpha. So those
    short of the wanted depth are a Poisson number of uniform points, and one more passes it.
    """
    ends = (rng.poisson(alpha * depth, count) + 2).cumsum()
    atoms = np.clip(base.rvs(int(ends[-1]), rng=rng), -HUGE, HUGE, dtype=float)
    weights = rng.standard_exponential(atoms.size)
    measures = []
    for start, end in zip([0, *ends.tolist()], ends.tolist()):
        depths = weights[start : end - 1]
        depths *= depth / depths.sum()
        depths[-1] += weights[end - 1] / alpha
        weights[end - 1] = to_weights(depths)
        # The atoms are independent of the weights, so this costs less than sorting the pairs.
        atoms[start:end].sort()
        rng.shuffle(weights[start:end])
        measures.append((atoms[start:end], weights[start:end]))
    return measures
