"""Probability laws with R's d/p/q/r conventions: exact, fast, in pure Python.

>>> from distributions import Gamma, qgamma
>>> Gamma(shape=2.5, scale=2).ppf(0.95) == qgamma(0.95, 2.5, scale=2)
True
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.2.0"

if TYPE_CHECKING:
    from distributions._core.public import *
    from distributions.empirical import *
    from distributions.fitting import *
    from distributions.fitting.gaussian import *
    from distributions.gof import *
    from distributions.laws import *
    from distributions.processes import *
    from distributions.processes.gaussian import *
else:
    # Each part loads when one of its names is first used. Later parts build on earlier ones.
    _PARTS = (
        "_core.public",
        "laws",
        "empirical",
        "processes",
        "fitting",
        "gof",
        "processes.gaussian",
        "fitting.gaussian",
    )
    _SUBMODULES = ("extend", "kernels", "plot", "validate")

    def __getattr__(name: str) -> Any:
        if name in _SUBMODULES:
            return import_module(f"{__name__}.{name}")
        parts = (import_module(f"{__name__}.{part}") for part in _PARTS)
        if name == "__all__":
            return [public for part in parts for public in part.__all__]
        for part in () if name.startswith("_") else parts:
            if name in part.__all__:
                return globals().setdefault(name, getattr(part, name))
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__getattr__("__all__"), *_SUBMODULES, "__version__"]
