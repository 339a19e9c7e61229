"""The Gaussian process: a prior over functions, or a posterior."""

import copy
import math
from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.checks import as_finite, checked_number
from distributions._core.domains import REAL
from distributions._core.inputs import Size, as_shape, warn
from distributions._core.limits import require_memory
from distributions._core.streams import Seed, generator
from distributions._numeric.elementary import Real
from distributions.kernels import Kernel
from distributions.kernels.custom import as_kernel
from distributions.kernels.points import as_points, as_points_like
from distributions.laws.normal import Normal
from distributions.processes.base import Process, as_asked
from distributions.processes.gaussian import factors
from distributions.processes.gaussian.dense import Dense
from distributions.processes.gaussian.draws import posterior_draws, prior_draws
from distributions.processes.gaussian.markov.solver import Markov, markov_model, suits_likelihood
from distributions.processes.gaussian.readings import (
    Readings,
    as_noise,
    as_values,
    without_repeats,
)
from distributions.processes.gaussian.solver import Solver

NOTABLE_MISS = 1e-3  # of the largest value: past this, jitter is not just absorbing rounding
AMPLE_NOISE = 1e-3  # of the prior variance: a dense likelihood then loses no digits

type Mean = float | Callable[[np.ndarray], ArrayLike]


def solver_for(kernel: Kernel, data: Readings) -> Solver:
    """The cheapest exact solver for this kernel and these readings."""
    return (Markov if markov_model(kernel, data.x) else Dense)(kernel, data)


def _likelihood_solver(kernel: Kernel, data: Readings) -> Solver:
    """The same, where nothing is to be predicted."""
    return (Markov if suits_likelihood(kernel, data, AMPLE_NOISE) else Dense)(kernel, data)


