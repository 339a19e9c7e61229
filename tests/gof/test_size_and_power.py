"""A short run of benchmarks/size_and_power.py."""

import runpy

import pytest
from scipy import stats
from shared_data import ROOT

STUDY = runpy.run_path(str(ROOT / "benchmarks/size_and_power.py"))
CASES = dict(STUDY["CASES"])
# Moments at a fixed power are the quickest Tweedie fit.
CASES["Tweedie"] = CASES["Tweedie"]._replace(options={"method": "moments", "power": 1.5})
TRIALS = {"gamma": 300, "Poisson": 300, "Tweedie": 140}

pytestmark = [
    pytest.mark.parametrize("name", CASES),
    pytest.mark.parametrize("fitted", [False, True], ids=["known", "fitted"]),
]


def test_a_true_model_is_rejected_at_the_stated_rate(name, fitted):
    rates = STUDY["rates"](CASES[name], fitted, True, TRIALS[name], 19)
    low, high = stats.binom.ppf([0.001, 0.999], TRIALS[name], 0.05) / TRIALS[name]
    assert (rates <= high).all()
    assert (rates >= low).all()


def test_a_wrong_model_is_rejected_more_often(name, fitted):
    assert (STUDY["rates"](CASES[name], fitted, False, TRIALS[name] // 4, 19) > 0.2).all()
