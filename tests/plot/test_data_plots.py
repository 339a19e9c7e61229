import io
import pickle
import subprocess
import sys
from functools import partial

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from numpy.testing import assert_allclose
from scipy import stats
from shared_data import answer, column

import distributions as d
from distributions import plot

HEARTS, SEX = column("cats", "Hwt"), column("cats", "Sex")
RETURNS, RAIN = column("sp500", "return_pct"), column("seattle_rain", "precipitation")
GAMMA, ORACLE = d.Gamma(19, 1.8), stats.gamma(19, scale=1 / 1.8)
WITH_A_MODEL = [plot.hist, plot.density, plot.ecdf, plot.tail, plot.qq, plot.calibration]


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def render(ax):
    ax.figure.savefig(io.BytesIO(), format="raw", dpi=30)


def band_at(ax, x):
    corners = ax.collections[-1].get_paths()[0].vertices
    heights = corners[np.isclose(corners[:, 0], x, rtol=1e-12), 1]
    return heights.min(), heights.max()


@pytest.mark.parametrize(
    ("what", "options", "expected"),
    [
        (GAMMA, {}, ORACLE.pdf),
        (GAMMA, {"kind": "logsf"}, ORACLE.logsf),
        (GAMMA.ppf, {}, ORACLE.ppf),
        (GAMMA, {"log": True}, ORACLE.logpdf),
        (d.dgamma, {"shape": 19, "rate": 1.8}, ORACLE.pdf),
        (partial(d.pgamma, shape=19), {"rate": 1.8, "lower_tail": False}, ORACLE.sf),
        (d.qgamma, {"shape": 19, "rate": 1.8}, ORACLE.ppf),
        (d.dt, {"df": 5, "ncp": 1}, stats.nct(5, 1).pdf),
        (np.sin, {"from_": -1, "to": 4}, np.sin),
    ],
)
def test_curve(what, options, expected):
    x, y = plot.curve(what, **options).lines[0].get_data()
    assert_allclose(y, expected(x), rtol=1e-8)
    assert np.ptp(y) > 0.1


def test_counts_are_drawn_at_the_integers():
    x, y = plot.curve(d.dhyper, m=10, n=7, k=8).lines[0].get_data()
    assert x.tolist() == list(range(1, 9))
    assert_allclose(y, stats.hypergeom(17, 10, 8).pmf(x))
    x, y = plot.curve(d.Binomial(1, 0.3), -1, 2, kind="cdf").lines[0].get_data()
    assert_allclose([x, y], [[-1, -1, 0, 0, 1, 1, 2, 2], [0, 0, 0, 0.7, 0.7, 1, 1, 1]])


def test_a_batch_is_drawn_law_by_law():
    for shape, line in zip([2, 5], plot.curve(d.Gamma([2, 5])).lines, strict=True):
        assert_allclose(line.get_ydata(), stats.gamma.pdf(line.get_xdata(), shape))


def test_a_fitted_density_function_is_drawn_over_its_data():
    result = d.fitdistr([1, 2, 3, 6], lambda x, rate: rate * np.exp(-rate * x), start={"rate": 1})
    x, y = plot.curve(result).lines[0].get_data()
    assert (x[0], x[-1]) == (1, 6)
    assert_allclose(y, stats.expon.pdf(x, scale=3), rtol=1e-5)


def test_a_narrow_peak_in_a_wide_range_is_not_missed():
    assert plot.curve(d.Normal(0.3, 1e-4), -100, 100).lines[0].get_ydata().max() > 3900


def test_tweedie_has_a_spike_and_the_remaining_area():
    ax, zero = plot.curve(d.Tweedie(3, 1.5, 1.3), 0, 40), np.exp(-(3**0.7) / (1.5 * 0.7))
    assert_allclose(ax.lines[-1].get_xydata(), [[0, zero]])
    assert_allclose(np.trapezoid(*ax.lines[0].get_data()[::-1]), 1 - zero, rtol=1e-3)


