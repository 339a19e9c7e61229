"""fit_gp: optima, errors, intervals, units and boundaries."""

import math
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, stats
from shared_data import answer, column

from distributions import ConvergenceError, FitResult, GaussianProcess, fit_gp
from distributions.kernels import RBF, Constant, Custom, Linear, Matern, Periodic, RationalQuadratic

SITES, HEIGHTS = np.column_stack([column("topo", "x"), column("topo", "y")]), column("topo", "z")
_rng = np.random.default_rng(0)
X, ERRORS = np.sort(_rng.uniform(0, 10, 60)), _rng.normal(size=60)
Y = np.sin(X) + 0.1 * ERRORS


def loglik(length, variance, noise, mean):
    """Of an RBF kernel on X and Y, by scipy."""
    cov = variance * np.exp(-0.5 * ((X[:, None] - X) / length) ** 2) + noise * np.eye(60)
    return stats.multivariate_normal.logpdf(Y, np.full(60, mean), cov)


@pytest.fixture(scope="module")
def result():
    return fit_gp(RBF(), X, Y)


@pytest.mark.parametrize(("x_unit", "y_unit"), [(1, 1), (1e8, 1e-8), (1e-8, 1e8)])
@pytest.mark.parametrize(
    ("name", "kernel"), [("rbf", RBF()), ("matern32", Matern(1.5)), ("matern52", Matern(2.5))]
)
def test_topo_in_any_units(name, kernel, x_unit, y_unit):
    record, y = answer(f"topo_gp_ml_{name}"), HEIGHTS * y_unit
    fitted = fit_gp(kernel, SITES * x_unit, y, mean=y.mean())
    best = record["log_marginal_likelihood"] - 52 * math.log(y_unit)
    assert fitted.loglik == pytest.approx(best, abs=1e-7)
    expected = {
        "length": record["length_scale"] * x_unit,
        "variance": record["variance"] * y_unit**2,
        "noise": record["noise_variance"] * y_unit**2,
    }
    assert fitted.params == pytest.approx(expected, rel=1e-4, abs=0)


def test_co2():
    kernel = (
        66**2 * RBF(67)
        + 2.4**2 * RBF(90) * Periodic(period=1, length=1.3, fixed={"period"})
        + 0.66**2 * RationalQuadratic(alpha=0.78, length=1.2)
        + 0.18**2 * RBF(0.134)
    )
    y, record = column("co2", "co2"), answer("co2_gp_ml")
    fitted = fit_gp(kernel, column("co2", "time"), y, mean=y.mean(), restarts=0)
    assert fitted.loglik == pytest.approx(record["log_marginal_likelihood"], abs=1e-6)
    assert (fitted.n_params, fitted.law.kernel.params["periodic.period"]) == (11, 1)


def test_the_result_is_the_shared_kind(result):
    assert type(result) is FitResult
    assert result.loglik == pytest.approx(loglik(**result.params), abs=1e-9)
    assert result.bic == pytest.approx(4 * math.log(60) - 2 * result.loglik)
    length, variance, noise, mean = result.params.values()
    direct = GaussianProcess(RBF(length, variance), mean).condition(X, Y, noise)
    assert_allclose(result.law.mean(at=[1, 12]), direct.mean(at=[1, 12]))
    assert repr(pickle.loads(pickle.dumps(result))) == repr(result)


def test_covariance_is_the_inverse_information(result):
    best, steps = np.array([*result.params.values()]), np.diag([*result.se.values()]) / 500
    corners = [(1, 1), (1, -1), (-1, 1), (-1, -1)]
    bends = [
        [sum(s * t * loglik(*(best + s * a + t * b)) for s, t in corners) / 4 for a in steps]
        for b in steps
    ]
    assert_allclose(result.cov, -steps @ np.linalg.inv(bends) @ steps, rtol=2e-3)


def test_profile_interval(result):
    for end in result.confint(0.95, "length")["length"]:
        found = optimize.minimize(
            lambda u, end=end: -loglik(end, math.exp(u[0]), math.exp(u[1]), u[2]), [0, -4, 0]
        )
        assert 2 * (result.loglik + found.fun) == pytest.approx(stats.chi2(1).ppf(0.95), abs=1e-4)


def test_offsets_change_only_the_mean(result):
    moved = fit_gp(RBF(), 1.7e9 + 60 * X, 1e6 + Y)
    assert moved.loglik == pytest.approx(result.loglik, abs=1e-6)
    assert moved.params["length"] == pytest.approx(60 * result.params["length"], rel=1e-5)
    assert moved.params["mean"] - 1e6 == pytest.approx(result.params["mean"], abs=1e-5)


def bump(a, b, width):
    return np.exp(-0.5 * (np.subtract.outer(a, b) / width) ** 2)


@pytest.mark.parametrize("kernel", [Custom(bump, width=1), Constant() * RBF(), RBF(1e-3, 1e6)])
def test_the_same_model_in_another_form(result, kernel):
    fitted = fit_gp(kernel, X, Y)
    assert (fitted.loglik, fitted.n_params) == (pytest.approx(result.loglik, abs=1e-7), 4)


