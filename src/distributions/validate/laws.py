"""The checks that apply to every law. They call public methods only."""

import math
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np

from distributions._numeric.elementary import EPS, INF, TINY
from distributions.validate.coherence import density_checks, quantile_checks, tail_checks
from distributions.validate.moments import moment_checks, sample_checks
from distributions.validate.registry import Suite, suite_for
from distributions.validate.report import Check, about, attempted, close
from distributions.validate.sampling import by_chance, follows, rounding_blur, share_tolerance
from distributions.validate.subject import LEVELS, Subject

DRAWS = 1_000_000
MOST_ELEMENTS = 6  # of a law with array parameters, this many are checked one by one


def law_checks(law: Any, rng: np.random.Generator, draws: int = DRAWS) -> Iterator[Check]:
    """The general checks of a law, then those of its suite.

    >>> from distributions import Normal
    >>> next(law_checks(Normal(), np.random.default_rng(1))).name
    'cdf at the ends'
    """
    if getattr(law, "batch_shape", ()):
        yield from attempted("array parameters", _batch_checks, law, rng, draws)
        return
    subject, suite = Subject(law), suite_for(law)
    yield from attempted("tails", tail_checks, subject)
    yield from attempted("density", density_checks, subject)
    yield from attempted("quantiles", quantile_checks, subject)
    yield from attempted("moments", moment_checks, subject)
    yield from attempted("draws", _draw_checks, subject, rng, draws)
    if suite is not None:
        yield from attempted("scipy", _twin_checks, subject, suite)
        yield from attempted("construction", _construction_checks, law, suite, rng, draws // 5)
        yield from attempted("its own checks", suite.checks or (lambda *_: ()), law, rng)


def _draw_checks(subject: Subject, rng: np.random.Generator, n: int) -> Iterator[Check]:
    law = subject.law
    draws, (low, high) = np.asarray(law.rvs(n, rng=rng), float), law.support()
    possible = (draws >= low) & (draws <= high)
    if subject.is_discrete:
        some = draws[:10_000]
        possible[:10_000] &= (subject.mass(some) > 0) | np.isinf(some)
    yield close("draws in the support", np.count_nonzero(possible), n, rtol=0)
    yield follows("draws against cdf", draws, law)
    yield from sample_checks(subject, draws)


def _construction_checks(
    law: Any, suite: Suite, rng: np.random.Generator, n: int
) -> Iterator[Check]:
    built = suite.construction(law, rng, n) if suite.construction else None
    if built is not None:
        yield follows(f"built as {suite.definition}", built, law)


def _twin_checks(subject: Subject, suite: Suite) -> Iterator[Check]:
    """scipy's values in the body of the law, wherever scipy can be expected to have them."""
    law, p = subject.law, np.append(LEVELS[4:], 1 - LEVELS[4:])
    x = law.ppf(p)
    # scipy's densities subtract logs as large as (centre / spread)^2.
    narrowness = np.square(abs(x).max() / (np.ptp(x) + subject.is_discrete))
    twin = suite.twin(law) if suite.twin and not subject.is_point and narrowness < 1e8 else None
    if twin is None:
        return
    low, high = law.support()
    margin = 1e-6 * abs(x) + TINY
    resolved = subject.is_discrete | ((x - low > margin) & (high - x > margin) & (abs(x) < 1e100))
    x, p = x[resolved], p[resolved]
    density, rtol = law.pdf(x), suite.twin_rtol + 1000 * EPS * narrowness
    # A quantile may be off by what moves its smaller tail by that share.
    shift = 0.0 if subject.is_discrete else np.minimum(p, 1 - p) / density
    pdf = twin.pmf if hasattr(twin, "pmf") else twin.pdf
    with warnings.catch_warnings(action="ignore"):
        rows = [("cdf", law.cdf(x), twin.cdf(x), 0.0, rtol), ("ppf", x, twin.ppf(p), shift, rtol)]
        if (looser := rtol + _digits_lost(law)) < 1e-5:
            rows.append(("pdf", density, pdf(x), 0.0, looser))
            rows.append(("mean", law.mean(), twin.mean(), np.ptp(x) if x.size else 0.0, looser))
            rows.append(("var", law.var(), twin.var(), 0.0, looser))
    for name, *columns, allowed in rows:
        ours, theirs, scale = np.broadcast_arrays(*columns)
        if (known := np.isfinite(theirs)).any():
            tolerances = {"rtol": allowed, "atol": allowed * scale[known] + TINY}
            yield close(f"{name} against scipy", ours[known], theirs[known], **tolerances)


def _digits_lost(law: Any) -> float:
    """What scipy's densities and moments may lose to a parameter that is huge, tiny or near 1."""
    numbers = [abs(value) for value in law.params.values() if type(value) is float]
    sizes = [size for value in numbers for size in (value, abs(1 - value)) if 0 < size < INF]
    return 100 * EPS * max((max(size, 1 / size) for size in sizes), default=1.0)


def _batch_checks(law: Any, rng: np.random.Generator, draws: int) -> Iterator[Check]:
    """Some elements on their own, and the whole array against them."""
    shape = law.batch_shape
    size = math.prod(shape)
    if not size:
        raise ValueError("a law with empty parameters has nothing to check")
    places = np.unique(np.linspace(0, size - 1, MOST_ELEMENTS).round().astype(int))
    indices = [np.unravel_index(place, shape) for place in places]
    elements = [_element(law, shape, index) for index in indices]
    p = np.array([0.013, 0.21, 0.51, 0.79, 0.987])
    x = law.ppf(p.reshape(-1, *[1] * len(shape)))
    pairs = list(zip(elements, indices))
    together = np.array([x, law.cdf(x), law.pdf(x)])
    alone = [[one.ppf(p), one.cdf(x[:, *i]), one.pdf(x[:, *i])] for one, i in pairs]
    chosen = np.moveaxis(together.reshape(3, p.size, size)[..., places], -1, 0)
    yield close("ppf, cdf and pdf, together against alone", chosen, alone, rtol=1e-9, atol=TINY)
    sample = law.rvs((max(draws // size, 1), *shape), rng=rng)
    shares = [np.mean(sample <= cut) for cut in x]
    probs, blur = (
        values.reshape(p.size, -1).mean(1) for values in (law.cdf(x), rounding_blur(law, x))
    )
    widest = np.clip(0.5, probs - blur, probs + blur)
    yield by_chance(
        "all draws against cdf", shares, probs, share_tolerance(widest, sample.size) + blur
    )
    for one, index in pairs:
        yield follows(f"draws of element {list(map(int, index))}", sample[:, *index], one)
    for one in elements:
        yield from about(one, law_checks(one, rng, draws))


def _element(law: Any, shape: tuple[int, ...], index: tuple[Any, ...]) -> Any:
    """The law at one place in its arrays of parameters, some of which may be laws."""
    if not law.batch_shape:
        return law

    def chosen(value: Any) -> Any:
        if hasattr(value, "batch_shape"):
            return _element(value, shape, index)
        return float(np.broadcast_to(value, shape)[index]) if np.ndim(value) else value

    return law.replace(**{name: chosen(value) for name, value in law.params.items()})