@pytest.mark.parametrize("unit", [1, 1e-6, 1e6])
def test_dry_days_are_a_spike_that_shows_in_any_units(unit):
    ax = plot.hist(RAIN * unit, d.Tweedie(3.03 * unit, 6.76 * unit**0.43, 1.57))
    area = sum(bar.get_width() * bar.get_height() for bar in ax.patches)
    assert_allclose(area, np.mean(RAIN > 0))
    assert "Data at 0: 0.574" in legend(ax)
    assert 0.1 < ax.lines[-1].get_ydata()[0] / ax.get_ylim()[1] < 1


def test_hist_has_rs_bars():
    ax, expected = plot.hist(HEARTS, GAMMA), answer("cats_hist")["Sturges"]
    assert_allclose([bar.get_height() * 2 * 144 for bar in ax.patches], expected["counts"])
    assert_allclose(ax.lines[0].get_ydata(), ORACLE.pdf(ax.lines[0].get_xdata()))


def test_outliers_leave_the_axis_and_keep_their_share():
    ax = plot.hist(np.append(HEARTS, [1e9] * 6))
    assert ax.get_xlim()[1] < 30 and "4% lie further out" in ax.get_xlabel()
    assert_allclose(sum(bar.get_width() * bar.get_height() for bar in ax.patches), 0.96)


def test_density_is_the_kernel_sum():
    x, y = plot.density(HEARTS).lines[0].get_data()
    assert_allclose(y, stats.norm.pdf(x[:, None], HEARTS, answer("cats_density")["bw"]).mean(1))


def test_table_shows_observed_and_expected_counts():
    ax = plot.table([0, 1, 1, 3], d.Poisson(1))
    assert [bar.get_height() for bar in ax.patches] == [1, 2, 1]
    x, y = ax.lines[0].get_data()
    assert_allclose(y, 4 * stats.poisson.pmf(x, 1))


def test_qq_uses_rs_positions_and_the_order_statistics_band():
    x, y = plot.qq([3, 1, 2]).lines[0].get_data()
    assert_allclose([x, y], [[-0.8694238, 0, 0.8694238], [1, 2, 3]], atol=1e-7)
    ax = plot.qq(HEARTS, GAMMA)
    x = ax.lines[0].get_xdata()
    assert_allclose(x, ORACLE.ppf((np.arange(144) + 0.5) / 144))
    assert_allclose(band_at(ax, x[49]), ORACLE.ppf(stats.beta(50, 95).interval(0.95)))


def test_qq_line_through_the_quartiles():
    x, y = plot.qq(HEARTS).lines[1].get_data()
    assert_allclose(np.interp(stats.norm.ppf([0.25, 0.75]), x, y), [8.95, 12.125])


def test_qq_of_two_samples():
    females, males = HEARTS[SEX == "F"], HEARTS[SEX == "M"]
    ax = plot.qq(females, males)
    x, y = ax.lines[0].get_data()
    assert_allclose([x, y], [np.sort(females), np.quantile(males, np.linspace(0, 1, 47))])
    assert band_at(ax, x[35])[0] > x[35]


def test_calibration_is_the_ks_test():
    ax = plot.calibration(HEARTS[::2], GAMMA, difference=True)
    curve, band = ax.lines[0].get_ydata(), ax.collections[0].get_paths()[0].vertices[:, 1]
    assert_allclose(abs(curve).max(), stats.kstest(HEARTS[::2], ORACLE.cdf).statistic)
    assert_allclose(band.max(), stats.kstwo.ppf(0.95, 72))
    x, y = plot.calibration([0, 1] * 10, d.Binomial(1, 0.5)).lines[0].get_data()
    assert_allclose(x, y)


@pytest.mark.parametrize("n", [100, 20_000])
def test_a_fits_band_is_lillieforss(n):
    result = d.fit(d.Normal, d.Normal().rvs(n, rng=1))
    band = plot.calibration(result, difference=True).collections[0].get_paths()[0].vertices
    assert_allclose(band[:, 1].max() * np.sqrt(n), 0.895, rtol=0.07)  # Stephens 1974; known: 1.358


def test_new_data_are_not_taken_for_those_fitted():
    assert "as known" in legend(plot.calibration(HEARTS[1::2], d.fit(d.Gamma, HEARTS[::2])))[0]


