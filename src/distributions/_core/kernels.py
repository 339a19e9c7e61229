"""What a law defines, and the one guard that stands between those kernels and any input."""

import math
from typing import ClassVar

import numpy as np

from distributions._core.parameters import Parameterised
from distributions._core.streams import uniforms
from distributions._numeric.elementary import (
    HUGE,
    INF,
    NAN,
    Mask,
    Real,
    anywhere,
    exp,
    maximum,
    minimum,
    where,
    within,
)
from distributions._numeric.regions import select
from distributions._numeric.tails import BothTails, OneTail, Tails


class Kernels(Parameterised):
    """The mathematics of a law.

    Each kernel takes its own arguments, then the parameters in order (or what `_arguments`
    makes of them). Any of these may be a float or a one-dimensional array. Kernels see only
    valid parameters, finite points of the support, and probabilities strictly inside (0, 1);
    they never see a law whose support is one point.
    """

    _atom_at_low = False  # whether the lower end of the support may have mass

    def _support(self, *args: Real) -> tuple[Real, Real]:
        """The ends of the support. Equal ends make the law a point mass."""
        return -INF, INF

    def _log_density(self, x: Real, *args: Real) -> Real:
        """The log of the density, or of the mass at an atom; ends of the support included."""
        raise NotImplementedError(f"{type(self).__name__} must define _log_density")

    def _density(self, x: Real, *args: Real) -> Real:
        return exp(self._log_density(x, *args))

    def _mass(self, x: Real, *args: Real) -> Real:
        """P(X = x)."""
        return 0.0

    def _tails(self, x: Real, *args: Real) -> Tails:
        """Both tails, for x above the lower end (or at it, given an atom) and below the upper."""
        raise NotImplementedError(f"{type(self).__name__} must define _tails")

    def _quantile(self, p: Tails, *args: Real) -> Real:
        """The least x whose tails reach p."""
        raise NotImplementedError(f"{type(self).__name__} must define _quantile")

    def _guess(self, p: Tails, *args: Real) -> Real:
        """Where a search for the quantile starts; NaN for no opinion."""
        return NAN

    def _draw(self, rng: np.random.Generator, n: int, *args: Real) -> Real:
        """n draws; array parameters have length n. Point masses do reach this kernel."""
        return self._guarded_quantile(OneTail(uniforms(rng, n)), *args)

    # The guard. These take any x, NaN and infinities included, and p in [0, 1] or NaN.

    _point_density: ClassVar[float] = INF

    def _guarded_density(self, in_logs: bool, x: Real, *args: Real) -> Real:
        low, high = self._support(*args)
        kernel = self._log_density if in_logs else self._density
        if self._is_inside(x, low, high):
            return kernel(x, *args)
        inside = (x >= maximum(low, -HUGE)) & (x <= minimum(high, HUGE))
        if anywhere(low == high):
            inside = inside & (low < high)

        def outside(x: Real, *args: Real) -> Real:
            low, high = self._support(*args)
            value = where((x == low) & (low == high), self._point_density, where(x == x, 0.0, x))
            return np.log(value) if in_logs else value

        return select(inside, kernel, outside, x, *args)

    def _guarded_tails(self, x: Real, *args: Real) -> Tails:
        x = self._floor(x)
        if self._is_inside(x, *self._support(*args)):
            return self._tails(x, *args)
        return select(self._has_both_tails(x, *args), self._tails, self._tails_outside, x, *args)

    def _floor(self, x: Real) -> Real:
        """The point at which `_tails` is asked for the tails at x."""
        return x

    def _is_inside(self, x: Real, low: Real, high: Real) -> bool:
        """A quick test that every x has mass on both sides, counting its own as below."""
        if self._atom_at_low and type(low) is float:
            low = math.nextafter(low, -INF)
        return within(x, low, high)

    def _has_both_tails(self, x: Real, *args: Real) -> Mask:
        low, high = self._support(*args)
        return (x >= maximum(low, -HUGE) if self._atom_at_low else x > low) & (x < high)

    def _tails_outside(self, x: Real, *args: Real) -> Tails:
        lower = where(x >= self._support(*args)[1], 1.0, where(x == x, 0.0, x))
        return BothTails(lower, 1.0 - lower)

    def _guarded_quantile(self, p: OneTail, *args: Real) -> Real:
        low, high = self._support(*args)
        least, most = (-INF, 0.0) if p.in_logs else (0.0, 1.0)
        inside = within(p.value, least, most) or (p.value > least) & (p.value < most)
        if inside is True and (low < high) is True:
            return self._quantile(p, *args)
        if anywhere(low == high):
            inside = inside & (low < high)
        return select(inside, self._quantile, self._quantile_outside, p, *args)

    def _quantile_outside(self, p: OneTail, *args: Real) -> Real:
        low, high = self._support(*args)
        least, most = (-INF, 0.0) if p.in_logs else (0.0, 1.0)
        end = where((p.value == least) != p.is_upper, low, high)
        return where((p.value >= least) & (p.value <= most), end, NAN)
