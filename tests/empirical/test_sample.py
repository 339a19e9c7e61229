import numpy as np
import pandas as pd
import polars as pl
import pytest

from distributions.empirical.sample import as_sample, as_weighted_sample

NAN, INF = np.nan, np.inf


@pytest.mark.parametrize(
    "given",
    [
        [1, 2, 3],
        range(1, 4),
        np.array([1, 2, 3], np.uint8),
        np.array([1, 2, 3], np.float32),
        np.array([[1.0], [2.0], [3.0]]),
        pd.Series([1, 2, 3], dtype="Int64"),
        pd.DataFrame({"a": [1, 2, 3]}),
        pl.Series([1, 2, 3]),
        np.ma.array([1, 99, 2, 3], mask=[0, 1, 0, 0]),
    ],
)
def test_every_form_gives_the_same_vector(given):
    sample = as_sample(given)
    assert type(sample) is np.ndarray and sample.dtype == np.float64
    assert sample.tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    "given", [[1, NAN, 3], pd.Series([1, None, 3], dtype="Float64"), pl.Series([1, None, 3])]
)
def test_missing_values_raise_or_are_dropped(given):
    with pytest.raises(ValueError, match=r"1 NaN among 3 values.*na_rm=True"):
        as_sample(given)
    assert as_sample(given, na_rm=True).tolist() == [1, 3]


@pytest.mark.parametrize(
    ("given", "options", "message"),
    [
        ([], {}, "x is empty"),
        ([NAN, NAN], {"na_rm": True}, "empty after dropping 2 rows"),
        ([1, INF, -INF, NAN], {}, "1 NaN and 2 infinite values"),
        ([1, INF, NAN], {"na_rm": True}, "1 infinite value "),
        ([[1, 2], [3, 4]], {}, r"one column.*\(2, 2\)"),
        ([1], {"at_least": 2}, "only 1 value; it needs at least 2"),
    ],
)
def test_errors_name_the_cause(given, options, message):
    with pytest.raises(ValueError, match=message):
        as_sample(given, **options)


def test_text_is_refused():
    with pytest.raises(TypeError, match="text"):
        as_sample(["1", "2"])


def test_weights_are_dropped_with_their_rows():
    x = np.ma.array([1, NAN, 3, 4, 5, 6], mask=[0, 0, 1, 0, 0, 0])
    weights = np.ma.array([2, NAN, 1, 0, 7, 3], mask=[0, 0, 0, 0, 1, 0])
    values, kept = as_weighted_sample(x, weights, na_rm=True)
    assert (values.tolist(), kept.tolist()) == ([1, 6], [2, 3])


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([1], "pair up"),
        ([1, -1], "1 of 2"),
        ([NAN, 1], "nan"),
        ([INF, 1], "inf"),
        ([0, 0], "empty"),
    ],
)
def test_bad_weights(weights, message):
    with pytest.raises(ValueError, match=message):
        as_weighted_sample([1, 2], weights)
