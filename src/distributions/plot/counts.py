"""Draw a table of counts."""

from typing import Any

import numpy as np

from distributions import empirical
from distributions.gof.models import is_fit
from distributions.plot import laws
from distributions.plot.canvas import (
    Axes,
    as_text,
    axes_for,
    enlist,
    finish,
    next_style,
    whole_ticks,
)
from distributions.plot.subjects import MOST_POINTS, data_of, models_of

MOST_NAMES = 60  # more levels than this are named at even steps


def table(
    x: Any,
    model: Any = None,
    *,
    na_rm: bool = False,
    ax: Axes | None = None,
    label: str | None = None,
    color: Any = None,
) -> Axes:
    """Draw the count of each distinct value, and the counts that each discrete model expects.

    x is numbers, text, a fit, or what `distributions.table` or `cut` returned.

    >>> from distributions import plot
    >>> [tick.get_text() for tick in plot.table(["M", "F", "M"]).get_xticklabels()]
    ['F', 'M']
    """
    models = models_of(model, x)
    levels, counts, name = _counted(x, na_rm)
    numeric = levels.dtype.kind in "iuf"
    if models and not (numeric and all(each.law.discrete for each in models)):
        raise TypeError("expected counts need numbers and a discrete law; try plot.hist")
    places = levels.astype(float) if numeric else np.arange(levels.size, dtype=float)
    if not np.isfinite(places).all():
        raise ValueError("x holds infinite values, which have no place on an axis")
    ax = axes_for(ax)
    enlist(_bars(ax, places, counts, next_style(ax, "data", color)), label, "data")
    for law, model_label, _ in models:
        low, high = laws.law_view(law)
        atoms = laws.atoms_of(law, min(low, places[0]), max(high, places[-1]))
        style = next_style(ax, "model") | {"marker": "o" if atoms.size <= 120 else ""}
        (line,) = ax.plot(atoms, counts.sum() * law.mass(atoms), markersize=4, linewidth=1, **style)
        enlist(line, model_label, "model")
    if not numeric:
        _name_levels(ax, levels)
    elif (places == np.rint(places)).all():
        whole_ticks(ax.xaxis)
    whole_ticks(ax.yaxis)
    return finish(ax, name or ("x" if numeric else "Level"), "Count")


def _counted(x: Any, na_rm: bool) -> tuple[np.ndarray, np.ndarray, str]:
    if is_fit(x):
        values, weights, name = data_of(x)
        levels, which = np.unique(values, return_inverse=True)
        return levels, np.bincount(which, weights), name
    counted = x if isinstance(x, empirical.Table) else empirical.table(x, na_rm=na_rm)
    levels, name = counted.levels, getattr(x, "name", "")
    if all(type(level) in (int, float) for level in levels[:MOST_POINTS]):
        levels = levels.astype(float) if levels.size <= MOST_POINTS else levels
    return levels, counted.counts, name if isinstance(name, str) else ""


def _bars(ax: Axes, places: np.ndarray, counts: np.ndarray, style: dict[str, Any]) -> Any:
    gap = np.diff(np.sort(places)).min() if places.size > 1 else 1.0
    if np.ptp(places) <= 150 * gap:
        return ax.bar(places, counts, 0.8 * gap, alpha=0.55, **style)[0]
    if places.size > MOST_POINTS:  # the tallest line in each sliver of the axis hides the rest
        sliver = ((places - places[0]) * (MOST_POINTS / np.ptp(places))).astype(np.intp)
        firsts = np.unique(sliver, return_index=True)[1]
        places, counts = places[firsts], np.maximum.reduceat(counts, firsts)
    lines = ax.vlines(places, 0, counts, linewidth=1, **style)
    lines.sticky_edges.y.append(0)  # type: ignore[union-attr]
    return lines


def _name_levels(ax: Axes, levels: np.ndarray) -> None:
    shown = np.arange(0, levels.size, -(-levels.size // MOST_NAMES))
    names = [str(level) for level in levels[shown]]
    crowded = len(names) * (max(map(len, names)) + 1) > 64
    slant = {"rotation": 45 if len(names) <= 25 else 90, "ha": "right", "rotation_mode": "anchor"}
    ax.set_xticks(shown, names, **(slant if crowded else {}))  # type: ignore[arg-type]
    for text in ax.get_xticklabels():
        as_text(text)
