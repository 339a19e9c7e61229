"""Partitions, against enumeration and the seating rule."""

from fractions import Fraction

import mpmath as mp
import numpy as np
import pandas as pd
import polars as pl
import pytest
from datasets import column
from shared_data import answer

from distributions import CRP, validate


def every_partition(n, alpha, d):
    """Each partition with its exact probability, by seating one customer at a time."""
    found = {(0,): Fraction(1)}
    for seated in range(1, n):
        found = {
            (*row, table): chance
            * (row.count(table) - d if table in row else alpha + d * table)
            / (alpha + seated)
            for row, chance in found.items()
            for table in range(max(row) + 2)
        }
    return np.array(list(found)), np.array([float(chance) for chance in found.values()])


@pytest.mark.parametrize("n", range(1, 9))
@pytest.mark.parametrize(("alpha", "d"), [("3/2", "0"), ("2", "1/2"), ("-1/2", "3/4")])
def test_every_partition(n, alpha, d):
    alpha, d = Fraction(alpha), Fraction(d)
    crp, (rows, wanted) = CRP(alpha, n, d), every_partition(n, alpha, d)
    found = crp.pdf(rows)
    np.testing.assert_allclose(found, wanted, rtol=1e-13)
    assert found.sum() == pytest.approx(1, abs=1e-14)
    by_tables = np.bincount(rows.max(1), wanted)
    np.testing.assert_allclose(crp.marginal().pdf(np.arange(1, n + 1)), by_tables, rtol=1e-13)
    digits = n ** np.arange(n)[::-1]
    keys = crp.rvs(200_000, rng=n) @ digits
    places = (rows @ digits).searchsorted(keys)
    assert (rows[places] @ digits == keys).all()
    assert validate.frequencies("draws", np.bincount(places, minlength=len(rows)), wanted).passed


@pytest.mark.parametrize(("alpha", "d"), [(2000, 0), (300, 0.6), (1, 0.9)])
def test_long_partitions_have_the_right_tables(alpha, d):
    n = 40_000
    crp = CRP(alpha, n, d)
    labels = crp.rvs(150, rng=1)
    assert (np.diff(np.maximum.accumulate(labels, 1), prepend=-1) <= 1).all()
    assert validate.follows("tables", labels.max(1) + 1, crp.marginal()).passed
    assert abs(labels.max(1).mean() + 1 - crp.mean()) < 4 * crp.std() / 150**0.5
    # A customer sits alone if, coming last, they open a table.
    alone = np.array([np.count_nonzero(np.bincount(row) == 1) for row in labels])
    wanted = n * (alpha + d * crp.replace(n=n - 1).mean()) / (alpha + n - 1)
    assert abs(alone.mean() - wanted) < 4 * alone.std() / 150**0.5


@pytest.mark.parametrize(
    "labels",
    [
        [7, -1, 7, 3],
        [0.5, 2.5, 0.5, 1e300],
        list("babc"),
        [1, "1", 1, "x"],
        pd.Series(["u", "v", "u", "w"], dtype="category"),
        pl.Series(["u", "v", "u", "w"]),
        np.array([2**62, 2**62 + 1, 2**62, 0]),
    ],
)
def test_any_labelling(labels):
    assert CRP(2, 4).pdf(labels) == pytest.approx(2 * 2 / (3 * 4 * 5), rel=1e-14)


@pytest.mark.parametrize(
    ("alpha", "d", "sizes"),
    [
        (1e-6, 0, [10**6]),
        (1e6, 0, [1] * 100),
        (1e12, 0.5, [1] * 999 + [2]),
        (3, 0.2, [10**9, 2, 2]),
    ],
)
def test_lopsided_partitions_do_not_cancel(alpha, d, sizes):
    n = sum(sizes)
    with mp.workdps(50):
        a, e = mp.mpf(alpha), mp.mpf(d)
        top = mp.fprod(a + j * e for j in range(1, len(sizes)))
        wanted = mp.log(top * mp.fprod(mp.rf(1 - e, m - 1) for m in sizes) / mp.rf(a + 1, n - 1))
    found = CRP(alpha, n, d).pdf_of_sizes(sizes, log=True)
    assert found == pytest.approx(float(wanted), rel=1e-13, abs=1e-14)


def test_the_trees_of_barro_colorado():
    record, sizes = answer("bci_alpha_ml"), column("bci", "count")
    crp = CRP.with_expected_tables(sizes.size, n=sizes.sum())
    labels = np.arange(sizes.size).repeat(sizes)
    found = {
        "alpha": crp.alpha,
        "loglik_partition": crp.pdf(labels, log=True),
        "loglik_ewens": crp.pdf_of_sizes(sizes, labelled=False, log=True),
        "prob_next_is_new": crp.predictive(labels)[-1],
    }
    assert found == pytest.approx({name: record[name] for name in found}, rel=1e-10)


def test_predictive():
    crp = CRP(1, 10, discount=0.5)
    assert crp.predictive(["b", "a", "b"]).tolist() == [0.125, 0.375, 0.5]
    assert crp.predictive([]).tolist() == [1]


@pytest.mark.parametrize("d", [0, 0.5, 0.99])
@pytest.mark.parametrize(("tables", "n"), [(1.001, 2), (5, 82), (999.999, 1000), (3e5, 10**9)])
def test_alpha_from_the_tables_wanted(tables, n, d):
    assert CRP.with_expected_tables(tables, n, d).mean() == pytest.approx(tables, rel=1e-11)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: CRP(np.nan, 3), "alpha"),
        (lambda: CRP(1, 0), "n must be"),
        (lambda: CRP(1, 3, -0.1), "discount"),
        (lambda: CRP(1, 3).pdf([0, 1]), "labels must number n = 3"),
        (lambda: CRP(1, 2).pdf([0, np.nan]), "labels must not be missing"),
        (lambda: CRP(1, 2).pdf(["a", np.nan]), "labels .* not missing"),
        (lambda: CRP(1, 2).pdf(["a", None]), "labels .* not missing"),
        (lambda: CRP(1, 2).pdf(np.ma.array([0, 1], mask=[0, 1])), "1 are masked"),
        (lambda: CRP(1, 2).predictive([[0, 1]]), "labels must be one partition"),
        (lambda: CRP(1, 4).pdf_of_sizes([1, 2]), "sizes must sum to n = 4"),
        (lambda: CRP.with_expected_tables(82, n=82), "tables must be above 1 and below n"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_draw_too_large_is_refused():
    with pytest.raises(MemoryError, match="needs 9 PB"):
        CRP(1, 10**15).rvs()
