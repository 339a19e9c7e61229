"""Stick-breaking weights, against their definition."""

import pickle

import mpmath as mp
import numpy as np
import pytest
from scipy import stats

from distributions import GEM, StickWeight, validate


def by_meijer_g(alpha, d, index, x):
    """Density and both tails of a product of independent betas (Springer and Thompson 1970)."""
    alpha, d, x = mp.mpf(alpha), mp.mpf(d), mp.mpf(x)
    shapes = [(alpha + i * d, 1 - d) for i in range(1, index + 1)]
    shapes.append((1 - d, alpha + (index + 1) * d))
    scale = mp.fprod(mp.gamma(a + b) / mp.gamma(a) for a, b in shapes)
    totals, firsts = [a + b for a, b in shapes], [a for a, _ in shapes]
    density = scale * mp.meijerg([[], totals], [firsts, []], x) / x
    upper = scale * mp.meijerg([[], [*totals, 1]], [[*firsts, 0], []], x)
    return [float(mp.log(value).real) for value in (density, 1 - upper, upper)]


@pytest.mark.parametrize(
    ("alpha", "d", "index"), [(3.3, 0, 1), (0.7, 0.37, 3), (-0.29, 0.3, 2), (41.5, 0.83, 2)]
)
def test_marginal_is_the_product_of_the_breaks(alpha, d, index):
    law = GEM(alpha, 5, d).marginal(index)
    for x in (1e-30, 1e-4, 0.05, 0.6):
        with mp.workdps(70):
            wanted = by_meijer_g(alpha, d, index, x)
        np.testing.assert_allclose([law.logpdf(x), law.logcdf(x), law.logsf(x)], wanted, rtol=1e-12)


@pytest.mark.parametrize("index", [1, 7, 400])
def test_at_alpha_one_a_weight_is_a_product_of_uniforms(index):
    x = np.exp(-np.geomspace(1e-12, 700, 30))
    law = StickWeight(1, index)
    with mp.workdps(40):
        depths = [-mp.log(value) for value in x]
        lower = [mp.gammainc(index + 1, y, mp.inf, regularized=True) for y in depths]
        upper = [mp.gammainc(index + 1, 0, y, regularized=True) for y in depths]
        wanted = [float(mp.log(min(pair))) for pair in zip(lower, upper)]
    np.testing.assert_allclose(np.minimum(law.logcdf(x), law.logsf(x)), wanted, rtol=1e-13)


@pytest.mark.parametrize(("alpha", "d"), [(3, 0), (1e-6, 0), (1e6, 0), (-0.4, 0.5), (1e6, 0.9)])
def test_moments(alpha, d):
    law, a, e = GEM(alpha, 30, d).marginal(), mp.mpf(alpha), mp.mpf(d)
    found = np.array([law.mean(), law.std(), law.skewness(), law.kurtosis()])
    for j in (0, 1, 29):
        with mp.workdps(60):
            shapes = [(a + i * e, 1 - e) for i in range(1, j + 1)] + [(1 - e, a + (j + 1) * e)]
            m1, m2, m3, m4 = (
                mp.fprod(mp.rf(p, r) / mp.rf(p + q, r) for p, q in shapes) for r in (1, 2, 3, 4)
            )
            v = m2 - m1**2
            third = m3 - 3 * m1 * m2 + 2 * m1**3
            fourth = m4 - 4 * m1 * m3 + 6 * m1**2 * m2 - 3 * m1**4
            wanted = [float(x) for x in (m1, mp.sqrt(v), third / v**1.5, fourth / v**2 - 3)]
        np.testing.assert_allclose(found[:, j], wanted, rtol=1e-12)


def test_the_marginals_sit_side_by_side():
    gem = GEM(3, k=4, discount=0.2)
    quantiles = gem.ppf(0.95)
    assert gem.cdf(quantiles) == pytest.approx([0.95] * 4, rel=1e-13)
    assert gem.ppf(0.95, index=-1) == pytest.approx(quantiles[3], rel=1e-13)
    assert quantiles[0] == pytest.approx(stats.beta.ppf(0.95, 0.8, 3.2), rel=1e-13)
    assert {pickle.loads(pickle.dumps(gem)), gem.replace(k=5)} == {gem, GEM(3, 5, 0.2)}


