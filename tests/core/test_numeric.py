"""The building blocks: floats against arrays, tails, tables, searches and blocks."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from distributions._numeric import elementary
from distributions._numeric.axes import HalfLine, Line, Segment
from distributions._numeric.blocks import BLOCK, blockwise, on_floats
from distributions._numeric.regions import select
from distributions._numeric.roots import least_integer, solve_increasing
from distributions._numeric.series import Polynomial
from distributions._numeric.table import StepIndex, Table
from distributions._numeric.tails import BothTails, LogOdds, OneTail, SmallTail

quick = settings(derandomize=True, max_examples=60, deadline=None, database=None)


@pytest.fixture(autouse=True)
def kernel_conditions():
    with np.errstate(all="ignore"):
        yield


@pytest.mark.parametrize(
    "name", ["exp", "expm1", "log", "log1p", "sqrt", "sinh", "asinh", "floor", "ceil", "rint"]
)
def test_floats_follow_numpy(name):
    x = np.array([-np.inf, -1e308, -2.5, -1, 0, 5e-324, 0.5, 1.5, 710, 1e308, np.inf, np.nan])
    got = [getattr(elementary, name)(value) for value in x.tolist()]
    assert all(type(value) is float for value in got)
    np.testing.assert_allclose(got, getattr(np, name)(x), rtol=4e-16)


def test_floats_that_raise_give_what_arrays_give():
    assert on_floats(lambda x, y: x / y, 1.0, 0.0) == math.inf
    assert on_floats(lambda x: x**400, 10.0) == math.inf
    assert blockwise(lambda x, y: x + 1.0 / y, np.ones(2), 0.0).tolist() == [math.inf] * 2


@quick
@given(st.floats(-690, -0.7), st.booleans())
def test_every_form_of_a_probability_gives_the_same_four_values(log_small, is_upper):
    small = math.exp(log_small)
    odds = log_small - math.log1p(-small)
    forms = [
        SmallTail(is_upper, 1.0, log_small),
        OneTail(small, is_upper),
        OneTail(log_small, is_upper, True),
        OneTail(math.log1p(-small), not is_upper, True),
        BothTails(*((1 - small, small) if is_upper else (small, 1 - small))),
        LogOdds(-odds if is_upper else odds),
    ]
    for form in forms + [form.smaller() for form in forms]:
        got = [form.get(side, log) for side in (is_upper, not is_upper) for log in (False, True)]
        want = [small, log_small, 1 - small, math.log1p(-small)]
        assert got == pytest.approx(want, rel=4e-16 * (2 - log_small), abs=0)
        assert form.log_odds == pytest.approx(-odds if is_upper else odds, rel=1e-15, abs=1e-15)


def test_select_shows_each_branch_only_its_own_elements():
    x, seen = np.array([4.0, -1.0, 9.0]), []

    def root(x, pair):
        seen.append((x.tolist(), pair[0].tolist(), pair[1]))
        return np.sqrt(x)

    assert select(x > 0, root, lambda x, pair: 0.0, x, (2 * x, 7.0)).tolist() == [2, 0, 3]
    assert seen == [([4, 9], [8, 18], 7.0)]


def test_blocks_broadcast_and_cast():
    rows, columns = (
        np.arange(7, dtype=np.int8)[:, None],
        np.arange(3 * BLOCK, dtype=np.float32)[::2],
    )
    got = blockwise(lambda a, b, c: a * b + c, rows, columns, 0.1)
    np.testing.assert_array_equal(got, rows.astype(float) * columns.astype(float) + 0.1)


def test_a_table_is_accurate_or_declines():
    def kinked(t):
        return np.sin(t) + abs(t - 1.234)

    table = Table(lambda t: (t, kinked(t)), lambda t, y, slope: 1e-14, -3.0, 3.0, 100, 8)
    t = np.linspace(-3, 3, 100_001)
    got = table(t)
    assert np.nanmax(abs(got - kinked(t))) < 1e-14
    declined = t[np.isnan(got)]
    assert declined.size and abs(declined - 1.234).max() < 0.06
    assert np.isnan(table(np.array([-4, 4, 1e300, -np.inf, np.inf, np.nan]))).all()


@pytest.mark.parametrize("count", [1, 30, 20_000])
def test_the_step_index_is_searchsorted(count):
    rng = np.random.default_rng(count)
    thresholds = np.sort(np.append(rng.random(count) ** 8, [0, 0.25, 0.25, 1]))
    u = np.concatenate([rng.random(5000), thresholds, np.nextafter(thresholds, 2), [-1, 3]])
    np.testing.assert_array_equal(StepIndex(thresholds, u.size)(u), thresholds.searchsorted(u))


@pytest.mark.parametrize(
    ("axis", "ends", "roots"),
    [
        (HalfLine(0.0), (0.0, math.inf), [1e-300, 0.3, 1e300]),
        (Segment(2.0, 3.0), (2.0, 3.0), [2 + 1e-14, 2.5, 3 - 1e-12]),
        (Line(0.0, 1e-3), (-math.inf, math.inf), [-1e304, -2.0, 1e-3, 1e280]),
    ],
)
@pytest.mark.parametrize("slope", [1.0, 0.3, 0.0, math.nan])
def test_the_root_search_survives_a_useless_slope(axis, ends, roots, slope):
    def evaluate(x, root):
        return axis.forward(x) - axis.forward(root), slope

    roots = np.array(roots)
    found = solve_increasing(evaluate, 0.0, np.full(roots.size, np.nan), axis, *ends, roots)
    np.testing.assert_allclose(found, roots, rtol=1e-12 if slope != 0.3 else 1e-7)


@quick
@given(st.floats(0, 1e300).map(math.floor), st.floats(0, 1e300))
def test_the_integer_search_finds_the_least(answer, start):
    assert least_integer(lambda k: k >= float(answer), start, 0.0, math.inf) == float(answer)


def test_where_on_a_long_array_is_numpys():
    rng = np.random.default_rng(0)
    values = rng.choice([0.0, -0.0, 1.5, -2.0, np.inf, np.nan], (2, 10_000))
    condition = rng.random(10_000) < 0.5
    for pair in (values, (values[0], 2.0), (-1.0, np.inf), (1, values[1]), (True, False)):
        got, want = elementary.where(condition, *pair), np.where(condition, *pair)
        assert (got.dtype, got.tobytes()) == (want.dtype, want.tobytes())


@pytest.mark.parametrize("n", [1, 40, 51, 200, 5000, 7000])
def test_a_polynomial_is_the_same_at_every_length(n):
    coefficients, x = 0.7 ** np.arange(23.0), np.linspace(-1, 1, n)
    want = np.polynomial.polynomial.polyval(x, coefficients)
    np.testing.assert_allclose(Polynomial(list(coefficients))(x), want, 1e-15)
