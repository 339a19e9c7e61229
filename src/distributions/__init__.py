"""Probability laws with R's d/p/q/r conventions: exact, fast, in pure Python."""

import importlib
import pathlib
from typing import Any

from distributions._core.continuous import ClosedFormLaw, ContinuousLaw
from distributions._core.count import CountLaw
from distributions._core.law import DiscreteLaw, Law
from distributions._core.streams import set_seed
from distributions.laws.beta import Beta, dbeta, pbeta, qbeta, rbeta
from distributions.laws.binomial import Binomial, dbinom, pbinom, qbinom, rbinom
from distributions.laws.chi_squared import ChiSquared, dchisq, pchisq, qchisq, rchisq
from distributions.laws.gamma import Gamma, dgamma, pgamma, qgamma, rgamma
from distributions.laws.normal import Normal, dnorm, pnorm, qnorm, rnorm
from distributions.laws.pareto import Pareto, dpareto, ppareto, qpareto, rpareto
from distributions.laws.poisson import Poisson, dpois, ppois, qpois, rpois
from distributions.laws.student_t import StudentT, dt, pt, qt, rt
from distributions.laws.uniform import Uniform, dunif, punif, qunif, runif

_PARTS = (
    "laws", "laws.noncentral", "laws.tweedie", "laws.discrete", "laws.truncated", "processes",
    "processes.gaussian", "empirical", "fitting", "fitting.gaussian", "gof",
)  # fmt: skip


def __getattr__(name: str) -> Any:
    """Load the part of the package that exports this name."""
    for part in () if name.startswith("_") else _PARTS:
        if pathlib.Path(__file__).parent.joinpath(*part.split(".")).exists() or (
            pathlib.Path(__file__).parent.joinpath(*part.split(".")).with_suffix(".py").exists()
        ):
            module = importlib.import_module(f"distributions.{part}")
            if name in getattr(module, "__all__", ()):
                globals()[name] = getattr(module, name)
                return globals()[name]
    raise AttributeError(f"module 'distributions' has no attribute {name!r}")
