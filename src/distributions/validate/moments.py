"""A law's stated moments and risk measures, against its own pdf and against its draws."""

from collections.abc import Iterator

import numpy as np

from distributions._core.law import Law
from distributions._numeric.elementary import EPS, INF, TINY
from distributions.validate.report import Check, close
from distributions.validate.sampling import bernstein, by_chance
from distributions.validate.subject import Subject

RTOL = 1e-8
CLIPPED = 1e-4  # the share of each tail that a sample's moments leave to integration
RANGE = 1e100  # a moment beyond this, or under its inverse, has powers that doubles cannot hold


def moment_checks(subject: Subject) -> Iterator[Check]:
    """Each moment and risk measure that the law offers, against integration."""
    law, reference, x = subject.law, subject.reference, subject.points
    if reference is None:
        return
    names = [name for name in ("mean", "var", "skewness", "kurtosis") if hasattr(law, name)]
    stated = {name: getattr(law, name)() for name in names}
    if RANGE < abs(stated.get("mean", 0)) < INF:
        return
    # A mean near 0 is a difference of terms this large.
    spread = abs(subject.quantiles(np.array([0.013]))).max(initial=0) * (x[0] < 0)
    # A spread of a few doubles has no shape to speak of, and a variance only roughly.
    rtol, gap = RTOL + 100 * subject.grain, EPS * abs(np.median(x))
    shapeless = not (1e5 * gap) ** 2 < stated.get("var", 1e300) < INF
    for name, value in stated.items():
        if RANGE < abs(value) < INF or (shapeless and name in ("skewness", "kurtosis")):
            continue
        found = getattr(reference, name)()
        unsettled = name != "mean" or np.isinf(law.support()).all()
        if unsettled and not np.isfinite([value, found]).any():
            found = value  # which are infinite and which undefined is convention, or out of reach
        atol = {"mean": RTOL * spread, "var": (64 * gap) ** 2}.get(name, rtol)
        allowed = RTOL if name == "mean" else rtol
        yield close(f"{name} against integration", value, found, rtol=allowed, atol=atol + TINY)
    if hasattr(law, "std") and 1 / RANGE < stated.get("var", 0) < RANGE:
        yield close("std against the root of var", law.std(), stated["var"] ** 0.5)
    yield from _risk_checks(subject, reference, RTOL * spread + TINY)


def _risk_checks(subject: Subject, reference: Law, atol: float) -> Iterator[Check]:
    law, p = subject.law, np.array([0.013, 0.41, 0.987])
    p = p[abs(law.ppf(p)) < RANGE**2]
    if not p.size:
        return
    if hasattr(law, "limited_mean"):
        stated, found = (each.limited_mean(law.ppf(p)) for each in (law, reference))
        yield close("limited_mean against integration", stated, found, rtol=RTOL, atol=atol)
    if hasattr(law, "tail_mean"):
        stated, found = (
            [each.tail_mean(p, tail=tail) for tail in ("lower", "upper")]
            for each in (law, reference)
        )
        yield close("tail_mean against integration", stated, found, rtol=RTOL, atol=atol)


def sample_checks(subject: Subject, draws: np.ndarray) -> Iterator[Check]:
    """The sample's mean and variance against the stated ones.

    A heavy tail makes sample moments converge slowly, or never. So the draws are clipped, which
    bounds their error rigorously, and what clipping takes away is put back by integration. Where
    a moment is not finite, its clipped version is compared instead.
    """
    law = subject.law
    ends = law.ppf(CLIPPED), law.ppf(CLIPPED, lower_tail=False)
    low, high = np.clip(ends, -(RANGE**1.5), RANGE**1.5)
    whole, clipped = subject.reference, subject.clipped(low, high)
    if whole is None or clipped is None:
        return
    centre, variance = clipped.mean(), clipped.var()
    if not (RANGE**-3 < variance < INF and low < high):
        return
    unit, n = variance**0.5, draws.size
    z, reach = (draws.clip(low, high) - centre) / unit, max(high - centre, centre - low) / unit
    rounding = 16 * EPS * abs(centre) / unit + RTOL
    mean_error = unit * (bernstein(1.0, reach, n) + rounding)
    var_error = variance * (
        bernstein(clipped.kurtosis() + 2 + RTOL, reach**2, n) + rounding * (2 + rounding)
    )
    rows = (
        ("mean", centre + unit * z.mean(), centre, mean_error),
        ("var", variance * (z @ z) / n, variance, var_error),
    )
    for name, seen, wanted, error in rows:
        rest = getattr(whole, name)() - wanted
        if abs(rest) < RANGE and hasattr(law, name) and not RANGE < abs(getattr(law, name)()) < INF:
            error += RTOL * abs(rest)
            yield by_chance(f"sample {name}", seen + rest, getattr(law, name)(), error)
        else:
            yield by_chance(f"sample {name}, tails clipped", seen, wanted, error)