class GaussianProcess(Process):
    """A random function whose values at any points are jointly normal.

    `kernel` gives their covariance, and `mean` is a number or a function of the points. Points,
    `at`, have shape (n,) or (n, d). Every answer is about the latent function unless the call is
    given `noise`: a variance, one number or one per point.

    >>> from distributions.kernels import RBF
    >>> post = GaussianProcess(RBF(length=1)).condition([0, 1], [1, 2], noise=0.04)
    >>> post.mean(at=0.5), post.std(at=0.5)
    (1.6079, 0.2325)
    >>> post.rvs(3, at=[0.5, 2], rng=1).shape
    (3, 2)
    """

    _data: Readings | None = None  # as given; the solver holds them less the prior mean
    _solver: Solver | None = None

    def __init__(self, kernel: Kernel | Callable[..., ArrayLike], mean: Mean = 0.0) -> None:
        level = mean if callable(mean) else checked_number(mean, "GaussianProcess: mean", REAL)
        super().__init__(kernel=as_kernel(kernel), mean=level)

    @np.errstate(all="ignore")
    def condition(self, x: ArrayLike, y: ArrayLike, noise: ArrayLike = 0.0) -> Self:
        """The posterior, given y = f(x) + errors of variance `noise`. It can be conditioned again.

        >>> from distributions.kernels import RBF
        >>> post = GaussianProcess(1e8 * RBF(length=1)).condition([0, 0], [1, 1])
        >>> post.mean(at=1), post.std(at=1)
        (0.606531, 7950.60)
        """
        new = self._new_readings(x, y, noise, "x")
        if not len(new.x):
            return self
        centred, old = self._centred(new), self._solver_before(new)
        solver = old.extended(centred) if old else solver_for(self.kernel, centred)
        if solver.jitter:
            _warn_of_misses(solver)
        posterior = copy.copy(self)
        posterior._solver, posterior._data = solver, self._data.then(new) if self._data else new
        return posterior

    @np.errstate(all="ignore")
    def pdf(
        self, y: ArrayLike, *, at: ArrayLike, noise: ArrayLike = 0.0, log: bool = False
    ) -> Real:
        """The joint density of y, of shape (..., n). Its log is the log marginal likelihood.

        A value that repeats an exact one at the same point counts once.

        >>> from distributions.kernels import RBF
        >>> GaussianProcess(RBF()).pdf([1, 2], at=[0, 1], noise=0.04, log=True)
        -3.6125
        """
        points = self._points(at, "at")
        if len(points) == 1 and not np.ndim(at):  # as `rvs` leaves it, without a last axis
            y = as_finite(y, "y")[..., None]
        values, n = as_values(y, points, "at", many=True), len(points)
        shape = values.shape[:-1]
        rows = values.reshape(math.prod(shape), n)
        new = without_repeats(Readings(points, rows, as_noise(noise, n)), self._data)
        if not new.y.size:
            logs = np.zeros(len(rows))
        elif old := self._solver_before(new):
            logs = old.log_density_of(self._centred(new))
        else:
            logs = _likelihood_solver(self.kernel, self._centred(new)).log_density()
        return as_asked(logs.reshape(shape), log)

    def logpdf(self, y: ArrayLike, *, at: ArrayLike, noise: ArrayLike = 0.0) -> Real:
        """scipy's spelling of pdf(y, at=at, log=True)."""
        return self.pdf(y, at=at, noise=noise, log=True)

    @np.errstate(all="ignore")
    def logpdf_and_gradient(
        self, y: ArrayLike, *, at: ArrayLike, noise: ArrayLike = 0.0
    ) -> tuple[float, dict[str, float]]:
        """A prior's log marginal likelihood, and its slope in the log of each hyperparameter.

        The slope named "noise" is in the log of a multiplier of all the noise.

        >>> from distributions.kernels import Constant
        >>> GaussianProcess(Constant(3)).logpdf_and_gradient([4], at=[0], noise=1)
        (-3.612086, {'variance': 1.125, 'noise': 0.375})
        """
        if self._data:
            raise ValueError("the gradient is of a prior's likelihood: give the prior all the data")
        names, data = [*self.kernel.params, "noise"], self._new_readings(at, y, noise, "at")
        if not len(data.x):
            return 0.0, dict.fromkeys(names, 0.0)
        solver = _likelihood_solver(self.kernel, self._centred(data))
        value, slopes = solver.gradient(range(len(names)))
        return float(value), dict(zip(names, slopes.tolist()))

    @np.errstate(all="ignore")
    def rvs(
        self, size: Size = None, *, at: ArrayLike, noise: ArrayLike = 0.0, rng: Seed = None
    ) -> Any:
        """Random functions, evaluated at the points: shape (*size, n).

        >>> from distributions.kernels import Matern
        >>> GaussianProcess(Matern()).rvs(at=np.linspace(0, 1, 50), rng=1).shape
        (50,)
        """
        points, shape, stream = self._points(at, "at"), as_shape(size), generator(rng)
        count, n = math.prod(shape), len(points)
        variance = as_noise(noise, n)
        require_memory(16.0 * count * n, f"{count:,} draws at {n:,} points")
        draws = self._centred_draws(points, count, stream) if count * n else np.empty((count, n))
        draws += self._prior_mean(points)
        if variance.any():
            draws += np.sqrt(variance) * stream.standard_normal((count, n))
        return _as_given(draws.reshape(*shape, n), at)

    def marginal(self, *, at: ArrayLike, noise: ArrayLike = 0.0) -> Normal:
        """The normal law of the value at each point. It never forms their covariance.

        >>> from distributions.kernels import RBF
        >>> GaussianProcess(4 * RBF(), mean=1).marginal(at=0)
        Normal(mean=1.0, sd=2.0)
        """
        mean, variance = self._moments(at, noise)
        return Normal(mean, np.sqrt(variance))

    @np.errstate(all="ignore")
    def mean(self, *, at: ArrayLike, noise: ArrayLike = 0.0) -> Real:
        """The mean at each point, at less cost than `marginal`. Noise does not change it."""
        points = self._points(at, "at")
        as_noise(noise, len(points))
        shift = self._solver.mean(points)[0] if self._solver else np.zeros(len(points))
        return _as_given(shift + self._prior_mean(points), at)

    def var(self, *, at: ArrayLike, noise: ArrayLike = 0.0) -> Real:
        """The variance at each point, which is never negative."""
        return self._moments(at, noise)[1]

    @np.errstate(all="ignore")
    def cov(self, *, at: ArrayLike, noise: ArrayLike = 0.0) -> np.ndarray:
        """The (n, n) covariance of the values at the points.

        >>> from distributions.kernels import Linear
        >>> GaussianProcess(Linear()).cov(at=[1, 2], noise=0.5)
        array([[1.5, 2. ],
               [2. , 4.5]])
        """
        points = self._points(at, "at")
        variance = as_noise(noise, len(points))
        factors.require_dense(len(points) ** 2, len(points))
        factors.check_covariance(self.kernel, points)
        if self._solver and len(points):
            matrix = self._solver.joint(points)[1]
        else:
            matrix = factors.lower_covariance(self.kernel, points)
        np.fill_diagonal(matrix, np.maximum(matrix.diagonal(), 0.0) + variance)
        return factors.mirrored(matrix).T

    @property
    def data(self) -> Readings | None:
        """Copies of the `x`, `y` and `noise` conditioned on so far; None for a prior."""
        data = self._data
        return data and Readings(data.x.copy(), data.y[0].copy(), data.noise.copy())

    @property
    def solver(self) -> str | None:
        """How the data were solved for, "dense" or "markov"; None for a prior."""
        return self._solver.name if self._solver else None

    @property
    def jitter(self) -> float:
        """The share of the prior variance that had to be added to the noise; usually 0."""
        return self._solver.jitter if self._solver else 0.0

    def replace(self, **changes: Any) -> Self:
        """The process with another `kernel` or `mean`, conditioned on the same data."""
        prior, data = super().replace(**changes), self.data
        return prior.condition(*data) if data else prior

    def __repr__(self) -> str:
        n = len(self._data.x) if self._data else 0
        return super().__repr__() + (f" given {n:,} observation{'s' * (n > 1)}" if n else "")

    def _points(self, value: ArrayLike, name: str) -> np.ndarray:
        if self._data:
            return as_points_like(value, name, self._data.x, "the x conditioned on")
        points = as_points(value, name)
        self.kernel._check(points)
        return points

    def _new_readings(self, x: ArrayLike, y: ArrayLike, noise: ArrayLike, name: str) -> Readings:
        """Checked copies, less any exact reading that is only a repeat."""
        points = self._points(x, name).copy()
        values = as_values(y, points, name)[None].copy()
        return without_repeats(Readings(points, values, as_noise(noise, len(points))), self._data)

    def _solver_before(self, new: Readings) -> Solver | None:
        """The solver of the data so far, in the kind that suits them once `new` is added."""
        old = self._solver
        if isinstance(old, Dense) and markov_model(self.kernel, new.x, len(old.data.x)):
            return Markov(self.kernel, old.data)
        return old

    def _prior_mean(self, points: np.ndarray) -> Real:
        mean, n = self._values["mean"], len(points)
        if not callable(mean):
            return mean
        values = as_finite(mean(points.copy()), "the mean function's result")
        if values.shape not in ((), (n,), (n, 1)):
            raise ValueError(
                "the mean function must return one value for each point: "
                f"for shape {points.shape} it gave {values.shape}"
            )
        return values.reshape(-1)

    def _centred(self, readings: Readings) -> Readings:
        mean = self._prior_mean(readings.x)
        return readings._replace(y=readings.y - mean) if np.any(mean) else readings

    @np.errstate(all="ignore")
    def _moments(self, at: ArrayLike, noise: ArrayLike) -> tuple[Real, Real]:
        points = self._points(at, "at")
        extra = as_noise(noise, len(points))
        if self._solver:
            mean, variance = self._solver.moments(points)
        else:
            mean, variance = np.zeros(len(points)), self.kernel._diagonal(points)
        return _as_given(mean + self._prior_mean(points), at), _as_given(variance + extra, at)

    def _centred_draws(self, points: np.ndarray, count: int, rng: np.random.Generator) -> Any:
        factors.check_covariance(self.kernel, points)
        if self._solver:
            return posterior_draws(self._solver, points, count, rng)
        return prior_draws(self.kernel, points, count, rng)


def _as_given(values: np.ndarray, at: ArrayLike) -> Any:
    """The values, without their last axis where `at` was a single number."""
    if values.shape[-1] != 1 or np.ndim(at):
        return values
    return values[..., 0] if values.ndim > 1 else float(values[0])


def _warn_of_misses(solver: Solver) -> None:
    misses = abs(solver.misses())
    worst = misses.argmax()
    if misses[worst] > NOTABLE_MISS * abs(solver.data.y).max():
        warn(
            "the data are too rough for this kernel without more noise: the posterior mean misses "
            f"y by {misses[worst]:.3g} at x = {solver.data.x[worst].tolist()}"
        )
