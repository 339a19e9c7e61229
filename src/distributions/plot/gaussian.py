"""Draw Gaussian processes: random functions, bands, covariances and surfaces."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.streams import Seed
from distributions.empirical.sample import as_sample
from distributions.kernels.points import as_points, columns
from distributions.plot import laws
from distributions.plot.canvas import (
    INK,
    PALETTE,
    Axes,
    axes_for,
    draw_paths,
    enlist,
    finish,
    next_style,
    percent,
    shade,
)
from distributions.plot.subjects import MOST_POINTS, draw_count, process_of
from distributions.processes.gaussian import GaussianProcess

MOST_ROWS = 1000  # of a kernel matrix: a picture has no more pixels
SIDE = 60  # points along each side of a surface


def gp_draws(
    gp: Any,
    at: ArrayLike | None = None,
    *,
    draws: int = 5,
    rng: Seed = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw random functions from a Gaussian process, or its fit, and any data that it has seen.

    The points `at` default to the range of those data.

    >>> from distributions import GaussianProcess, plot
    >>> from distributions.kernels import RBF
    >>> len(plot.gp_draws(GaussianProcess(RBF()), np.linspace(0, 5, 99), rng=1).lines)
    5
    """
    gp = process_of(gp, GaussianProcess)
    points = _line(gp, at)
    functions = gp.rvs(draw_count(draws), at=points, rng=rng)
    ax = axes_for(ax)
    for i, function in enumerate(functions):
        ax.plot(points, function, color=PALETTE[i % len(PALETTE)], linewidth=1.1)
    _draw_data(ax, gp)
    return finish(ax, "x", "f(x)")


def gp_band(
    gp: Any,
    at: ArrayLike | None = None,
    *,
    level: float = 0.95,
    noise: float = 0.0,
    draws: int = 0,
    rng: Seed = None,
    ax: Axes | None = None,
    label: str = "Mean",
    color: Any = None,
) -> Axes:
    """Draw the mean of a Gaussian process, or its fit, with a pointwise band and the data.

    The band is for the latent function or, given a `noise` variance, for new observations.

    >>> from distributions import GaussianProcess, plot
    >>> from distributions.kernels import RBF
    >>> posterior = GaussianProcess(RBF()).condition([0, 1, 3], [1, 2, 0], noise=0.04)
    >>> [text.get_text() for text in plot.gp_band(posterior).get_legend().get_texts()]
    ['95% pointwise band', 'Mean', 'Data']
    """
    gp = process_of(gp, GaussianProcess)
    points, band_name = _line(gp, at), percent(level)
    marginal = gp.marginal(at=points, noise=noise)
    functions = gp.rvs(draws, at=points, rng=rng) if draw_count(draws) else []
    ax = axes_for(ax)
    style = next_style(ax, "data", color)
    band_name += " band for new data" if np.any(noise) else " pointwise band"
    low, high = marginal.interval(level)
    shade(ax, points, low, high, band_name, style["color"])
    draw_paths(ax, [(points, function) for function in functions], style["color"])
    enlist(ax.plot(points, marginal.mean(), zorder=3, **style)[0], label, "data")
    _draw_data(ax, gp)
    return finish(ax, "x", "f(x)")


