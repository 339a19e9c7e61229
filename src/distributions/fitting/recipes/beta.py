"""Fitting the beta and F laws."""

from collections.abc import Sequence
from contextlib import suppress
from operator import attrgetter, lt

import numpy as np

from distributions._core.domains import POSITIVE, Domain
from distributions._numeric.elementary import (
    INF,
    NAN,
    Real,
    anywhere,
    clip,
    exp,
    expm1,
    log,
    log1p,
    maximum,
    where,
)
from distributions.fitting.estimate import Estimate
from distributions.fitting.exact_newton import Derivatives, solve
from distributions.fitting.newton import LAST_STEP
from distributions.fitting.problem import Params
from distributions.fitting.recipes.gamma import gamma_shape
from distributions.fitting.recipes.recipe import Named, Recipe
from distributions.fitting.sample import Moments, Sample, Total
from distributions.special.digamma import digamma_remainders, digamma_steps, trigamma
from distributions.special.stirling import log_beta, saddle_factor

UNIT_INTERVAL = Domain(0, 1)
NEARLY_INFINITE = 1e5  # past this df, an F's derivatives cancel


def beta(sample: Sample, shape1: Real = None, shape2: Real = None) -> Estimate:
    """Newton's method on the mean logs of x and 1 - x."""
    n, low, high = sample.n, sample.mean_log(), sample.mean_log_complement()
    # With digamma(a) near log(a - 1/2), the two geometric means solve the equations.
    spare = -expm1(high) - exp(low)
    half = 0.5 / where(spare > 1e-7, spare, NAN)  # any less, and the sums would cancel
    a = 0.5 + half * exp(low) if shape1 is None else shape1
    b = 0.5 + half * exp(high) if shape2 is None else shape2
    for _ in range(20):
        first_a, second_a = digamma_remainders(a)
        first_b, second_b = digamma_remainders(b)
        first, second = digamma_remainders(a + b)
        by_a = a * (low + log1p(b / a) + first_a - first)
        by_b = b * (high + log1p(a / b) + first_b - first)
        shared = a * b / (a + b)
        a_a, b_b = shared + a * a * (second_a - second), shared + b * b * (second_b - second)
        if shape1 is shape2 is None:
            across = shared + a * b * second
            determinant = a_a * b_b - across * across
            var_a, var_b, cov = b_b / determinant, a_a / determinant, across / determinant
        else:
            var_a, var_b, cov = (shape1 is None) / a_a, (shape2 is None) / b_b, 0.0
        step_a, step_b = var_a * by_a + cov * by_b, cov * by_a + var_b * by_b
        # The equations are nearly linear in 1 / a and 1 / b.
        a, b = a / maximum(1.0 - step_a, 0.1), b / maximum(1.0 - step_b, 0.1)
        unsettled = abs(step_a) + abs(step_b) > LAST_STEP
        if not anywhere(unsettled):
            break
    loglik = where(unsettled, NAN, n * ((a - 1.0) * low + (b - 1.0) * high - log_beta(a, b)))
    se_a, se_b = a * (var_a / n) ** 0.5, b * (var_b / n) ** 0.5
    if shape2 is not None:
        return Estimate({"shape1": a}, (se_a,), loglik)
    if shape1 is not None:
        return Estimate({"shape2": b}, (se_b,), loglik)
    r = cov / (var_a * var_b) ** 0.5
    return Estimate({"shape1": a, "shape2": b}, (se_a, se_b), loglik, ((1.0, r), (r, 1.0)))


def beta_start(sample: Sample, fixed: Params) -> Named:
    mean, sd = sample.mean_and_sd()
    total = max((mean / sd) * ((1 - mean) / sd) - 1, 0.05)
    return {"shape1": mean * total, "shape2": (1 - mean) * total}


def beta_by_moments(m: Moments) -> Named:
    total = (m.mean / m.sd) * ((1.0 - m.mean) / m.sd) - 1.0
    return {"shape1": m.mean * total, "shape2": (1.0 - m.mean) * total}


