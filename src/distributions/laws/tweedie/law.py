"""The Tweedie class, which hands each element to the kernels of its power."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.continuous import ContinuousLaw
from distributions._core.domains import POSITIVE, REAL, Constraint
from distributions._core.inputs import as_flag, as_real, common_shape, is_masked, warn
from distributions._core.law import Law
from distributions._core.shortcuts import Shortcut
from distributions._numeric.axes import Axis, HalfLine, Line
from distributions._numeric.elementary import (
    INF,
    TINY,
    Mask,
    Real,
    anywhere,
    everywhere,
    sqrt,
    times,
    where,
)
from distributions._numeric.regions import select, subset
from distributions._numeric.tails import Tails
from distributions.laws.tweedie import conversions
from distributions.laws.tweedie.borrowed import AsGamma, AsNormal, AsPoisson, is_between_atoms
from distributions.laws.tweedie.compound import CompoundPoisson
from distributions.laws.tweedie.long_density import repays_table, tabulated_density
from distributions.laws.tweedie.stable import TiltedStable

_SHARED_FROM = 200  # this many elements of one power repay sharing its coefficients


class _Family(NamedTuple):
    kernels: Law
    has: Callable[[Real], Mask]


_FAMILIES = (
    _Family(CompoundPoisson(), lambda power: (power > 1) & (power < 2)),
    _Family(TiltedStable(), lambda power: power > 2),
    _Family(AsGamma(), lambda power: power == 2),
    _Family(AsPoisson(), lambda power: power == 1),
    _Family(AsNormal(), lambda power: True),
)


def _family(power: float) -> Law:
    return next(kernels for kernels, has in _FAMILIES if has(power))


def _by_power(kernel: str, *args: Any) -> Any:
    """The named kernel of each element's own family. The last argument is the power."""
    power = args[-1]
    if type(power) is not np.ndarray:
        return getattr(_family(power), kernel)(*args)
    first = float(power[0])
    shared = power == first
    if np.count_nonzero(shared) < max(_SHARED_FROM, power.size // 40):
        return _by_family(kernel, 0, *args)

    def with_one_power(*args: Any) -> Any:
        return _by_power(kernel, *args[:-1], first)

    return select(shared, with_one_power, partial(_by_power, kernel), *args)


def _by_family(kernel: str, place: int, *args: Any) -> Any:
    kernels, has = _FAMILIES[place]
    others = partial(_by_family, kernel, place + 1)
    return select(has(args[-1]), getattr(kernels, kernel), others, *args)


class Tweedie(ContinuousLaw):
    """The Tweedie law, with mean mu and variance phi * mu^power.

    Power 0 is the normal, 1 is phi times a Poisson count, 2 is the gamma and 3 the inverse
    Gaussian. Between 1 and 2 it is the sum of a Poisson number of gamma jumps, which has a mass
    at zero; `pdf(0)` is that mass. Above 2 it is a positive stable law, exponentially tilted.

    >>> rain = Tweedie(mu=3.02943, phi=6.75666, power=1.56562)
    >>> rain.pdf(0), rain.cdf(25, lower_tail=False), rain.ppf(0.99)
    (0.5761, 0.01624, 28.89)
    """

    domains = {"mu": REAL, "phi": POSITIVE, "power": REAL}
    constraints = (
        Constraint(
            "power must be 0 or at least 1, as no law has variance phi * mu^power for a power"
            " between 0 and 1",
            lambda mu, phi, power: (power <= 0) | (power >= 1),
        ),
        Constraint(
            "power must be 0 or at least 1, as negative powers (stable laws on the whole line)"
            " are not supported",
            lambda mu, phi, power: power >= 0,
        ),
        Constraint(
            "power must be at most 1e6, as rounding swamps the law beyond that",
            lambda mu, phi, power: power <= 1e6,
        ),
        Constraint(
            "mu must be positive unless power is 0",
            lambda mu, phi, power: everywhere(mu > 0) or (mu > 0) | (power == 0),
        ),
    )

    _atom_at_low = True
    _floats_up_to = 1

    def __init__(self, mu: ArrayLike, phi: ArrayLike, power: ArrayLike) -> None:
        super().__init__(mu=mu, phi=phi, power=power)
        if everywhere(self._values["power"] == 1):
            self.__dict__["discrete"] = True

    @classmethod
    def from_poisson_gamma(cls, rate: ArrayLike, shape: ArrayLike, scale: ArrayLike) -> Tweedie:
        """The sum of Poisson(rate) jumps, each gamma with this shape and scale.

        >>> Tweedie.from_poisson_gamma(rate=2, shape=1, scale=0.5)
        Tweedie(mu=1.0, phi=1.0, power=1.5)
        """
        return cls(*conversions.from_poisson_gamma(rate, shape, scale))

    def poisson_gamma(self) -> conversions.PoissonGamma:
        """The Poisson rate and the gamma shape and scale, for powers between 1 and 2.

        rate = mu^(2 - power) / (phi (2 - power)), shape = (2 - power) / (power - 1) and
        scale = phi (power - 1) mu^(power - 1).

        >>> Tweedie(mu=1, phi=1, power=1.5).poisson_gamma()
        PoissonGamma(rate=2.0, shape=1.0, scale=0.5)
        """
        return conversions.to_poisson_gamma(self)

    def zero_mass(self, *, log: bool = False) -> Real:
        """P(Y = 0): exp(-rate) for powers from 1 up to 2, and otherwise 0.

        >>> Tweedie(mu=1, phi=1, power=1.5).zero_mass(log=True)
        -2.0
        """
        return self._evaluate(partial(conversions.zero_mass, as_flag(log, "log")))

    def unit_deviance(self, y: ArrayLike) -> Real:
        """2 * the integral of (y - t) / t^power from t = mu to y; phi plays no part.

        It is inf where the law cannot produce y.

        >>> Tweedie(mu=4, phi=1, power=1.5).unit_deviance([0, 1, 4])
        array([8., 2., 0.])
        """
        return self._map(conversions.unit_deviance, y, "y")

    def pdf(self, x: ArrayLike, *, log: bool = False) -> Real:
        """The density at x, or the mass where x is an atom.

        >>> Tweedie(mu=1, phi=0.01, power=2.5).pdf(1, log=True)
        1.3831277
        """
        log, (mu, phi, power) = as_flag(log, "log"), self._values.values()
        if type(power) is not float and power.size and power.min() == power.max():
            power = float(power.flat[0])
        if anywhere(power == 1):
            return self._pdf_on_lattice(x, log)
        if type(power) is not float or power in (0, 2) or (type(x) is float and not self._shape):
            return super().pdf(x, log=log)
        points = as_real(x, "x")
        shape = common_shape(**{"x": np.shape(points), "the parameters' array": self._shape})
        if not repays_table(math.prod(shape), power):
            return super().pdf(x if is_masked(x) else points, log=log)
        exact = partial(self._guarded_density, log)
        values = tabulated_density(exact, log, np.broadcast_to(points, shape), mu, phi, power)
        if is_masked(x):
            return np.ma.array(
                values, mask=np.ma.getmaskarray(np.ma.asarray(x)) | np.zeros(shape, bool)
            )
        return values

    def _pdf_on_lattice(self, x: ArrayLike, in_logs: bool) -> Real:
        """`pdf`, with the warning that a count law gives between its atoms."""
        offenders = []

        def kernel(x: Real, mu: Real, phi: Real, power: Real) -> Real:
            between = (power == 1) & is_between_atoms(x, phi)
            if anywhere(between):
                offenders.append(float(np.extract(*np.broadcast_arrays(between, x))[0]))
            return self._guarded_density(in_logs, x, mu, phi, power)

        values = self._map(kernel, x, "x", self._pdf_shortcut, in_logs)
        if offenders:
            warn(f"Tweedie at power 1 has no mass at x = {offenders[0]!r}: not a multiple of phi")
        return values

    def _support(self, mu: Real, phi: Real, power: Real) -> tuple[Real, Real]:
        return 0.0 if everywhere(power > 0) else where(power > 0, 0.0, -INF), INF

    def _axis(self, mu: Real, phi: Real, power: Real) -> Axis:
        return HalfLine(0.0, mu) if everywhere(power > 0) else Line(mu, self._std(mu, phi, power))

    def _log_density(self, x: Real, *args: Real) -> Real:
        return _by_power("_log_density", x, *args)

    def _mass(self, x: Real, *args: Real) -> Real:
        return _by_power("_mass", x, *args)

    def _just_below(self, x: Real, *args: Real) -> Real:
        return _by_power("_just_below", x, *args)

    def _tails(self, x: Real, *args: Real) -> Tails:
        return _by_power("_guarded_tails", x, *args)

    def _quantile(self, p: Tails, *args: Real) -> Real:
        return _by_power("_quantile", p, *args)

    def _draw(self, rng: np.random.Generator, n: int, mu: Real, phi: Real, power: Real) -> Real:
        if type(power) is float:
            return _family(power)._draw(rng, n, mu, phi, power)
        draws, waiting = np.empty(n), np.ones(n, bool)
        for kernels, has in _FAMILIES:
            chosen = (waiting & has(power)).nonzero()[0]
            if chosen.size:
                draws[chosen] = kernels._draw(rng, chosen.size, *subset((mu, phi, power), chosen))
                waiting[chosen] = False
        return draws

    def _mean(self, mu: Real, phi: Real, power: Real) -> Real:
        return mu

    def _var(self, mu: Real, phi: Real, power: Real) -> Real:
        variance = phi * mu**power  # mu^power alone may be out of range
        return where((variance > TINY) & (variance < INF), variance, self._std(mu, phi, power) ** 2)

    def _std(self, mu: Real, phi: Real, power: Real) -> Real:
        return sqrt(phi) * abs(mu) ** (0.5 * power)

    def _skewness(self, mu: Real, phi: Real, power: Real) -> Real:
        return times(power, sqrt(phi) * abs(mu) ** (0.5 * power - 1.0))

    def _kurtosis(self, mu: Real, phi: Real, power: Real) -> Real:
        return times(power, (2.0 * power - 1.0) * phi * abs(mu) ** (power - 2.0))

    def _partial_mean(self, x: Real, upper: bool, mu: Real, phi: Real, power: Real) -> Real:
        def at_zero(x: Real, upper: bool, mu: Real, *_: Real) -> Real:
            return mu * upper

        within = partial(_by_power, "_partial_mean")
        return select((x > 0) | (power == 0), within, at_zero, x, upper, mu, phi, power)

    def _pdf_shortcut(self, in_logs: bool, x: np.ndarray, *args: float) -> Shortcut | None:
        return _family(args[-1])._pdf_shortcut(in_logs, x, *args)

    def _cdf_shortcut(
        self, upper: bool, in_logs: bool, x: np.ndarray, *args: float
    ) -> Shortcut | None:
        return _family(args[-1])._cdf_shortcut(upper, in_logs, x, *args)

    def _ppf_shortcut(
        self, upper: bool, in_logs: bool, p: np.ndarray, *args: float
    ) -> Shortcut | None:
        return _family(args[-1])._ppf_shortcut(upper, in_logs, p, *args)

    def _tabulated_draws(self, rng: np.random.Generator, n: int, *args: float) -> np.ndarray | None:
        return _family(args[-1])._tabulated_draws(rng, n, *args)
