"""Draws of shape (count, m), each by the cheapest method that is exact to rounding."""

import numpy as np

from distributions._numeric.blocks import batches
from distributions.kernels import Kernel, Linear, Sum
from distributions.kernels.points import columns, dimension
from distributions.processes.gaussian.dense import Dense
from distributions.processes.gaussian.factors import Root, pivoted_root, prior_root
from distributions.processes.gaussian.grid import find_grid, find_thinning
from distributions.processes.gaussian.grid_draws import FEW, grid_draws
from distributions.processes.gaussian.markov.solver import Markov, markov_draws, markov_model
from distributions.processes.gaussian.solver import Solver


def prior_draws(kernel: Kernel, z: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Draws of mean zero."""
    if model := markov_model(kernel, z):
        return markov_draws(model, z, count, rng)
    if type(kernel) is Linear:
        return rng.standard_normal((count, dimension(z))) @ columns(z).T * np.sqrt(kernel.variance)
    if len(z) > FEW and (found := find_grid(z)):
        if kernel._is_stationary():
            return grid_draws(kernel, found[0], count, rng).take(found[1], axis=1)
        if isinstance(kernel, Sum) and all(map(_is_structured, kernel.parts)):
            return np.sum([prior_draws(part, z, count, rng) for part in kernel.parts], axis=0)
    return prior_root(kernel, z).draws(count, rng)


def posterior_draws(
    solver: Solver, z: np.ndarray, count: int, rng: np.random.Generator
) -> np.ndarray:
    """Draws given the solver's readings."""
    kernel, n, m = solver.kernel, len(solver.data.x), len(z)
    if isinstance(solver, Markov) and m > FEW / 5 and m**3 > 2000 * count * (n + m):
        return _pathwise(solver, z, count, rng)
    # A smooth function is drawn at just enough points to fix the rest.
    found = find_grid(z) if m > FEW and kernel._is_stationary() else None
    if found and (thinning := find_thinning(kernel, found[0])) and thinning.coarse.size < m:
        nodes = (thinning.coarse.origin + thinning.coarse.offsets()).reshape(-1, *z.shape[1:])
        departures = thinning.refine(_factored(solver, nodes)[1].draws(count, rng))
        return departures.take(found[1], axis=1) + solver.mean(z)
    if FEW < m < 2 * n and isinstance(solver, Dense) and _has_low_rank(kernel, z):
        prior = prior_root(kernel, z)
        departures = _factored(solver, z[prior.pivots])[1].draws(count, rng)
        return prior.completed(departures) + solver.mean(z)
    mean, root = _factored(solver, z)
    return mean + root.draws(count, rng)


def _has_low_rank(kernel: Kernel, z: np.ndarray) -> bool:
    """Whether a fifth of the points already leave next to no variance among themselves."""
    upper = prior_root(kernel, z[::5]).upper
    pivots = abs(upper.diagonal())
    return len(upper) > 0 and (len(upper) < upper.shape[1] or pivots[-1] < 2e-4 * pivots[0])


def _is_structured(kernel: Kernel) -> bool:
    return type(kernel) is Linear or kernel._is_stationary()


def _factored(solver: Solver, z: np.ndarray) -> tuple[np.ndarray, Root]:
    mean, matrix = solver.joint(z)
    return mean, pivoted_root(matrix, solver.rounding_scale(z, matrix.diagonal()))


def _pathwise(solver: Markov, z: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """A prior draw, plus the posterior mean of what it gets wrong (Matheron's rule)."""
    x, y, noise = solver.data
    n, both, draws = len(x), np.concatenate([x, z]), np.empty((count, len(z)))
    for rows in batches(count, len(both), 2**21):
        prior = markov_draws(solver.model, both, rows.stop - rows.start, rng)
        readings = prior[:, :n] + np.sqrt(noise) * rng.standard_normal((len(prior), n))
        draws[rows] = prior[:, n:] + solver.mean(z, y - readings)
    return draws
