"""Several laws fitted to the same data, ranked by AIC."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from distributions.empirical.printing import aligned
from distributions.empirical.sample import counted
from distributions.fitting.by_name import law_named
from distributions.fitting.estimate import ConvergenceError
from distributions.fitting.front import fit
from distributions.fitting.observations import Intervals
from distributions.fitting.result import FitResult


class Comparison(Sequence[FitResult]):
    """The fits, best first. `failed` gives the reason for each law that has no estimate."""

    def __init__(self, fits: Iterable[FitResult], failed: Mapping[str, str]) -> None:
        self._fits, self.failed = sorted(fits, key=lambda result: result.aic), dict(failed)

    def __getitem__(self, index: Any) -> Any:
        return self._fits[index]

    def __len__(self) -> int:
        return len(self._fits)

    @property
    def best(self) -> FitResult:
        """The fit with the least AIC."""
        return self._fits[0]

    @property
    def weights(self) -> list[float]:
        """Akaike weights: exp(-AIC / 2), scaled to sum to 1."""
        odds = [math.exp(0.5 * (self.best.aic - result.aic)) for result in self]
        return [value / sum(odds) for value in odds]

    def __repr__(self) -> str:
        rows = [("", "parameters", "log-likelihood", "AIC", "delta AIC", "weight", "BIC")]
        for result, weight in zip(self, self.weights):
            figures = result.loglik, result.aic, result.aic - self.best.aic, weight, result.bic
            label = _label(result.name, result.fixed) + "*" * bool(result.at_boundary)
            rows.append((label, str(result.n_params), *(f"{value:.3f}" for value in figures)))  # type: ignore[arg-type]
        notes = ["* The optimum is on a boundary."] * any(result.at_boundary for result in self)
        notes += [f"{name} is not ranked: {reason}" for name, reason in self.failed.items()]
        return "\n".join(aligned(rows) + notes)


def compare(
    x: ArrayLike | Intervals,
    laws: Iterable[Any],
    *,
    weights: ArrayLike | None = None,
    truncated: tuple[float, float] | None = None,
    na_rm: bool = False,
) -> Comparison:
    """Fit each law by maximum likelihood, and rank them by AIC.

    An entry is a class, a name, or a pair of either with a dictionary of fixed parameters. Laws
    that disagree on which observations are atoms are refused: a probability cannot be ranked
    against a density, which has units.

    >>> from distributions import Exponential, Gamma, LogNormal
    >>> [result.name for result in compare([1, 2, 3, 5, 20], [Gamma, LogNormal, Exponential])]
    ['Exponential', 'LogNormal', 'Gamma']
    """
    entries = [] if isinstance(laws, str) or not np.iterable(laws) else list(laws)
    if not entries:
        raise ValueError(f"laws must be a list of at least one law, got {laws!r}")
    fits, failed = [], {}
    for entry in entries:
        law, fixed = entry if isinstance(entry, tuple) else (entry, {})
        law = law_named(law) if isinstance(law, str) else law
        try:
            fits.append(
                fit(law, x, "mle", weights=weights, truncated=truncated, na_rm=na_rm, **fixed)
            )
        except ConvergenceError as error:
            failed[_label(law.__name__, fixed)] = str(error)
    if not fits:
        raise ConvergenceError("; ".join(f"{name}: {reason}" for name, reason in failed.items()))
    _require_same_atoms(fits)
    return Comparison(fits, failed)


def _label(name: str, fixed: Mapping[str, Any]) -> str:
    listed = ", ".join(
        f"{key}={value:g}" if isinstance(value, float) else f"{key}={value}"
        for key, value in fixed.items()
    )
    return f"{name}({listed})" if fixed else name


def _require_same_atoms(fits: Sequence[FitResult]) -> None:
    assert fits[0].data is not None
    values = fits[0].data.exact.values

    def atoms(law: Any) -> np.ndarray:
        # An atom's mass may underflow, so its place is what counts.
        if law.discrete:
            return np.ones(values.size, bool)
        underflows = (values == law.support()[0]) & (law.pdf(values, log=True) < -700)
        return (law.mass(values) > 0) | (underflows & law._atom_at_low)

    first = atoms(fits[0].law)
    for other in fits[1:]:
        differ = atoms(other.law) != first
        if differ.any():
            raise ValueError(
                f"{fits[0].name} and {other.name} disagree on whether "
                f"{counted(int(differ.sum()), 'observation')} (the first is {values[differ][0]:g}) "
                "are atoms. One gives a probability and the other a density, so their ranking "
                "would depend on the units; compare them on binned data (Intervals) instead"
            )
