"""The public face of every law."""

from functools import partial
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from distributions._core import expectations
from distributions._core.inputs import (
    Size,
    as_flag,
    as_real,
    masked_like,
    warn,
)
from distributions._core.routes import Routes
from distributions._core.streams import Seed, generator
from distributions._numeric.blocks import Kernel, quietly
from distributions._numeric.elementary import INF, NAN, Real, anywhere, nextafter, sqrt, where
from distributions._numeric.tails import OneTail


class Law(Routes):
    """A probability law on the real line. Every method broadcasts over x and the parameters.

    To define one, subclass `ContinuousLaw` or `CountLaw`.

    >>> from distributions import Gamma
    >>> isinstance(Gamma(2.5), Law)
    True
    """

    discrete: ClassVar[bool] = False  # whether all the mass sits on atoms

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
        draws = self._finish_draws(quietly(self._draws, generator(rng), shape))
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
