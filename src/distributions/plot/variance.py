"""Draw a Tweedie law's variance against its mean."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.inputs import is_masked
from distributions.empirical.sample import as_column, as_sample, one_column
from distributions.laws.tweedie import Tweedie
from distributions.plot.canvas import Axes, axes_for, enlist, finish, next_style
from distributions.plot.subjects import models_of


def variance_power(
    model: Any,
    x: ArrayLike | None = None,
    by: ArrayLike | None = None,
    *,
    na_rm: bool = False,
    ax: Axes | None = None,
) -> Axes:
    """Draw variance = phi * mean^power on log scales, where it is a line of slope `power`.

    The model is a Tweedie law, its fit, or a list or dict of them. Given data x and each row's
    group `by`, it adds the mean and variance of every group in which both are positive.

    >>> from distributions import Tweedie, plot
    >>> plot.variance_power(Tweedie(3, 1.5, 1.6)).get_ylabel()
    'Variance'
    """
    models = models_of(model)
    if not models or not all(isinstance(law, Tweedie) and law.mu > 0 for law, *_ in models):
        raise TypeError("the model must be a Tweedie law with a positive mean, or the fit of one")
    if (x is None) != (by is None):
        raise TypeError("x and by go together: the data, and the group of each row")
    if x is None:
        centres = np.array([law.mu for law, *_ in models])
        ends = np.array([centres.min() / 10, centres.max() * 10])
    else:
        means, variances = _group_moments(x, by, na_rm)
        ends = np.array([means.min() / 1.5, means.max() * 1.5])
    ax = axes_for(ax)
    if x is not None:
        (points,) = ax.loglog(means, variances, "o", markersize=4, **next_style(ax, "data"))
        enlist(points, "Groups", "data")
    for law, label, _ in models:
        (line,) = ax.loglog(ends, law.replace(mu=ends).var(), **next_style(ax, "model"))
        enlist(line, label, "model")
    return finish(ax, "Mean", "Variance", "upper left")


def _group_moments(x: Any, by: Any, na_rm: bool) -> tuple[np.ndarray, np.ndarray]:
    as_sample(x, na_rm=na_rm)
    values, groups = as_column(x, "x"), one_column(np.asarray(by), "by")
    if groups.size != values.size:
        raise ValueError(f"by must pair up with x: {groups.size} groups for {values.size} rows")
    kept = values == values
    if is_masked(by):
        kept &= ~np.ma.getmaskarray(by).reshape(-1)
    values, which = values[kept], np.unique(groups[kept], return_inverse=True)[1]
    sizes = np.bincount(which)
    means = np.bincount(which, values) / sizes
    variances = np.bincount(which, (values - means[which]) ** 2) / np.maximum(sizes - 1, 1)
    shown = (means > 0) & (variances > 0)
    if not shown.any():
        raise ValueError("no group has a positive mean and variance")
    return means[shown], variances[shown]
