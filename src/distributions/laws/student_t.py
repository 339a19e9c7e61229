"""Student's t law."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.continuous import ContinuousLaw
from distributions._core.domains import POSITIVE, POSITIVE_OR_INFINITE, REAL
from distributions._core.inputs import Size
from distributions._core.law import Law
from distributions._core.lenient import lenient
from distributions._core.shortcuts import Shortcut
from distributions._core.streams import Seed, exponentials, uniforms
from distributions._numeric.axes import Line
from distributions._numeric.elementary import (
    INF,
    LOG_2,
    NAN,
    TINY,
    Real,
    anywhere,
    asinh,
    atan,
    clip,
    copysign,
    cos,
    exp,
    expm1,
    log,
    log1p,
    log1p_exp,
    maximum,
    minimum,
    sin,
    sinh,
    sqrt,
    where,
    within,
)
from distributions._numeric.regions import select
from distributions._numeric.tails import LogOdds, SmallTail, Tails
from distributions.laws.cauchy import Cauchy
from distributions.special.beta import (
    beta_odds_quantile,
    beta_tails,
    beta_tails_near_zero,
    power_law_odds,
)
from distributions.special.normal import normal_quantile, normal_tails, rough_normal_quantile
from distributions.special.stirling import LOG_SQRT_2PI, log_beta, log_rising_excess


class StudentT(ContinuousLaw):
    """Student's t: loc + scale * Z / sqrt(V / df), with Z normal and V chi-squared on df.

    Its density is proportional to (1 + t^2 / df)^(-(df + 1) / 2) at t = (x - loc) / scale.
    An infinite df gives the normal.

    >>> StudentT(df=4).ppf(0.975)
    2.77644511
    """

    domains = {"df": POSITIVE_OR_INFINITE, "loc": REAL, "scale": POSITIVE}

    def __init__(self, df: ArrayLike, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0) -> None:
        super().__init__(df=df, loc=loc, scale=scale)

    def _axis(self, df: Real, loc: Real, scale: Real) -> Line:
        return Line(loc, scale * sqrt(minimum(df, 4.0)))

    def _log_density(self, x: Real, df: Real, loc: Real, scale: Real) -> Real:
        t = (x - loc) / scale
        core = select(df < INF, _log_core, lambda t, df: -0.5 * t * t, t, df)
        return core - (log(scale) + LOG_SQRT_2PI)

    def _tails(self, x: Real, df: Real, loc: Real, scale: Real) -> Tails:
        t = (x - loc) / scale
        if type(df) is float:
            return _CLOSED_TAILS[df](t) if df in _CLOSED_TAILS else _standard_tails(t, df)
        return select(df < INF, _standard_tails, lambda t, df: normal_tails(t), t, df)

    def _quantile(self, p: Tails, df: Real, loc: Real, scale: Real) -> Real:
        if type(df) is float:
            t = _CLOSED_QUANTILES[df](p) if df in _CLOSED_QUANTILES else _standard_quantile(p, df)
        else:
            t = select(df < INF, _standard_quantile, lambda p, df: normal_quantile(p), p, df)
        return self._completed(loc + scale * t, p, df, loc, scale)

    def _guess(self, p: Tails, df: Real, loc: Real, scale: Real) -> Real:
        odds = p.log_odds
        return loc + scale * copysign(sqrt(df * _square_guess(abs(odds), df)), odds)

    def _cdf_shortcut(
        self, upper: bool, in_logs: bool, x: np.ndarray, df: float, *rest: float
    ) -> Shortcut | None:
        return None if df in _CLOSED_TAILS else super()._cdf_shortcut(upper, in_logs, x, df, *rest)

    def _ppf_shortcut(
        self, upper: bool, in_logs: bool, p: np.ndarray, df: float, *rest: float
    ) -> Shortcut | None:
        return None if df in _CLOSED_TAILS else super()._ppf_shortcut(upper, in_logs, p, df, *rest)

    def _draw(self, rng: np.random.Generator, n: int, df: Real, loc: Real, scale: Real) -> Real:
        """Bailey (1994): a coordinate of the bivariate t, whose radius has a closed form."""
        df = minimum(df, 1e300)
        growth = exponentials(rng, n) / df
        radius = exp(growth) * sqrt(-df * expm1(-2.0 * growth))
        return loc + scale * radius * cos(math.pi * uniforms(rng, n))

    def _mean(self, df: Real, loc: Real, scale: Real) -> Real:
        return where(df > 1, loc, NAN)

    def _var(self, df: Real, loc: Real, scale: Real) -> Real:
        return where(df > 2, scale * scale * (1.0 + 2.0 / (df - 2.0)), where(df > 1, INF, NAN))

    def _skewness(self, df: Real, loc: Real, scale: Real) -> Real:
        return where(df > 3, 0.0, NAN)

    def _kurtosis(self, df: Real, loc: Real, scale: Real) -> Real:
        return where(df > 4, 6.0 / (df - 4.0), where(df > 2, INF, NAN))

    def _partial_mean(self, x: Real, upper: bool, df: Real, loc: Real, scale: Real) -> Real:
        t = (x - loc) / scale
        log_widening = where(df < INF, _log_widening(t, df), 0.0)
        height = exp(self._log_density(t, df, 0.0, 1.0) + log_widening)
        pull = where(df > 1, scale * height * (1.0 + 1.0 / (df - 1.0)), INF)
        return loc * self._tails(x, df, loc, scale).get(upper, False) + (pull if upper else -pull)


def _log_widening(t: Real, df: Real) -> Real:
    """log(1 + t^2 / df), also where t^2 overflows."""
    value = log1p(t * t / df)
    far = value > 600
    return where(far, 2.0 * log(abs(t)) - log(df), value) if anywhere(far) else value


def _log_core(t: Real, df: Real) -> Real:
    return log_rising_excess(0.5 * df, 0.5) - (0.5 * df + 0.5) * _log_widening(t, df)


def _standard_tails(t: Real, df: Real) -> SmallTail:
    """P(|T| > t) is I_x(df / 2, 1/2) at x = df / (df + t^2)."""
    square = t * t
    total = df + square
    x = df / total
    is_outside, factor, exponent = select(
        x > TINY, _two_sided, _two_sided_far, x, square / total, t, df
    )
    factor = where(is_outside, factor, 1.0 - factor * exp(exponent))
    return SmallTail(t > 0, 0.5 * factor, where(is_outside, exponent, 0.0))


def _two_sided(x: Real, y: Real, t: Real, df: Real) -> SmallTail:
    return beta_tails(y, x, 0.5, 0.5 * df)


def _two_sided_far(x: Real, y: Real, t: Real, df: Real) -> SmallTail:
    return beta_tails_near_zero(-_log_widening(t, df), 0.5 * df, 0.5).mirrored()


def _standard_quantile(p: Tails, df: Real) -> Real:
    """t^2 / df is the odds of a beta. At log odds y for t, the beta's are log((e^|y| - 1) / 2)."""
    odds = p.log_odds
    size = maximum(abs(odds), 1e-100)
    inside = size + log(-0.5 * expm1(-size))
    square = beta_odds_quantile(inside, 0.5, 0.5 * df, _square_guess(size, df))
    return sqrt(df * square) * (odds / size)


