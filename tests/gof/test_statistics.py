"""Statistics and residuals against their definitions, and the quick route against the plain."""

import numpy as np
import pytest
from scipy import integrate, special, stats

import distributions as d
from distributions.gof.cells import Rows, exact_cells, quick_cells
from distributions.gof.statistics import (
    anderson_darling,
    cramer_von_mises,
    ks_distance,
    neyman_smooth,
)

TESTS = [d.ks_test, d.ad_test, d.cvm_test, d.smooth_test, d.chisq_test]


@pytest.mark.parametrize("test", TESTS)
@pytest.mark.parametrize("coin", [d.Binomial(1, 0.5), d.Discrete([0, 1]), stats.bernoulli(0.5)])
def test_a_perfect_sample_of_a_coin(test, coin):
    found = test([0] * 10 + [1] * 10, coin, rng=1)
    assert (found.statistic, found.p_value) == (0, 1)


@pytest.mark.parametrize("law", [d.Poisson(2), d.Tweedie(1, 2, 1.5), d.Normal(), d.Poisson(1e7)])
def test_statistics_are_their_integrals(law):
    x = law.rvs(8, rng=3)
    low, high = law.cdf_below(x), law.cdf(x)

    def gap(u):
        return np.clip((u - low) / np.maximum(high - low, 1e-300), 0, 1).mean() - u

    def integral(f):
        return integrate.quad(f, 0, 1, points=np.union1d(low, high), limit=200)[0]

    squares = 8 * integral(lambda u: gap(u) ** 2)
    weighted = 8 * integral(lambda u: gap(u) ** 2 / (u * (1 - u)))
    assert d.cvm_test(x, law, replicates=9).statistic == pytest.approx(squares, rel=1e-9)
    assert d.ad_test(x, law, replicates=9).statistic == pytest.approx(weighted, rel=1e-8)
    u = low + (high - low) * (np.arange(4000)[:, None] + 0.5) / 4000
    means = [special.eval_sh_legendre(k, u).mean() * (8 * (2 * k + 1)) ** 0.5 for k in range(1, 11)]
    smooth = d.smooth_test(x, law, replicates=9)
    assert smooth.components == pytest.approx(means, abs=1e-5)
    sums = np.cumsum(np.square(means))
    assert smooth.order == 1 + np.argmax(sums - np.log(8) * np.arange(10))
    assert smooth.statistic == pytest.approx(sums[smooth.order - 1], abs=1e-4)


def test_an_outlier_past_underflow_gives_a_finite_statistic():
    x = np.array([-60, -0.3, 0.4, 45])
    r = (np.arange(4) + 0.5) / 4
    wanted = -4 - 2 * (r @ stats.norm.logcdf(x) + (1 - r) @ stats.norm.logsf(x))
    assert d.ad_test(x, d.Normal()).statistic == pytest.approx(wanted, rel=1e-12)
    assert d.ad_test(x, d.pnorm).statistic == pytest.approx(wanted, rel=1e-12)


@pytest.mark.parametrize("model", [d.Gamma(2), d.Poisson(2), d.Tweedie(1, 2, 1.5)])
def test_an_impossible_value_is_rejected(model):
    test = d.ad_test([-1, 1, 2, 3], model, rng=1)
    assert test.statistic == np.inf
    assert test.p_value <= 0.001


@pytest.mark.parametrize("n", [20, 150, 3000])
@pytest.mark.parametrize(
    "law",
    [
        d.Gamma(0.2, 1e8),
        d.Gamma(2000, 1),
        d.StudentT(1.5, 1e3, 1e-3),
        d.Beta(0.5, 3),
        d.Poisson(4),
        d.Poisson(1e9),
        d.Tweedie(2, 3, 1.4),
    ],
)
def test_quick_cells_agree_with_exact(law, n):
    name, value = next(iter(law.params.items()))
    step = 1e-5 if value == 1e9 else 0.01 if value == 2000 else 0.2
    refits = law.replace(**{name: value * (1 + step * np.array([[-1], [0], [1]]))})
    rows = Rows(np.sort(law.rvs((3, n), rng=1)).astype(float), None, None, n)
    with np.errstate(all="ignore"):
        quick, exact = quick_cells(law, refits, rows), exact_cells(refits, rows)
        for statistic in (
            lambda cells: ks_distance(cells, "two-sided"),
            lambda cells: neyman_smooth(cells, 10) ** 0.5,
            anderson_darling,
            cramer_von_mises,
        ):
            assert statistic(quick) == pytest.approx(statistic(exact), rel=1e-3)


@pytest.mark.parametrize("law", [d.Poisson(0.7), d.Tweedie(1, 3, 1.5), d.Gamma(2)])
def test_residuals_are_normal(law):
    x = law.rvs(5000, rng=1)
    residuals = d.quantile_residuals(x, law, rng=2)
    assert stats.kstest(residuals, "norm").pvalue > 0.01
    assert stats.norm.cdf(residuals) == pytest.approx(d.pit(x, law, rng=2))


def test_residuals_of_a_regression_keep_their_rows():
    law = d.Normal([0, 10, 20, 30], 2)
    assert d.quantile_residuals([2, np.nan, 18, 30], law, na_rm=True) == pytest.approx([1, -1, 0])
    masked = np.ma.array([2, 1e9, 18, 30], mask=[0, 1, 0, 0])
    assert d.quantile_residuals(masked, law) == pytest.approx([1, -1, 0])


def test_residuals_of_counts_in_the_far_tail():
    low, high = stats.norm.isf(stats.poisson.sf([99, 100], 2))
    assert low < d.quantile_residuals([100], d.Poisson(2), rng=1)[0] < high
