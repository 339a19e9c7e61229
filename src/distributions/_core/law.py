"""The public face of every law."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from distributions._core import expectations
from distributions._core.inputs import (
    Size,
    as_flag,
    as_real,
    as_shape,
    common_shape,
    masked_like,
    warn,
)
from distributions._core.kernels import Kernels
from distributions._core.shortcuts import (
    LAW_BY_LAW_FROM,
    Builder,
    Shortcut,
    law_by_law,
    with_shortcut,
)
from distributions._core.streams import Seed, generator
from distributions._numeric.blocks import BLOCK, Kernel, blockwise, on_floats, on_vector
from distributions._numeric.elementary import INF, NAN, Real, anywhere, nextafter, sqrt, where
from distributions._numeric.tails import OneTail


class Law(Kernels):
    """A probability law on the real line. Every method broadcasts over x and the parameters.

    To define one, subclass `ContinuousLaw` or `CountLaw`.

    >>> from distributions import Gamma
    >>> isinstance(Gamma(2.5), Law)
    True
    """

    discrete: ClassVar[bool] = False  # whether all the mass sits on atoms

    _floats_up_to: ClassVar[int] = 4  # this few values are faster one at a time
    _shortcuts_from: ClassVar[float] = INF  # this many repay a table
    _inversion_from: ClassVar[float] = INF  # this many draws repay a table of quantiles

    def pdf(self, x: ArrayLike, *, log: bool = False) -> Real:
        """The density at x, or the mass where x is an atom.

        >>> from distributions import Normal
        >>> Normal().pdf(0)
        0.39894228
        """
        log = as_flag(log, "log")
        return self._map(partial(self._guarded_density, log), x, "x", self._pdf_shortcut, log)

    def cdf(self, q: ArrayLike, *, lower_tail: bool = True, log_p: bool = False) -> Real:
        """P(X <= q), or P(X > q) without `lower_tail`; its log with `log_p`.

        >>> from distributions import Gamma
        >>> Gamma(2.5).cdf(1000, lower_tail=False, log_p=True)
        -989.921550
        """
        upper, log_p = not as_flag(lower_tail, "lower_tail"), as_flag(log_p, "log_p")

        def kernel(x: Real, *args: Real) -> Real:
            return self._guarded_tails(x, *args).get(upper, log_p)

        return self._map(kernel, q, "q", self._cdf_shortcut, upper, log_p)

    def ppf(self, p: ArrayLike, *, lower_tail: bool = True, log_p: bool = False) -> Real:
        """The least x with cdf(x) >= p. The flags are those of `cdf`.

        >>> from distributions import Normal
        >>> Normal().ppf(0.975)
        1.95996398
        """
        upper, in_logs = not as_flag(lower_tail, "lower_tail"), as_flag(log_p, "log_p")
        offenders = []

        def kernel(p: Real, *args: Real) -> Real:
            x = self._guarded_quantile(OneTail(p, upper, in_logs), *args)
            if anywhere(x != x) and anywhere(outside := p > 0 if in_logs else (p < 0) | (p > 1)):
                offenders.append(float(np.extract(outside, p)[0]))
            return x

        result = self._map(kernel, p, "p", self._ppf_shortcut, upper, in_logs)
        if offenders:
            rule = "a log probability must be at most 0" if in_logs else "p must lie in [0, 1]"
            warn(f"NaN produced: {rule}, got {offenders[0]!r}")
        return result

    def rvs(self, size: Size = None, *, rng: Seed = None) -> Any:
        """Random draws: `size` is a count or a shape, and `rng` a seed or a numpy Generator.

        >>> from distributions import Poisson
        >>> Poisson([1, 10, 100]).rvs((5, 3), rng=1).shape
        (5, 3)
        """
        shape = self._draw_shape(size)
        draws = self._finish_draws(self._draws(generator(rng), shape))
        return draws.reshape(shape) if shape else draws.item()

    def mass(self, x: ArrayLike) -> Real:
        """P(X = x), which is 0 except at an atom.

        >>> from distributions import Binomial
        >>> Binomial(2, 0.5).mass([1, 1.5]).round(12)
        array([0.5, 0. ])
        """
        return self._map(self._guarded_mass, x, "x")

    def cdf_below(self, q: ArrayLike, *, lower_tail: bool = True, log_p: bool = False) -> Real:
        """P(X < q), or P(X >= q) without `lower_tail`. It differs from `cdf` only at atoms.

        >>> from distributions import Binomial
        >>> Binomial(2, 0.5).cdf_below(2)
        0.750000
        """
        before = self._map(self._just_below, q, "q")
        return self.cdf(before, lower_tail=lower_tail, log_p=log_p)

    def support(self) -> tuple[Real, Real]:
        """The least and the greatest value that the law can take, or approach."""
        return (
            self._evaluate(lambda *args: self._support(*args)[0]),
            self._evaluate(lambda *args: self._support(*args)[1]),
        )

    def mean(self) -> Real:
        """E[X]: inf if it diverges, NaN if it is undefined. So for the other moments."""
        return self._evaluate(self._mean)

    def var(self) -> Real:
        """E[(X - mean)^2]."""
        return self._evaluate(self._var)

    def std(self) -> Real:
        """The square root of the variance."""
        return self._evaluate(self._std)

    def skewness(self) -> Real:
        """E[(X - mean)^3] / std^3."""
        return self._standardised(self._skewness)

    def kurtosis(self) -> Real:
        """The excess kurtosis, E[(X - mean)^4] / std^4 - 3."""
        return self._standardised(self._kurtosis)

    def median(self) -> Real:
        """ppf(1/2)."""
        return self.ppf(0.5)

    def limited_mean(self, limit: ArrayLike) -> Real:
        """E[min(X, limit)], the limited expected value.

        >>> from distributions import Uniform
        >>> Uniform(0, 2).limited_mean(1)
        0.750000
        """
        return self._map(partial(expectations.limited_mean, self), limit, "limit")

    def tail_mean(self, p: ArrayLike, *, tail: str) -> Real:
        """The mean beyond ppf(p), in the "upper" or "lower" tail: the expected shortfall.

        An atom at the quantile is split, so that the tail has exactly its nominal mass.

        >>> from distributions import Normal
        >>> Normal().tail_mean(0.975, tail="upper")
        2.33780279
        """
        if tail not in ("upper", "lower"):
            raise ValueError(f'tail must be "upper" or "lower", got {tail!r}')
        kernel = partial(expectations.tail_mean, self, tail == "upper")
        return masked_like(p, self._evaluate(kernel, as_real(p, "p"), as_real(self.ppf(p), "p")))

    def logpdf(self, x: ArrayLike) -> Real:
        """scipy's spelling of pdf(x, log=True)."""
        return self.pdf(x, log=True)

    def sf(self, q: ArrayLike) -> Real:
        """scipy's spelling of cdf(q, lower_tail=False)."""
        return self.cdf(q, lower_tail=False)

    def logcdf(self, q: ArrayLike) -> Real:
        """scipy's spelling of cdf(q, log_p=True)."""
        return self.cdf(q, log_p=True)

    def logsf(self, q: ArrayLike) -> Real:
        """scipy's spelling of cdf(q, lower_tail=False, log_p=True)."""
        return self.cdf(q, lower_tail=False, log_p=True)

    def isf(self, p: ArrayLike) -> Real:
        """scipy's spelling of ppf(p, lower_tail=False)."""
        return self.ppf(p, lower_tail=False)

    def interval(self, confidence: ArrayLike) -> tuple[Real, Real]:
        """The interval that holds this probability and leaves equal tails."""
        level = as_real(confidence, "confidence")
        if anywhere((level < 0) | (level > 1)):
            raise ValueError(f"confidence must lie in [0, 1], got {confidence!r}")
        beyond = masked_like(confidence, 0.5 - 0.5 * np.asarray(level, float))
        return self.ppf(beyond), self.isf(beyond)

    # Moments, by quadrature or summation unless the law knows better.

    def _mean(self, *args: Real) -> Real:
        return expectations.moment(self, 1, *args)

    def _var(self, *args: Real) -> Real:
        return expectations.moment(self, 2, *args)

    def _std(self, *args: Real) -> Real:
        return sqrt(self._var(*args))

    def _skewness(self, *args: Real) -> Real:
        return expectations.moment(self, 3, *args)

    def _kurtosis(self, *args: Real) -> Real:
        return expectations.moment(self, 4, *args)

    def _partial_mean(self, x: Real, upper: bool, *args: Real) -> Real:
        """E[X; X > x] if upper, else E[X; X <= x], for x as `_tails` receives it."""
        return expectations.partial_mean(self, x, upper, *args)

    def _standardised(self, kernel: Kernel) -> Real:
        def undefined_at_a_point(*args: Real) -> Real:
            low, high = self._support(*args)
            return where(low == high, NAN, kernel(*args))

        return self._evaluate(undefined_at_a_point)

    def _guarded_mass(self, x: Real, *args: Real) -> Real:
        low, high = self._support(*args)
        return where(x != x, x, where(low == high, 1.0 * (x == low), self._mass(x, *args)))

    def _just_below(self, x: Real, *args: Real) -> Real:
        """A point whose cdf is P(X < x)."""
        return where(self._guarded_mass(x, *args) > 0, nextafter(x, -INF), x)

    # Fast paths for one parameter set and many values. None means that there is none.

    def _pdf_shortcut(self, in_logs: bool, x: np.ndarray, *args: float) -> Shortcut | None:
        return None

    def _cdf_shortcut(
        self, upper: bool, in_logs: bool, x: np.ndarray, *args: float
    ) -> Shortcut | None:
        return None

    def _ppf_shortcut(
        self, upper: bool, in_logs: bool, p: np.ndarray, *args: float
    ) -> Shortcut | None:
        return None

    def _map(
        self,
        kernel: Kernel,
        given: Any,
        name: str,
        shortcut: Callable[..., Shortcut | None] | None = None,
        *flags: bool,
    ) -> Real:
        """`kernel(x, *arguments)` over whatever the user gave, by the fastest route."""
        x: Real = given if type(given) is float else as_real(given, name)
        if type(x) is float and not self._shape:
            return on_floats(kernel, x, *self._arguments(*self._values.values()))
        build = partial(shortcut, *flags) if shortcut else None
        if not self._shape:
            result = self._over_array(kernel, build, x, *self._values.values())
        elif build and self._repays_a_table_for_each_law(x):
            result = law_by_law(partial(self._over_array, kernel, build), x, *self._values.values())
        else:
            result = self._evaluate(kernel, x)
        return result if given is x else masked_like(given, result)

    def _over_array(
        self, kernel: Kernel, build: Builder | None, x: np.ndarray, *values: float
    ) -> np.ndarray:
        """The kernel over an array, under one parameter set."""
        args = self._arguments(*values)
        if x.size <= self._floats_up_to:
            results = [on_floats(kernel, float(value), *args) for value in x.ravel().tolist()]
            return np.array(results).reshape(x.shape)
        if build and x.size >= self._shortcuts_from:
            return with_shortcut(build, kernel, x, *args)
        if x.size <= BLOCK and x.ndim == 1:
            return on_vector(kernel, x.astype(float, copy=False), *args)
        return blockwise(kernel, x, *args)

    def _repays_a_table_for_each_law(self, x: Real) -> bool:
        needed = max(self._shortcuts_from, LAW_BY_LAW_FROM)
        if type(x) is float or x.size < needed:  # no law can meet more values than x has
            return False
        shapes = {"the first argument": x.shape, "the parameters' array": self._shape}
        return math.prod(common_shape(**shapes)) >= needed * max(math.prod(self._shape), 1)

    def _draw_shape(self, size: Size) -> tuple[int, ...]:
        own = self._shape
        if size is None:
            return own
        shape = as_shape(size, "the number of draws")
        if own and (
            len(own) > len(shape) or any(a not in (1, b) for a, b in zip(own[::-1], shape[::-1]))
        ):
            raise ValueError(f"parameters of shape {own} do not fit draws of shape {shape}")
        return shape

    @np.errstate(all="ignore")
    def _draws(self, rng: np.random.Generator, shape: tuple[int, ...]) -> np.ndarray:
        n = math.prod(shape)
        if not self._shape:
            args = self._arguments(*self._values.values())
            draws = self._tabulated_draws(rng, n, *args) if n >= self._inversion_from else None
            try:
                return self._identical_draws(rng, n, *args) if draws is None else draws
            except (ZeroDivisionError, OverflowError):
                pass  # floats raise where arrays do not; the general route absorbs that
        kernel = self._bound(lambda place, *args: self._draw(rng, place.size, *args))
        return blockwise(kernel, np.broadcast_to(0.0, shape or 1), *self._values.values())

    def _identical_draws(self, rng: np.random.Generator, n: int, *args: float) -> np.ndarray:
        if 0 < n <= BLOCK:
            draws = self._draw(rng, n, *args)
            return draws if type(draws) is np.ndarray else np.array([draws] * n)
        draws = np.empty(n)
        for start in range(0, n, BLOCK):
            draws[start : start + BLOCK] = self._draw(rng, min(BLOCK, n - start), *args)
        return draws

    def _tabulated_draws(self, rng: np.random.Generator, n: int, *args: float) -> np.ndarray | None:
        return None

    def _finish_draws(self, draws: np.ndarray) -> np.ndarray:
        return draws.astype(float, copy=False)


class DiscreteLaw(Law):
    """A law whose mass all sits on atoms: the base of `CountLaw` and `Discrete`.

    >>> from distributions import Poisson
    >>> isinstance(Poisson(3), DiscreteLaw)
    True
    """

    discrete = True
    _atom_at_low = True
    _point_density = 1.0

    def pmf(self, x: ArrayLike) -> Real:
        """scipy's spelling of pdf(x)."""
        return self.pdf(x)

    def logpmf(self, x: ArrayLike) -> Real:
        """scipy's spelling of pdf(x, log=True)."""
        return self.pdf(x, log=True)

    def _guarded_mass(self, x: Real, *args: Real) -> Real:
        return self._guarded_density(False, x, *args)
