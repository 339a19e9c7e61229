import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import norm
from shared_data import answer, column

from distributions import bw_nrd, bw_nrd0, bw_sj, density

DATA = {
    "cats": column("cats", "Hwt"),
    "sp500": column("sp500", "return_pct"),
    "galaxies": column("galaxies", "velocity"),
    "danish": column("danish", "loss"),
    "rain": column("seattle_rain", "precipitation"),
}


def plain_sum(at, x, bw, weights=None):
    return np.array([np.average(norm.pdf(t - x, scale=bw), weights=weights) for t in at])


@pytest.mark.parametrize("unit", [1, 1e-8, 1e8, 1e-200, 1e200])
@pytest.mark.parametrize("name", DATA)
def test_bandwidths(name, unit):
    x, expected = DATA[name] * unit, answer(f"{name}_bandwidths")
    assert_allclose(bw_nrd0(x) / unit, expected["nrd0"], rtol=1e-14)
    assert_allclose(bw_nrd(x) / unit, expected["nrd"], rtol=1e-14)
    assert_allclose(bw_sj(x) / unit, expected["SJ_exact"], rtol=1e-9)
    assert_allclose(bw_sj(x, "dpi") / unit, expected["SJ_dpi_exact"], rtol=1e-9)


@pytest.mark.parametrize("unit", [1, 1e-8, 1e8, 1e-200, 1e200])
@pytest.mark.parametrize("name", ["cats", "sp500", "galaxies"])
def test_the_grid_is_rs_and_the_heights_are_exact(name, unit):
    estimate, expected = density(DATA[name] * unit), answer(f"{name}_density")
    index = np.array(expected["index"]) - 1
    assert_allclose(estimate.x[index] / unit, expected["x"], rtol=1e-13)
    assert_allclose(estimate.y[index] * unit, expected["y_exact"], rtol=1e-11, atol=1e-19)


SAMPLERS = {
    "normal": lambda rng, n: rng.normal(size=n),
    "Cauchy": lambda rng, n: rng.standard_cauchy(n),
    "lognormal": lambda rng, n: rng.lognormal(0, 3, n),
    "negative": lambda rng, n: -rng.pareto(1, n),
    "counts": lambda rng, n: rng.poisson(3, n) * 0.37,
    "shifted": lambda rng, n: 1.7e9 + rng.normal(size=n),
    "clusters": lambda rng, n: rng.normal(size=n) + 1e6 * (rng.random(n) < 0.2),
}


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(("n", "tolerance"), [(300, 1e-12), (60_000, 1e-8)])
@pytest.mark.parametrize("kind", SAMPLERS)
def test_any_sample_gives_the_plain_sum_and_an_area_of_one(kind, n, tolerance, weighted):
    rng = np.random.default_rng(n)
    x, weights = SAMPLERS[kind](rng, n), rng.random(n) if weighted else None
    estimate = density(x, weights=weights)
    at = np.append(x[:8], [x.min(), x.max()]) + estimate.bw * rng.normal(size=10).clip(-1, 1)
    assert_allclose(estimate(at), plain_sum(at, x, estimate.bw, weights), rtol=tolerance)
    top = estimate.y.argmax()
    assert_allclose(estimate.y[top], plain_sum(estimate.x[[top]], x, estimate.bw, weights), 1e-8)
    assert_allclose(np.trapezoid(estimate.y, estimate.x), 1, atol=1e-3)
    assert (estimate.y >= 0).all() and (np.diff(estimate.x) > 0).all()


@pytest.mark.parametrize("unit", [1e-200, 1e-90, 1, 1e90, 1e200])
def test_a_million_tied_values_in_any_units(unit):
    values, counts = np.array([0.3701, 0.52, 4.4]), [700_000, 299_999, 1]
    estimate, at = density(values.repeat(counts) * unit, 0.08 * unit), np.array([0.3, 0.37, 4.4])
    assert_allclose(estimate(at * unit) * unit, plain_sum(at, values, 0.08, counts), rtol=1e-8)


