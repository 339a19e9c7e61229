"""The null laws, against enumeration, quadrature, simulation and scipy."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from scipy import optimize, special, stats

import distributions as d
from distributions.gof import crossing
from distributions.gof.kolmogorov import finite_tail, limiting_tail
from distributions.gof.order_sums import Effort
from distributions.gof.quadratic import ANDERSON_DARLING, CRAMER_VON_MISES
from distributions.gof.smooth import selected_sum_tail

ALTERNATIVES = ["two-sided", "less", "greater"]


def close(wanted, rel):
    return pytest.approx(wanted, rel=rel, abs=0)


@pytest.mark.parametrize("n", [1, 2, 7, 100, 3000, 4001, 50_000])
def test_kolmogorov_law(n):
    for z in (0.2, 0.6, 0.95, 1.4, 1.75, 2.2, 6, 17):
        distance = z / math.sqrt(n)
        if distance < 1:
            assert finite_tail(distance, n, False) == close(special.smirnov(n, distance), 1e-11)
            assert finite_tail(distance, n, True) == close(stats.kstwo.sf(distance, n), 1e-6)
        assert limiting_tail(z, True) == close(special.kolmogorov(z), 1e-13)


def test_kolmogorov_law_at_a_huge_size():
    for z in (0.5, 1.5, 3, 15):
        assert finite_tail(z * 1e-6, 10**12, True) == close(special.kolmogorov(z), 2e-5)


def test_critical_values():
    for n in (1, 5, 100, 10_000):
        assert d.ks_critical_value(n, 0.99) == close(stats.kstwo.ppf(0.99, n), 1e-7)
        assert d.ks_critical_value(n, 0.9, "less") == close(special.smirnovi(n, 0.1), 1e-10)


@pytest.mark.parametrize("alternative", ALTERNATIVES)
def test_atoms_against_every_sample(alternative):
    shares, n = [Fraction(k, 10) for k in (1, 5, 3, 1)], 10
    law, table = d.Discrete([0, 1, 2.5, 7], [float(share) for share in shares]), []
    for cuts in itertools.combinations_with_replacement(range(n + 1), 3):
        gaps = [Fraction(c, n) - f for c, f in zip(cuts, itertools.accumulate(shares))] + [0]
        sides = {"greater": max(gaps), "less": -min(gaps), "two-sided": max(map(abs, gaps))}
        counts = np.diff([0, *cuts, n])
        table.append((sides[alternative], counts, stats.multinomial.pmf(counts, n, law.probs)))
    for distance, counts in {row[0]: row[1] for row in table}.items():
        test = d.ks_test(np.repeat(law.values, counts), law, alternative)
        assert test.statistic == pytest.approx(float(distance), abs=1e-15)
        assert test.p_value == close(sum(row[2] for row in table if row[0] >= distance), 1e-10)


@pytest.mark.parametrize(("n", "heads"), [(1000, 900), (10**6, 501_000), (10**6, 510_000)])
def test_a_coin_has_the_binomial_tail(n, heads):
    test = d.ks_test(np.arange(n) < heads, d.Binomial(1, 0.5))
    assert test.p_value == close(2 * stats.binom.sf(heads - 1, n, 0.5), 1e-7)


def test_a_rare_atom_keeps_its_far_tail():
    test = d.ks_test([0] * 90 + [1] * 10, d.Binomial(1, 1e-8))
    assert test.p_value == close(stats.binom.sf(9, 100, 1e-8), 1e-5)


@pytest.mark.parametrize("distance", [0.03, 0.08, 0.3, 0.7])
def test_the_band_of_a_continuous_law_gives_kolmogorovs(distance):
    band = crossing.one_sample_band(d.Normal(), 140, distance, "two-sided")
    assert band.exit_probability() == close(stats.kstwo.sf(distance, 140), 1e-9)


def test_a_large_tweedie_sample_is_scaled_down():
    law = d.Tweedie(2, 3, 1.5)
    x = law.rvs(15_000, rng=1)
    scaled, exact = d.ks_test(x, law), d.ks_test(x, law, exact=True)
    assert "scaled" in scaled.method
    assert scaled.p_value == close(exact.p_value, 0.005)


@pytest.mark.parametrize("alternative", ALTERNATIVES)
def test_two_samples_against_every_split(alternative):
    pooled = np.array([1, 1, 2, 3, 3, 3, 4, 5, 5, 6, 7])
    splits = [np.isin(range(11), rows) for rows in itertools.combinations(range(11), 4)]
    ecdfs = pooled[:, None] <= pooled
    gaps = np.array([ecdfs[rows].mean(0) - ecdfs[~rows].mean(0) for rows in splits]).round(12)
    found = {"greater": gaps, "less": -gaps, "two-sided": abs(gaps)}[alternative].max(1)
    for distance, rows in dict(zip(found, splits)).items():
        test = d.ks_test(pooled[rows], pooled[~rows], alternative)
        assert test.statistic == pytest.approx(distance)
        assert test.p_value == close((found >= distance).mean(), 1e-11)


def test_two_samples_that_do_not_overlap():
    test = d.ks_test(range(300), range(300, 700), exact=True)
    assert test.p_value == close(2 / math.comb(700, 300), 1e-9)


def test_two_large_samples_of_counts_are_a_hypergeometric_table():
    test = d.ks_test(np.arange(50_000) < 20_500, np.arange(70_000) < 28_000, "less")
    assert test.p_value == close(stats.hypergeom.sf(20_499, 120_000, 48_500, 50_000), 1e-8)


def test_limiting_laws():
    """The tabulated 5% and 1% points, and the leading term of each far tail."""
    assert CRAMER_VON_MISES.limiting_tail(0.46136) == close(0.05, 2e-5)
    assert CRAMER_VON_MISES.limiting_tail(0.74346) == close(0.01, 2e-5)
    assert ANDERSON_DARLING.limiting_tail(2.4923671600494096) == close(0.05, 1e-12)
    # Far out, the largest term of the weighted sum of squares takes over.
    leading = 2 * stats.norm.sf(math.sqrt(1000))
    assert ANDERSON_DARLING.limiting_tail(500) == close(math.sqrt(3) * leading, 2e-3)
    assert CRAMER_VON_MISES.limiting_tail(1000 / math.pi**2) == close(2**0.5 * leading, 2e-3)


def statistics_of(u):
    n = u.shape[1]
    r = (np.arange(n) + 0.5) / n
    squares = 1 / (12 * n) + ((u - r) ** 2).sum(1)
    return {
        CRAMER_VON_MISES: squares,
        ANDERSON_DARLING: -n - 2 * np.log(u) @ r - 2 * np.log1p(-u) @ (1 - r),
    }


@pytest.mark.parametrize("n", [1, 2, 4, 9, 10, 30])
def test_quadratic_laws_by_simulation(n):
    u = np.sort(np.random.default_rng(n).random((100_000, n)))
    for law, values in statistics_of(u).items():
        for p in (0.99, 0.5, 0.05, 0.002):
            error = math.sqrt(p * (1 - p) / len(u))
            assert law.tail(np.quantile(values, 1 - p), n) == pytest.approx(p, abs=4 * error)


@pytest.mark.parametrize(("n", "rate"), [(6, 40), (20, 8), (60, 3.5), (500, 1.1)])
def test_quadratic_far_tails_by_importance_sampling(n, rate):
    """These draws crowd to one end. By symmetry, the other end has as much probability."""
    uniform = np.random.default_rng(1).random((3_000_000 // n, n))
    u = np.sort(-np.log1p(uniform * math.expm1(-rate)) / rate)
    weights = np.exp(n * math.log(-math.expm1(-rate) / rate) + rate * u.sum(1))
    for law, values in statistics_of(u).items():
        x = np.quantile(values, 0.5)
        terms = 2 * weights * (values >= x) * (u.mean(1) < 0.5)
        assert terms.mean() < 1e-6
        assert law.tail(x, n) == close(terms.mean(), 0.15)


@pytest.mark.parametrize("x", [0.06, 0.3, 0.6])
def test_two_values_by_quadrature(x):
    u = (np.arange(10**6) + 0.5) / 10**6
    half = np.sqrt(np.maximum(0, x - 1 / 24 - (u - 0.25) ** 2))
    area = np.maximum(0, np.minimum(1, 0.75 + half) - np.maximum(u, 0.75 - half)).mean()
    assert CRAMER_VON_MISES.tail(x, 2) == close(1 - 2 * area, 1e-4)


@pytest.mark.parametrize("law", [CRAMER_VON_MISES, ANDERSON_DARLING])
@pytest.mark.parametrize("n", [14, 40])
def test_the_fitted_shift_against_the_transform(law, n):
    """Neither size was among those fitted."""
    for p, rel in [(0.6, 2e-5), (0.01, 3e-4), (1e-6, 5e-3), (1e-14, 0.02)]:
        x = optimize.brentq(lambda x, p=p: law.tail(x, n) / p - 1, 0.02, 100)
        assert law.exact_tail(x, n, Effort(160, 30)) == close(p, rel)


@pytest.mark.parametrize("law", [CRAMER_VON_MISES, ANDERSON_DARLING])
@pytest.mark.parametrize("n", [10, 77, 5000, 10**9])
def test_quadratic_tails_fall_from_one_to_zero(law, n):
    tails = np.array([law.tail(x, n) for x in np.geomspace(1e-4, 1e9, 400).tolist()])
    assert (tails[0], tails[-1]) == (1, 0)
    assert (np.diff(tails) <= 1e-14 * tails[1:]).all()


def test_the_selected_sum_of_squares():
    sums = (np.random.default_rng(1).standard_normal((400_000, 6)) ** 2).cumsum(1)
    chosen = np.take_along_axis(sums, (sums - 3.0 * np.arange(6)).argmax(1)[:, None], 1)
    for t in (0.5, 3.5, 7, 12, 22):
        p = (chosen > t).mean()
        assert selected_sum_tail(t, 3.0, 6) == pytest.approx(
            p, abs=4 * math.sqrt(p / sums.shape[0])
        )
    assert selected_sum_tail(0, 7.0, 10) == close(1, 1e-4)
    for t in (5, 80, 900):  # with no penalty every square is kept, and with a huge one only one
        assert selected_sum_tail(t, 7.0, 1) == close(stats.chi2.sf(t, 1), 1e-12)
        assert stats.chi2.sf(t, 1) < selected_sum_tail(t, 7.0, 10) < stats.chi2.sf(t, 10)


@pytest.mark.parametrize(("m", "n"), [(1, 1), (3, 90), (60, 45), (700, 650)])
@pytest.mark.parametrize("shift", [0, 0.4, -1.5])
def test_two_samples_by_counting_and_by_the_band(m, n, shift):
    x, y = d.Normal().rvs(m, rng=1), d.Normal(shift).rvs(n, rng=2)
    expected = stats.ks_2samp(x, y, method="exact").pvalue
    assert d.ks_test(x, y, exact=True).p_value == close(expected, 1e-7)
