"""Draw stick-breaking weights, Dirichlet process draws and the growth of a restaurant."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.streams import Seed
from distributions.empirical.sample import as_sample
from distributions.plot import laws
from distributions.plot.canvas import (
    Axes,
    axes_for,
    draw_paths,
    enlist,
    finish,
    next_style,
    percent,
    shade,
    stems,
    whole_ticks,
)
from distributions.plot.subjects import draw_count, process_of, short_name, thinned
from distributions.processes import CRP, GEM, DirichletProcess


def sticks(gem: GEM, *, rng: Seed = None, ax: Axes | None = None, color: Any = None) -> Axes:
    """Draw one set of stick-breaking weights in their order, and the mean of each.

    >>> from distributions import GEM, plot
    >>> len(plot.sticks(GEM(3, k=20), rng=1).patches)
    20
    """
    gem = process_of(gem, GEM)
    weights, rest = gem.rvs(rng=rng, return_rest=True)
    shown = thinned(gem.k)
    means = gem.marginal(shown).mean()
    ax = axes_for(ax)
    style = next_style(ax, "data", color)
    if gem.k <= 150:
        drawn = ax.bar(shown + 1, weights, alpha=0.55, **style)[0]
    else:
        tallest = np.union1d(shown, np.argpartition(weights, -150)[-150:])
        drawn = stems(ax, tallest + 1, weights[tallest], **style)
    enlist(drawn, f"One draw, leaving {rest:.2g} unbroken", "data")
    (line,) = ax.plot(shown + 1, means, **next_style(ax, "model"))
    enlist(line, f"Mean of {short_name(gem)}", "model")
    whole_ticks(ax.xaxis)
    return finish(ax, "Stick", "Weight")


def dp_draws(
    dp: DirichletProcess,
    at: ArrayLike | None = None,
    *,
    draws: int = 15,
    level: float | None = 0.95,
    rng: Seed = None,
    ax: Axes | None = None,
    color: Any = None,
) -> Axes:
    """Draw random cdfs from a Dirichlet process, their mean, and a band that holds a whole cdf.

    The plot spans the points `at`, or the body of the base law. For the atoms of one draw, use
    `plot.curve(dp.rvs())`.

    >>> from distributions import DirichletProcess, Normal, plot
    >>> len(plot.dp_draws(DirichletProcess(5, Normal()), draws=3, rng=1).lines)
    4
    """
    dp = process_of(dp, DirichletProcess)
    band_name = None if level is None else percent(level)
    if at is None:
        low, high = laws.law_view(dp.base)
        low, high = low - 0.03 * (high - low), high + 0.03 * (high - low)
    else:
        points = as_sample(at, "at", at_least=2)
        low, high = points.min(), points.max()
    paths = [laws.cdf_path(law, low, high) for law in dp.rvs(draw_count(draws), rng=rng)]
    across, mean = laws.cdf_path(dp.base, low, high)
    edges = np.unique(across)
    band = None if level is None else dp.band(level, at=edges)
    ax = axes_for(ax)
    style = next_style(ax, "data", color)
    draw_paths(ax, paths, style["color"])
    if band is not None:
        shade(ax, edges, band[0], band[1], f"{band_name} band", step="post")
    enlist(ax.plot(across, mean, zorder=3, **next_style(ax, "model"))[0], "Mean", "model")
    return finish(ax, "x", "P(X ≤ x)", "upper left")


def table_counts(
    crp: Any,
    *,
    draws: int = 5,
    level: float | None = 0.95,
    rng: Seed = None,
    ax: Axes | None = None,
    color: Any = None,
) -> Axes:
    """Draw the number of tables as up to n customers arrive: its mean, a band and random paths.

    `crp` is a `CRP` or the fit of one. For the law of the final count, use
    `plot.curve(crp.marginal())`.

    >>> from distributions import CRP, plot
    >>> plot.table_counts(CRP(5, n=200), rng=1).get_xlabel()
    'Customers'
    """
    crp = process_of(crp, CRP)
    band_name = None if level is None else percent(level)
    seated = np.unique(np.rint(np.geomspace(1, crp.n, 40)))
    stages = [crp.replace(n=n) for n in seated]
    band = None if level is None else np.array([stage.interval(level) for stage in stages]).T
    means = [stage.mean() for stage in stages]
    steps = np.unique(np.rint(np.geomspace(1, crp.n, 1500))).astype(np.intp)
    tables = np.maximum.accumulate(crp.rvs(draw_count(draws), rng=rng), axis=1)[:, steps - 1] + 1
    ax = axes_for(ax)
    style = next_style(ax, "model", color)
    draw_paths(ax, [(steps, row) for row in tables], style["color"], drawstyle="steps-post")
    if band is not None:
        shade(ax, seated, band[0], band[1], f"{band_name} pointwise band", style["color"])
    (line,) = ax.semilogx(seated, means, linewidth=2, zorder=3, **style)
    enlist(line, f"Mean of {short_name(crp)}", "model")
    whole_ticks(ax.yaxis)
    return finish(ax, "Customers", "Tables", "upper left")
