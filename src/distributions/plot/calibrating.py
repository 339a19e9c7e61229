"""Set the share of the data below each value against the model's probability of it."""

import math
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.law import Law
from distributions._core.streams import Seed
from distributions.gof import ks_critical_value, pit
from distributions.gof.runner import Runner
from distributions.gof.simulation import Distance, Simulation, monte_carlo
from distributions.gof.statistics import ks_distance
from distributions.laws.uniform import Uniform
from distributions.plot.canvas import (
    GREY,
    Axes,
    axes_for,
    enlist,
    finish,
    next_style,
    percent,
    shade,
)
from distributions.plot.subjects import Data, Model, data_of, required_model

# These leave the band's width uncertain by about 1.5% and 3%.
REPLICATES, SLOW_REPLICATES = 999, 299
MOST_SIMULATED = 1000  # values in a simulated sample: by then the law of sqrt(n) D has settled


def calibration(
    x: Any,
    model: Any = None,
    *,
    level: float | None = 0.95,
    difference: bool = False,
    rng: Seed = 0,
    weights: ArrayLike | None = None,
    na_rm: bool = False,
    ax: Axes | None = None,
    label: str | None = None,
    color: Any = None,
) -> Axes:
    """Draw the ecdf of the model's cdf at the data, which follows the diagonal if it is right.

    The band is the KS test's at 1 - `level`. For a fit to these data it allows for the estimation,
    by a simulation that `rng` seeds. `difference` subtracts the diagonal, which shows more of a
    large sample. An atom's share is spread evenly over its jump. A law may have one set of
    parameters for each value, as in a regression.

    >>> from distributions import Gamma, plot
    >>> plot.calibration([1, 2, 3, 5, 20], Gamma(1.05, 0.17)).get_ylabel()
    'Share of the data'
    """
    band_name = None if level is None else percent(level)
    if isinstance(model, Law) and model.batch_shape and weights is None:
        x, model = pit(x, model, rng=rng, na_rm=na_rm), Uniform()
    data, against = data_of(x, weights, na_rm), required_model(x, model)
    values, below, up_to = data.steps()
    jumps = np.column_stack([against.law.cdf_below(values), against.law.cdf(values)])
    across, up = (np.r_[0, ends.ravel(), 1] for ends in (jumps, np.column_stack([below, up_to])))
    band = None if level is None else _half_width(data, against, level, rng)
    ax, tilt = axes_for(ax), float(bool(difference))
    (path,) = ax.plot(across, up - tilt * across, zorder=3, **next_style(ax, "data", color))
    enlist(path, label, "data")
    ax.plot([0, 1], [0, 1 - tilt], color=GREY, linewidth=1)
    if band is not None:
        distance, basis = band
        corners = np.sort([0, distance, 1 - distance, 1])
        low, high = np.clip([corners - distance, corners + distance], 0, 1) - tilt * corners
        shade(ax, corners, low, high, f"{band_name} band{basis}")
    if difference:
        ax.set_ymargin(0.15)
    height = "Share of the data" + " less that probability" * bool(difference)
    return finish(ax, "Probability under the model", height, "upper left")


def _half_width(data: Data, model: Model, level: float, rng: Seed) -> tuple[float, str]:
    """The KS test's critical distance, and what the legend says of it."""
    n, fit = data.count(), model.fit
    if fit is None:
        return ks_critical_value(n, level), ""
    if fit.irreproducible or fit.data.censored is not None or not _is_same(data, data_of(fit)):
        return ks_critical_value(n, level), ", taking the fit as known"
    replicator = fit.replicator()
    replicator.n = size = _size_to_simulate(data)
    measure = Distance(partial(ks_distance, alternative="two-sided"))
    replicates = REPLICATES if replicator.is_vectorised else SLOW_REPLICATES
    runner = Runner(max(replicates, math.ceil(10 / (1 - level))), rng, None, None)
    found = monte_carlo(Simulation(replicator.law, size, measure, replicator), 0.0, runner)
    distance = float(np.quantile(found["simulated"], level, method="weibull"))
    return distance * math.sqrt(size / n), ", allowing for the estimation"


def _size_to_simulate(data: Data) -> int:
    """Enough values that many differ from the median, even where most are zeros."""
    n = data.count()
    others = data.weights[data.values != data.ranked(np.array(n // 2))].sum()
    return min(n, max(MOST_SIMULATED, math.ceil(200 * n / max(others, 1))))


def _is_same(first: Data, second: Data) -> bool:
    return all(np.array_equal(*pair) for pair in zip(first.steps(), second.steps()))
