"""What every estimator returns, and the error that it raises instead."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np


class ConvergenceError(ValueError, RuntimeError):
    """No estimate exists, or none was found. The message says which parameters are at fault.

    >>> from distributions import Binomial, fit
    >>> fit(Binomial, [0, 0, 1, 9, 14])
    Traceback (most recent call last):
    distributions.fitting.estimate.ConvergenceError: ...keeps improving as size goes to inf...
    """

    def __init__(self, message: str, reached: float = -math.inf) -> None:
        super().__init__(message)
        self.reached = reached  # the highest log-likelihood seen, where that is bounded


class JTest(NamedTuple):
    """Hansen's test that the conditions beyond those needed for the estimate hold too."""

    statistic: float
    df: int
    p_value: float


class Estimate(NamedTuple):
    """Estimates by name, with standard errors in the same order.

    The covariance is kept as errors and correlations, since squares overflow in extreme units.
    A parameter on a boundary has an error of NaN, and the others' errors treat it as known.
    """

    params: dict[str, Any]
    se: Sequence[Any]
    loglik: Any = None
    correlation: Any = None  # a matrix; None if the estimates are uncorrelated
    at_boundary: tuple[str, ...] = ()
    at_edge: tuple[str, ...] = ()  # those of them that are an end of the support, set by the data
    selected: tuple[str, ...] = ()  # chosen by a rule that gives no error, as fit_tail's xmin
    is_rough: bool = False  # the likelihood has kinks, so the errors come from a wide secant
    j_test: JTest | None = None
    other_peaks: tuple[Any, ...] = ()  # the estimates at other local maxima that were found

    @classmethod
    def from_covariance(
        cls,
        params: Mapping[str, float],
        cov: np.ndarray,
        loglik: float | None = None,
        at_boundary: Sequence[str] = (),
        stretch: np.ndarray | float = 1.0,
    ) -> Estimate:
        """From the covariance of the parameters not on a boundary, each divided by `stretch`."""
        inside = [i for i, name in enumerate(params) if name not in at_boundary]
        se, correlation = np.full(len(params), math.nan), np.eye(len(params))
        with np.errstate(all="ignore"):
            spread = np.sqrt(np.diagonal(cov))
            se[inside] = spread * abs(stretch)
            signed = spread * np.sign(stretch)
            correlation[np.ix_(inside, inside)] = np.nan_to_num(cov / signed / signed[:, None])
        return cls(dict(params), se.tolist(), loglik, correlation, tuple(at_boundary))

    def covariance(self) -> np.ndarray:
        """The covariance matrix, with NaN in the rows and columns of boundary parameters."""
        se = np.array(self.se, float)
        correlation = np.eye(se.size) if self.correlation is None else np.array(self.correlation)
        with np.errstate(all="ignore"):
            return np.outer(se, se) * correlation

    def with_boundary(
        self, name: str, value: float, order: Sequence[str], *, edge: bool = False
    ) -> Estimate:
        """This estimate, joined by a parameter that sits on a boundary."""
        names = [other for other in order if other == name or other in self.params]
        place, values = names.index(name), {**self.params, name: value}
        correlation = np.eye(len(names))
        if self.correlation is not None:
            others = [i for i in range(len(names)) if i != place]
            correlation[np.ix_(others, others)] = self.correlation
        return Estimate(
            {other: values[other] for other in names},
            [*self.se[:place], math.nan, *self.se[place:]],
            self.loglik,
            correlation,
            (*self.at_boundary, name),
            (*self.at_edge, name) if edge else self.at_edge,
        )
