"""The number of tables, against R, exact integers and 40-digit arithmetic."""

import math
from itertools import accumulate

import mpmath as mp
import numpy as np
import pytest
from scipy import stats
from shared_data import answer

from distributions import CRP, TableCount
from distributions._numeric.long_sums import long_sum


def assert_logs_agree(found, wanted):
    wanted = np.array(wanted, float)
    assert (abs(found - wanted) / np.maximum(1, abs(wanted))).max() < 1e-12


@pytest.mark.parametrize("name", ["alpha1_n10", "alpha3_n100", "alpha5_n1995", "alpha0.5_n82"])
def test_records(name):
    record = answer(f"crp_{name}")
    crp = CRP(record["alpha"], record["n"])
    assert [crp.mean(), crp.var()] == pytest.approx([record["mean"], record["variance"]], rel=1e-14)
    found = crp.marginal().pdf(np.arange(1, len(record["pmf"]) + 1))
    np.testing.assert_allclose(found, record["pmf"], rtol=1e-10)


def test_prior_elicitation():
    record = answer("crp_prior_elicitation")
    assert CRP.with_expected_tables(5, n=82).alpha == pytest.approx(record["alpha"], rel=1e-11)
    alphas = np.exp(np.arange(-9, 3, 0.15))
    weights = 0.15 * alphas * stats.gamma.pdf(alphas, 2, scale=1 / 4)
    mixed = weights @ [CRP(alpha, 82).marginal().pdf(np.arange(1, 21)) for alpha in alphas]
    np.testing.assert_allclose(mixed, record["pmf"], rtol=1e-5)


@pytest.mark.parametrize(
    ("alpha", "d", "unit"), [(5, 0, 1), (10**6, 0, 1), (-1, 2, 8), (24, 7, 8), (64, 63, 64)]
)
def test_whole_law_against_integers(alpha, d, unit):
    n, row = 1100, [1]
    for i in range(1, n):
        stay = [w * (i * unit - (k + 1) * d) for k, w in enumerate(row)]
        rise = [w * (alpha + (k + 1) * d) for k, w in enumerate(row)]
        row = [a + b for a, b in zip([*stay, 0], [0, *rise])]
    total, below = sum(row), list(accumulate(row))[:-1]
    law, k = TableCount(alpha / unit, n, d / unit), np.arange(1, n + 1)

    def logs(counts):
        return [mp.log(mp.mpf(count) / total) for count in counts]

    assert_logs_agree(law.logpdf(k), logs(row))
    assert_logs_agree(law.logcdf(k[:-1]), logs(below))
    assert_logs_agree(law.logsf(k[:-1]), logs(total - count for count in below))
    first, second = (sum(w * (k + 1) ** r for k, w in enumerate(row)) for r in (1, 2))
    wanted = [first / total, (second * total - first**2) / total**2]
    assert [law.mean(), law.var()] == pytest.approx(wanted, rel=1e-12)