def fisher_f(sample: Sample, **fixed: float) -> Estimate | None:
    """With y = x df1 / df2, only the sums of log(x) and log(1 + y) depend on the data."""
    n, log_x = sample.n, sample.n * sample.mean_log()

    def derivatives(df1: float, _: float, df2: float) -> Derivatives:
        if max(df1, df2) > NEARLY_INFINITE:
            raise OverflowError
        a, b, ratio = 0.5 * df1, 0.5 * df2, df1 / df2

        def kernel(x: np.ndarray, total: Total) -> Sequence[Real]:
            y = x * ratio
            share = y / (1.0 + y)
            return total(np.log1p(y)), total(share), total(share, share)

        logs, share, share_squared = sample.sums(kernel)
        (first_a, second_a), (first_b, second_b) = digamma_steps(a, b), digamma_steps(b, a)
        by_a, by_b = a * (n * (log(ratio) + first_a) + log_x - logs), b * (n * first_b - logs)
        pull, bend = n * a - (a + b) * share, (a + b) * (share - share_squared)
        a_a = bend - by_a - a * (2 * (n - share) + n * a * second_a)
        b_b = bend - by_b - b * (2 * share + n * b * second_b)
        across = a * (n - share) + b * share - bend - n * a * b * trigamma(a + b)
        return (
            lambda: n * (a * log(ratio) - log_beta(a, b)) + (a - 1) * log_x - (a + b) * logs,
            (by_a + pull, 0.0, by_b - pull),
            (a_a, 0.0, across, 0.0, 0.0, b_b),
            0.0,
        )

    start, found = f_start(sample, fixed), None
    with suppress(OverflowError):
        found = solve(derivatives, ("df1", "", "df2"), (start["df1"], 0.0, start["df2"]), fixed)
    if found and all(map(lt, found.se, found.params.values())):
        return found
    if fixed or min(start.values()) > 0.01 * NEARLY_INFINITE:
        return None
    # Beside a peak this flat, or none, an infinite df may be higher.
    limits = _f_limit(sample, "df1", "df2"), _f_limit(sample.mapped(np.reciprocal), "df2", "df1")
    if limits[1]:
        limits = limits[0], limits[1]._replace(loglik=limits[1].loglik - 2 * log_x)
    return max(filter(None, (found, *limits)), key=attrgetter("loglik"), default=None)


def _f_limit(sample: Sample, finite: str, infinite: str) -> Estimate | None:
    """The fit of a gamma law of mean 1, if the F's likelihood has a local maximum there."""
    n, mean_log = sample.n, sample.mean_log()
    gap = sample.mean() - 1.0 - mean_log
    shape, excess = gamma_shape(gap)
    if not shape * sample.mean_and_sd(1.0)[1] ** 2 < 1:  # the score for 1 / df at 0 is positive
        return None
    loglik = n * (log(saddle_factor(shape)) - shape * gap - mean_log)
    found = Estimate({finite: 2 * shape}, (2 / (n * excess) ** 0.5,), loglik)
    return found.with_boundary(infinite, INF, ("df1", "df2"))


def f_start(sample: Sample, fixed: Params) -> Named:
    """By the moments of log x: the mean is near 1/df2 - 1/df1 and the variance twice their sum."""
    mean, sd = sample.mapped(np.log).mean_and_sd()
    total = 0.5 * sd * sd / (1 + 0.35 * sd)
    gap = clip(mean / (1 + 0.2 * sd), -0.8 * total, 0.8 * total)
    return {"df1": 2 / (total - gap), "df2": 2 / (total + gap)}


def f_rivals(sample: Sample, fixed: Params, *_: object) -> list[Named]:
    """A short sample may suit an infinite df1 nearly as well as an infinite df2."""
    ends = [{"df1": 1.0, "df2": 100.0}, {"df1": 100.0, "df2": 1.0}]
    return ends if sample.n < 200 and not fixed else []


RECIPES = {
    "Beta": Recipe(
        UNIT_INTERVAL,
        closed_form=beta,
        by_moments=beta_by_moments,
        start=beta_start,
        needs_mean=False,
    ),
    "FisherF": Recipe(POSITIVE, newton=fisher_f, start=f_start, rivals=f_rivals),
}
