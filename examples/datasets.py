"""Read the data sets in data/, whose credits are in data/SOURCES.md, and save figures."""

from pathlib import Path

import numpy as np

HERE = Path(__file__).parent


def column(data_set, name):
    """One column of a data set. An empty numeric cell is NaN."""
    path = HERE / "data" / f"{data_set}.csv"
    return np.genfromtxt(path, delimiter=",", names=True, dtype=None, encoding="utf-8")[name]


def save(figure, name):
    """Write a matplotlib figure to figures/, and say where."""
    path = HERE / "figures" / f"{name}.png"
    path.parent.mkdir(exist_ok=True)
    figure.savefig(path, dpi=110)
    print(f"Saved {path}")
