"""The everyday catalogue and the non-central laws, constructed from numpy's own samplers."""

from typing import Any

import numpy as np
from numpy.random import Generator
from scipy import stats

from distributions.laws import (
    Cauchy,
    Exponential,
    FisherF,
    Geometric,
    Hypergeometric,
    Logistic,
    LogNormal,
    NegativeBinomial,
    Weibull,
)
from distributions.laws.noncentral import (
    NoncentralBeta,
    NoncentralChiSquared,
    NoncentralF,
    NoncentralT,
)
from distributions.validate.registry import Suite
from distributions.validate.suites.core import MOST_TERMS


def _ordinary(*dfs: float) -> bool:
    """Whether chi-squared draws on these df neither underflow nor overflow."""
    return all(0.2 <= df < np.inf for df in dfs)


def _logistic(law: Logistic, rng: Generator, n: int) -> np.ndarray:
    return law.location + law.scale * (rng.gumbel(size=n) - rng.gumbel(size=n))


def _cauchy(law: Cauchy, rng: Generator, n: int) -> np.ndarray:
    return law.location + law.scale * rng.standard_normal(n) / rng.standard_normal(n)


def _failures(successes: float, prob: float, rng: Generator, n: int) -> np.ndarray | None:
    if successes > prob * MOST_TERMS:
        return None
    wanted, failures = np.full(n, successes), np.zeros(n)
    waiting = np.flatnonzero(wanted)
    while waiting.size:
        success = rng.random(waiting.size) < prob
        wanted[waiting] -= success
        failures[waiting] += ~success
        waiting = waiting[wanted[waiting] > 0]
    return failures


def _negative_binomial(law: NegativeBinomial, rng: Generator, n: int) -> np.ndarray | None:
    if not 0 < law.size < np.inf or law.mu + 40 * law.std() > 1e8:  # past numpy's Poisson sampler
        return None
    return rng.poisson(rng.gamma(law.size, law.mu / law.size, n))


def _hypergeometric(law: Hypergeometric, rng: Generator, n: int) -> np.ndarray | None:
    if law.k > MOST_TERMS:
        return None
    white = np.zeros(n)
    for drawn in range(int(law.k)):
        white += rng.random(n) * (law.m + law.n - drawn) < law.m - white
    return white


def _hypergeometric_twin(law: Hypergeometric) -> Any:
    total = int(law.m + law.n)  # scipy's cost grows with the urn
    return stats.hypergeom(total, int(law.m), int(law.k)) if 0 < total <= 10_000 else None


def _squares(df: float, ncp: float, rng: Generator, n: int) -> np.ndarray:
    """Squared normals that share the shift equally or, for other df, a Poisson mixture."""
    if df % 1 or not 0 < df <= MOST_TERMS:
        return 2 * rng.standard_gamma(df / 2 + rng.poisson(ncp / 2, n))
    shift = np.sqrt(ncp / df)
    return sum(((rng.standard_normal(n) + shift) ** 2 for _ in range(int(df))), np.zeros(n))


def _chi_squared(law: NoncentralChiSquared, rng: Generator, n: int) -> np.ndarray | None:
    return _squares(law.df, law.ncp, rng, n) if law.ncp < 1e8 else None


def _fisher(law: FisherF | NoncentralF, rng: Generator, n: int) -> np.ndarray | None:
    ncp = law.params.get("ncp", 0.0)
    if not _ordinary(law.df1, law.df2) or ncp > 1e8:
        return None
    return _squares(law.df1, ncp, rng, n) / law.df1 / (rng.chisquare(law.df2, n) / law.df2)


def _beta(law: NoncentralBeta, rng: Generator, n: int) -> np.ndarray | None:
    if not _ordinary(2 * law.shape1, 2 * law.shape2) or law.ncp > 1e8:
        return None
    first = _squares(2 * law.shape1, law.ncp, rng, n)
    return first / (first + rng.chisquare(2 * law.shape2, n))


def _student_t(law: NoncentralT, rng: Generator, n: int) -> np.ndarray | None:
    if not _ordinary(law.df):
        return None
    return (rng.standard_normal(n) + law.ncp) / np.sqrt(rng.chisquare(law.df, n) / law.df)


def _noncentral_twin(family: Any, ncp: float, *dfs: float) -> Any:
    """scipy's series slow down and lose digits outside these limits."""
    trusted = _ordinary(*dfs) and max(dfs) < 1e6 and 0 < abs(ncp) < 1e5
    return family(*dfs, ncp) if trusted else None


