"""Four views of a fit in one figure."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.streams import Seed
from distributions.plot.calibrating import calibration
from distributions.plot.canvas import as_text, axes_for, new_figure, percent
from distributions.plot.cumulative import ecdf
from distributions.plot.quantiles import qq
from distributions.plot.samples import hist
from distributions.plot.subjects import data_of, required_model


def diagnose(
    x: Any,
    model: Any = None,
    *,
    level: float | None = 0.95,
    rng: Seed = 0,
    weights: ArrayLike | None = None,
    na_rm: bool = False,
    ax: Any = None,
) -> Any:
    """Draw the histogram, cdf, QQ and calibration plots of a fit, or of data and a law.

    `ax` is four axes. Returns the figure that holds them.

    >>> from distributions import Gamma, fit, plot
    >>> figure = plot.diagnose(fit(Gamma, [1, 2, 3, 5, 20]))
    >>> [panel.get_title() for panel in figure.axes]
    ['Density', 'Distribution function', 'Quantiles', 'Calibration']
    """
    against = required_model(x, model)
    data_of(x, weights, na_rm).count()  # bad input raises before there is a figure
    if level is not None:
        percent(level)
    panels = np.ravel(new_figure(2, 2, (9.6, 7.2)) if ax is None else np.array(ax, object))
    if panels.size != 4:
        raise ValueError(f"ax must be four axes, got {panels.size}")
    first, second, third, fourth = map(axes_for, panels)
    model = against.fit or against.law
    shared: dict[str, Any] = {"weights": weights, "na_rm": na_rm}
    hist(x, {"Model": model}, ax=first, label="Data", **shared).set_title("Density")
    ecdf(x, {"Model": model}, ax=second, label="Data", **shared).set_title("Distribution function")
    qq(x, model, level=level, ax=third, **shared).set_title("Quantiles")
    third.set_xlabel("Quantiles of the model")
    calibration(x, model, level=level, difference=True, rng=rng, ax=fourth, **shared)
    fourth.set_title("Calibration")
    if ax is None:
        as_text(first.figure.suptitle(against.label))
    return first.figure
