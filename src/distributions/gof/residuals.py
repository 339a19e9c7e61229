"""Data on the uniform and the normal scale of their model."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.inputs import common_shape, is_masked
from distributions._core.law import Law
from distributions._core.streams import Seed, generator, open_uniform
from distributions._numeric.tails import LogOdds
from distributions.empirical.sample import as_column, as_sample
from distributions.gof.models import as_law, odds_around
from distributions.gof.rounding import as_rounded
from distributions.laws.normal import Normal


def pit(
    x: ArrayLike,
    model: Any,
    *,
    rng: Seed = None,
    randomize: bool = True,
    na_rm: bool = False,
    **params: Any,
) -> np.ndarray:
    """The probability integral transform F(x), which is uniform if the model is right.

    At an atom it is drawn uniformly between P(X < x) and P(X <= x), or is their midpoint
    without `randomize`. The model is a law, a fit, or a p function with its parameters. A law
    may have one set of parameters for each value, as in a regression.

    >>> from distributions import Binomial
    >>> pit([0, 1, 2], Binomial(2, 0.5), randomize=False)
    array([0.125, 0.5  , 0.875])
    """
    odds = _transformed(x, model, params, rng, randomize, na_rm)
    with np.errstate(over="ignore"):
        return LogOdds(odds).lower


def quantile_residuals(
    x: ArrayLike,
    model: Any,
    *,
    rng: Seed = None,
    randomize: bool = True,
    na_rm: bool = False,
    **params: Any,
) -> np.ndarray:
    """qnorm(pit(x)): standard normal if the model is right (Dunn and Smyth 1996).

    The arguments are those of `pit`. Residuals stay finite where F(x) rounds to 0 or 1.

    >>> from distributions import Normal
    >>> quantile_residuals([8, 10, 110], Normal(10, 2))
    array([-1.,  0., 50.])
    """
    odds = _transformed(x, model, params, rng, randomize, na_rm)
    distance = Normal().ppf(LogOdds(-abs(odds)).log_lower, log_p=True)
    return np.copysign(distance, odds)


def _transformed(
    x: Any, model: Any, params: dict[str, Any], rng: Seed, randomize: bool, na_rm: bool
) -> np.ndarray:
    """The transform, as log odds."""
    values, stream = as_sample(x, na_rm=na_rm), generator(rng)
    if isinstance(model, Law) and model.batch_shape and not params:
        column = as_column(x, "x")
        if common_shape(x=column.shape, model=model.batch_shape) != column.shape:
            raise ValueError(f"a model of shape {model.batch_shape} does not pair up with x")
        below, at = odds_around(*as_rounded(model, column))
        if na_rm or is_masked(x):
            below, at = below[column == column], at[column == column]
    else:
        below, at = odds_around(*as_rounded(as_law(model, params, values), values))
    if below is at:
        return at
    share = open_uniform(stream, at.size) if randomize else 0.5
    start, end = LogOdds(below), LogOdds(at)
    lower = np.logaddexp(np.log1p(-share) + start.log_lower, np.log(share) + end.log_lower)
    upper = np.logaddexp(np.log1p(-share) + start.log_upper, np.log(share) + end.log_upper)
    return np.where(below < at, lower - upper, at)
