"""The one kind of result that every test returns."""

from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True, eq=False, repr=False)
class GofResult:
    """A test's `statistic` and `p_value`, and the `method` by which that was found.

    A simulated p-value has a standard error `mc_se`, which is 0 otherwise. It counts the
    `replicates` statistics in `simulated`, and leaves out `failed` samples that had no estimate.
    The chi-squared test adds `df`, `observed`, `expected` and `breaks`; the smooth test its
    `order` and `components`. `fit` is the fit that was tested, if there was one.

    >>> from distributions import Uniform, ks_test
    >>> ks_test([0.1, 0.4, 0.7], Uniform())
    Kolmogorov-Smirnov test of 3 values against Uniform(min=0.0, max=1.0)
    D = 0.3, p = 0.8862 (exact)
    """

    title: str
    symbol: str
    statistic: float
    p_value: float
    method: str
    n: int
    alternative: str = "two-sided"
    mc_se: float = 0.0
    simulated: np.ndarray | None = None
    failed: int = 0
    df: int | None = None
    observed: np.ndarray | None = None
    expected: np.ndarray | None = None
    breaks: np.ndarray | None = None
    order: int | None = None
    components: np.ndarray | None = None
    fit: Any = None
    notes: tuple[str, ...] = ()

    @property
    def replicates(self) -> int:
        """How many simulated statistics the p-value rests on."""
        return 0 if self.simulated is None else self.simulated.size

    def __repr__(self) -> str:
        figures = [f"{self.symbol} = {self.statistic:.6g}"]
        figures += [f"df = {self.df}"] * (self.df is not None)
        figures += [f"order = {self.order}"] * (self.order is not None)
        figures.append(f"p = {self.p_value:.4g}")
        method, notes = self.method, list(self.notes)
        if self.simulated is not None:
            method += f", {self.replicates:,} replicates, Monte Carlo error {self.mc_se:.2g}"
            if self.p_value * (self.replicates + 1) < 1.5:
                notes.append("No replicate was as extreme, so the true p-value may be far smaller.")
        if self.failed:
            notes.append(f"{self.failed:,} more samples had no estimate, and were left out.")
        return "\n".join([self.title, f"{', '.join(figures)} ({method})", *notes])
