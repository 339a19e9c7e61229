"""Gaussian processes: random functions, and the solvers behind them."""

from distributions.processes.gaussian.process import GaussianProcess

__all__ = ["GaussianProcess"]