SUITES = [
    Suite(
        Exponential,
        [Exponential(), Exponential(rate=0.004)],
        twin=lambda law: stats.expon(scale=1 / law.rate),
        construction=lambda law, rng, n: _squares(2, 0.0, rng, n) / (2 * law.rate),
        definition="the mean of two squared normals",
        r_suffix="exp",
    ),
    Suite(
        LogNormal,
        [LogNormal(0, 0.3), LogNormal(meanlog=8, sdlog=1.5)],
        twin=lambda law: stats.lognorm(law.sdlog, scale=np.exp(law.meanlog)),
        construction=lambda law, rng, n: rng.lognormal(law.meanlog, law.sdlog, n),
        definition="exp of a normal",
        r_suffix="lnorm",
    ),
    Suite(
        Weibull,
        [Weibull(1.7, scale=40), Weibull(0.5), Weibull(25, scale=0.1)],
        twin=lambda law: stats.weibull_min(law.shape, scale=law.scale),
        construction=lambda law, rng, n: law.scale * np.exp(-rng.gumbel(size=n) / law.shape),
        definition="exp of minus a Gumbel",
        r_suffix="weibull",
    ),
    Suite(
        Logistic,
        [Logistic(), Logistic(location=-30, scale=0.2)],
        twin=lambda law: stats.logistic(law.location, law.scale),
        construction=_logistic,
        definition="a difference of Gumbels",
        r_suffix="logis",
    ),
    Suite(
        Cauchy,
        [Cauchy(), Cauchy(location=5, scale=40)],
        twin=lambda law: stats.cauchy(law.location, law.scale),
        construction=_cauchy,
        definition="a ratio of normals",
        r_suffix="cauchy",
    ),
    Suite(
        FisherF,
        [FisherF(3, 20), FisherF(1, 1.5), FisherF(300, 5000)],
        twin=lambda law: stats.f(law.df1, law.df2) if max(law.df1, law.df2) < np.inf else None,
        construction=_fisher,
        definition="a ratio of mean squares",
        r_suffix="f",
    ),
    Suite(
        Geometric,
        [Geometric(0.3), Geometric(0.001)],
        twin=lambda law: stats.geom(law.prob, loc=-1),
        construction=lambda law, rng, n: _failures(1.0, law.prob, rng, n),
        definition="failures before a success",
        r_suffix="geom",
    ),
    Suite(
        NegativeBinomial,
        [NegativeBinomial(3, 0.4), NegativeBinomial(0.3, mu=25), NegativeBinomial(900, mu=4000)],
        twin=lambda law: stats.nbinom(law.size, law.prob) if 0 < law.size < 1e6 else None,
        construction=_negative_binomial,
        definition="a Poisson with a gamma mean",
        r_suffix="nbinom",
    ),
    Suite(
        Hypergeometric,
        [Hypergeometric(10, 7, 9), Hypergeometric(6, 43, 6), Hypergeometric(3e5, 5e5, 2e4)],
        twin=_hypergeometric_twin,
        construction=_hypergeometric,
        definition="balls drawn one by one",
        r_suffix="hyper",
    ),
    Suite(
        NoncentralT,
        [NoncentralT(12, 1.5), NoncentralT(1.5, -0.8), NoncentralT(200, 30)],
        twin=lambda law: (
            _noncentral_twin(stats.nct, law.ncp, law.df) if abs(law.ncp) < 300 else None
        ),
        construction=_student_t,
        definition="a shifted normal over a root chi-squared",
        r_suffix="t",
    ),
    Suite(
        NoncentralChiSquared,
        [NoncentralChiSquared(5, 8), NoncentralChiSquared(0, 3), NoncentralChiSquared(2.5, 900)],
        twin=lambda law: _noncentral_twin(stats.ncx2, law.ncp, law.df),
        construction=_chi_squared,
        definition="a sum of squared shifted normals",
        r_suffix="chisq",
    ),
    Suite(
        NoncentralF,
        [NoncentralF(4, 20, 8), NoncentralF(0.7, 3, 60)],
        twin=lambda law: _noncentral_twin(stats.ncf, law.ncp, law.df1, law.df2),
        construction=_fisher,
        definition="a ratio of mean squares, one shifted",
        r_suffix="f",
    ),
    Suite(
        NoncentralBeta,
        [NoncentralBeta(2, 6, 5), NoncentralBeta(0.4, 0.8, 2)],
        construction=_beta,
        definition="a shifted sum of squares over the total",
        r_suffix="beta",
    ),
]
