"""Every stored reference value, alone, in short and long arrays, and with array parameters."""

import json

import pytest
from scoring import faults, groups, law_of
from shared_data import ROOT

CASES = [
    json.loads(line)
    for table in ("values", "reported", "edges")
    for line in (ROOT / f"tests/reference/{table}.jsonl").read_text().splitlines()
]


@pytest.mark.parametrize("law", sorted({law_of(case) for case in CASES}))
def test_reference_values(law):
    cases = [case for case in CASES if law_of(case) == law]
    assert [(group[i], what) for group in groups(cases) for i, what in faults(group)] == []


def test_the_scorer_notices_an_error_of_one_in_a_billion():
    case = next(case for case in CASES if case["fn"] == "pgamma")
    assert list(faults([{**case, "expected": case["expected"] * (1 + 1e-9)}]))
