"""Powers 0, 1 and 2, which are laws that the package already has."""

from functools import partial

import numpy as np

from distributions._core.domains import INTEGER_FUZZ
from distributions._core.law import Law
from distributions._core.shortcuts import Builder, Shortcut, sample_of
from distributions._numeric.elementary import EPS, Mask, Real, rint, sqrt, where
from distributions._numeric.tails import Tails
from distributions.laws.gamma import Gamma
from distributions.laws.normal import Normal
from distributions.laws.poisson import Poisson


class Borrowed(Law):
    """Another law's kernels, taking (mu, phi, power)."""

    _law: Law

    def __init__(self) -> None:
        pass

    def _own(self, mu: Real, phi: Real, power: Real) -> tuple[Real, ...]:
        """The arguments of the other law's kernels."""
        raise NotImplementedError

    def _support(self, *args: Real) -> tuple[Real, Real]:
        return self._law._support(*self._own(*args))

    def _log_density(self, x: Real, *args: Real) -> Real:
        return self._law._log_density(x, *self._own(*args))

    def _tails(self, x: Real, *args: Real) -> Tails:
        return self._law._tails(x, *self._own(*args))

    def _quantile(self, p: Tails, *args: Real) -> Real:
        return self._law._quantile(p, *self._own(*args))

    def _draw(self, rng: np.random.Generator, n: int, *args: Real) -> Real:
        return self._law._draw(rng, n, *self._own(*args))

    def _partial_mean(self, x: Real, upper: bool, *args: Real) -> Real:
        return self._law._partial_mean(x, upper, *self._own(*args))


class AsNormal(Borrowed):
    _law = Normal()

    def _own(self, mu: Real, phi: Real, power: Real) -> tuple[Real, ...]:
        return mu, sqrt(phi)


class AsGamma(Borrowed):
    _law = Gamma(1.0)

    def _own(self, mu: Real, phi: Real, power: Real) -> tuple[Real, ...]:
        return 1.0 / phi, 1.0 / phi / mu

    def _cdf_shortcut(
        self, upper: bool, in_logs: bool, x: np.ndarray, *args: float
    ) -> Shortcut | None:
        return self._law._cdf_shortcut(upper, in_logs, x, *self._own(*args))

    def _ppf_shortcut(
        self, upper: bool, in_logs: bool, p: np.ndarray, *args: float
    ) -> Shortcut | None:
        return self._law._ppf_shortcut(upper, in_logs, p, *self._own(*args))

    def _tabulated_draws(self, rng: np.random.Generator, n: int, *args: float) -> np.ndarray | None:
        return self._law._tabulated_draws(rng, n, *self._own(*args))


class AsPoisson(Law):
    """phi times a Poisson count of mean mu / phi."""

    _atom_at_low = True
    _law = Poisson(1.0)

    def __init__(self) -> None:
        pass

    def _support(self, *args: Real) -> tuple[Real, Real]:
        return 0.0, np.inf

    def _log_density(self, x: Real, mu: Real, phi: Real, power: Real) -> Real:
        return self._law._guarded_density(True, _in_units(x, phi), mu / phi)

    def _mass(self, x: Real, mu: Real, phi: Real, power: Real) -> Real:
        return self._law._guarded_density(False, _in_units(x, phi), mu / phi)

    def _just_below(self, x: Real, mu: Real, phi: Real, power: Real) -> Real:
        return phi * self._law._just_below(_in_units(x, phi))

    def _tails(self, x: Real, mu: Real, phi: Real, power: Real) -> Tails:
        return self._law._guarded_tails(_in_units(x, phi), mu / phi)

    def _quantile(self, p: Tails, mu: Real, phi: Real, power: Real) -> Real:
        return phi * self._law._quantile(p, mu / phi)

    def _draw(self, rng: np.random.Generator, n: int, mu: Real, phi: Real, power: Real) -> Real:
        return phi * self._law._draw(rng, n, mu / phi)

    def _partial_mean(self, x: Real, upper: bool, mu: Real, phi: Real, power: Real) -> Real:
        return phi * self._law._partial_mean(self._law._floor(_in_units(x, phi)), upper, mu / phi)

    def _pdf_shortcut(self, in_logs: bool, x: np.ndarray, *args: float) -> Shortcut | None:
        return _rescaled(partial(self._law._pdf_shortcut, in_logs), x, *args)

    def _cdf_shortcut(
        self, upper: bool, in_logs: bool, x: np.ndarray, *args: float
    ) -> Shortcut | None:
        return _rescaled(partial(self._law._cdf_shortcut, upper, in_logs), x, *args)

    def _ppf_shortcut(
        self, upper: bool, in_logs: bool, p: np.ndarray, *args: float
    ) -> Shortcut | None:
        mu, phi, _ = args
        table = self._law._ppf_shortcut(upper, in_logs, p, mu / phi)
        return None if table is None else lambda p: phi * table(p)


def _rescaled(build: Builder, x: np.ndarray, *args: float) -> Shortcut | None:
    """A Poisson table that takes x in the Tweedie's units."""
    mu, phi, _ = args
    table = build(_in_units(sample_of(x), phi), mu / phi)
    return None if table is None else lambda x: table(_in_units(x, phi))


def is_between_atoms(x: Real, phi: Real) -> Mask:
    k = _in_units(x, phi)
    return abs(k - rint(k)) > INTEGER_FUZZ


def _in_units(x: Real, phi: Real) -> Real:
    """x / phi, which is whole if x is a multiple of phi to within rounding."""
    k = x / phi
    whole = rint(k)
    return where(abs(k - whole) <= 2.0 * EPS * whole, whole, k)
