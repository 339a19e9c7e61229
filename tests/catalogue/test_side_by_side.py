"""Each row of the manual's table of laws says the same thing in every column."""

import math

import pytest
from scipy import stats
from shared_data import ROOT

import distributions

PAGE = (ROOT / "docs" / "coming-from-r.md").read_text(encoding="utf-8")
TABLE = PAGE.split("## The laws side by side")[1].split("##")[0]
ROWS = [
    [cell.strip("` ") for cell in line.split("|")[2:5]]
    for line in TABLE.splitlines()
    if line.startswith("| `")
]


class Names(dict):
    def __missing__(self, name):
        return getattr(distributions, name)


@pytest.mark.parametrize(("call", "law", "twin"), ROWS, ids=[row[1] for row in ROWS])
def test_row(call, law, twin):
    x = 0.2 if "Beta" in law else 2
    others = [eval(call, {}, Names())] if call != "-" else []
    others += [eval(twin, {**vars(stats), "exp": math.exp}).cdf(x)] if twin != "-" else []
    assert others
    assert others == pytest.approx([eval(law, {}, Names()).cdf(x)] * len(others), rel=1e-12)
