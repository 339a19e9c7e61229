"""The checks of the processes catch the mistakes that people make by hand."""

import pytest

from distributions import CRP, GEM, DirichletProcess, Normal, validate


class Renormalised(GEM):
    def rvs(self, size=None, *, rng=None, return_rest=False):
        weights, rest = super().rvs(size, rng=rng, return_rest=True)
        return weights / (1 - rest[:, None]), 0 * rest


class Undiscounted(CRP):
    def rvs(self, size=None, *, rng=None):
        return CRP.with_expected_tables(self.mean(), self.n).rvs(size, rng=rng)


class CutShort(DirichletProcess):
    def rvs(self, size=None, *, rng=None):
        return super().rvs(size, rng=rng, tolerance=0.6)


class Pointwise(DirichletProcess):
    def band(self, level=0.95, *, at):
        return self.interval(level, at=at)


@pytest.mark.parametrize(
    ("process", "check"),
    [
        (Renormalised(5, 12), "weight 0 follows its marginal"),
        (Undiscounted(1, 30, 0.2), "table counts follow the marginal"),
        (CutShort(2, Normal()), "ties in a sample are CRP partitions"),
        (Pointwise(10, Normal()), "an 80% band holds the whole cdf"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_fault_is_caught(process, check):
    assert check in [row.name for row in validate.check(process) if not row.passed]
