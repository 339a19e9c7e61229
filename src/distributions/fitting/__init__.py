"""From data to a fitted law, with standard errors. See docs/fitting.md."""

from distributions.fitting.by_name import fitdistr
from distributions.fitting.crp import fit_crp
from distributions.fitting.estimate import ConvergenceError
from distributions.fitting.front import fit
from distributions.fitting.observations import Intervals
from distributions.fitting.ranking import compare
from distributions.fitting.result import FitResult
from distributions.fitting.study import check_estimator
from distributions.fitting.tail import fit_tail

__all__ = [
    "ConvergenceError",
    "FitResult",
    "Intervals",
    "check_estimator",
    "compare",
    "fit",
    "fit_crp",
    "fit_tail",
    "fitdistr",
]