def kernel_matrix(kernel: Any, at: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """Draw the covariance between the points `at` under a kernel, a Gaussian process or its fit.

    The axes show x for evenly spaced points on a line, and otherwise each point's index.

    >>> from distributions import plot
    >>> from distributions.kernels import RBF
    >>> plot.kernel_matrix(RBF(), np.linspace(0, 5, 40)).images[0].get_array().shape
    (40, 40)
    """
    gp = GaussianProcess(kernel) if callable(kernel) else process_of(kernel, GaussianProcess)
    points = as_points(at, "at")
    if len(points) < 2:
        raise ValueError(f"at must hold at least 2 points, got {len(points)}")
    steps = np.diff(points, axis=0)
    is_even = points.ndim == 1 and steps[0] != 0 and np.allclose(steps, steps[0], 1e-3, 0)
    stride = -(-len(points) // MOST_ROWS)
    places = (points if is_even else np.arange(len(points)))[::stride]
    matrix, half = gp.cov(at=points[::stride]), (places[1] - places[0]) / 2
    first, last, top = places[0] - half, places[-1] + half, abs(matrix).max()
    signed = matrix.min() < -0.01 * top
    scale: Any = {"cmap": "PuOr_r", "vmin": -top, "vmax": top} if signed else {"cmap": "viridis"}
    ax = axes_for(ax)
    image = ax.imshow(matrix, extent=(first, last, last, first), **scale)
    ax.figure.colorbar(image, ax=ax, label="Covariance")
    return finish(ax, *(("x", "x\N{PRIME}") if is_even else ("Point", "Point")))


def gp_surface(
    gp: Any,
    at: tuple[ArrayLike, ArrayLike] | None = None,
    *,
    kind: str | None = None,
    rng: Seed = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw a Gaussian process of two inputs as filled contours, or as a surface on 3-D axes.

    `at` is the grid's values of each input, by default over the range of the data. `kind` is
    "mean" (the default given data), "std" or "draw" (the default for a prior).

    >>> from distributions import GaussianProcess, plot
    >>> from distributions.kernels import RBF
    >>> side = np.linspace(0, 4, 20)
    >>> plot.gp_surface(GaussianProcess(RBF()), (side, side), rng=1).get_xlabel()
    'x₁'
    """
    gp = process_of(gp, GaussianProcess)
    data = gp.data
    names = {"mean": "Mean", "std": "Standard deviation", "draw": "One draw"}
    kind = kind or ("mean" if data else "draw")
    if kind not in names:
        raise ValueError(f'kind must be "mean", "std" or "draw", got {kind!r}')
    if at is None:
        sides = _spans(gp, 2, SIDE)
    elif hasattr(at, "__len__") and len(at) == 2:
        sides = [np.unique(as_sample(side, "each side of at", at_least=2)) for side in at]
    else:
        raise ValueError("at must be a pair: the grid's values of the first input, and the second")
    first, second = np.meshgrid(*sides)
    points = np.column_stack([first.ravel(), second.ravel()])
    heights = gp.rvs(at=points, rng=rng) if kind == "draw" else getattr(gp, kind)(at=points)
    canvas: Any = axes_for(ax)
    seen = () if data is None else data.x[:: -(-len(data.x) // MOST_POINTS)].T
    if canvas.name == "3d":
        canvas.plot_surface(first, second, heights.reshape(first.shape), cmap="viridis")
        canvas.set_zlabel(names[kind])
    else:
        contours = canvas.contourf(first, second, heights.reshape(first.shape), 14, cmap="viridis")
        canvas.figure.colorbar(contours, ax=canvas, label=names[kind])
        if data:
            dots = {"markersize": 4, "color": "white", "markeredgecolor": INK}
            canvas.plot(*seen, "o", scalex=False, scaley=False, **dots)
    return finish(canvas, "x₁", "x₂")


def _spans(gp: GaussianProcess, dimension: int, count: int) -> list[np.ndarray]:
    """For each input, even points a little beyond the data."""
    if (data := gp.data) is None:
        raise TypeError("a prior has no data to take a range from; give at=")
    inputs = columns(data.x).T
    if len(inputs) != dimension:
        other = {1: "; use plot.gp_band", 2: "; use plot.gp_surface"}.get(len(inputs), "")
        raise ValueError(f"this plot takes {dimension}-D inputs, not {len(inputs)}-D{other}")
    ends = [laws.widened(column.min(), column.max()) for column in inputs]
    return [np.linspace(a - (b - a) / 20, b + (b - a) / 20, count) for a, b in ends]


def _line(gp: GaussianProcess, at: ArrayLike | None) -> np.ndarray:
    """Rising points along the one input."""
    return _spans(gp, 1, 1000)[0] if at is None else np.sort(as_sample(at, "at", at_least=2))


def _draw_data(ax: Axes, gp: GaussianProcess) -> None:
    if (data := gp.data) is not None:
        n = len(data.x)
        size = 4 if n <= 100 else 1.5 if n <= MOST_POINTS else 0.3
        many = (
            {"rasterized": True, "zorder": 0.5, "alpha": 0.3} if n > MOST_POINTS else {"zorder": 4}
        )
        style: Any = {"color": INK, "markersize": size, "markeredgewidth": 0, **many}
        stride = -(-n // (25 * MOST_POINTS))
        enlist(ax.plot(data.x[::stride], data.y[::stride], "o", **style)[0], "Data")
