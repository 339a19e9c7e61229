"""Set a sample's quantiles against those of a model or of another sample."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.law import Law
from distributions.gof import ks_critical_value
from distributions.gof.models import is_fit
from distributions.laws.beta import Beta
from distributions.laws.normal import Normal
from distributions.plot.canvas import (
    GREY,
    Axes,
    axes_for,
    enlist,
    finish,
    next_style,
    percent,
    shade,
)
from distributions.plot.subjects import Data, data_of, model_of, thinned


def plotting_positions(ranks: np.ndarray, n: int) -> np.ndarray:
    """R's ppoints, at ranks counted from 0."""
    offset = 3 / 8 if n <= 10 else 1 / 2
    return (ranks + 1 - offset) / (n + 1 - 2 * offset)


def qq(
    x: Any,
    model: Any = None,
    *,
    level: float | None = 0.95,
    line: str | None = None,
    weights: ArrayLike | None = None,
    na_rm: bool = False,
    ax: Axes | None = None,
    label: str | None = None,
    color: Any = None,
) -> Axes:
    """Draw the sorted data against a model's quantiles at R's plotting positions.

    The model is a law, a fit, or a second sample, which goes up the vertical axis as in R.
    `line` is "identity", or "quartiles" to judge the shape alone. With no model it is the
    standard normal, and the line goes through the quartiles. The band is pointwise about the
    line for a law, and holds the whole true curve for two samples; `level=None` omits it.

    >>> from distributions import Gamma, plot
    >>> plot.qq([1, 2, 3, 5, 20], Gamma(1.05, 0.17)).get_xlabel()
    'Quantiles of Gamma(shape=1.05, rate=0.17)'
    """
    if line not in (None, "identity", "quartiles"):
        raise ValueError(f'line must be "identity" or "quartiles", got {line!r}')
    band_name = None if level is None else percent(level)
    data, model = data_of(x, weights, na_rm), x if model is None and is_fit(x) else model
    through_quartiles = line == "quartiles" or (line is None and model is None)
    if np.ndim(model):
        other = data_of(model, None, na_rm, "y")
        across, up, band = _two_samples(data, other, level)
        quartiles = [_interpolated(each, np.array([0.25, 0.75])) for each in (data, other)]
        names, kind = (f"Quantiles of {data.name}", f"Quantiles of {other.name}"), "band"
    else:
        against = model_of(Normal() if model is None else model)
        across, up, band = _one_sample(data, against.law, level)
        quartiles = [against.law.ppf([0.25, 0.75]), _interpolated(data, np.array([0.25, 0.75]))]
        names = f"Quantiles of {against.label}", f"Quantiles of {data.name}"
        kind = "pointwise band" + (", taking the fit as known" if against.fit else "")
    slope, intercept = _through(*quartiles) if through_quartiles else (1.0, 0.0)
    ax = axes_for(ax)
    (points,) = ax.plot(across, up, "o", markersize=3, zorder=3, **next_style(ax, "data", color))
    enlist(points, label, "data")
    ends = across[[0, -1]]
    ax.plot(ends, intercept + slope * ends, color=GREY, linewidth=1)
    if band is not None:
        band = band if np.ndim(model) else intercept + slope * band
        # The band's outer corners can be far beyond a heavy-tailed sample: they leave the view.
        least, most = ax.dataLim.intervaly
        band = band.clip(least - 0.15 * (most - least), most + 0.15 * (most - least))
        shade(ax, across, band[0], band[1], f"{band_name} {kind}")
    return finish(ax, *names, "upper left")


def _one_sample(data: Data, law: Law, level: float | None) -> tuple[Any, Any, Any]:
    n = data.count()
    ranks, band = thinned(n), None
    if level is not None:  # F at the k-th least of n values is Beta(k, n + 1 - k)
        band = law.ppf(np.array(Beta(ranks + 1, n - ranks).interval(level)))
    return law.ppf(plotting_positions(ranks, n)), data.ranked(ranks), band


def _two_samples(first: Data, second: Data, level: float | None) -> tuple[Any, Any, Any]:
    """The longer is interpolated to the shorter. The band inverts the two-sample KS test."""
    m, n = first.count(), second.count()
    shorter = min(m, n)
    probs = thinned(shorter) / (shorter - 1) if shorter > 1 else np.array([0.5])
    across, band = _interpolated(first, probs), None
    if level is not None:  # Doksum and Sievers (1976)
        distance = ks_critical_value(max(m * n // (m + n), 1), level)
        shares = np.append(0, np.cumsum(first.weights)) / m
        share = shares[first.values.searchsorted(across, "right")]
        ranks = np.array([np.ceil(n * (share - distance)) - 1, np.floor(n * (share + distance))])
        band = second.ranked(ranks.clip(0, n - 1))
        band[ranks < 0], band[ranks >= n] = -np.inf, np.inf
    return across, _interpolated(second, probs), band


def _interpolated(data: Data, probs: np.ndarray) -> np.ndarray:
    """Type 7 quantiles."""
    ranks = (data.count() - 1) * probs
    below, above = data.ranked(np.floor(ranks)), data.ranked(np.ceil(ranks))
    return below + (ranks - np.floor(ranks)) * (above - below)


def _through(across: Any, up: Any) -> tuple[float, float]:
    if across[0] == across[1]:
        raise ValueError('the quartiles coincide, so no line joins them; use line="identity"')
    slope = (up[1] - up[0]) / (across[1] - across[0])
    return slope, up[0] - slope * across[0]
