"""Every maximum-likelihood record, whose optimum was found independently of this code."""

import numpy as np
import pytest
from shared_data import answer, column

import distributions as d

INF = np.inf
HEARTS, RETURNS = column("cats", "Hwt"), column("sp500", "return_pct")
RAIN, LOSSES = column("seattle_rain", "precipitation"), column("danish", "loss")
SALINITY = d.Intervals(
    column("salinity", "left"), np.nan_to_num(column("salinity", "right"), nan=INF)
)
DENTAL = d.Intervals(column("dental_grouped", "lower"), column("dental_grouped", "upper"))
CLAIMS = {"weights": column("dental_grouped", "count")}
HEART_BINS = d.Intervals.from_breaks(range(6, 24, 2))
CAPPED = d.Intervals.right_censored(np.minimum(LOSSES, 20), LOSSES > 20)

RECORDS = {
    "cats_gamma_ml": ("Gamma", HEARTS, {}),
    "cats_lnorm_ml": ("LogNormal", HEARTS, {}),
    "cats_weibull_ml": ("Weibull", HEARTS, {}),
    "sp500_t_ml": ("StudentT", RETURNS, {}),
    "sp500_cauchy_ml": ("Cauchy", RETURNS, {}),
    "sp500_logis_ml": ("Logistic", RETURNS, {}),
    "sp500_t_decimal_ml": ("StudentT", RETURNS / 100, {}),
    "sp500_t_train_ml": ("StudentT", RETURNS[:2502], {}),
    "sp500_pareto_ml": ("Pareto", abs(RETURNS)[abs(RETURNS) > 2], {"xmin": 2}),
    "rain_tweedie_ml": ("Tweedie", RAIN, {}),
    "rain_wet_gamma_ml": ("Gamma", RAIN[RAIN > 0], {}),
    "danish_pareto1_ml": ("Pareto", LOSSES, {"xmin": 1}),
    "danish_pareto10_ml": ("Pareto", LOSSES[LOSSES > 10], {"xmin": 10}),
    "danish_gamma_ml": ("Gamma", LOSSES, {}),
    "danish_lnorm_truncated_ml": ("LogNormal", LOSSES, {"truncated": (1, INF)}),
    "danish_pareto_censored_ml": ("Pareto", CAPPED, {"xmin": 1}),
    "salinity_lnorm_ml": ("LogNormal", SALINITY, {}),
    "salinity_weibull_ml": ("Weibull", SALINITY, {}),
    "dental_lnorm_ml": ("LogNormal", DENTAL, CLAIMS),
    "dental_gamma_ml": ("Gamma", DENTAL, CLAIMS),
    "cats_gamma_binned_ml": ("Gamma", HEART_BINS, {"weights": [20, 45, 42, 23, 11, 2, 0, 1]}),
}


def assert_matches(result, record):
    assert result.loglik == pytest.approx(record["loglik"], abs=1e-8)
    assert result.params == pytest.approx(record["params"], rel=1e-5)
    assert result.se == pytest.approx(record["se"], rel=2e-4)
    assert (result.n, result.at_boundary) == (record["n"], ())


@pytest.mark.parametrize("name", RECORDS)
def test_reaches_the_optimum(name):
    law, x, options = RECORDS[name]
    assert_matches(d.fit(getattr(d, law), x, **options), answer(name))


@pytest.mark.parametrize("name", RECORDS)
def test_a_subclass_reaches_it_through_the_shared_optimiser(name):
    law, x, options = RECORDS[name]
    subclass = type("Mine", (getattr(d, law),), {})
    assert_matches(d.fit(subclass, x, **options), answer(name))