def by_cauchy(alpha, n, k):
    """The coefficient of z^k in the generating function, on a circle through its saddle."""
    tilted = CRP.with_expected_tables(k, n)  # any radius is right; this one converges fast
    radius, nodes = mp.mpf(tilted.alpha), 2 * int(10 * tilted.std() + 20)

    def log_term(j):
        s = radius * mp.expjpi(mp.mpf(2 * j + 1) / nodes)
        return mp.loggamma(s + n) - mp.loggamma(s) - k * mp.log(s / alpha)

    terms = [log_term(j) for j in range(min(nodes // 2, 60))]
    total = 2 * mp.fsum(mp.exp(term).real for term in terms) / nodes
    return mp.log(total) - mp.loggamma(mp.mpf(alpha) + n) + mp.loggamma(alpha)


@pytest.mark.parametrize(("alpha", "n"), [(1e-6, 10**6), (5, 10**6), (1e6, 10**6), (3e3, 10**10)])
def test_a_million_customers_and_more(alpha, n):
    law = TableCount(alpha, n)
    k = np.maximum(law.ppf([1e-300, 1e-9, 0.5, 1 - 1e-9]), 2)
    if alpha == 5:
        k = np.append(k, [1000, 400_000, n - 201, n - 3])
    with mp.workdps(40):
        assert_logs_agree(law.logpdf(k), [by_cauchy(alpha, n, int(count)) for count in k])


def test_the_species_of_barro_colorado():
    record = answer("bci_alpha_ml")
    alpha, n, k = record["alpha"], record["n"], record["K"]
    found = TableCount(alpha, n).logpdf(k)
    with mp.workdps(40):
        assert_logs_agree(found, by_cauchy(alpha, n, k))
    assert found == pytest.approx(record["log_prob_K"], abs=1e-9)  # the record's own rounding


@pytest.mark.parametrize("alpha", [-0.5 + 2**-30, -0.25, 40, 1e6])
def test_a_discount_of_a_half_has_a_closed_form(alpha):
    n = 200_000
    law = TableCount(alpha, n, 0.5)
    k = np.unique([1, 2, 30, n // 2, n - 300, n, *law.ppf([1e-30, 0.01, 0.5, 0.99])]).astype(int)

    def log_mass(k):
        ways = mp.fac(2 * n - k - 1) / (mp.fac(k - 1) * mp.fac(n - k) * mp.mpf(4) ** (n - k))
        return mp.log(ways * mp.rf(2 * alpha + 1, k - 1) / 2 ** (k - 1) / mp.rf(alpha + 1, n - 1))

    with mp.workdps(40):
        assert_logs_agree(law.logpdf(k), [log_mass(count) for count in k.tolist()])


def test_tails_join_up_between_windows():
    law, k = TableCount(2000, 30_000), np.arange(1, 30_001)
    logs = law.logpdf(k)
    assert_logs_agree(law.logcdf(k), np.logaddexp.accumulate(logs))
    assert_logs_agree(law.logsf(k[:-1]), np.logaddexp.accumulate(logs[:0:-1])[::-1])
    low, high = k[:5000:97], k[6000:-1:97]
    assert (law.ppf(law.logcdf(low), log_p=True) == low).all()
    assert (law.ppf(law.logsf(high), lower_tail=False, log_p=True) == high).all()
    assert TableCount(2000, 30_000).logpdf(5000) == logs[4999]


def test_a_nearly_certain_count_keeps_its_digits():
    assert TableCount(1e12, 2).var() == pytest.approx(1e12 / (1e12 + 1) ** 2, rel=1e-14)
    assert TableCount(1e12, 2, 0.5).var() == pytest.approx(0.5e-12, rel=1e-11)
    assert TableCount(1e-20, 3).logpdf(1) == pytest.approx(-1.5e-20, rel=1e-13, abs=0)


def test_far_counts_need_a_wide_table_only_for_their_logs():
    law = TableCount(5, 10**10)
    assert (law.cdf(5e9), law.sf(5e9), law.logcdf(5e9), law.pdf(5e9)) == (1, 0, 0, 0)
    assert TableCount(1e9, 10**9).cdf([0, 5, np.inf]).tolist() == [0, 0, 1]
    with pytest.raises(MemoryError, match="limit"):
        law.logsf(5e9)


def test_limits_are_refused_at_once():
    assert TableCount(1, 10**12).mean() == pytest.approx(math.log(1e12) + np.euler_gamma)
    with pytest.raises(ValueError, match=r"n must be a whole number in \[1, 1e\+12\]"):
        CRP(1, 10**15).mean()
    for law in TableCount(1, 10**12, 0.9), TableCount(1, 10**6, 0.99999):
        with pytest.raises(MemoryError, match="limit"):
            law.logpdf(5)


@pytest.mark.parametrize("count", [0, 1, 17, 1000, 12345, 10**15])
def test_long_sums(count):
    wanted = mp.digamma(count + mp.mpf(0.01)) - mp.digamma(0.01)
    assert long_sum(lambda i: 1 / (i + 0.01), count) == pytest.approx(float(wanted), rel=1e-14)
