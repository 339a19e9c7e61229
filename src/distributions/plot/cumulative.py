"""Draw the share of a sample below, or beyond, each value."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from distributions.gof import ks_critical_value
from distributions.plot import laws
from distributions.plot.canvas import Axes, axes_for, enlist, finish, next_style, percent, shade
from distributions.plot.subjects import Data, data_of, models_of


def ecdf(
    x: Any,
    model: Any = None,
    *,
    level: float | None = None,
    weights: ArrayLike | None = None,
    na_rm: bool = False,
    ax: Axes | None = None,
    label: str | None = None,
    color: Any = None,
) -> Axes:
    """Draw the empirical cdf of data or of a fit's data, and each model's cdf.

    With `level`, a band holds the whole true cdf with that confidence.

    >>> from distributions import Gamma, plot
    >>> plot.ecdf([1, 2, 3, 5, 20], Gamma(1.05, 0.17), level=0.95).get_ylabel()
    'P(X ≤ x)'
    """
    data, models = data_of(x, weights, na_rm), models_of(model, x)
    band = None if level is None else (percent(level), ks_critical_value(data.count(), level))
    values, below, up_to = data.steps()
    low, high = laws.widened(values[0], values[-1])
    low, high = low - 0.04 * (high - low), high + 0.04 * (high - low)
    across = np.concatenate([[low], values.repeat(2), [high]])
    up = np.concatenate([[0], np.column_stack([below, up_to]).ravel(), [1]])
    ax = axes_for(ax)
    style = next_style(ax, "data", color)
    enlist(ax.plot(across, up, **style)[0], label, "data")
    if band:
        ends = np.clip([up - band[1], up + band[1]], 0, 1)
        shade(ax, across, ends[0], ends[1], f"{band[0]} band", style["color"])
    for law, name, _ in models:
        (line,) = ax.plot(*laws.cdf_path(law, low, high), **next_style(ax, "model"))
        enlist(line, name, "model")
    return finish(ax, data.name, "P(X ≤ x)", "lower right")


def tail(
    x: Any,
    model: Any = None,
    *,
    side: str = "upper",
    weights: ArrayLike | None = None,
    na_rm: bool = False,
    ax: Axes | None = None,
    label: str | None = None,
    color: Any = None,
) -> Axes:
    """Draw P(X >= x) against x > 0 on log scales, where a power law is a straight line.

    With `side="lower"` it is P(X <= -x), for losses. A model that starts above some of the data,
    as from `fit_tail`, is scaled to the share of the data that it covers.

    >>> from distributions import Pareto, plot
    >>> plot.tail([1, 2, 3, 5, 20], Pareto(2)).get_xscale()
    'log'
    """
    if side not in ("upper", "lower"):
        raise ValueError(f'side must be "upper" or "lower", got {side!r}')
    data, models, upper = data_of(x, weights, na_rm), models_of(model, x), side == "upper"
    # Shares are summed from the far end, where they are small.
    inward = Data(-data.values[::-1], data.weights[::-1], data.name) if upper else data
    negated, _, beyond = inward.steps()
    sizes, beyond = -negated[negated < 0], beyond[negated < 0]
    if not sizes.size:
        wanted = "positive" if upper else "negative"
        raise ValueError(f"the {side} tail is drawn on a log scale, and x has no {wanted} values")
    ax = axes_for(ax)
    (points,) = ax.loglog(sizes, beyond, "o", markersize=3, **next_style(ax, "data", color))
    enlist(points, label, "data")
    for law, name, _ in models:
        start = law.support()[0] if upper else -law.support()[1]
        covered = inward.weights[inward.values <= -start].sum() / inward.weights.sum()
        grid = np.geomspace(max(sizes[-1], start), 1.3 * max(sizes[0], start), laws.POINTS)
        expected = law.cdf_below(grid, lower_tail=False) if upper else law.cdf(-grid)
        expected = expected * (covered or 1.0)
        shown = np.where(expected >= beyond[0] / 10, expected, np.nan)  # a light tail plunges
        enlist(ax.plot(grid, shown, **next_style(ax, "model"))[0], name, "model")
    if upper:
        return finish(ax, data.name, "P(X ≥ x)", "lower left")
    return finish(ax, f"\N{MINUS SIGN}{data.name}", "P(X ≤ x)", "lower left")
