"""What a user may pass as the model, and where data fall under it."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from distributions._core.law import Law
from distributions._numeric.tails import OneTail
from distributions.gof.cdf_function import CdfFunction
from distributions.gof.rounding import Rounded

type Model = Law | CdfFunction | Rounded


def is_fit(model: Any) -> bool:
    return hasattr(type(model), "observed_law")


def as_law(model: Any, params: Mapping[str, Any] | None = None, x: np.ndarray | None = None) -> Any:
    """The law of the data under a law, a fit, or a p function with its parameters.

    A function is checked at x, where that is given.
    """
    if isinstance(model, type):
        name = model.__name__
        raise TypeError(f"{name} is a family, not a law: pass {name}(...) or fit({name}, x)")
    if is_fit(model):
        model = model.observed_law
    elif getattr(model, "__name__", "") == "cdf" and isinstance(getattr(model, "__self__", 0), Law):
        model = model.__self__
    if isinstance(model, Law):
        if params:
            raise TypeError(f"unexpected {', '.join(params)}: only a p function takes parameters")
        if model.batch_shape:
            raise ValueError(f"the model must be one law, but its shape is {model.batch_shape}")
        return model
    function = getattr(model, "cdf", model)
    if not callable(function) or hasattr(model, "marginal"):
        wanted = "a law for one number, a fit of one, or a p function such as pnorm"
        raise TypeError(f"the model must be {wanted}, not {type(model).__name__}")
    law = CdfFunction(function, params or {})
    if x is not None:
        law.check(x)
    return law


def log_odds(law: Model, x: np.ndarray, *, below: bool = False) -> np.ndarray:
    """log(F / (1 - F)), which keeps the digits of both tails. F is P(X <= x), or P(X < x)."""
    cdf = law.cdf_below if below else law.cdf
    log_lower = cdf(x, log_p=True)
    with np.errstate(divide="ignore"):
        odds = OneTail(log_lower, False, True).log_odds
    underflows = log_lower > -1e-300
    if underflows.any():
        odds = np.where(underflows, -cdf(x, lower_tail=False, log_p=True), odds)
    return odds


def on_atoms(law: Model, x: np.ndarray) -> np.ndarray:
    """Whether each x may have mass of its own."""
    if law.discrete:
        return np.ones(x.shape, bool)
    # A continuous law that defines no mass has an atom only where its support is one point.
    is_plain = isinstance(law, Law) and type(law)._mass is Law._mass
    if is_plain and np.all(np.less(*law.support())):  # type: ignore[union-attr]
        return np.zeros(x.shape, bool)
    return law.mass(x) > 0


def odds_around(law: Model, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The log odds just below x and at x. They are one object if no x is an atom."""
    at = log_odds(law, x)
    if not on_atoms(law, x).any():
        return at, at
    return np.minimum(log_odds(law, x, below=True), at), at
