"""The nine core laws. Constructions use numpy's own samplers, which share no code with ours."""

import numpy as np
from numpy.random import Generator
from scipy import stats

from distributions import (
    Beta,
    Binomial,
    ChiSquared,
    Gamma,
    Normal,
    Pareto,
    Poisson,
    StudentT,
    Uniform,
)
from distributions.validate.registry import Suite

MOST_TERMS = 60  # a construction that adds more terms than this for each draw is not tried


def _gamma(law: Gamma, rng: Generator, n: int) -> np.ndarray | None:
    """Whole exponential waits, and a beta share of one more for the rest of the shape."""
    whole, part = divmod(law.shape, 1)
    if whole > MOST_TERMS:
        return None
    total = rng.beta(part, 1 - part, n) * rng.standard_exponential(n) if part else np.zeros(n)
    return sum((rng.standard_exponential(n) for _ in range(int(whole))), total) / law.rate


def _chi_squared(law: ChiSquared, rng: Generator, n: int) -> np.ndarray | None:
    if law.df % 1 or law.df > MOST_TERMS:
        return None
    return sum((rng.standard_normal(n) ** 2 for _ in range(int(law.df))), np.zeros(n))


def _student_t(law: StudentT, rng: Generator, n: int) -> np.ndarray | None:
    if not 0.1 <= law.df < np.inf:  # below this, the chi-squared underflows
        return None
    return law.loc + law.scale * rng.standard_normal(n) / np.sqrt(rng.chisquare(law.df, n) / law.df)


def _normal(law: Normal, rng: Generator, n: int) -> np.ndarray:
    radius, angle = np.sqrt(2 * rng.standard_exponential(n)), 2 * np.pi * rng.random(n)
    return law.params["mean"] + law.sd * radius * np.cos(angle)


def _pareto(law: Pareto, rng: Generator, n: int) -> np.ndarray:
    return np.exp(np.log(law.xmin) + rng.standard_exponential(n) / law.shape)


def _beta(law: Beta, rng: Generator, n: int) -> np.ndarray | None:
    if min(law.shape1, law.shape2) < 0.1:  # both gammas may underflow
        return None
    first = rng.standard_gamma(law.shape1, n)
    return first / (first + rng.standard_gamma(law.shape2, n))


def _poisson(law: Poisson, rng: Generator, n: int) -> np.ndarray | None:
    if law.lambda_ > MOST_TERMS:
        return None
    clock, counts = rng.standard_exponential(n), np.zeros(n)
    while (early := clock < law.lambda_).any():
        counts += early
        clock += rng.standard_exponential(n)
    return counts


def _binomial(law: Binomial, rng: Generator, n: int) -> np.ndarray | None:
    if law.size > MOST_TERMS:
        return None
    return sum((rng.random(n) < law.prob for _ in range(int(law.size))), np.zeros(n))


def _uniform(law: Uniform, rng: Generator, n: int) -> np.ndarray:
    return law.min + (law.max - law.min) * (rng.integers(2**53, size=n) / 2**53)


SUITES = [
    Suite(
        Gamma,
        [Gamma(2.5), Gamma(0.05, scale=30), Gamma(4000, rate=0.01)],
        twin=lambda law: stats.gamma(law.shape, scale=law.scale),
        construction=_gamma,
        definition="a sum of exponential waits",
        r_suffix="gamma",
    ),
    Suite(
        StudentT,
        [StudentT(12), StudentT(3.7, loc=0.05, scale=0.67), StudentT(0.8)],
        twin=lambda law: stats.t(law.df, law.loc, law.scale),
        construction=_student_t,
        definition="a normal over a root chi-squared",
        r_suffix="t",
    ),
    Suite(
        Pareto,
        [Pareto(2.5, xmin=3), Pareto(shape=9), Pareto(1.5, xmin=0.01)],
        twin=lambda law: stats.pareto(law.shape, scale=law.xmin),
        construction=_pareto,
        definition="exp of an exponential",
        r_suffix="pareto",
    ),
    Suite(
        Normal,
        [Normal(), Normal(-250, 0.03)],
        twin=lambda law: stats.norm(law.params["mean"], law.sd),
        construction=_normal,
        definition="Box and Muller's radius and angle",
        r_suffix="norm",
    ),
    Suite(
        ChiSquared,
        [ChiSquared(1), ChiSquared(7)],
        twin=lambda law: stats.chi2(law.df),
        construction=_chi_squared,
        definition="a sum of squared normals",
        r_suffix="chisq",
    ),
    Suite(
        Beta,
        [Beta(2, 5), Beta(0.5, 0.3), Beta(800, 1500)],
        twin=lambda law: stats.beta(law.shape1, law.shape2),
        construction=_beta,
        definition="one gamma's share of two",
        r_suffix="beta",
    ),
    Suite(
        Poisson,
        [Poisson(3.5), Poisson(0.02), Poisson(25_000)],
        twin=lambda law: stats.poisson(law.lambda_),
        construction=_poisson,
        definition="a count of exponential waits",
        r_suffix="pois",
    ),
    Suite(
        Binomial,
        [Binomial(20, 0.3), Binomial(1, 0.9), Binomial(100_000, 0.6)],
        twin=lambda law: stats.binom(law.size, law.prob),
        construction=_binomial,
        definition="a count of successes",
        r_suffix="binom",
    ),
    Suite(
        Uniform,
        [Uniform(), Uniform(-7, 2.5)],
        twin=lambda law: stats.uniform(law.min, law.max - law.min),
        construction=_uniform,
        definition="53 random binary digits",
        r_suffix="unif",
    ),
]
