"""A law's stated moments and risk measures, against its own pdf and against its draws."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from distributions._numeric.elementary import EPS, INF
from distributions.validate.report import Check, close
from distributions.validate.sampling import bernstein, by_chance
from distributions.validate.subject import Subject

RTOL = 1e-8
CLIPPED = 1e-4  # the share of each tail that a sample's moments leave to integration
RANGE = 1e100  # a moment beyond this, or under its inverse, has powers that doubles cannot hold


def moment_checks(subject: Subject) -> Iterator[Check]:
    """Each moment and risk measure that the law offers, against integration."""
    law, reference = subject.law, subject.reference()
    if reference is None:
        return
    rtol, x = RTOL + 100 * subject.grain, subject.points
    shortfall = reference.mean() - reference.limited_mean(x[x.size // 2])
    spread = np.nan_to_num(abs(shortfall), posinf=0) + 1e-4 * np.median(abs(x))
    variance = reference.var()
    for name in ("mean", "var", "std", "skewness", "kurtosis"):
        is_shape = name in ("skewness", "kurtosis")
        if not hasattr(law, name) or (name == "std" and not 1 / RANGE < variance < RANGE):
            continue
        stated = getattr(law, name)()
        found = {"var": variance, "std": variance**0.5}.get(name) or getattr(reference, name)()
        if is_shape and (subject.grain > 1e-4 or RANGE < abs(stated) < INF or np.isinf(variance)):
            continue
        if name != "mean" and not np.isfinite([stated, found]).any():
            found = stated  # texts differ on which of these are infinite and which undefined
        atol = rtol if is_shape else RTOL * spread if name == "mean" else 1e-300
        if name in ("var", "std") and subject.grain > 1e-4:
            atol += (64 * EPS * abs(x).max()) ** (2 if name == "var" else 1)
        yield close(f"{name} against integration", stated, found, rtol=RTOL if name == "mean" else rtol, atol=atol)
    if hasattr(law, "limited_mean"):
        limits = subject.quantiles(np.array([0.013, 0.41]))
        limits = limits if limits.size else x
        both = law.limited_mean(limits), reference.limited_mean(limits)
        yield close("limited_mean against integration", *both, rtol=RTOL, atol=RTOL * spread)
    if hasattr(law, "tail_mean"):
        p = np.array([0.013, 0.41, 0.987])
        both = [[each.tail_mean(p, tail=tail) for tail in ("lower", "upper")] for each in (law, reference)]
        yield close("tail_mean against integration", *both, rtol=RTOL, atol=RTOL * spread)


def sample_checks(subject: Subject, draws: np.ndarray) -> Iterator[Check]:
    """The sample's mean and variance against the stated ones.

    A heavy tail makes sample moments converge slowly, or never. So the draws are clipped, which
    bounds their error rigorously, and what clipping takes away is put back by integration. Where
    a moment is not finite, its clipped version is compared instead.
    """
    law = subject.law
    ends = law.ppf(CLIPPED), law.ppf(CLIPPED, lower_tail=False)
    low, high = np.clip(ends, -RANGE**1.5, RANGE**1.5)
    whole, clipped = subject.reference(), subject.reference(low, high)
    if whole is None or clipped is None:
        return
    centre, variance = clipped.mean(), clipped.var()
    if not (RANGE**-3 < variance < INF and low < high):
        return
    unit, n = variance**0.5, draws.size
    z, reach = (draws.clip(low, high) - centre) / unit, max(high - centre, centre - low) / unit
    rounding = 16 * EPS * abs(centre) / unit + RTOL
    mean_error = unit * (bernstein(1.0, reach, n) + rounding)
    var_error = variance * (bernstein(clipped.kurtosis() + 2 + RTOL, reach**2, n) + rounding * (2 + rounding))
    rows = (
        ("mean", centre + unit * z.mean(), centre, mean_error),
        ("var", variance * (z @ z) / n, variance, var_error),
    )
    for name, seen, wanted, error in rows:
        rest = getattr(whole, name)() - wanted
        if np.isfinite(rest) and hasattr(law, name):
            error += RTOL * abs(rest)
            yield by_chance(f"sample {name}", seen + rest, getattr(law, name)(), error)
        else:
            yield by_chance(f"sample {name}, tails clipped", seen, wanted, error)
