"""From data to a fitted law, with standard errors. See docs/fitting.md."""

from distributions.fitting.estimate import ConvergenceError
from distributions.fitting.front import fit
from distributions.fitting.observations import Intervals
from distributions.fitting.result import FitResult

__all__ = ["ConvergenceError", "FitResult", "Intervals", "fit"]