def _square_guess(odds: Real, df: Real) -> Real:
    """t^2 / df at positive log odds: the normal's, stretched, but within the power-law tail."""
    z = rough_normal_quantile(odds)
    stretched = expm1(z * z * ((1.0 + 0.5 / df) / df))
    if within(stretched, TINY, 10.0):
        return stretched
    least = power_law_odds(log1p_exp(odds), LOG_2 + log_beta(0.5 * df, 0.5), 0.5 * df, 0.5)
    return clip(stretched, TINY, 1.0 / least)


def _quantile_at_two(p: Tails) -> Real:
    return math.sqrt(2) * sinh(0.5 * p.log_odds)


def _quantile_at_four(p: Tails) -> Real:
    """The cdf is a cubic in t / sqrt(4 + t^2). This is its trigonometric root."""
    half = 0.5 * p.log_odds
    angle = atan(sinh(half)) / 3.0
    root = exp(0.5 * abs(half))  # its square overflows before the quantile does
    return math.sqrt(8) * sin(angle) * root * sqrt(cos(angle) * (1.0 + exp(-2.0 * abs(half))))


_CAUCHY = Cauchy()
_CLOSED_TAILS: dict[float, Callable[[Real], Tails]] = {
    1: lambda t: _CAUCHY._tails(t, 0.0, 1.0),
    2: lambda t: LogOdds(2.0 * asinh(t / math.sqrt(2))),
    INF: normal_tails,
}
_CLOSED_QUANTILES: dict[float, Callable[[Tails], Real]] = {
    1: lambda p: _CAUCHY._quantile(p, 0.0, 1.0),
    2: _quantile_at_two,
    4: _quantile_at_four,
    INF: normal_quantile,
}


def _law(df: ArrayLike, ncp: ArrayLike | None) -> Law:
    if ncp is None:
        return lenient(StudentT, df)
    from distributions.laws.noncentral import NoncentralT

    return lenient(NoncentralT, df, ncp)


def dt(x: ArrayLike, df: ArrayLike, ncp: ArrayLike | None = None, *, log: bool = False) -> Real:
    """The density of `StudentT` or, given ncp, `NoncentralT`.

    >>> dt(1.5, df=5)
    0.1245173
    """
    return _law(df, ncp).pdf(x, log=log)


def pt(
    q: ArrayLike,
    df: ArrayLike,
    ncp: ArrayLike | None = None,
    *,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Real:
    """The distribution function of `StudentT` or, given ncp, `NoncentralT`.

    >>> pt(1.5, df=5)
    0.9030482
    """
    return _law(df, ncp).cdf(q, lower_tail=lower_tail, log_p=log_p)


def qt(
    p: ArrayLike,
    df: ArrayLike,
    ncp: ArrayLike | None = None,
    *,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Real:
    """The quantile function of `StudentT` or, given ncp, `NoncentralT`.

    >>> qt(0.95, df=5)
    2.015048
    """
    return _law(df, ncp).ppf(p, lower_tail=lower_tail, log_p=log_p)


def rt(n: Size, df: ArrayLike, ncp: ArrayLike | None = None, *, rng: Seed = None) -> Real:
    """Random draws from `StudentT` or, given ncp, `NoncentralT`.

    >>> rt(3, df=5, rng=1).shape
    (3,)
    """
    return _law(df, ncp).rvs(n, rng=rng)