def test_an_outlier_of_any_size_costs_no_accuracy():
    x = np.append(DATA["cats"], 1e150)
    at = np.array([6, 10, 15, 1e150])
    assert_allclose(density(x, 0.5)(at), plain_sum(at, x, 0.5), rtol=1e-12)


def test_the_grid_can_be_chosen():
    estimate = density(DATA["danish"], adjust=2, n=5, from_=1, to=3)
    assert estimate.x.tolist() == [1, 1.5, 2, 2.5, 3]
    bw = 2 * answer("danish_bandwidths")["nrd0"]
    assert_allclose(estimate.y, plain_sum(estimate.x, DATA["danish"], bw), rtol=1e-12)


@pytest.mark.parametrize("rule", ["nrd0", "nrd", "SJ", "sj-dpi"])
def test_whole_weights_are_counts_and_equal_weights_change_nothing(rule):
    x = DATA["cats"]
    values, counts = np.unique(x, return_counts=True)
    expected = density(x, rule).y
    assert_allclose(density(values, rule, weights=counts).y, expected, rtol=1e-9)
    assert_allclose(density(x, rule, weights=np.full(x.size, 1 / x.size)).y, expected, rtol=1e-9)


@pytest.mark.parametrize("bw", [0.02, 0.4, 2, 1e6])
def test_two_bounds_give_the_cosine_series_of_the_heat_equation(bw):
    x, k = np.random.default_rng(1).beta(0.7, 2, 50), np.pi * np.arange(1, 300)
    estimate = density(x, bw, bounds=(0, 1))
    terms = np.cos(np.outer(k, x)).mean(1) * np.exp(-0.5 * (k * bw) ** 2)
    assert_allclose(estimate.y, 1 + 2 * np.cos(np.outer(estimate.x, k)) @ terms, atol=1e-11)


def test_one_bound():
    x = np.random.default_rng(1).exponential(size=200)
    estimate = density(x, 0.3, bounds=(0, None))
    assert estimate.x[0] == 0 and estimate(-1e-9) == 0
    assert_allclose(estimate.y, 2 * plain_sum(estimate.x, np.append(x, -x), 0.3), rtol=1e-10)
    assert_allclose(density(-x, 0.3, (-np.inf, 0)).y[::-1], estimate.y, rtol=1e-10)


def test_calling_keeps_shapes_and_masks():
    estimate = density([0], bw=1)
    assert type(estimate(0)) is float
    assert_allclose(estimate([[np.nan, np.inf, -np.inf, 1e308]]), [[np.nan, 0, 0, 0]])
    assert estimate(np.ma.array([0, 1], mask=[1, 0])).mask.tolist() == [True, False]


def test_mostly_tied_data_fall_back_on_the_sd():
    x = [0] * 99 + [10]
    assert_allclose(bw_nrd0(x), 0.9 * 100**-0.2)
    assert 0 < bw_sj(x) < 1


@pytest.mark.parametrize(
    ("x", "options", "message"),
    [
        ([2, 2], {}, "constant"),
        ([1, 2], {"bw": 0}, "bw must be positive"),
        ([1, 2], {"bw": np.nan}, "finite"),
        ([1, 2], {"bw": "ucv"}, "nrd0"),
        ([1, 2], {"adjust": -1}, "adjust"),
        ([1, 2], {"bounds": 0}, "pair"),
        ([1, 2], {"bounds": (3, 0)}, "lower < upper"),
        ([-1, 2], {"bounds": (0, None)}, "leave out 1 of 2"),
        ([1, 2], {"from_": 3, "to": 1}, "must rise"),
        ([1, 1e300], {"bw": 1e-100}, "too small"),
    ],
)
def test_bad_arguments(x, options, message):
    with pytest.raises(ValueError, match=message):
        density(x, **options)
