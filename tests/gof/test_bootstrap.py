"""Tests given a fit, bootstrap intervals, executors and the progress bar."""

import io
import multiprocessing
import pickle
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from operator import attrgetter

import numpy as np
import pytest
from scipy import stats
from shared_data import column

import distributions as d
from distributions.gof import runner

TESTS = [d.ks_test, d.ad_test, d.cvm_test, d.smooth_test, d.chisq_test]
HEARTS = column("cats", "Hwt")
GAMMA = d.fit(d.Gamma, HEARTS)
SALINITY = d.Intervals(
    column("salinity", "left"), np.nan_to_num(column("salinity", "right"), nan=np.inf)
)


def test_a_seed_gives_the_same_answer_on_any_executor():
    def answers(executor):
        options = {"rng": 7, "executor": executor, "replicates": 1500}
        found = [test(HEARTS, GAMMA, **options).simulated for test in TESTS]
        found.append(d.ad_test([0, 1, 1, 4], d.ppois, lambda_=2, **options).simulated)
        found.append(d.holdout_test(d.Gamma, HEARTS, **options).simulated)
        return np.array([*found, d.bootstrap(GAMMA, attrgetter("aic"), **options).values])

    alone = answers(None)
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        assert np.array_equal(answers(pool), alone)
    with ThreadPoolExecutor(3) as pool:
        assert np.array_equal(answers(pool), alone)
    assert np.unique(alone[0]).size > 1490  # no batch repeats another's stream
    assert not np.array_equal(d.ks_test(HEARTS, GAMMA, rng=8, replicates=1500).simulated, alone[0])


def test_lilliefors_and_stephens_points():
    """The 5% points for a fitted normal law, from Stephens (1974)."""
    x = d.Normal().rvs(400, rng=1)
    result = d.fit(d.Normal, x)
    for test, point in [(d.ks_test, 0.895 / 20), (d.ad_test, 0.752), (d.cvm_test, 0.126)]:
        simulated = test(x, result, replicates=4000, rng=1).simulated
        assert np.quantile(simulated, 0.95) == pytest.approx(point, rel=0.04)


def test_the_refit_uses_the_same_method_and_fixed_parameters():
    def typical(*args, **options):
        result = d.fit(d.Gamma, HEARTS, *args, **options)
        return d.cvm_test(HEARTS, result, replicates=150, rng=1).simulated.mean()

    assert typical() < 0.9 * typical(shape=20) < 0.8 / 6
    assert typical() < 0.9 * typical("quantiles")


@pytest.mark.parametrize("test", TESTS)
def test_units_and_order_do_not_matter(test):
    plain = test(HEARTS, GAMMA, rng=1, replicates=199)
    for unit in (1e-8, 1e8):
        scaled = test(HEARTS[::-1] * unit, d.fit(d.Gamma, HEARTS * unit), rng=1, replicates=199)
        assert scaled.statistic == pytest.approx(plain.statistic)
        assert scaled.p_value == plain.p_value


@pytest.mark.parametrize("test", TESTS)
def test_weights_are_repeats(test):
    values, counts = np.arange(8), np.array([9, 21, 30, 18, 12, 0, 4, 1])
    x = np.repeat(values, counts)
    wanted = test(x, d.fit(d.Poisson, x), rng=1, replicates=99)
    for given in (values, x):
        found = test(given, d.fit(d.Poisson, values, weights=counts), rng=1, replicates=99)
        assert (found.statistic, found.p_value) == pytest.approx((wanted.statistic, wanted.p_value))


def test_a_truncated_fit_is_tested_as_truncated():
    x = 2 + d.Exponential(0.5).rvs(60, rng=1)
    test = d.ks_test(x, d.fit(d.Exponential, x, truncated=(2, np.inf)), replicates=39, rng=1)
    wanted = stats.kstest(x - 2, "expon", (0, (x - 2).mean())).statistic
    assert test.statistic == pytest.approx(wanted, rel=1e-6)
    assert test.simulated.max() < 0.2


def test_binned_data_lose_a_df_for_each_parameter():
    breaks = [0, 0.5, 1, 2, 3, np.inf]
    counts = np.histogram(d.Exponential().rvs(400, rng=1), breaks)[0]
    bins = d.Intervals.from_breaks(breaks)
    result = d.fit(d.Exponential, bins, weights=counts)
    classical = d.chisq_test(bins, result, classical=True)
    expected = 400 * np.diff(result.law.cdf(breaks))
    assert classical.p_value == pytest.approx(stats.chisquare(counts, expected, ddof=1).pvalue)
    simulated = d.chisq_test(bins, result, replicates=199, rng=1)
    assert abs(simulated.p_value - classical.p_value) < 3 * simulated.mc_se
    distance = abs(np.cumsum(counts - expected)).max() / 400
    assert d.ks_test(bins, result, replicates=9).statistic == pytest.approx(distance)
    with pytest.raises(ValueError, match=r"break at 1\.5 falls within"):
        d.chisq_test(bins, result, breaks=[1, 1.5, 2])


def test_censoring_at_a_fixed_limit_is_reproduced():
    life = d.Weibull(3, 1).rvs(80, rng=1)
    x = d.Intervals.right_censored(np.minimum(life, 1.1), life > 1.1)
    assert d.ad_test(x, d.fit(d.Weibull, x), replicates=39, rng=1).p_value > 0.05
    assert d.ad_test(x, d.fit(d.Exponential, x), replicates=39, rng=1).p_value == 1 / 40


