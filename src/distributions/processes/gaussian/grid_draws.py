"""Draws of a stationary kernel at every point of an even grid, of shape (count, grid size).

Circulant embedding does the work. It fails where the kernel reaches across the grid, so the other
methods, each of which returns None where it does not apply, first reduce such a kernel to pieces.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from distributions.kernels import Constant, Kernel, Matern, Periodic, RationalQuadratic, Sum
from distributions.processes.gaussian.circulant import circulant_draws, embed
from distributions.processes.gaussian.factors import prior_root, prior_scale
from distributions.processes.gaussian.grid import Grid, covariances, find_thinning
from distributions.processes.gaussian.markov.solver import markov_draws, markov_model
from distributions.processes.gaussian.products import along_axes, factors_of, harmonics, product_of
from distributions.processes.gaussian.scales import LongRange

FEW = 500  # points at which a dense factor costs less than looking for structure
LONGEST_AXIS = 2000  # points on an axis that gets a dense factor of its own
LARGEST_PADDED = 2**24  # cells in a torus that is more than twice its grid

type Draws = np.ndarray | None
type Stream = np.random.Generator
type Methods = tuple[Callable[[Kernel, Grid, int, Stream], Draws], ...]


def grid_draws(kernel: Kernel, grid: Grid, count: int, rng: Stream) -> np.ndarray:
    """Draws by the first method that applies, or else from a dense factor."""
    kernel = product_of(list(factors_of(kernel)))
    methods = _METHODS + _COSTLY * (grid.size >= 2.5 * FEW) if grid.size > FEW else (_by_axis,)
    for method in methods:
        if (draws := method(kernel, grid, count, rng)) is not None:
            return draws
    return prior_root(kernel, grid.offsets()).draws(count, rng)


def _by_recursion(kernel: Kernel, grid: Grid, count: int, rng: Stream) -> Draws:
    model = markov_model(kernel, grid.offsets()) if len(grid.shape) == 1 else None
    return markov_draws(model, grid.offsets(), count, rng) if model else None


def _by_thinning(kernel: Kernel, grid: Grid, count: int, rng: Stream) -> Draws:
    thinning = find_thinning(kernel, grid)
    return thinning.refine(grid_draws(kernel, thinning.coarse, count, rng)) if thinning else None


def _by_axis(kernel: Kernel, grid: Grid, count: int, rng: Stream, longest: int = FEW) -> Draws:
    """For a product over axes: independent slices, mixed along the shortest axis."""
    axis, d = int(np.argmin(grid.shape)), len(grid.shape)
    others = [j for j in range(d) if j != axis]
    if not others or grid.shape[axis] > longest:
        return None
    along, across = along_axes(kernel, [axis], d), along_axes(kernel, others, d)
    if along is None or across is None:
        return None
    factored = prior_root(along, grid.lags()[axis])
    root = factored.mixed(np.sqrt(_variance(kernel, grid)) * np.eye(len(factored.pivots)))
    rest = Grid(grid.origin[others], grid.steps[others], tuple(grid.shape[j] for j in others))
    slices = grid_draws(across, rest, count * len(root), rng).reshape(count, len(root), -1)
    draws = (root.T @ slices).reshape(count, -1, *rest.shape)
    return np.moveaxis(draws, 1, axis + 1).reshape(count, -1)


def _by_embedding(kernel: Kernel, grid: Grid, count: int, rng: Stream, padding: int = 1) -> Draws:
    def table_on(lags: Grid) -> np.ndarray:
        return covariances(kernel, lags.offsets()).reshape(lags.shape)

    cells = (2 * padding) ** len(grid.shape) * grid.size
    if padding > 1 and cells > min(LARGEST_PADDED, grid.size**2):
        return None
    spectrum = embed(table_on, grid, _variance(kernel, grid), padding)
    return None if spectrum is None else circulant_draws(spectrum, grid, count, rng)


def _by_term(kernel: Kernel, grid: Grid, count: int, rng: Stream) -> Draws:
    """A sum term by term, multiplying it out first if it is a factor."""
    factors = list(factors_of(kernel))
    for i, factor in enumerate(factors):
        if isinstance(factor, Sum):
            draws = np.zeros((count, grid.size))
            for part in factor.parts:
                term = product_of([*factors[:i], *factors_of(part), *factors[i + 1 :]])
                draws += grid_draws(term, grid, count, rng)
            return draws
    return None


def _by_scale(kernel: Kernel, grid: Grid, count: int, rng: Stream) -> Draws:
    if type(kernel) is not Matern and type(kernel) is not RationalQuadratic:
        return None
    long = LongRange(kernel, grid)
    spectrum = embed(long.rest, grid, kernel.variance)
    if spectrum is None:
        return None
    return circulant_draws(spectrum, grid, count, rng) + grid_draws(long.terms, grid, count, rng)


def _by_harmonic(kernel: Kernel, grid: Grid, count: int, rng: Stream) -> Draws:
    """On a line, a periodic factor is a sum of waves; the other factors vary their amplitudes."""
    factors = list(factors_of(kernel))
    periodic = next((each for each in factors if type(each) is Periodic), None)
    if periodic is None or len(grid.shape) > 1 or (variances := harmonics(periodic)) is None:
        return None
    factors.remove(periodic)
    envelope = product_of(factors)
    where = grid._replace(shape=(1,)) if type(envelope) is Constant else grid
    turns = grid.lags()[0] / periodic.period
    first, wave = np.exp(2j * np.pi * (turns - np.rint(turns))), np.ones(grid.size, complex)
    draws = np.zeros((count, grid.size))
    for variance in variances:
        amplitudes = np.sqrt(variance) * grid_draws(envelope, where, 2 * count, rng)
        draws += amplitudes[:count] * wave.real + amplitudes[count:] * wave.imag
        wave *= first
    return draws


def _variance(kernel: Kernel, grid: Grid) -> float:
    return prior_scale(kernel, grid.origin[None])[0]


_METHODS: Methods = (_by_recursion, _by_thinning, _by_axis, _by_embedding)
_COSTLY: Methods = (
    _by_term,
    _by_scale,
    partial(_by_axis, longest=LONGEST_AXIS),
    _by_harmonic,
    *(partial(_by_embedding, padding=2**power) for power in range(1, 8)),
)
