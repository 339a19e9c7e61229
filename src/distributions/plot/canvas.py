"""Axes, colours and legends: what every plot shares."""

from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from matplotlib.axes import Axes
else:
    Axes = Any  # matplotlib loads with the first plot

# Okabe and Ito's palette, which readers with any common colour blindness can tell apart.
BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY = PALETTE = (
    "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9",
)  # fmt: skip
INK, GREY = "#222222", "#8C8C8C"
_COLOURS = {"data": (BLUE, ORANGE, PURPLE, SKY), "model": (VERMILION, INK, GREEN, PURPLE, SKY)}
_STANDING = ("Density", "Probability", "Count", "Weight")  # these fill the axes: make headroom
_DASHES = ("-", "--", "-.", ":")  # models differ in print too


def new_figure(rows: int = 1, columns: int = 1, size: tuple[float, float] = (6.4, 4.2)) -> Any:
    """The axes of a new pyplot figure."""
    try:
        from matplotlib import pyplot
    except ImportError as error:
        raise ImportError(
            "distributions.plot needs matplotlib. Install it with: pip install matplotlib"
        ) from error
    return pyplot.subplots(rows, columns, figsize=size, layout="constrained")[1]


def axes_for(ax: Axes | None) -> Axes:
    """The axes given, or a new figure's. Check the input first, so that an error leaves none."""
    if ax is None:
        return new_figure()
    if not hasattr(ax, "plot"):
        raise TypeError(f"ax must be matplotlib Axes, not {type(ax).__name__}")
    return ax


def next_style(ax: Axes, role: str, color: Any = None) -> Any:
    """The colour, and for a model the dashes, of the next "data" or "model" series on the axes."""
    drawn = sum(getattr(artist, "series_role", None) == role for artist in ax.get_children())
    style = {"color": _COLOURS[role][drawn % len(_COLOURS[role])] if color is None else color}
    return style | {"linestyle": _DASHES[drawn % len(_DASHES)]} if role == "model" else style


def enlist(artist: Any, label: object, role: str | None = None) -> None:
    """Count an artist as a series, and give it a legend entry unless the label is None."""
    artist.series_role = role
    if label is not None:
        artist.legend_text = str(label)
        artist.set_label(str(label).replace("$", r"\$"))


def as_text(text: Any) -> None:
    """Keep matplotlib from reading a user's dollar signs as mathematics."""
    if "$" in text.get_text():
        text.set_parse_math(False)


def finish(ax: Axes, xlabel: str, ylabel: str, legend_at: Any = "best") -> Axes:
    """Label the axes where they have no labels yet, and list every named series."""
    for axis, label in ((ax.xaxis, xlabel), (ax.yaxis, ylabel)):
        if not axis.get_label_text():
            as_text(axis.set_label_text(label))
    ax.spines[["top", "right"]].set_visible(False)
    ours: list[Any] = [artist for artist in ax.get_children() if hasattr(artist, "legend_text")]
    theirs = [handle for handle in ax.get_legend_handles_labels()[0] if handle not in ours]
    if ours:
        if ylabel in _STANDING:
            ax.set_ymargin(0.04 + 0.085 * min(len(ours + theirs), 4))
        # matplotlib would skip a label with a leading underscore, so the texts go in afterwards.
        labels = [str(handle.get_label()) for handle in theirs] + ["."] * len(ours)
        legend = ax.legend(theirs + ours, labels, loc=legend_at, frameon=False, fontsize="small")
        legend.set_in_layout(False)  # or a long label would squeeze the axes
        for text, artist in zip(legend.get_texts()[len(theirs) :], ours):
            text.set_text(artist.legend_text)
            as_text(text)
    return ax


def shade(ax: Axes, x: Any, low: Any, high: Any, label: str, color: Any = GREY, **how: Any) -> None:
    """A band behind the lines."""
    band = ax.fill_between(x, low, high, color=color, alpha=0.22, linewidth=0, zorder=1, **how)
    enlist(band, label)


def stems(ax: Axes, x: np.ndarray, heights: np.ndarray, **style: Any) -> Any:
    """Vertical lines from 0, with dots on top if they are few. Returns the artist to label."""
    few = (heights > 0.02 * heights.max(initial=0)).sum() <= 120
    lines = ax.vlines(x, 0, heights, color=style["color"], linewidth=1.5 if few else 0.6)
    lines.sticky_edges.y.append(0)  # type: ignore[union-attr]
    return ax.plot(x, heights, "o", color=style["color"], markersize=4 if few else 0.8)[0]


def draw_paths(ax: Axes, paths: list[Any], color: Any, **how: Any) -> None:
    """Thin lines, the (x, y) of random draws, under one legend entry."""
    for i, (x, y) in enumerate(paths):
        (line,) = ax.plot(x, y, color=color, linewidth=0.8, alpha=0.55, **how)
        enlist(line, None if i else "Draws")


def whole_ticks(axis: Any) -> None:
    """Put ticks on integers only."""
    from matplotlib.ticker import MaxNLocator

    axis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))


def percent(level: float) -> str:
    """A checked confidence level, as text."""
    if not 0 < level < 1:
        raise ValueError(f"level must lie strictly between 0 and 1, or be None; got {level!r}")
    return f"{100 * level:.10g}%"