def test_density_at_zero_is_its_limit():
    assert StickWeight(3, 2).pdf([0, 1e-200]) == pytest.approx([6.75, 6.75], rel=1e-12)


def test_one_stick():
    gem = GEM(2, k=1)
    assert gem.rvs(rng=1).shape == gem.mean().shape == (1,) and gem.rvs((0, 2)).shape == (0, 2, 1)
    assert gem.pdf([[0.25], [0.5]]) == pytest.approx([1.5, 1.0])


def test_rest_and_sticks_needed():
    assert GEM(15, 25).expected_rest() == pytest.approx((15 / 16) ** 25, rel=1e-14)
    assert GEM(1, 5).sticks_needed(0.125) == 3
    # With a discount of 1/2 the product telescopes to (2 alpha + 1) / (2 alpha + k + 1).
    assert GEM(2, 10**9, 0.5).expected_rest() == pytest.approx(5 / (10**9 + 5), rel=1e-13)
    assert GEM(2, 1, 0.5).sticks_needed(3e-7) == 16_666_662
    with pytest.raises(OverflowError, match="sticks"):
        GEM(2, 1, 0.999).sticks_needed(1e-12)


def test_a_lost_rest_must_be_given():
    gem = GEM(0.5, 60)
    weights, rest = gem.rvs(rng=1, return_rest=True)
    with pytest.raises(ValueError, match="rounding has lost"):
        gem.pdf(weights)
    left = np.cumsum([rest, *weights[:0:-1]])
    wanted = 60 * np.log(0.5) + 0.5 * np.log(rest) - np.log(left).sum()
    assert gem.pdf(weights, rest=rest, log=True) == pytest.approx(wanted, rel=1e-13)


@pytest.mark.parametrize(
    "gem",
    [GEM(1e-6, 3), GEM(1e6, 300, 0.5), GEM(0.1, 4, 0.9), GEM(-0.1, 3, 0.2), GEM(5e4, 40_000, 0.2)],
    ids=repr,
)
def test_draws_follow_the_definition(gem):
    assert validate.check(gem).passed


@pytest.mark.parametrize("alpha", [1e-6, 1e6])
@pytest.mark.parametrize("d", [0, 0.99])
def test_extremes_give_no_nan(alpha, d):
    gem = GEM(alpha, 5, d)
    weights, rest = gem.rvs(50, rng=1, return_rest=True)
    x = np.array([[0], [5e-324], [1e-7], [1 - 1e-16], [1]])
    law = gem.marginal()
    found = [gem.pdf(weights, rest=rest), law.pdf(x), law.logcdf(x), law.logsf(x), law.ppf(x)]
    assert not any(np.isnan(values).any() for values in found)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: GEM(0, 3), "alpha"),
        (lambda: GEM([1, 2], 3), "alpha must be a single number"),
        (lambda: GEM(-0.5, 3, 0.5), "alpha must exceed -discount"),
        (lambda: GEM(1, 2.5), "k must be a whole number"),
        (lambda: GEM(1, 3, 1), "discount"),
        (lambda: GEM(1, 2).pdf([0.1]), "weights must number k = 2"),
        (lambda: GEM(1, 2).pdf([0.1, -0.1]), "weights .* -0.1 at index 1"),
        (lambda: GEM(1, 2).pdf([0.7, 0.7]), "weights must sum to at most 1"),
        (lambda: GEM(1, 2).pdf([0.1, 0.1], rest=0.5), "weights and rest must sum to 1"),
        (lambda: GEM(1, 2).marginal(2), "index"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_draw_too_large_is_refused():
    with pytest.raises(MemoryError, match="needs 8 PB"):
        GEM(1, 10**6).rvs(10**9)
