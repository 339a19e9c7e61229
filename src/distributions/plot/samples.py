"""Draw the shape of a sample, with models laid over it."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from distributions import empirical
from distributions.empirical.breaks import Breaks, round_edges
from distributions.plot import laws
from distributions.plot.canvas import Axes, axes_for, enlist, finish, next_style, whole_ticks
from distributions.plot.subjects import Data, Model, data_of, models_of

MOST_BARS = 400  # more are drawn as one outline


def hist(
    x: Any,
    model: Any = None,
    *,
    breaks: Breaks | None = None,
    weights: ArrayLike | None = None,
    na_rm: bool = False,
    ax: Axes | None = None,
    label: str | None = None,
    color: Any = None,
) -> Axes:
    """Draw a histogram on the scale of a density, with each model's density over it.

    x is data, a fit, or what `distributions.hist` returned. Without `breaks`, the bins are
    Sturges's for up to 200 values and finer for more, and far outliers are left off the axis.
    Values at the atoms of a mixed law, such as a Tweedie's zeros, are drawn as a spike.

    >>> from distributions import Gamma, plot
    >>> len(plot.hist([1, 2, 3, 5, 20], Gamma(1.05, 0.17)).patches)
    4
    """
    models = models_of(model, x)
    if isinstance(x, empirical.Histogram):
        edges, shares, name, atoms = x.breaks, x.counts / x.counts.sum(), "x", None
    else:
        data = data_of(x, weights, na_rm)
        body, atoms = _split_off_atoms(data, models)
        edges, counts, name = _bins(body, breaks, any(each.law.discrete for each in models))
        shares = counts / data.weights.sum()
    if not np.isfinite(edges).all():
        raise ValueError("a bin with an infinite edge has no height; give finite breaks")
    ax, widths = axes_for(ax), np.diff(edges)
    style = next_style(ax, "data", color) | {"alpha": 0.4}
    if widths.size <= MOST_BARS:
        rim: Any = {"edgecolor": "white", "linewidth": 0.6 if widths.size <= 100 else 0}
        bars: Any = ax.bar(edges[:-1], shares / widths, widths, align="edge", **rim, **style)[0]
    else:
        bars = ax.fill_between(edges, np.append(shares / widths, 0), step="post", **style)
    enlist(bars, label, "data")
    _overlay(ax, models, edges, atoms, style["color"])
    return finish(ax, name, "Density")


def density(
    x: Any,
    model: Any = None,
    *,
    bw: str | float = "nrd0",
    bounds: Any = None,
    adjust: float = 1.0,
    weights: ArrayLike | None = None,
    na_rm: bool = False,
    ax: Axes | None = None,
    label: str | None = None,
    color: Any = None,
) -> Axes:
    """Draw a kernel density estimate, with each model's density over it.

    x is data, a fit, or what `distributions.density` returned. `bounds` default to the models'
    support, if that holds the data. Outliers and atoms are treated as in `hist`.

    >>> from distributions import Gamma, plot
    >>> len(plot.density([1, 2, 3, 5, 20], Gamma(1.05, 0.17)).lines)
    2
    """
    models = models_of(model, x)
    if any(each.law.discrete for each in models):
        raise TypeError("a discrete law has no density to compare; use plot.table or plot.hist")
    if isinstance(x, empirical.Density):
        grid, heights, name, atoms, estimate = x.x, x.y, "x", None, x
    else:
        data = data_of(x, weights, na_rm)
        body, atoms = _split_off_atoms(data, models)
        bounds = _common_support(models, body) if bounds is None else bounds
        estimate = empirical.density(
            body.values, bw, bounds, adjust=adjust, weights=body.weights, n=2
        )
        low, high, name = _view(body)
        start, stop = np.clip([low - 3 * estimate.bw, high + 3 * estimate.bw], *estimate.bounds)
        grid = np.linspace(start, stop, int(np.clip(4 * (stop - start) / estimate.bw, 512, 8192)))
        heights = estimate(grid) * (body.weights.sum() / data.weights.sum())
    ax = axes_for(ax)
    style = next_style(ax, "data", color)
    area = ax.fill_between(grid, heights, alpha=0.15, linewidth=0, **style)
    area.sticky_edges.y.append(0)  # type: ignore[union-attr]
    named = f"Kernel density, bandwidth {estimate.bw:.3g}" if label is None else label
    enlist(ax.plot(grid, heights, **style)[0], named, "data")
    _overlay(ax, models, grid, atoms, style["color"])
    return finish(ax, name, "Density")


def _split_off_atoms(data: Data, models: list[Model]) -> tuple[Data, Any]:
    """The data that no mixed law has as atoms; and those atoms with their shares, or None."""
    is_atom = np.zeros(data.values.size, bool)
    for law, *_ in models:
        if not law.discrete:
            is_atom |= np.isin(data.values, laws.atoms_of(law, data.values[0], data.values[-1]))
    if not is_atom.any() or is_atom.all():
        return data, None
    atoms, which = np.unique(data.values[is_atom], return_inverse=True)
    shares = np.bincount(which, data.weights[is_atom]) / data.weights.sum()
    return Data(data.values[~is_atom], data.weights[~is_atom], data.name), (atoms, shares)


def _common_support(models: list[Model], data: Data) -> tuple[float, float] | None:
    if not models:
        return None
    lows, highs = zip(*[each.law.support() for each in models])
    low, high = min(lows), max(highs)
    holds_data = low <= data.values[0] and data.values[-1] <= high
    return (low, high) if holds_data and low < high else None


def _view(data: Data) -> tuple[float, float, str]:
    """The range of the data without their far outliers, and an axis label that counts those."""
    ends = np.cumsum(data.weights)
    q1, q3 = data.values[ends.searchsorted([0.25 * ends[-1], 0.75 * ends[-1]])].tolist()
    low, high = laws.within_fences(float(data.values[0]), q1, q3, float(data.values[-1]))
    inside = data.values[(data.values >= low) & (data.values <= high)]
    return float(inside[0]), float(inside[-1]), _label_within(data, inside[0], inside[-1])


def _label_within(data: Data, low: float, high: float) -> str:
    beyond = data.weights[(data.values < low) | (data.values > high)].sum() / data.weights.sum()
    return f"{data.name} ({100 * beyond:.2g}% lie further out)" if beyond else data.name


def _bins(data: Data, breaks: Breaks | None, discrete: bool) -> tuple[np.ndarray, np.ndarray, str]:
    """The edges, the weight in each bin, and the axis label."""
    values, weights, name = data
    if breaks is None:
        low, high, _ = _view(data)
        n = max(values.size, float(weights.sum()))
        wanted = math.ceil(math.log2(n) + 1 if n <= 200 else min(3 * math.cbrt(n), 80))
        breaks = round_edges(low, high, wanted)
        if (discrete or n > 200) and (values == np.rint(values)).all() and -low < 2**51 > high:
            # Each bin holds equally many integers.
            width = 1 if high - low <= 60 else math.ceil(breaks[1] - breaks[0])
            breaks = np.arange(low - 0.5, high + width, width)
        name = _label_within(data, min(breaks[0], low), max(breaks[-1], high))
        inside = (values >= min(breaks[0], low)) & (values <= max(breaks[-1], high))
        values, weights = values[inside], weights[inside]
    counted = empirical.hist(values, breaks, weights=weights)
    return counted.breaks, counted.counts, name


def _overlay(ax: Axes, models: list[Model], edges: np.ndarray, atoms: Any, color: Any) -> None:
    """Each model from the first edge to the last, and the data's spikes."""
    low, high = float(edges[0]), float(edges[-1])
    if atoms is not None:
        low, high = min(low, atoms[0][0]), max(high, atoms[0][-1])
    for law, label, _ in models:
        style = next_style(ax, "model")
        if law.discrete:
            up_to = np.append(law.cdf_below(edges[0]), law.cdf(edges[1:]))
            heights = np.diff(up_to) / np.diff(edges)
            (line,) = ax.plot(edges.repeat(2)[1:-1], heights.repeat(2), **style)
            enlist(line, label, "model")
            whole_ticks(ax.xaxis)
        else:
            laws.draw_density(ax, law, low, high, label, style)
    if atoms is not None:
        places, shares = atoms
        heights = shares * laws.mass_scale(ax, shares.max())
        spikes = ax.vlines(places, 0, heights, color=color, alpha=0.5, linewidth=7, zorder=1)
        enlist(spikes, laws.masses_text(places, shares, "Data"))
