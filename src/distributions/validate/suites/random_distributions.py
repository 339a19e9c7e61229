"""GEM, the Chinese restaurant process, the Dirichlet process, and the laws that they hand out.

Constructions follow the definitions step by step, with numpy's own samplers.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np
from numpy.random import Generator
from scipy import stats

from distributions._core.law import Law
from distributions.empirical import ecdf
from distributions.laws.beta import Beta
from distributions.laws.discrete import Discrete
from distributions.laws.normal import Normal
from distributions.laws.poisson import Poisson
from distributions.laws.uniform import Uniform
from distributions.processes import CRP, GEM, DirichletProcess, StickWeight, TableCount
from distributions.validate.registry import Suite
from distributions.validate.report import Check, close
from distributions.validate.sampling import follows, frequencies

MOST_DRAWS = 40_000
MOST_VALUES = 4_000_000  # in all the draws of one check
MOST_STEPS = 300  # a construction with more steps than this for each draw is not tried
MOST_MEASURES = 4_000
FEW = 5  # customers whose every partition is listed


def _how_many(each: float, most: int = MOST_DRAWS) -> int:
    return int(np.clip(MOST_VALUES / each, 2, most))


def _weight(law: StickWeight, rng: Generator, n: int) -> np.ndarray | None:
    if law.index > MOST_STEPS or min(1 - law.discount, law.alpha + law.discount) < 0.1:
        return None  # numpy's beta draws round to 0 or 1
    left = np.ones(n)
    for i in range(1, int(law.index) + 1):
        left *= rng.beta(law.alpha + i * law.discount, 1 - law.discount, n)
    return left * rng.beta(1 - law.discount, law.alpha + (law.index + 1) * law.discount, n)


def _table_count(law: TableCount, rng: Generator, n: int) -> np.ndarray | None:
    if law.n > MOST_STEPS:
        return None
    tables = np.ones(n)
    for seated in range(1, int(law.n)):
        tables += rng.random(n) * (law.alpha + seated) < law.alpha + law.discount * tables
    return tables


def _gem_checks(gem: GEM, rng: Generator) -> Iterator[Check]:
    alpha, k, d = gem.alpha, gem.k, gem.discount
    weights, rest = gem.rvs(_how_many(k), rng=rng, return_rest=True)
    yield close("weights and rest sum to 1", weights.sum(1) + rest, 1.0, rtol=1e-12)
    for index in sorted({0, k // 2, k - 1}):
        yield follows(
            f"weight {index} follows its marginal", weights[:, index], gem.marginal(index)
        )
    yield close("means and expected rest sum to 1", gem.mean().sum() + gem.expected_rest(), 1.0)
    # A uniform point of the stick lies in the rest with the probability expected_rest.
    hits = np.count_nonzero(rng.random(rest.size) < rest)
    yield frequencies("the rest has its expected size", hits, gem.expected_rest(), rest.size)
    left = np.cumsum(np.column_stack([rest, weights[:, ::-1]]), 1)[:, ::-1]
    if rest.min() > 1e-290:
        kept = left[:, 1:] / left[:, :-1]
        yield follows("the last break is beta", kept[:, -1], Beta(alpha + k * d, 1 - d))
    usable = (np.minimum(weights.min(1), rest) > 1e-290).nonzero()[0][:100]
    if usable.size:
        weights, rest, left = weights[usable], rest[usable], left[usable]
        taken, kept = weights / left[:, :-1], left[:, 1:] / left[:, :-1]
        b = alpha + d * np.arange(1, k + 1)
        breaks = np.where(
            taken < 0.5, stats.beta.logpdf(taken, 1 - d, b), stats.beta.logpdf(kept, b, 1 - d)
        )
        wanted = (breaks - np.log(left[:, :-1])).sum(1)
        found = gem.pdf(weights, rest=rest, log=True)
        yield close("density against scipy's betas", found, wanted, atol=1e-8 * k)


@cache
def _partitions(n: int) -> np.ndarray:
    """Every partition of n, as tables in order of opening."""
    rows = [[0]]
    for _ in range(n - 1):
        rows = [[*row, table] for row in rows for table in range(max(row) + 2)]
    return np.array(rows)


def _partition_check(name: str, labels: np.ndarray, crp: CRP) -> Check:
    """Whether rows of labels, of any kind, fall into partitions as the process says."""

    def keys(rows: np.ndarray) -> np.ndarray:
        first_alike = (rows[:, :, None] == rows[:, None, :]).argmax(2)
        return first_alike @ crp.n ** np.arange(crp.n)

    every = _partitions(crp.n)
    counts = np.bincount(keys(labels), minlength=crp.n**crp.n)[keys(every)]
    return frequencies(name, counts, crp.pdf(every), len(labels))


def _crp_checks(crp: CRP, rng: Generator) -> Iterator[Check]:
    labels = crp.rvs(_how_many(crp.n), rng=rng)
    newest = np.maximum.accumulate(labels, 1)
    yield close("tables are numbered as they open", np.diff(newest, prepend=-1).clip(1), 1, rtol=0)
    yield follows("table counts follow the marginal", newest[:, -1] + 1, crp.marginal())
    few = crp.replace(n=min(crp.n, FEW))
    yield close("partitions sum to 1", few.pdf(_partitions(few.n)).sum(), 1.0, rtol=1e-13)
    yield _partition_check("partitions of the first customers", labels[:, : few.n], few)
    yield _partition_check("partitions of the last customers", labels[:, -few.n :], few)
    seated = labels[0, :50]
    longer = [[*seated, table] for table in range(seated.max() + 2)]
    joint = crp.replace(n=seated.size + 1).pdf(longer, log=True)
    ratios = np.exp(joint - crp.replace(n=seated.size).pdf(seated, log=True))
    yield close("the predictive is a ratio of partitions", crp.predictive(seated), ratios)


def _dp_checks(dp: DirichletProcess, rng: Generator) -> Iterator[Check]:
    count = _how_many(28 * dp.alpha + 2, MOST_MEASURES)
    laws = dp.rvs(count, rng=rng)
    yield close("each draw has mass 1", [law.probs.sum() for law in laws], 1.0, rtol=1e-13)
    # A weight under the tolerance is not resolved, so compare events well above it.
    cuts = np.unique(dp.base.ppf([0.2, 0.5, 0.8]))
    values = np.array([law.cdf(cuts) for law in laws])
    edges = np.array([1e-6, *dp.ppf([0.1, 0.3, 0.5, 0.7, 0.9], at=cuts[:, None]).ravel()])
    edges = edges.clip(1e-6, 1 - 1e-6)[:, None]
    below = (values <= edges[:, None]).sum(1)
    yield frequencies("the random cdf is beta", below, dp.cdf(edges, at=cuts), count)

    # Where the base has atoms, customers at different tables may share a value.
    samples = np.array([law.rvs(4, rng=rng) for law in laws], float)
    yield follows("an observation follows the predictive", samples[:, 0], dp.predictive())
    if not np.any(dp.base.mass(samples)):
        yield _partition_check("ties in a sample are CRP partitions", samples, CRP(dp.alpha, 4))

    lower, upper = dp.band(0.8, at=cuts)
    centre = dp.mean(at=cuts)
    uncut = np.append((upper - centre)[upper < 1], (centre - lower)[lower > 0])
    if uncut.any():
        covered = np.count_nonzero(_distances(laws, dp.base) <= uncut.max())
        yield frequencies("an 80% band holds the whole cdf", covered, 0.8, count)

    shapes = dp.alpha * np.diff(dp.base.cdf(cuts), prepend=0.0, append=1.0)
    if shapes.min() > 0:
        masses = rng.dirichlet(shapes + 1, 20)
        wanted = stats.dirichlet.logpdf(masses.T, shapes)
        found = dp.pdf(masses, at=cuts, log=True)
        yield close("density against scipy's Dirichlet", found, wanted, atol=1e-12 * (1 + dp.alpha))


def _distances(laws: list[Discrete], base: Law) -> np.ndarray:
    """How far each cdf strays from the base's. That is greatest at a jump, or just before it."""
    atoms = np.concatenate([law.values for law in laws])
    after = np.concatenate([law.probs.cumsum() for law in laws])
    before = after - np.concatenate([law.probs for law in laws])
    gaps = np.maximum(after - base.cdf(atoms), base.cdf_below(atoms) - before)
    return np.maximum.reduceat(gaps, np.cumsum([0] + [law.values.size for law in laws[:-1]]))