def test_tail():
    ax = plot.tail([-3, 1, 2, 2, 8], d.Pareto(2, xmin=2))
    assert_allclose(ax.lines[0].get_data(), [[8, 2, 1], [0.2, 0.6, 0.8]])
    x, y = ax.lines[1].get_data()
    assert_allclose(y, 0.6 * 2 / x)
    assert_allclose(plot.tail([-3, 1, 2, 8], side="lower").lines[0].get_data(), [[3], [0.25]])


@pytest.mark.parametrize("draw", WITH_A_MODEL)
def test_counts_as_weights_draw_the_repeated_data(draw):
    values, counts = np.unique(HEARTS, return_counts=True)
    repeated, weighted = draw(HEARTS, GAMMA), draw(values, GAMMA, weights=counts)
    for first, second in zip(repeated.lines, weighted.lines, strict=True):
        assert_allclose(first.get_xydata(), second.get_xydata(), rtol=1e-9)


@pytest.mark.parametrize("draw", WITH_A_MODEL)
def test_a_long_sample_is_thinned_and_drawn_on_the_axes_given(draw):
    ax, x = pyplot.subplots()[1], d.Cauchy().rvs(200_000, rng=1)
    assert draw(x, d.Cauchy(), ax=ax) is ax and len(pyplot.get_fignums()) == 1
    assert ax.get_xlabel() and ax.get_ylabel()
    assert max(len(line.get_xdata()) for line in ax.lines) < 15_000
    if draw is plot.qq:
        assert ax.lines[0].get_ydata()[-300:].tolist() == np.sort(x)[-300:].tolist()


@pytest.mark.parametrize("text", ["_first", "$5 to $\\10", r"$\frac{$"])
def test_users_text_stays_text(text):
    ax = plot.hist(pd.Series(HEARTS, name=text), {text: GAMMA}, label=text)
    plot.curve(d.Normal(10, 2), ax=ax, label="later")
    assert legend(ax) == [text, text, "later"] and ax.get_xlabel() == text
    names = plot.table([text, "z"])
    assert names.get_xticklabels()[0].get_text() == text
    render(ax), render(names)


def test_a_second_drawing_differs_and_keeps_the_users_own_entries():
    ax = plot.curve(GAMMA, label="a")
    ax.axvline(10, label="mine")
    first, _, second = plot.curve(d.Normal(10, 2), ax=ax, label="b").lines
    assert first.get_color() != second.get_color()
    assert first.get_linestyle() != second.get_linestyle()
    assert legend(ax) == ["mine", "a", "b"]


@pytest.mark.parametrize(
    ("family", "x", "options"),
    [
        (d.Gamma, HEARTS, {"method": "moments"}),
        (d.Poisson, [0, 1, 2, 3], {"weights": [109, 65, 22, 4]}),
        (d.Normal, HEARTS[HEARTS >= 8], {"truncated": (8, np.inf)}),
    ],
)
def test_diagnose(family, x, options):
    figure = plot.diagnose(d.fit(family, x, **options), level=0.9)
    assert [bool(ax.lines and ax.get_xlabel() and ax.get_ylabel()) for ax in figure.axes] == [1] * 4
    render(pickle.loads(pickle.dumps(figure)))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: plot.hist([1, np.nan]), "1 NaN"),
        (lambda: plot.hist(HEARTS, d.Gamma), "family, not a law"),
        (lambda: plot.ecdf(HEARTS, "gamma"), "must be a law"),
        (lambda: plot.qq(HEARTS, level=95), "level"),
        (lambda: plot.diagnose(HEARTS), "needs a model"),
        (lambda: plot.diagnose(d.fit(d.Gamma, d.Intervals([1, 2, 4], [2, 4, 9]))), "censored"),
        (lambda: plot.tail([-1, 0]), "no positive"),
        (lambda: plot.curve(GAMMA, 3, 1), "rise"),
        (lambda: plot.curve(GAMMA, kind="hazard"), "kind"),
        (lambda: plot.table(SEX, d.Poisson(1)), "numbers"),
    ],
)
def test_bad_input_raises_and_leaves_no_figure(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()
    assert not pyplot.get_fignums()


def test_without_matplotlib_the_error_says_how_to_install_it():
    script = (
        "import sys; sys.modules['matplotlib'] = None\n"
        "from distributions import Normal, plot; plot.curve(Normal())"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "pip install matplotlib" in run.stderr
