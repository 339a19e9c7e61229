"""Fit a Gaussian process by maximising its marginal likelihood."""

from distributions.fitting.gaussian.front import fit_gp

__all__ = ["fit_gp"]
