"""Newton's method on floats, for the laws whose likelihoods have exact derivatives.

It fits a thousand values in less time than any array optimiser takes to start. Its coordinates
are the log of a first parameter, a location, and the log of a last one. A law leaves the name
empty for any that it lacks, and that one is held at its start.
"""

import math
from collections.abc import Callable
from functools import cache, partial

from distributions.fitting.estimate import Estimate
from distributions.fitting.newton import LAST_STEP, LONGEST_STEP
from distributions.fitting.problem import Params
from distributions.fitting.sample import Sample

type Floats = tuple[float, ...]
type Names = tuple[str, str, str]
# The log-likelihood on demand, its gradient, the upper triangle of minus its Hessian by rows, and
# the unit in which those measure the location.
type Derivatives = tuple[Callable[[], float], Floats, Floats, float]

MAX_STEPS = 60
SAFE_STEP = 0.1  # so short a step on a concave surface needs no check


def solve(
    derivatives: Callable[..., Derivatives], names: Names, start: Floats, fixed: Params
) -> Estimate | None:
    """The interior peak that is reached from `start`, or None."""
    first, middle, last = map(fixed.get, names, start)
    free, pick = _free(names, *fixed)
    found = derivatives(first, middle, last)
    for _ in range(MAX_STEPS):
        value, (g0, g1, g2), information, unit = found
        a, b, c, d, e, f, is_concave = _inverse(information, *free)
        s0, s1, s2 = a * g0 + b * g1 + c * g2, b * g0 + d * g1 + e * g2, c * g0 + e * g1 + f * g2
        reach = max(abs(s0), abs(s1), abs(s2))
        if reach < LAST_STEP and is_concave:
            break
        floor = None if reach < SAFE_STEP and is_concave else value()
        length = min(1.0, LONGEST_STEP / reach)
        for _ in range(20):
            trial = (
                first * math.exp(length * s0),
                middle + length * s1 * unit,
                last * math.exp(length * s2),
            )
            found = derivatives(*trial)
            if floor is None or found[0]() > floor - 1e-14 * abs(floor):
                break
            length *= 0.3
        else:
            return None
        first, middle, last = trial
    else:
        return None
    first, middle, last = first * math.exp(s0), middle + s1 * unit, last * math.exp(s2)
    a, d, f = a**0.5 or 1.0, d**0.5 or 1.0, f**0.5 or 1.0
    b, c, e = b / (a * d), c / (a * f), e / (d * f)
    return Estimate(
        dict(zip([*names][pick], [first, middle, last][pick])),
        [a * first, d * unit, f * last][pick],
        value() + 0.5 * (g0 * s0 + g1 * s1 + g2 * s2),
        [row[pick] for row in [[1.0, b, c], [b, 1.0, e], [c, e, 1.0]][pick]],
    )


@cache
def _free(names: Names, *fixed: str) -> tuple[list[bool], slice]:
    """Which coordinates are free, and a slice that picks them, as one can for any of three."""
    free = [bool(name) and name not in fixed for name in names]
    return free, slice(free.index(True), 3 - free[::-1].index(True), 2 - free[1])


def _inverse(upper: Floats, first: bool, middle: bool, last: bool) -> Floats:
    """The inverse of the free rows and columns, by LDL, and whether they are positive definite.

    A negative pivot changes sign, which keeps a step going uphill.
    """
    a, b, c, d, e, f = upper
    over_a = 1.0 / abs(a) if first else 0.0
    down1, down2 = b * over_a, c * over_a
    d, e = d - down1 * b, e - down1 * c
    over_d = 1.0 / abs(d) if middle else 0.0
    across = e * over_d
    f -= down2 * c + across * e
    i22 = 1.0 / abs(f) if last else 0.0
    i12 = -across * i22
    i11 = over_d - across * i12
    i01, i02 = -down1 * i11 - down2 * i12, -down1 * i12 - down2 * i22
    is_positive = a * over_a >= 0 and d * over_d >= 0 and f * i22 >= 0
    return over_a - down1 * i01 - down2 * i02, i01, i02, i11, i12, i22, is_positive


def solve_centred(
    derivatives: Callable[..., Derivatives],
    sample: Sample,
    names: Names,
    start: Params,
    fixed: Params,
) -> Estimate | None:
    """`solve` for a location and a scale, so that a far origin costs the steps no digits."""
    shape, centre, scale = start.get(names[0], 1.0), start[names[1]], start[names[2]]
    if names[1] in fixed or abs(centre) < 1e8 * scale:
        return solve(partial(derivatives, sample), names, (shape, centre, scale), fixed)
    moved = sample.mapped(lambda x: x - centre)
    found = solve(partial(derivatives, moved), names, (shape, 0.0, scale), fixed)
    if found:
        found.params[names[1]] += centre
    return found
