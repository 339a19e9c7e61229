"""`fit_gp`: check the input, find the maximum, and report it."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.checks import checked_number
from distributions._core.domains import COUNT, REAL, Domain
from distributions.empirical.sample import counted
from distributions.fitting.estimate import Estimate
from distributions.fitting.gaussian.marginal import FLOOR, ByName, Marginal
from distributions.fitting.gaussian.search import Summit, find_summit
from distributions.fitting.profile import Likelihood
from distributions.fitting.result import FitResult
from distributions.kernels import Kernel
from distributions.processes.gaussian.dense import Dense
from distributions.processes.gaussian.process import GaussianProcess, Mean
from distributions.processes.gaussian.readings import is_even

_WITH_LIMITS = Domain(0, math.inf, "[]")


@np.errstate(all="ignore")
def fit_gp(
    kernel: Kernel | Callable[..., ArrayLike],
    x: ArrayLike,
    y: ArrayLike,
    mean: Mean | None = None,
    noise: ArrayLike | None = None,
    *,
    restarts: int | None = None,
) -> FitResult:
    """Estimate a kernel's hyperparameters by maximum marginal likelihood.

    A `mean` or `noise` of None is estimated, as one constant; a kernel's `fixed` hyperparameters
    are left alone. The search starts from any values that the kernel was given, and from
    `restarts` more points scaled to the data: by default 8, falling to 2 for large problems.
    The result's `law` is the posterior, and `law.kernel` the fitted kernel.

    >>> from distributions.kernels import RBF
    >>> x = np.linspace(0, 10, 40)
    >>> y = np.sin(x) + np.random.default_rng(1).normal(0, 0.1, 40)
    >>> result = fit_gp(RBF(), x, y)
    >>> list(result.params)
    ['length', 'variance', 'noise', 'mean']
    >>> result.law.mean(at=np.pi / 2)
    1.0
    """
    prior = GaussianProcess(kernel, 0.0 if mean is None else mean)
    data = prior._new_readings(x, y, 1.0 if noise is None else noise, "x")
    n, centred = len(data.x), prior._centred(data)
    if n < 2 or not np.ptp(centred.y):
        found = f"all {n} values of y are equal" if n > 1 else f"it has {counted(n, 'observation')}"
        raise ValueError(f"fit_gp needs data that vary about the mean, but {found}")
    if restarts is None:
        restarts = 8 if n <= 200 else 4 if n <= 1000 else 2
    restarts = round(checked_number(restarts, "restarts", COUNT))
    centre = float(data.y.mean()) if mean is None else 0.0
    centred = centred._replace(y=centred.y - centre)
    marginal = Marginal(prior.kernel, centred, fit_noise=noise is None, fit_mean=mean is None)
    marginal.solver(np.zeros(len(marginal.unknowns)))  # a faulty kernel or a huge problem raises
    summit, by_name = find_summit(marginal, restarts), ByName(marginal, centre)

    params, fitted = by_name.params(summit.point), marginal.model(summit.point)[0]
    prior = GaussianProcess(fitted, params.get("mean", mean))  # type: ignore[arg-type]
    posterior = prior.condition(data.x, data.y[0], params.get("noise", data.noise))
    given = {"noise": float(data.noise[0]) if is_even(data.noise) else noise, **fitted.params}
    given["mean"] = prior.params["mean"]
    return FitResult(
        posterior,
        _estimate(by_name, summit),
        n=n,
        fixed={k: given[k] for k in (*fitted.params, "noise", "mean") if k not in params},
        likelihood=_likelihood(by_name, summit),
        name="Gaussian process",
        notes=_notes(marginal, summit),
    )


def _estimate(by_name: ByName, summit: Summit) -> Estimate:
    inside = ~summit.at_limit
    return Estimate.from_covariance(
        by_name.params(summit.point),
        summit.covariance[np.ix_(inside, inside)],
        summit.value - by_name.change_of_units,
        [name for name, limit in zip(by_name.names, summit.at_limit) if limit],
        by_name.stretches(summit.point)[inside],
    )


def _likelihood(by_name: ByName, summit: Summit) -> Likelihood:
    marginal = by_name.marginal
    domains = {
        each.name: REAL if each.kind == "mean" else _WITH_LIMITS for each in marginal.unknowns
    }
    inside = by_name.params(np.where(summit.point < 0, -3.0, 1.0))
    return Likelihood(
        by_name.value, domains, marginal.n, with_gradient=by_name.with_gradient, inside=inside
    )


def _notes(marginal: Marginal, summit: Summit) -> list[str]:
    notes = []
    level: Any = np.isnan(summit.covariance.diagonal()) & ~summit.at_limit
    if level.any():
        names = " and ".join(each.name for each, flat in zip(marginal.unknowns, level) if flat)
        notes.append(f"The data do not determine {names}: other values fit as well.")
    solver = marginal.solver(summit.point)
    if isinstance(solver, Dense) and np.any(solver.nugget) and solver.rounding() * FLOOR > 1e-4:
        notes.append(
            "The kernel's matrix is nearly singular, so the likelihood was given noise of "
            f"{FLOOR * marginal.n:.1g} times the prior variance."
        )
    return notes