_DATA = [0.5, 0.5, 1.25, 2.0, 3.0, 3.0, 3.0, 7.5]

SUITES = [
    Suite(
        Discrete,
        [
            Discrete([1, 2, 5, 9], [0.1, 0.6, 0.25, 0.05]),
            Discrete([-2.5, 0.1, 0.1, 3.25, 40.0]),
            ecdf(_DATA),
        ],
        construction=lambda law, rng, n: rng.choice(law.values, n, p=law.probs),
        definition="numpy's choice",
    ),
    Suite(
        StickWeight,
        [StickWeight(3.0, 1), StickWeight(2.0, 3, discount=0.4)],
        construction=_weight,
        definition="a product of beta breaks",
    ),
    Suite(
        TableCount,
        [TableCount(3.0, 100), TableCount(-0.2, 40, discount=0.6), TableCount(5.0, 5000, 0.25)],
        construction=_table_count,
        definition="seating customers in turn",
    ),
    Suite(GEM, [GEM(3.0, 10), GEM(-0.3, 25, discount=0.5)], checks=_gem_checks),
    Suite(CRP, [CRP(2.0, 50), CRP(1.0, 50, discount=0.5)], checks=_crp_checks),
    Suite(
        DirichletProcess,
        [
            DirichletProcess(2.0, Uniform()),
            DirichletProcess(3.0, Normal(2, 3)).condition(_DATA),
            DirichletProcess(4.0, Poisson(3.0)),
        ],
        checks=_dp_checks,
    ),
]