@pytest.mark.parametrize("test", TESTS)
def test_what_cannot_be_reproduced_is_refused(test):
    with pytest.raises(ValueError, match="censoring differs"):
        test(SALINITY, d.fit(d.LogNormal, SALINITY))
    losses = column("danish", "loss")
    with pytest.raises(ValueError, match="xmin"):
        test(losses, d.fit_tail(losses))
    with pytest.raises(ValueError, match="not whole numbers"):
        test(HEARTS, d.fit(d.Gamma, HEARTS, weights=np.full(144, 0.5)))
    with pytest.raises(ValueError, match=r"result\.law"):
        test(HEARTS[1:], GAMMA)


def test_an_estimated_end_does_not_make_the_statistic_infinite():
    for law, verdict in [(d.Pareto(3), False), (d.LogNormal(), True)]:
        x = law.rvs(100, rng=1)
        test = d.ad_test(x, d.fit(d.Pareto, x), replicates=199, rng=1)
        assert np.isfinite([test.statistic, *test.simulated]).all()
        assert (test.p_value < 0.05) == verdict


def test_samples_with_no_estimate_are_counted():
    x = [0] * 9 + [1, 1, 3]
    test = d.ks_test(x, d.fit(d.NegativeBinomial, x, method="moments"), replicates=199, rng=1)
    assert test.failed > 0
    assert test.failed + test.replicates == 199
    assert f"{test.failed} more samples had no estimate" in repr(test)


def test_the_held_out_test_allows_for_the_estimation():
    samples = d.Normal().rvs((300, 60), rng=1)
    options = {"train": 0.3, "replicates": 99, "test": d.cvm_test}
    honest = [d.holdout_test(d.Normal, x, rng=i, **options).p_value for i, x in enumerate(samples)]
    naive = [d.holdout_test(d.Normal, x, classical=True, rng=1, **options).p_value for x in samples]
    assert 0.02 < np.mean(np.array(honest) <= 0.05) < 0.09
    assert np.mean(np.array(naive) <= 0.05) > 0.2


def test_intervals_against_the_exact_one():
    x = d.Exponential(2).rvs(25, rng=1)
    found = d.bootstrap(
        d.fit(d.Exponential, x), lambda r: r.law.mean(), 0.9, replicates=4999, rng=1
    )
    assert found.estimate == pytest.approx(x.mean())
    assert found.se == pytest.approx(x.mean() / 5, rel=0.04)
    assert list(found.interval) == pytest.approx(
        x.sum() / stats.gamma(25).ppf([0.95, 0.05]), rel=0.02
    )


def test_intervals_take_the_form_of_the_function():
    named = d.bootstrap(GAMMA, rng=1)
    listed = d.bootstrap(GAMMA, lambda r: [r.params["shape"], r.params["rate"]], rng=1)
    assert np.transpose(listed.interval).tolist() == [list(v) for v in named.interval.values()]
    for name, ends in GAMMA.confint().items():
        assert named.interval[name] == pytest.approx(ends, rel=0.05)
    assert repr(pickle.loads(pickle.dumps(named))) == repr(named)


def test_the_interval_of_an_end_lies_beyond_the_data():
    x = d.Uniform(0, 10).rvs(50, rng=1)
    interval = d.bootstrap(d.fit(d.Uniform, x, min=0), rng=1).interval["max"]
    assert interval == pytest.approx(x.max() / np.array([0.975, 0.025]) ** (1 / 50), rel=0.015)
    assert interval[0] > x.max()


def test_resampling_needs_no_model_of_the_censoring():
    result = d.fit(d.LogNormal, SALINITY)
    with pytest.raises(ValueError, match="resample=True"):
        d.bootstrap(result)
    found = d.bootstrap(result, resample=True, replicates=99, rng=1)
    assert found.se == pytest.approx(result.se, rel=0.35)
    with pytest.raises(ValueError, match="xmin"):
        d.bootstrap(d.fit_tail(column("danish", "loss")), resample=True)


def test_resampling_sees_a_spread_that_the_model_denies():
    values, counts = np.array([0, 10]), np.array([50, 50])
    for result in (d.fit(d.Poisson, values, weights=counts), d.fit(d.Poisson, values.repeat(50))):
        assert d.bootstrap(result, resample=True, rng=1).se["lambda_"] == pytest.approx(
            0.5, rel=0.1
        )


def test_a_failure_in_a_worker_is_raised():
    with ThreadPoolExecutor(2) as pool, pytest.raises(ZeroDivisionError):
        d.bootstrap(GAMMA, lambda r: 1 / (r is GAMMA), executor=pool)


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("stream", "progress", "shown"),
    [
        (Terminal, None, True),
        (Terminal, False, False),
        (io.StringIO, None, False),
        (io.StringIO, True, True),
    ],
)
def test_the_progress_bar(monkeypatch, stream, progress, shown):
    monkeypatch.setattr("tqdm.tqdm.monitor_interval", 0)  # its thread would outlive the test
    monkeypatch.setattr(sys, "stderr", stream())
    d.ks_test(HEARTS, GAMMA, progress=progress)
    assert ("/999" in sys.stderr.getvalue()) == shown


def test_the_bar_shows_in_a_notebook(monkeypatch):
    monkeypatch.setattr("tqdm.tqdm.monitor_interval", 0)
    monkeypatch.setattr(sys, "stderr", io.StringIO())
    monkeypatch.setitem(sys.modules, "ipykernel", sys)
    d.bootstrap(GAMMA, replicates=99)
    assert "/99" in sys.stderr.getvalue()


def test_without_tqdm(monkeypatch):
    monkeypatch.setattr(runner, "find_spec", lambda name: None)
    monkeypatch.setattr(sys, "stderr", Terminal())
    assert d.ks_test(HEARTS, GAMMA).replicates == 999
    assert not sys.stderr.getvalue()
    with pytest.raises(ImportError, match="pip install tqdm"):
        d.ks_test(HEARTS, GAMMA, progress=True)
