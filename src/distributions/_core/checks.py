"""Checks of the settings and arrays that laws, processes, fits and tests share."""

import inspect
from annotationlib import Format
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.domains import Domain, ParameterError, first_offender
from distributions._core.inputs import as_real, as_shape, is_masked

SUM_TOLERANCE = 1e-7  # probabilities in single precision are allowed ten times this


def checked_number(value: Any, name: str, domain: Domain) -> float:
    """One number inside the domain, or an error that names it."""
    number = as_real(value, name)
    if type(number) is not float:
        raise ParameterError(f"{name} must be a single number, got shape {np.shape(number)}")
    if not domain.contains(number):
        raise ParameterError(f"{name} must be {domain}, got {number!r}")
    return number


def checked_count(given: Any, name: str, least: int = 1) -> int:
    """A whole number of at least `least`."""
    counts = as_shape(given, name)
    if len(counts) != 1 or counts[0] < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, got {given!r}")
    return counts[0]


def checked_vector(given: ArrayLike, name: str, domain: Domain) -> np.ndarray:
    """The numbers as a one-dimensional array of their own dtype, all inside the domain."""
    vector = np.atleast_1d(as_real(given, name))
    if vector.ndim != 1:
        raise ParameterError(f"{name} must be one-dimensional, got shape {vector.shape}")
    require_inside(vector, name, domain)
    return vector


def as_finite(value: Any, name: str) -> np.ndarray:
    """A float64 array that may share the caller's memory, or an error that counts the gaps."""
    array = np.asarray(as_real(value, name), float)
    if not np.isfinite(array).all():
        missing = np.isnan(array)
        kind = "masked or NaN" if is_masked(value) else "NaN"
        bad, kind = (missing, kind) if missing.any() else (np.isinf(array), "infinite")
        count = int(bad.sum())
        found = f"{count} {kind} value{'s' * (count != 1)}"
        raise ValueError(f"{name} holds {found}; the first is {first_offender(array, bad)}")
    return array


def require_inside(array: np.ndarray, name: str, domain: Domain) -> None:
    """Raise an error that names the first element outside the domain."""
    inside = domain.contains(array)
    if not inside.all():
        raise ParameterError(f"{name} must each be {domain}, got {first_offender(array, ~inside)}")


def require_unit_sum(shares: np.ndarray, name: str) -> None:
    """Raise unless the shares along the last axis sum to 1, up to rounding."""
    with np.errstate(over="ignore"):
        total = shares.sum(-1, dtype=float)
    wrong = abs(total - 1.0) > SUM_TOLERANCE * (10 if shares.dtype == np.float32 else 1)
    if wrong.any():
        raise ParameterError(f"{name} must sum to 1, got a sum of {first_offender(total, wrong)}")


def require_level(level: float) -> None:
    if not 0 < level < 1:
        raise ValueError(f"level must lie strictly between 0 and 1, got {level!r}")


def parameters_of(function: Callable[..., Any]) -> Mapping[str, inspect.Parameter]:
    """A function's parameters, even if its annotations name what only a type checker imports."""
    return inspect.signature(function, annotation_format=Format.FORWARDREF).parameters
