"""Draw a law, or any d, p or q function."""

import inspect
import math
import sys
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

import distributions
from distributions._core.inputs import as_real
from distributions._core.law import Law
from distributions.fitting.density import Density as FittedDensity
from distributions.gof.models import is_fit
from distributions.plot import laws
from distributions.plot.canvas import Axes, axes_for, enlist, finish, next_style
from distributions.plot.subjects import Model, call_text, data_of, model_of, models_of

MOST_MEMBERS = 100
_KINDS = {"d": "pdf", "p": "cdf", "q": "ppf"}
_METHODS: dict[str, tuple[str, dict[str, bool]]] = {
    "pdf": ("pdf", {}),
    "pmf": ("pdf", {}),
    "logpdf": ("pdf", {"log": True}),
    "logpmf": ("pdf", {"log": True}),
    "cdf": ("cdf", {}),
    "sf": ("cdf", {"lower_tail": False}),
    "logcdf": ("cdf", {"log_p": True}),
    "logsf": ("cdf", {"lower_tail": False, "log_p": True}),
    "ppf": ("ppf", {}),
    "isf": ("ppf", {"lower_tail": False}),
}
_FLAGS = ("log", "lower_tail", "log_p")
# An R function of these laws is drawn through its class, which knows where the atoms are.
_WITH_ATOMS = {
    "pois": "Poisson",
    "binom": "Binomial",
    "nbinom": "NegativeBinomial",
    "geom": "Geometric",
    "hyper": "Hypergeometric",
    "tweedie": "Tweedie",
}


def curve(
    what: Any,
    from_: float | None = None,
    to: float | None = None,
    *,
    kind: str | None = None,
    ax: Axes | None = None,
    label: str | None = None,
    color: Any = None,
    **params: Any,
) -> Axes:
    """Draw a law, a fit, a list or dict of them, or a function of an array with its `params`.

    For a law, `kind` is "pdf" (the default), "cdf", "ppf" or one of scipy's spellings such as
    "sf". Atoms are spikes in a density, and jumps in a cdf. The range defaults to the body of the
    law, also for an R function, and otherwise to 0 to 1.

    >>> from distributions import Gamma, plot, ppois
    >>> plot.curve(Gamma(2.5)).get_ylabel()
    'Density'
    >>> plot.curve(ppois, lambda_=3, lower_tail=False).get_ylabel()
    'P(X > x)'
    """
    if isinstance(what, partial) and not what.args:
        what, params = what.func, {**what.keywords, **params}
    if is_fit(what) and isinstance(what.law, FittedDensity):
        seen = data_of(what).values
        from_, to = _range(from_, to, lambda: (seen[0], seen[-1]))
        label = call_text(what.name, what.params) if label is None else label
        what = what.law.pdf
    name = getattr(what, "__name__", "")
    if isinstance(what, Law) and what.batch_shape:
        models = models_of(_members(what))
    elif isinstance(what, Law | Mapping | list | tuple | type) or is_fit(what):
        models = models_of(what)
    elif not callable(what):
        raise TypeError(f"curve draws a law, a fit or a function, not {type(what).__name__}")
    elif kind is not None:
        raise TypeError("kind goes with a law; a function is drawn as it is")
    elif isinstance(getattr(what, "__self__", None), Law) and name in _METHODS:
        models, kind = models_of(what.__self__), name
    elif _is_r_function(what) and name[1:] in _WITH_ATOMS:
        given = {key: params.pop(key) for key in list(params) if key not in _FLAGS}
        law = getattr(distributions, _WITH_ATOMS[name[1:]])(**given)
        models, kind = [model_of(law)], _KINDS[name[0]]
    else:
        return _function(what, params, from_, to, ax, label, color)
    if label is not None:
        models = [model._replace(label=label) for model in models]
    return _laws(models, kind or "pdf", params, from_, to, ax, color)


def _members(law: Law) -> list[Law]:
    """The laws of a batch, one by one."""
    if math.prod(law.batch_shape) > MOST_MEMBERS:
        raise ValueError(f"curve draws at most {MOST_MEMBERS} laws, got shape {law.batch_shape}")
    arrays = {
        name: np.broadcast_to(value, law.batch_shape)
        for name, value in law.params.items()
        if isinstance(value, np.ndarray)
    }
    places = np.ndindex(law.batch_shape)
    return [law.replace(**{name: array[i] for name, array in arrays.items()}) for i in places]


