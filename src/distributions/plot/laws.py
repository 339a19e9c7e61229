"""Draw a law's density, cdf or quantiles over a range, atoms and all."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from distributions._core.count import CountLaw
from distributions._core.law import Law
from distributions.laws.discrete import Discrete
from distributions.plot.canvas import Axes, enlist, stems, whole_ticks
from distributions.plot.subjects import MOST_POINTS

POINTS = 600
FAR_OUT = 12  # interquartile ranges beyond a quartile, where a view of heavy tails ends
_LEVELS = (np.arange(POINTS) + 0.5) / POINTS

type Function = Callable[[np.ndarray], Any]


def view_of(ppf: Function) -> tuple[float, float]:
    """The range that shows a law: its support, less thin tails and the far part of heavy ones."""
    start, low, q1, q3, high, end = ppf(np.array([0, 0.001, 0.25, 0.75, 0.999, 1])).tolist()
    low, high = within_fences(low, q1, q3, high)
    near = 0.2 * (high - low)
    low, high = start if low - start <= near else low, end if end - high <= near else high
    if not np.isfinite(high - low):
        raise ValueError(f"cannot choose a range from {low:g} to {high:g}; give from_ and to")
    return widened(low, high)


def within_fences(low: float, q1: float, q3: float, high: float) -> tuple[float, float]:
    """The range from low to high, cut short where a tail would squeeze the body out of sight."""
    reach = FAR_OUT * (q3 - q1)
    return (max(low, q1 - reach), min(high, q3 + reach)) if reach > 0 else (low, high)


def widened(low: float, high: float) -> tuple[float, float]:
    """A range of some width, even for one point."""
    margin = 0.0 if low < high else abs(low) / 2 or 1.0
    return low - margin, high + margin


def law_view(law: Law) -> tuple[float, float]:
    """`view_of` a law. An atom at the lower end is shown, and has no say in the scale."""
    if isinstance(law, Discrete) and law.values.size <= 50:
        return widened(*law.values[[0, -1]].tolist())
    atom = 0.0 if law.discrete else float(law.mass(law.support()[0]))
    if not 0 < atom < 1:
        return view_of(law.ppf)
    return float(law.support()[0]), view_of(lambda p: law.isf((1 - atom) * (1 - p)))[1]


def atoms_of(law: Law, low: float, high: float) -> np.ndarray:
    """The atoms in a range; of very many, enough to draw."""
    if isinstance(law, Discrete):
        inside = ((law.values >= low) & (law.values <= high)).nonzero()[0]
        if inside.size > MOST_POINTS:
            heaviest = np.argpartition(law.probs[inside], -MOST_POINTS // 2)[-MOST_POINTS // 2 :]
            inside = np.union1d(inside[heaviest], inside[:: 2 * inside.size // MOST_POINTS])
        return law.values[inside]
    found = np.append(law.ppf(_LEVELS), law.support())
    if law.discrete:
        found = np.append(found, np.rint(np.linspace(low, high, MOST_POINTS)))
    found = np.unique(found[(found >= low) & (found <= high)])
    return found if isinstance(law, CountLaw) else found[law.mass(found) > 0]


def grid_for(law: Law, low: float, high: float) -> np.ndarray:
    """Even points, and quantiles so that a narrow peak is not missed."""
    points = np.append(
        np.linspace(low, high, POINTS), np.append(law.ppf(_LEVELS[::3]), law.support())
    )
    return np.unique(points[(points >= low) & (points <= high)])


def draw_density(
    ax: Axes, law: Law, low: float, high: float, label: Any, style: dict[str, Any]
) -> None:
    """The density as a line, whose area is the mass that the atoms leave, and atoms as spikes."""
    atoms = atoms_of(law, low, high)
    if law.discrete:
        enlist(stems(ax, atoms, np.asarray(law.mass(atoms)), **style), label, "model")
        if (atoms == np.rint(atoms)).all():
            whole_ticks(ax.xaxis)
        return
    x = np.setdiff1d(grid_for(law, low, high), atoms)
    heights = np.asarray(law.pdf(x))
    if atoms.size or np.isinf(heights).any():
        # A pole would flatten the rest: stop at the height that even points reach.
        even = np.setdiff1d(np.linspace(low, high, POINTS // 2), atoms)
        top = np.nan_to_num(law.pdf(even), posinf=0).max()
        heights = np.where(heights <= 1.1 * top, heights, np.nan)
    (line,) = ax.plot(x, heights, **style)
    line.sticky_edges.y.append(0)  # type: ignore[union-attr]
    enlist(line, label, "model")
    if atoms.size:
        masses = np.asarray(law.mass(atoms))
        spikes = stems(ax, atoms, masses * mass_scale(ax, masses.max()), **style)
        enlist(spikes, masses_text(atoms, masses))


def masses_text(atoms: np.ndarray, masses: np.ndarray, noun: str = "Mass") -> str:
    place = f"{atoms[0]:g}" if atoms.size == 1 else f"{atoms.size} atoms"
    return f"{noun} at {place}: {masses.sum():.3g}"


def mass_scale(ax: Axes, greatest: float) -> float:
    """The height at which a mass of 1 stands among densities, whose size depends on the units.

    It is 1 where both then show. Otherwise masses get an axis of their own on the right.
    """
    for child in ax.get_children():
        if hasattr(child, "mass_scale"):
            return child.mass_scale
    top = float(ax.dataLim.ymax)
    scale = 0.9 * top / greatest if top > 0 and not top / 12 < greatest < 3 * top else 1.0
    holder: Any = ax.plot([], [])[0]
    holder.mass_scale = scale
    if scale != 1:
        functions = partial(np.multiply, 1 / scale), partial(np.multiply, scale)
        ax.secondary_yaxis("right", functions=functions).set_ylabel("Probability of an atom")
    return scale


def cdf_path(law: Law, low: float, high: float, **flags: bool) -> tuple[np.ndarray, np.ndarray]:
    """Points along the cdf, which rise straight up at each atom."""
    atoms = atoms_of(law, low, high)
    x = np.union1d([low, high] if law.discrete else grid_for(law, low, high), atoms)
    if not atoms.size:
        return x, np.asarray(law.cdf(x, **flags))
    return x.repeat(2), np.column_stack([law.cdf_below(x, **flags), law.cdf(x, **flags)]).ravel()
