"""The one check that turns a user's column of data into a vector of finite floats."""

import math
from typing import Any

import numpy as np

from distributions._core.inputs import as_real, is_masked


def as_column(given: Any, name: str) -> np.ndarray:
    """A float64 vector that may hold NaN and infinities, and may share the caller's memory.

    One number, or a table of one column, is a column too. Masked entries become NaN.
    """
    return one_column(np.asarray(as_real(given, name), float), name)


def one_column(array: np.ndarray, name: str) -> np.ndarray:
    """The array as a vector, unless it has several columns."""
    if array.ndim > 1 and array.shape[1:] != (1,):
        raise ValueError(f"{name} must be one column of values, got shape {array.shape}")
    return array.reshape(-1)


def as_sample(x: Any, name: str = "x", *, na_rm: bool = False, at_least: int = 1) -> np.ndarray:
    """The data as a finite float64 vector, which may share the caller's memory: never write to it.

    Masked entries are dropped. NaN are dropped with `na_rm`, and raise without it.
    """
    return as_weighted_sample(x, None, name, na_rm=na_rm, at_least=at_least)[0]


def as_weighted_sample(
    x: Any, weights: Any, name: str = "x", *, na_rm: bool = False, at_least: int = 1
) -> tuple[np.ndarray, np.ndarray | None]:
    """As `as_sample`, with the frequency weights of the rows kept; None if none are given.

    Rows of weight 0 are dropped, so every weight returned is positive.
    """
    values = as_column(x, name)
    rows = values.size
    keep = ~np.ma.getmaskarray(x).reshape(-1) if is_masked(x) else None
    if na_rm and not np.isfinite(values).all():
        keep = values == values
    if weights is not None:
        weights = as_weights(weights, rows, keep)
        keep = None if weights.all() else weights > 0
    if keep is not None:
        values, weights = values[keep], None if weights is None else weights[keep]
    if not np.isfinite(values).all():
        raise ValueError(_not_finite(values, name))
    if values.size < at_least:
        raise ValueError(_too_few(values.size, rows, at_least, name))
    return values, weights


def as_weights(given: Any, rows: int, keep: np.ndarray | None = None) -> np.ndarray:
    """One finite weight of at least 0 for each row. Masked rows, and those not kept, weigh 0."""
    weights = as_column(given, "weights")
    if weights.size != rows:
        raise ValueError(f"weights must pair up with the data: {weights.size} for {rows} rows")
    if is_masked(given):
        weights = np.where(np.ma.getmaskarray(given).reshape(-1), 0.0, weights)
    if keep is not None:
        weights = np.where(keep, weights, 0.0)
    if rows and not (weights.min() >= 0 and weights.max() < math.inf):
        wrong = weights[~((weights >= 0) & (weights < math.inf))]
        found = f"{wrong.size} of {rows} are not, the first being {wrong[0]:g}"
        raise ValueError(f"weights must be finite and at least 0: {found}")
    return weights


def in_order(
    values: np.ndarray, weights: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray | None]:
    """Copies of a sample and its weights, with the values rising."""
    if weights is None:
        return np.sort(values), None
    order = values.argsort()
    return values[order], weights[order]


def counted(count: int, noun: str) -> str:
    """A count and its noun, as in "1 value" and "2 values"."""
    return f"{count} {noun}{'' if count == 1 else 's'}"


def _not_finite(values: np.ndarray, name: str) -> str:
    missing, infinite = int(np.isnan(values).sum()), int(np.isinf(values).sum())
    found = [f"{missing} NaN"] * bool(missing)
    found += [counted(infinite, "infinite value")] * bool(infinite)
    advice = "pass na_rm=True to drop the NaN" if missing else "data must be finite"
    return f"{name} holds {' and '.join(found)} among {counted(values.size, 'value')}; {advice}"


def _too_few(kept: int, rows: int, at_least: int, name: str) -> str:
    found = f"has only {counted(kept, 'value')}" if kept else "is empty"
    if kept < rows:
        found += f" after dropping {counted(rows - kept, 'row')} (NaN, masked or of weight 0)"
    return f"{name} {found}; it needs at least {counted(at_least, 'value')}"