def _is_r_function(function: Any) -> bool:
    name = getattr(function, "__name__", "?")
    ours = str(getattr(function, "__module__", "")).startswith("distributions.laws")
    return ours and inspect.isfunction(function) and name[0] in _KINDS


def _laws(
    models: list[Model], kind: str, flags: Any, from_: Any, to: Any, ax: Axes | None, color: Any
) -> Axes:
    if kind not in _METHODS or not models:
        problem = f"kind must be one of {', '.join(_METHODS)}, got {kind!r}"
        raise ValueError(problem if models else "there are no laws to draw")
    kind, flags = _METHODS[kind][0], {**_METHODS[kind][1], **flags}
    functions = [partial(getattr(model.law, kind), **flags) for model in models]
    functions[0](np.empty(0))  # an unknown flag raises here, before anything is drawn

    def view() -> tuple[float, float]:
        lows, highs = zip(*[laws.law_view(model.law) for model in models])
        return min(lows), max(highs)

    low, high = _range(from_, to, partial(_probabilities, flags) if kind == "ppf" else view)
    ax = axes_for(ax)
    for (law, label, _), function in zip(models, functions):
        style = next_style(ax, "model", color)
        if kind == "pdf" and not flags.get("log"):
            laws.draw_density(ax, law, low, high, label, style)
            continue
        if kind == "cdf":
            x, y = laws.cdf_path(law, low, high, **flags)
        elif kind == "pdf" and law.discrete:
            x = laws.atoms_of(law, low, high)
            y, style = function(x), style | {"linestyle": "", "marker": "o", "markersize": 4}
        else:
            x = np.linspace(low, high, 2 * laws.POINTS)
            y = np.where(law.mass(x) > 0, np.nan, function(x)) if kind == "pdf" else function(x)
        enlist(ax.plot(x, y, **style)[0], label, "model")
    return finish(ax, *_axis_labels(kind, flags, all(model.law.discrete for model in models)))


def _function(
    function: Any, params: Any, from_: Any, to: Any, ax: Axes | None, label: Any, color: Any
) -> Axes:
    name = getattr(function, "__name__", type(function).__name__)
    kind, view = "", lambda: (0.0, 1.0)
    if _is_r_function(function):
        kind, view = _KINDS[name[0]], partial(_probabilities, params)
        if kind != "ppf":
            given = {key: value for key, value in params.items() if key not in _FLAGS}
            ppf = partial(getattr(sys.modules[function.__module__], "q" + name[1:]), **given)
            view = partial(laws.view_of, ppf)
    x = np.linspace(*_range(from_, to, view), 2 * laws.POINTS + 1)
    y = as_real(function(x, **params), f"the result of {name}")
    if np.shape(y) not in ((), x.shape):
        raise ValueError(f"{name} must give one value for each point, got shape {np.shape(y)}")
    ax = axes_for(ax)
    (line,) = ax.plot(x, np.broadcast_to(y, x.shape), **next_style(ax, "model", color))
    if label is None and name != "<lambda>":
        label = call_text(name, params)
    enlist(line, label, "model")
    return finish(ax, *_axis_labels(kind, params, discrete=False))


def _probabilities(flags: Mapping[str, Any]) -> tuple[float, float]:
    return (-7.0, -0.001) if flags.get("log_p") else (0.001, 0.999)


def _range(from_: Any, to: Any, view: Any) -> tuple[float, float]:
    """The ends given, and those of `view()` for the rest."""
    low, high = view() if from_ is None or to is None else (from_, to)
    low = low if from_ is None else as_real(from_, "from_")
    high = high if to is None else as_real(to, "to")
    if np.ndim(low) or np.ndim(high) or not 0 < high - low < np.inf:
        raise ValueError(f"from_ and to must be finite numbers that rise, got {low} and {high}")
    return low, high


def _axis_labels(kind: str, flags: Mapping[str, Any], discrete: bool) -> tuple[str, str]:
    tail = "P(X ≤ x)" if flags.get("lower_tail", True) else "P(X > x)"
    tail = f"log {tail}" if flags.get("log_p") else tail
    height = "Probability" if discrete else "Density"
    height = f"Log {height.lower()}" if flags.get("log") else height
    return {"pdf": ("x", height), "cdf": ("x", tail), "ppf": (tail, "x")}.get(kind, ("x", "f(x)"))
