"""Whether a law's pdf, cdf and ppf describe the same law."""

from collections.abc import Iterator

import numpy as np

from distributions._numeric.elementary import EPS, INF, TINY
from distributions._numeric.quadrature import log_integrals
from distributions.validate.report import Check, close
from distributions.validate.sampling import neighbours
from distributions.validate.subject import LEVELS, Subject

MOST_CELLS = 50_000
RTOL = 1e-9
ATOL = 1e-13  # on a probability: a user's law may find one tail by subtracting the other


def tail_checks(subject: Subject) -> Iterator[Check]:
    """The ends, and the flags of pdf and cdf."""
    law, x = subject.law, subject.points
    low, high = law.support()
    outside = [-INF, min(low - 1, low - abs(low)), high, INF]
    yield close("cdf at the ends", law.cdf(outside), [0, 0, 1, 1], atol=ATOL, rtol=0)
    yield close("ppf at 0 and 1", law.ppf([0.0, 1.0]), [low, high], rtol=0)
    lower, upper = subject.tail(x, False), subject.tail(x, True)
    yield close("lower tail + upper tail", lower + upper, 1.0, rtol=ATOL)
    logs = law.pdf(x, log=True), law.cdf(x, log_p=True), law.cdf(x, lower_tail=False, log_p=True)
    yield close("exp of the logs", np.exp(logs), [law.pdf(x), lower, upper], rtol=RTOL, atol=TINY)


def quantile_checks(subject: Subject) -> Iterator[Check]:
    """The cdf must pass p at ppf(p), give or take the last digits of the quantile."""
    law = subject.law
    for upper, name in ((False, "cdf(ppf(p)) against p"), (True, "the same in the upper tail")):
        flags = {"lower_tail": False} if upper else {}
        x = np.array([law.ppf(LEVELS, **flags), law.ppf(np.log(LEVELS), log_p=True, **flags)])
        left, right = neighbours(x, 1e-12)
        sides = subject.tail(left, upper, before=True), subject.tail(right, upper)
        nearest = np.clip(LEVELS, *(sides[::-1] if upper else sides))
        yield close(name, nearest, LEVELS, rtol=RTOL, atol=ATOL)


def density_checks(subject: Subject) -> Iterator[Check]:
    """The pdf, integrated or summed, against the cdf."""
    law, x = subject.law, subject.points
    if subject.is_discrete and not subject.is_count and subject.atoms is not None:
        x = subject.atoms
        yield close("sum of pdf", law.pdf(x).sum(), 1.0, rtol=RTOL)
    atoms = x[(subject.mass(x) > 0) & (abs(x) < 2**53 if subject.is_count else True)]
    if atoms.size:
        jumps = subject.jump(atoms)
        density = law.pdf(atoms)  # a continuous law's is inf at a point mass
        rtol = RTOL + 64 * EPS * abs(atoms) * subject.is_count  # from rounding a large parameter
        masses = [subject.mass(atoms), np.where(density == INF, subject.mass(atoms), density)]
        yield close("masses against jumps of cdf", masses, jumps, rtol=rtol, atol=10 * ATOL)
    if not subject.is_point and (subject.is_count or not subject.is_discrete):
        yield from _integral_check(subject)


def _integral_check(subject: Subject) -> Iterator[Check]:
    law, x = subject.law, _cuts(subject)
    while x.size > 1:
        integral, wanted, allowed = _cells(subject, x)
        # A cell with mass to spare may hold an atom. Halving that mass again and again finds it.
        spare = (wanted - integral > allowed) & (subject.inner_atoms > 0)
        middles = law.ppf(np.minimum(law.cdf(x[:-1][spare]) + 0.5 * wanted[spare], 1.0))
        known, x = x, np.union1d(x, middles)
        if not known.size < x.size < MOST_CELLS:
            name = f"{'sum' if subject.is_count else 'integral'} of pdf against cdf"
            yield close(name, integral, wanted, rtol=0, atol=allowed)
            return


def _cells(subject: Subject, x: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The mass between neighbouring points by the pdf and by the cdf, and their tolerance."""
    law, whole, left, right = subject.law, subject.is_count, x[:-1], x[1:]
    # At an atom the pdf is a mass, so a density's cells are open.
    inside = np.nextafter(left, INF), np.nextafter(right, -INF)
    cuts = (left + 1, right + 1) if whole else inside
    integral = np.exp(log_integrals(lambda x, _: law.pdf(x, log=True), np.stack(cuts, 1), whole))
    wanted = subject.between(left, right, before=not whole)
    # Rounding a cut, or a parameter as large, moves this much mass.
    blur = 64 * EPS * abs(x) * law.pdf(x)
    allowed = (RTOL + 64 * subject.grain) * abs(wanted) + 10 * ATOL + blur[:-1] + blur[1:]
    return integral, wanted, allowed


def _cuts(subject: Subject) -> np.ndarray:
    """The quantiles, and points nearer to each end, but none where the density may be infinite."""
    x = np.union1d(subject.points, subject.quantiles(np.arange(0.5, 40) / 80))
    low, high = subject.law.support()
    width = x[-1] - x[0] or 1.0
    x = np.append(x, [x[0] - 1e6 * width, x[-1] + 1e6 * width]).clip(-1e300, 1e300)
    if subject.is_count:
        return np.unique(x.clip(low - 1, high))
    first = low + 1e4 * EPS * abs(low) + TINY if low > -INF else low
    last = high - 1e4 * EPS * abs(high) - TINY if high < INF else high
    return np.unique(x.clip(first, last)) if first < last else x[:0]
