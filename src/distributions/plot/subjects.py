"""The data and the models that users pass to a plot."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from distributions._core.inputs import as_shape
from distributions._core.law import Law
from distributions.empirical.cumulative import Ecdf
from distributions.empirical.sample import as_weighted_sample, in_order
from distributions.gof.models import as_law, is_fit

LONGEST_NAME = 60  # beyond this a legend leaves out the parameters
MOST_DRAWS = 1000
MOST_POINTS = 4000  # a longer sample is drawn at this many of its ranks


class Data(NamedTuple):
    """Rising values, their weights (1 unless given), and a name for their axis."""

    values: np.ndarray
    weights: np.ndarray
    name: str

    def count(self) -> int:
        """The number of observations, for a plot that needs their ranks."""
        if (self.weights != np.rint(self.weights)).any():
            raise ValueError("this plot ranks the observations, so weights must be whole counts")
        return int(self.weights.sum())

    def ranked(self, ranks: np.ndarray) -> np.ndarray:
        """The observations of these ranks, counted from 0."""
        return self.values[np.cumsum(self.weights).searchsorted(ranks, "right")]

    def steps(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Enough distinct values to draw, and the shares of the data below and up to each."""
        shares = np.append(0.0, np.cumsum(self.weights))
        shares /= shares[-1]
        if self.values.size > MOST_POINTS:
            heavy = shares[1:].searchsorted(np.linspace(0, 1, MOST_POINTS // 2))
            shown = np.unique(self.values[np.append(thinned(self.values.size), heavy)])
        else:
            shown = np.unique(self.values)
        before, after = (self.values.searchsorted(shown, side) for side in ("left", "right"))  # type: ignore[call-overload]
        return shown, shares[before], shares[after]


class Model(NamedTuple):
    """A law, its name in a legend, and the fit that it came from, if any."""

    law: Law
    label: str
    fit: Any = None


def thinned(n: int) -> np.ndarray:
    """Ranks from 0 to n - 1 that look like all of them: every one near the ends, fewer between."""
    if n <= MOST_POINTS:
        return np.arange(n)
    outer = np.append(np.arange(300), np.geomspace(300, n / 2, 700)).astype(np.int64)
    even = np.linspace(0, n - 1, MOST_POINTS // 2).astype(np.int64)
    return np.unique(np.concatenate([outer, even, n - 1 - outer]))


def data_of(x: Any, weights: Any = None, na_rm: bool = False, name: str = "x") -> Data:
    """The data in a column, a fit, or what `ecdf` returned."""
    own_name = getattr(x, "name", None) if not is_fit(x) else None
    if weights is not None and (is_fit(x) or isinstance(x, Ecdf)):
        raise TypeError("weights go with a column of data; a fit or an ecdf has its own")
    if is_fit(x):
        if x.data is None:
            raise TypeError(f"a {x.name} fit holds no column of data; draw its `law` instead")
        if x.data.censored is not None:
            raise ValueError(
                "this fit's data are censored or binned, so they have no places on an axis;"
                " draw the model alone with plot.curve"
            )
        x, weights = x.data.exact.values, x.data.exact.weights
    elif isinstance(x, Ecdf):
        x, weights = x.values, x._weights  # counts, unless it was given weights
    values, weights = in_order(*as_weighted_sample(x, weights, name, na_rm=na_rm))
    weights = np.ones(values.size) if weights is None else weights
    return Data(values, weights, own_name if isinstance(own_name, str) and own_name else name)


def model_of(given: Any, label: object = None) -> Model:
    """A law or a fit."""
    law = as_law(given) if isinstance(given, Law | type) or is_fit(given) else None
    if not isinstance(law, Law):
        raise TypeError(f"the model must be a law or the fit of one, not {type(given).__name__}")
    fit = given if is_fit(given) else None
    return Model(law, short_name(fit.law if fit else law) if label is None else str(label), fit)


def models_of(given: Any, x: Any = None) -> list[Model]:
    """One model, a list of them, or a dict of them by label. Given none, x if that is a fit."""
    if given is None:
        return [model_of(x)] if is_fit(x) else []
    if isinstance(given, Mapping):
        return [model_of(model, label) for label, model in given.items()]
    return [model_of(model) for model in (given if isinstance(given, list | tuple) else [given])]


def required_model(x: Any, model: Any) -> Model:
    """The model given, or x if that is a fit."""
    if model is None and not is_fit(x):
        raise TypeError("this plot needs a model: pass a fit, or data and a law")
    return model_of(x if model is None else model)


def process_of(given: Any, kind: type) -> Any:
    """A process of this kind, or the one in a fit."""
    process = given.law if is_fit(given) else given
    if not isinstance(process, kind):
        raise TypeError(f"this plot draws a {kind.__name__}, not {type(process).__name__}")
    return process


def draw_count(draws: Any) -> int:
    count, *more = as_shape(draws, "draws") or (0,)
    if more or count > MOST_DRAWS:
        raise ValueError(f"draws must be one count of at most {MOST_DRAWS}, got {draws!r}")
    return count


def short_name(model: Any) -> str:
    """A law or a process, with its numbers to three figures."""
    return call_text(type(model).__name__, model.params)


def call_text(name: str, params: Mapping[str, Any]) -> str:
    shown = [
        short_name(value) if isinstance(value, Law) else f"{key}={_rounded(value)}"
        for key, value in params.items()
        if isinstance(value, Law | int | float) and (key, value) != ("discount", 0)
    ]
    text = f"{name}({', '.join(shown)})"
    return text if shown and len(text) <= LONGEST_NAME else name


def _rounded(value: float) -> str:
    if isinstance(value, bool):
        return str(value)
    return f"{value:.0f}" if 100 <= abs(value) < 1e7 else f"{value:.3g}"
