"""The random generator behind every draw."""

import os

import numpy as np

from distributions._numeric.elementary import Real

type Seed = int | np.random.Generator | np.random.SeedSequence | None

LEAST_UNIFORM = 2.0**-54  # stands in for a uniform draw of 0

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


def uniforms(rng: np.random.Generator, n: int) -> Real:
    """n draws in (0, 1), or a float if n is 1, which kernels work on faster."""
    return max(rng.random(), LEAST_UNIFORM) if n == 1 else open_uniform(rng, n)


def exponentials(rng: np.random.Generator, n: int) -> Real:
    """n standard exponential draws, or a float if n is 1."""
    return rng.standard_exponential(None if n == 1 else n)


def open_uniform(rng: np.random.Generator, n: int) -> np.ndarray:
    """Uniform draws that are never 0 or 1, as an array."""
    u = rng.random(n)
    return u if n > 1000 and u.min() > 0 else np.maximum(u, LEAST_UNIFORM, out=u)