def test_holding_things_fixed():
    noise = np.linspace(0.01, 0.02, 60)
    fitted = fit_gp(RBF(2, fixed={"length"}), X, Y, mean=np.cos, noise=noise)
    assert (list(fitted.params), fitted.law.kernel.length) == (["variance"], 2)
    assert_allclose(fitted.law.data.noise, noise)
    nothing = fit_gp(RBF(2, 3, fixed={"length", "variance"}), X, Y, mean=0.5, noise=0.1)
    assert nothing.loglik == pytest.approx(loglik(2, 3, 0.1, 0.5))


def test_finds_a_period_without_a_start():
    fitted = fit_gp(Periodic(), 1e3 * X, np.sin(9 * X) + 0.2 * ERRORS)
    assert fitted.params["period"] == pytest.approx(2e3 * np.pi / 9, rel=0.01)


@pytest.mark.parametrize(
    ("truth", "d", "seed", "witness", "noise", "mean"),
    [
        (RBF() + Matern(1.5, 0.3, 0.3), 1, 41, RBF(0.017, 0.47) + Matern(1.5, 3.2, 0.36), 0, 0.22),
        (RBF() + Matern(1.5, 0.3, 0.3), 1, 49, RBF(3.7, 3) + Matern(1.5, 0.11, 0.18), 0.09, 0.33),
        (Matern(2.5, [3, 5, 8]), 3, 16, Matern(2.5, [0.096, 3.9, 1e6], 1.4), 0, 1.16),
        (Periodic(1.3, 0.7), 1, 24, Periodic(1.308, 0.49, 2.5), 0.1, 0),
    ],
)
def test_a_peak_that_the_first_starts_miss(truth, d, seed, witness, noise, mean):
    rng = np.random.default_rng(seed)
    x = rng.uniform(0, 10, (25, d))
    y = np.linalg.cholesky(truth(x) + 0.3 * np.eye(25)) @ rng.normal(size=25)
    height = stats.multivariate_normal.logpdf(y, [mean] * 25, witness(x) + noise * np.eye(25))
    assert fit_gp(truth.replace(**dict.fromkeys(truth.params, 1)), x, y).loglik >= height


def test_a_long_series_recovers_the_truth():
    x = np.random.default_rng(1).uniform(0, 2000, 20_000)
    y = GaussianProcess(Matern(1.5, 3, 2), mean=5).rvs(at=x, noise=0.1, rng=2)
    fitted = fit_gp(Matern(1.5), x, y)
    for name, truth in {"length": 3, "variance": 2, "noise": 0.1, "mean": 5}.items():
        assert abs(fitted.params[name] - truth) < 4 * fitted.se[name] < 0.25 * truth


@pytest.mark.parametrize(
    ("kernel", "x", "y", "name", "limit"),
    [
        (Matern(0.5), X, np.sin(X), "noise", 0),
        (RBF(), X, np.sin(X), "noise", 0),
        (RationalQuadratic(), X, Y, "alpha", math.inf),
        (Linear() + Constant(), X, 2 * X + ERRORS, "constant.variance", 0),
        (
            RBF([1, 1]),
            np.c_[np.tile(X, 2), np.repeat([0, 1], 60)],
            np.tile(Y, 2),
            "length[1]",
            math.inf,
        ),
    ],
)
def test_a_boundary_is_reported_as_such(kernel, x, y, name, limit):
    fitted = fit_gp(kernel, x, y, noise=0.01 if np.ndim(x) == 2 else None)
    assert (fitted.at_boundary, fitted.params[name]) == ((name,), limit)
    assert [k for k, se in fitted.se.items() if math.isnan(se)] == [name]
    assert "at boundary" in repr(fitted)


def test_an_interval_from_a_boundary():
    fitted = fit_gp(Matern(0.5), SITES, HEIGHTS)
    low, high = fitted.confint(0.95, "noise")["noise"]
    fall = fitted.loglik - fit_gp(Matern(0.5), SITES, HEIGHTS, noise=high).loglik
    assert (low, 2 * fall) == (0, pytest.approx(stats.chi2(1).ppf(0.95), abs=1e-4))


def test_what_the_data_do_not_determine_has_no_error(result):
    fitted = fit_gp(RBF() * RBF(), X, Y)
    assert fitted.loglik == pytest.approx(result.loglik, abs=1e-6)
    assert math.isnan(fitted.se["rbf1.length"]) or math.isnan(fitted.se["rbf2.length"])
    assert fitted.se["noise"] == pytest.approx(result.se["noise"], rel=1e-3)


def test_an_unbounded_likelihood_is_no_estimate():
    with pytest.raises(ConvergenceError, match="no maximum"):
        fit_gp(Matern(1.5), np.arange(20), 2 * np.arange(20), restarts=1)


@pytest.mark.parametrize(
    ("x", "y", "options", "message"),
    [
        ([], [], {}, "0 observations"),
        (X, 0 * X, {}, "all 60 values of y are equal"),
        (X, Y[1:], {}, "y has shape"),
        ([1, 2], [1, np.nan], {}, "y holds 1 NaN"),
        ([0, 0, 1], [1, 2, 3], {"noise": 0}, "clash"),
        (X, Y, {"noise": -1}, "noise is a variance"),
        (X, Y, {"restarts": -1}, "restarts must be"),
    ],
)
def test_bad_input_is_named(x, y, options, message):
    with pytest.raises(ValueError, match=message):
        fit_gp(RBF(), x, y, **options)
