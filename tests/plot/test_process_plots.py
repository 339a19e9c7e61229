import numpy as np
import pytest
from matplotlib import pyplot
from numpy.testing import assert_allclose
from scipy import stats

from distributions import CRP, GEM, DirichletProcess, GaussianProcess, Normal, Tweedie, plot
from distributions.kernels import RBF

GRID = np.linspace(0, 4, 21)
PRIOR = GaussianProcess(RBF())


def test_variance_power():
    ax = plot.variance_power(Tweedie(3, 1.5, 1.6), [1, 3, 2, 8, 0, 0], list("aabbcc"))
    assert_allclose(ax.lines[0].get_data(), [[2, 5], [2, 18]])
    x, y = ax.lines[1].get_data()
    assert_allclose(y, 1.5 * x**1.6)


def test_sticks():
    ax = plot.sticks(GEM(3, k=6), rng=1)
    assert_allclose([bar.get_height() for bar in ax.patches], GEM(3, k=6).rvs(rng=1))
    assert_allclose(ax.lines[0].get_ydata(), 0.25 * 0.75 ** np.arange(6))


def test_dp_draws_are_step_functions_about_the_base():
    *draws, mean = plot.dp_draws(DirichletProcess(5, Normal()), draws=3, rng=1).lines
    assert_allclose(mean.get_ydata(), stats.norm.cdf(mean.get_xdata()))
    assert len(draws) == 3
    for draw in draws:
        across, up = np.diff(draw.get_data())
        assert abs(across * up).max() < 1e-15 and up.sum() > 0.9


def test_table_counts():
    path, mean = plot.table_counts(CRP(2, n=50), draws=1, rng=1).lines
    assert_allclose(mean.get_ydata(), [sum(2 / (2 + np.arange(n))) for n in mean.get_xdata()])
    labels = CRP(2, n=50).rvs(1, rng=1)[0]
    assert path.get_ydata().tolist() == [len(set(labels[:n])) for n in path.get_xdata()]


def test_gp_draws_follow_sorted_points():
    lines = plot.gp_draws(PRIOR, GRID[::-1], draws=2, rng=1).lines
    assert_allclose([line.get_ydata() for line in lines], PRIOR.rvs(2, at=GRID, rng=1))


def test_gp_band():
    ax, near = plot.gp_band(PRIOR.condition([0], [3], noise=0.5), GRID), np.exp(-(GRID**2) / 2)
    assert_allclose(ax.lines[0].get_ydata(), 2 * near)
    top = 2 * near + stats.norm.ppf(0.975) * np.sqrt(1 - near**2 / 1.5)
    assert_allclose(ax.collections[0].get_paths()[0].vertices[:, 1].max(), top.max())


def test_kernel_matrix():
    image = plot.kernel_matrix(RBF(), GRID).images[0]
    assert_allclose(image.get_array(), np.exp(-((GRID[:, None] - GRID) ** 2) / 2))
    assert_allclose(image.get_extent(), [-0.1, 4.1, 4.1, -0.1])


def test_the_surface_peaks_where_the_data_say():
    ax = plot.gp_surface(PRIOR.condition([[1, 3]], [5]), (GRID, GRID))
    summit = [path for path in ax.collections[0].get_paths() if len(path)][-1].vertices
    assert_allclose(summit.mean(0), [1, 3], atol=0.1)
    solid = pyplot.figure().add_subplot(projection="3d")
    assert plot.gp_surface(PRIOR, (GRID, GRID), rng=1, ax=solid).get_zlabel() == "One draw"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: plot.gp_band(PRIOR), "give at="),
        (lambda: plot.gp_band(PRIOR.condition([[1, 3]], [5])), "use plot.gp_surface"),
        (lambda: plot.gp_surface(PRIOR, GRID), "pair"),
        (lambda: plot.sticks(CRP(1, 5)), "draws a GEM, not CRP"),
        (lambda: plot.table_counts(CRP(1, 5), draws=10**6), "at most 1000"),
        (lambda: plot.variance_power(Normal()), "Tweedie"),
    ],
)
def test_bad_input_raises_and_leaves_no_figure(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()
    assert not pyplot.get_fignums()
