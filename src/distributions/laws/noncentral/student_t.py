"""The non-central t law."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.domains import POSITIVE_OR_INFINITE, Domain
from distributions._numeric.axes import Line
from distributions._numeric.columns import by_columns, flattened
from distributions._numeric.elementary import (
    INF,
    LOG_2,
    NAN,
    Mask,
    Real,
    anywhere,
    clip,
    copysign,
    exp,
    expm1,
    log,
    maximum,
    minimum,
    sqrt,
    where,
)
from distributions._numeric.regions import select
from distributions._numeric.tails import SmallTail, Tails
from distributions.laws.noncentral.base import NoncentralLaw
from distributions.laws.noncentral.far_side import (
    far_side_log_density,
    far_side_slopes,
    far_side_tail,
)
from distributions.laws.noncentral.mixture import (
    mixture_local,
    mixture_log_term,
    mixture_tails,
)
from distributions.laws.noncentral.points import EDGE, MOST_DF, BetaPoint, add_scaled, shrunk
from distributions.laws.noncentral.recurrence import Local
from distributions.laws.student_t import StudentT
from distributions.special.normal import normal_quantile, normal_tails
from distributions.special.stirling import deviance, log_rising_excess
from distributions.special.variates import inverse_root_mean_squares

_NARROW_DF = 60.0  # above this, the closed forms of the central moments cancel


class NoncentralT(NoncentralLaw):
    """The law of (Z + ncp) / sqrt(V / df), with Z standard normal and V chi-squared on df.

    It gives the power of a t test; here one-sided, for 20 pairs and an effect of 0.6 sd:

    >>> from distributions import qt
    >>> NoncentralT(df=19, ncp=0.6 * 20**0.5).cdf(qt(0.95, 19), lower_tail=False)
    0.8266395
    """

    domains = {"df": POSITIVE_OR_INFINITE, "ncp": Domain(-1e150, 1e150, "[]")}  # ncp^2 is finite
    _central = StudentT(1.0)

    def __init__(self, df: ArrayLike, ncp: ArrayLike) -> None:
        super().__init__(df=df, ncp=ncp)

    def _axis(self, df: Real, ncp: Real) -> Line:
        return self._central._axis(df, 0.0, 1.0)

    def _poisson_mean(self, df: float, ncp: float) -> float:
        return 0.5 * ncp * ncp

    def _is_one_term(self, x: Real, df: Real, ncp: Real) -> Mask:
        return (abs(ncp) < 1e-100) | (df > MOST_DF)

    def _one_term(self, df: Real, ncp: Real) -> tuple[Real, ...]:
        return 0.0, df, ncp, 1.0

    def _mixed_log_density(self, x: Real, df: Real, ncp: Real) -> Real:
        return _by_side(_log_density, _far_log_density, x, df, ncp)

    def _mixed_tails(self, x: Real, df: Real, ncp: Real) -> Tails:
        return _by_side(_tails, _far_tails, x, df, ncp).mirrored(ncp < 0)

    def _mixed_local(self, x: Real, df: Real, ncp: Real) -> Local:
        x = where(x / df * x < 1 / EDGE, x, NAN)
        tails, log_density, slope, bend = _by_side(_local, _far_local, x, df, ncp)
        stretch = self._axis(df, ncp).stretch(x)
        # Along the axis, x has the derivatives stretch and x.
        slope, share = slope * copysign(stretch, ncp), x / stretch
        bend = bend * stretch * stretch + (slope - share) * share + 1.0
        return Local(tails.mirrored(ncp < 0), log_density + log(stretch), slope + share, bend)

    def _guess(self, p: Tails, df: Real, ncp: Real) -> Real:
        """Z + ncp - t S is nearly normal (Johnson and Welch 1940), unless df is small."""
        z, df = normal_quantile(p), minimum(df, MOST_DF)
        mean = 1.0 / (1.0 + 0.25 / df)
        var = 0.25 / df * mean * (1.0 + mean)
        lead = maximum(mean * mean - z * z * var, 0.1 * mean * mean)
        return (mean * ncp + z * sqrt(lead + var * ncp * ncp)) / lead

    def _draw(self, rng: np.random.Generator, n: int, df: Real, ncp: Real) -> Real:
        return (rng.standard_normal(n) + ncp) * inverse_root_mean_squares(rng, n, df)

    def _mean(self, df: Real, ncp: Real) -> Real:
        return where(df > 1, ncp * _mean_stretch(df), NAN)

    def _var(self, df: Real, ncp: Real) -> Real:
        return where(df > 2, _moments(df, ncp)[0], where(df > 1, INF, NAN))

    def _skewness(self, df: Real, ncp: Real) -> Real:
        return where(df > 3, (df < INF) * _moments(df, ncp)[1], NAN)

    def _kurtosis(self, df: Real, ncp: Real) -> Real:
        return where(df > 4, (df < INF) * _moments(df, ncp)[2], where(df > 2, INF, NAN))


def _by_side(
    near: Callable[..., Any], far: Callable[..., Any], x: Real, df: Real, ncp: Real
) -> Any:
    """Each kernel takes t = |x|, df, d = |ncp| and t^2 / df, and answers for a positive ncp."""
    odds = x / df * x
    same_side = (x * copysign(1.0, ncp) > 0) & (odds > EDGE)
    return select(same_side, near, far, abs(x), df, abs(ncp), odds)


def _log_past_edge(t: Real, df: Real) -> Real:
    """Beyond the edge, the log of the power law that the density and the tail follow."""
    return -0.5 * df * maximum(2.0 * log(t) - log(df) + log(EDGE), 0.0)


def _log_density(t: Real, df: Real, d: Real, odds: Real) -> Real:
    value = mixture_log_term(BetaPoint.at_odds(odds, 0.5 * df), 0.5, 0.5 * d * d, halves=True)
    value = value + (LOG_2 - log(t))
    return value + _log_past_edge(t, df) if anywhere(odds > 1 / EDGE) else value


def _tails(t: Real, df: Real, d: Real, odds: Real) -> SmallTail:
    """Guenther (1978): a mixture of incomplete betas, and below it the mass under 0."""
    tails = mixture_tails(BetaPoint.at_odds(odds, 0.5 * df), 0.5, 0.5 * d * d, halves=True)
    tails = _with_negatives(tails, d)
    return shrunk(tails, True, _log_past_edge(t, df)) if anywhere(odds > 1 / EDGE) else tails


def _local(t: Real, df: Real, d: Real, odds: Real) -> Local:
    point = BetaPoint.at_odds(odds, 0.5 * df)
    tails, log_term, slope, bend = mixture_local(point, 0.5, 0.5 * d * d, halves=True)
    slope = 2.0 * slope - 1.0  # from log(odds) to t
    return Local(
        _with_negatives(tails, d), log_term + log(2.0 / t), slope / t, (4.0 * bend - slope) / t / t
    )


def _with_negatives(tails: SmallTail, d: Real) -> SmallTail:
    is_upper, (_, factor, exponent) = tails.is_upper, normal_tails(d)
    return SmallTail(is_upper, *add_scaled(*tails[1:], factor, where(is_upper, -INF, exponent)))


def _far_log_density(t: Real, df: Real, d: Real, odds: Real) -> Real:
    value = far_side_log_density(minimum(t, sqrt(df) / sqrt(EDGE)), df, d)
    if not anywhere(odds > 1 / EDGE):
        return value
    return value + _log_past_edge(t, df) * (1.0 + 1.0 / df)


def _far_tails(t: Real, df: Real, d: Real, odds: Real) -> SmallTail:
    factor, exponent = far_side_tail(minimum(t, sqrt(df) / sqrt(EDGE)), df, d)
    return SmallTail(False, factor, exponent + _log_past_edge(t, df))


def _far_local(t: Real, df: Real, d: Real, odds: Real) -> Local:
    log_density, slope, bend = far_side_slopes(t, df, d)
    return Local(_far_tails(t, df, d, odds), log_density, -slope, bend)


def _mean_stretch(df: Real) -> Real:
    """E[1 / S], where S = sqrt(V / df)."""
    half = clip(0.5 * df, 0.5 + 1e-16, MOST_DF)
    return sqrt(half / (half - 0.5)) * exp(-log_rising_excess(half - 0.5, 0.5))


def _moments(df: Real, ncp: Real) -> tuple[Real, Real, Real]:
    """Variance, skewness and kurtosis: T less its mean is ncp (1 / S - E[1 / S]) + Z / S."""
    df, m = minimum(df, MOST_DF), _mean_stretch(df)
    c2, c3, c4 = select(df < _NARROW_DF, _wide_stretch, _narrow_stretch, df, m)
    var = ncp * ncp * c2 + (c2 + m * m)
    shift, unit = ncp / sqrt(var), 1.0 / var
    third = shift * (shift * shift * c3 + 3.0 * unit * (c3 + 2.0 * m * c2))
    mixed = c4 + m * (2.0 * c3 + m * c2)
    fourth = shift * shift * (shift * shift * c4 + 6.0 * unit * mixed)
    return var, third, fourth + 3.0 * (unit * unit * (df / (df - 2.0)) * (df / (df - 4.0)) - 1.0)


def _wide_stretch(df: Real, m: Real) -> tuple[Real, Real, Real]:
    """The second to fourth central moments of 1 / S."""
    two, three = df / (df - 2.0), m * df / (df - 3.0)
    four = two * df / (df - 4.0)
    third = three - m * (3.0 * two - 2.0 * m * m)
    return two - m * m, third, four - m * (4.0 * three - m * (6.0 * two - 3.0 * m * m))


def _narrow_stretch(df: Real, m: Real) -> tuple[Real, ...]:
    """The same by the trapezoid rule in log S^2."""
    nodes = np.arange(-18.0, 9.1, 0.5)[:, None]

    def integrate(half: Real) -> tuple[Real, ...]:
        w = nodes / sqrt(half)
        shape, log_square = flattened((half, w), w.shape)
        fall = deviance(shape, shape * exp(log_square), shape * expm1(log_square))
        weights = exp(-fall).reshape(w.shape)
        weights /= weights.sum(0)
        gap = expm1(-0.5 * w)
        gap -= (weights * gap).sum(0)
        return tuple((weights * gap**k).sum(0) for k in (2, 3, 4))

    return by_columns(integrate, nodes.size, 0.5 * df)
