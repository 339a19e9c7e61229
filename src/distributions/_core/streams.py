"""The random generator behind every draw."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

if TYPE_CHECKING:
    Seed: TypeAlias = int | np.random.Generator | np.random.SeedSequence | None
else:
    Seed = Any  # naming numpy.random here would import it

# Keyed by process, so that a forked worker starts a stream of its own.
_default: dict[int, np.random.Generator] = {}


def set_seed(seed: Seed) -> None:
    """Seed the generator that this process uses when `rng` is None, as R's `set.seed` does.

    >>> from distributions import rnorm
    >>> set_seed(1); first = rnorm(3)
    >>> set_seed(1); bool((rnorm(3) == first).all())
    True
    """
    _default[os.getpid()] = _seeded(seed)


def generator(rng: Seed) -> np.random.Generator:
    """The generator that an `rng` argument stands for."""
    if rng is not None:
        return rng if type(rng) is np.random.Generator else _seeded(rng)
    process = os.getpid()
    return _default.get(process) or _default.setdefault(process, np.random.default_rng())


def _seeded(seed: Seed) -> np.random.Generator:
    try:
        return np.random.default_rng(seed)
    except (TypeError, ValueError) as error:
        wanted = "a seed must be a whole number of at least 0 or a numpy Generator"
        raise type(error)(f"{wanted}, got {seed!r}") from None


def open_uniform(rng: np.random.Generator, n: int) -> np.ndarray:
    """Uniform draws that are never 0 or 1, for inversion."""
    u = rng.random(n)
    return u.clip(2.0**-54, 1.0, u)
