"""fit_tail and fit_crp."""

import numpy as np
import pytest
from scipy import stats
from shared_data import answer, column

import distributions as d


@pytest.mark.parametrize("unit", [1, 1e-8, 1e8])
@pytest.mark.parametrize(
    ("name", "x"),
    [("sp500_xmin", abs(column("sp500", "return_pct"))), ("danish_xmin", column("danish", "loss"))],
)
def test_the_xmin_records(name, x, unit):
    result, record = d.fit_tail(x * unit), answer(name)["two_sided"]
    assert result.law.xmin == result.params["xmin"] == record["xmin"] * unit
    assert result.params["exponent"] == pytest.approx(record["exponent"], rel=1e-12)
    assert (result.n, result.details["ks_distance"]) == pytest.approx(
        (record["n_tail"], record["D"])
    )
    assert np.isnan([result.se["xmin"], *result.confint()["xmin"]]).all()


@pytest.mark.parametrize("seed", range(12))
def test_pruning_finds_what_trying_every_threshold_does(seed):
    law = [d.Pareto(2.5), d.LogNormal(0, 2), d.StudentT(2), d.Geometric(0.02)][seed % 4]
    x = law.rvs(200, rng=seed) * 1.0

    def distance(xmin):
        tail = x[x >= xmin]
        return stats.ks_1samp(
            tail / xmin, stats.pareto.cdf, (1 / np.log(tail / xmin).mean(),), method="asymp"
        ).statistic

    best = min((m for m in np.unique(x) if m > 0 and np.sum(x >= m) >= 10), key=distance)
    assert d.fit_tail(x).law.xmin == best
    values, counts = np.unique(x, return_counts=True)
    assert d.fit_tail(values, weights=counts).params == pytest.approx(d.fit_tail(x).params)


@pytest.mark.parametrize("x", [[1, 2, 3], [2.0] * 50, -np.arange(50.0)])
def test_too_little_tail(x):
    with pytest.raises(ValueError, match="at least 10 positive values"):
        d.fit_tail(x)


def test_the_forest_record():
    result, record = d.fit_crp(column("bci", "count")), answer("bci_alpha_ml")
    assert result.params == pytest.approx({"alpha": record["alpha"]}, rel=1e-10)
    assert result.se["alpha"] == pytest.approx(record["se"], rel=1e-4)
    assert result.loglik == pytest.approx(record["loglik_partition"], abs=1e-7)
    assert result.confint()["alpha"] == pytest.approx(record["ci95"])
    assert (result.law.n, result.law.mean()) == pytest.approx((record["n"], record["K"]))


def test_the_discount_is_estimated_or_found_at_zero():
    sizes = np.bincount(d.CRP(3, 3000, discount=0.5).rvs(rng=1))
    free = d.fit_crp(sizes, discount=None)
    assert abs(free.params["discount"] - 0.5) < 3 * free.se["discount"] < 0.15
    held = d.fit_crp(sizes, discount=free.params["discount"])
    assert held.params["alpha"] == pytest.approx(free.params["alpha"], rel=1e-4)
    assert d.fit_crp(column("bci", "count"), discount=None).at_boundary == ("discount",)


@pytest.mark.parametrize(
    ("sizes", "message"),
    [([7], "one table"), ([1, 1, 1], "alone"), ([3, 0, 1.5], r"2 values \(of 3\)"), ([], "empty")],
)
def test_sizes_that_give_no_estimate(sizes, message):
    with pytest.raises(ValueError, match=message):
        d.fit_crp(sizes)
