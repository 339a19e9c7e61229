"""Draws of mean zero, each by the cheapest exact method."""

from __future__ import annotations

import numpy as np

from distributions.kernels import Kernel
from distributions.processes.gaussian.factors import (
    lower_covariance,
    pivoted_root,
    prior_scale,
    require_dense,
)
from distributions.processes.gaussian.solver import Solver


def prior_draws(kernel: Kernel, z: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Draws at distinct points, of shape (count, m)."""
    require_dense(len(z) ** 2, len(z))
    root = pivoted_root(lower_covariance(kernel, z), prior_scale(kernel, z))
    return rng.standard_normal((count, len(root))) @ root


def posterior_draws(
    solver: Solver, z: np.ndarray, count: int, rng: np.random.Generator
) -> np.ndarray:
    root = pivoted_root(solver.lower_covariance(z), prior_scale(solver.kernel, z))
    return solver.mean(z) + rng.standard_normal((count, len(root))) @ root
