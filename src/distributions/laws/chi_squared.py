"""The chi-squared law."""

from numpy.typing import ArrayLike

from distributions._core.domains import NON_NEGATIVE
from distributions._core.inputs import Size
from distributions._core.law import Law
from distributions._core.lenient import lenient
from distributions._core.streams import Seed
from distributions._numeric.elementary import Real
from distributions.laws.gamma import GammaKernels


class ChiSquared(GammaKernels):
    """The law of a sum of df squared standard normals: the gamma of shape df / 2 and rate 1/2.

    >>> ChiSquared(df=5).ppf(0.95)
    11.0704977
    """

    domains = {"df": NON_NEGATIVE}

    def __init__(self, df: ArrayLike) -> None:
        super().__init__(df=df)

    def _arguments(self, df: Real) -> tuple[Real, Real]:
        return 0.5 * df, 0.5


def _law(df: ArrayLike, ncp: ArrayLike | None) -> Law:
    if ncp is None:
        return lenient(ChiSquared, df)
    from distributions.laws.noncentral import NoncentralChiSquared

    return lenient(NoncentralChiSquared, df, ncp)


def dchisq(x: ArrayLike, df: ArrayLike, ncp: ArrayLike | None = None, *, log: bool = False) -> Real:
    """The density of `ChiSquared` or, given ncp, `NoncentralChiSquared`.

    >>> dchisq(1.5, df=5)
    0.1153997
    """
    return _law(df, ncp).pdf(x, log=log)


def pchisq(
    q: ArrayLike,
    df: ArrayLike,
    ncp: ArrayLike | None = None,
    *,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Real:
    """The distribution function of `ChiSquared` or, given ncp, `NoncentralChiSquared`.

    >>> pchisq(1.5, df=5)
    0.08693019
    """
    return _law(df, ncp).cdf(q, lower_tail=lower_tail, log_p=log_p)


def qchisq(
    p: ArrayLike,
    df: ArrayLike,
    ncp: ArrayLike | None = None,
    *,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Real:
    """The quantile function of `ChiSquared` or, given ncp, `NoncentralChiSquared`.

    >>> qchisq(0.95, df=5)
    11.0705
    """
    return _law(df, ncp).ppf(p, lower_tail=lower_tail, log_p=log_p)


def rchisq(n: Size, df: ArrayLike, ncp: ArrayLike | None = None, *, rng: Seed = None) -> Real:
    """Random draws from `ChiSquared` or, given ncp, `NoncentralChiSquared`.

    >>> rchisq(3, df=5, rng=1).shape
    (3,)
    """
    return _law(df, ncp).rvs(n, rng=rng)
