"""Observations of a function: where, what, and with how much noise."""

from typing import Any, NamedTuple

import numpy as np

from distributions._core.checks import as_finite
from distributions._core.domains import ParameterError, first_offender
from distributions.kernels.points import columns

AGREEMENT = 1e-12  # exact readings at one point may differ by this share of the largest value


class Readings(NamedTuple):
    """n observations. `y` has shape (k, n): k sets of values share the points and the noise."""

    x: np.ndarray
    y: np.ndarray
    noise: np.ndarray

    def take(self, rows: Any) -> Readings:
        x, noise = self.x[rows], self.noise
        kept = np.broadcast_to(noise[:1], len(x)) if is_even(noise) else noise[rows]
        return Readings(x, self.y[:, rows], kept)

    def then(self, more: Readings) -> Readings:
        """These readings, followed by more."""
        earlier = np.broadcast_to(self.y, (len(more.y), len(self.x)))
        return Readings(
            np.concatenate([self.x, more.x]),
            np.concatenate([earlier, more.y], axis=1),
            np.concatenate([self.noise, more.noise]),
        )


def is_even(noise: np.ndarray) -> bool:
    """Whether the noise was one number, which stays broadcast to save passes over it."""
    return noise.strides == (0,)


def as_noise(noise: Any, n: int) -> np.ndarray:
    """The noise variance at each of n points."""
    variance = as_finite(0.0 if noise is None else noise, "noise")
    if variance.shape not in ((), (n,)):
        wanted = f"one number or one for each of the {n} points"
        raise ValueError(f"noise must be {wanted}, got shape {variance.shape}")
    if (variance < 0).any():
        found = first_offender(variance, variance < 0)
        raise ParameterError(f"noise is a variance and must be at least 0, got {found}")
    return np.broadcast_to(variance.copy(), (n,))


def as_values(y: Any, points: np.ndarray, points_name: str, *, many: bool = False) -> np.ndarray:
    """One value for each point: shape (n,) or, with `many`, (..., n)."""
    values, n = np.atleast_1d(as_finite(y, "y")), len(points)
    if values.shape == (n, 1) and not (many and n == 1):
        values = values[:, 0]
    if values.shape[-1] != n or (values.ndim > 1 and not many):
        raise ValueError(
            f"y must hold one value for each point, but y has shape {values.shape} "
            f"and {points_name} has shape {points.shape}"
        )
    return values


def first_occurrences(points: np.ndarray) -> np.ndarray | None:
    """For each point, the index of the first that equals it; None if they are all distinct."""
    table = columns(points)
    if (table[1:, 0] > table[:-1, 0]).all():
        return None
    order = np.lexsort(table.T)
    fresh = np.concatenate([[True], (table[order[1:]] != table[order[:-1]]).any(axis=1)])
    if fresh.all():
        return None
    first = np.empty_like(order)
    first[order] = order[fresh][np.cumsum(fresh) - 1]
    return first


def without_repeats(new: Readings, old: Readings | None = None) -> Readings:
    """`new`, less the exact readings that only repeat an earlier one. Those must agree."""
    if (new.noise[:1] if is_even(new.noise) else new.noise).all():
        return new
    known = np.flatnonzero(new.noise == 0)
    exact = new if len(known) == len(new.x) else new.take(known)
    if old is not None:
        exact = old.take(old.noise == 0).then(exact)
    first = first_occurrences(exact.x)
    if first is None:
        return new
    clash = abs(exact.y - exact.y[:, first]) > AGREEMENT * abs(exact.y).max(initial=0.0)
    if clash.any():
        row, i = np.argwhere(clash)[0]
        raise ValueError(
            f"the data clash: x = {exact.x[i].tolist()} is repeated with different values, "
            f"y = {exact.y[row, first[i]]} and y = {exact.y[row, i]}, and no noise; "
            "give a positive noise, or drop one"
        )
    repeated = (first != np.arange(len(first)))[len(first) - len(known) :]
    return new.take(np.delete(np.arange(len(new.x)), known[repeated]))
