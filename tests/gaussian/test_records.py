"""The reference answers, computed in R and checked against scikit-learn."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from shared_data import answer, column

from distributions import GaussianProcess
from distributions.kernels import RBF, Matern, Periodic, RationalQuadratic

TOPO = np.column_stack([column("topo", "x"), column("topo", "y")]), column("topo", "z")
CO2 = column("co2", "time"), column("co2", "co2")
CO2_KERNEL = (
    66**2 * RBF(67)
    + 2.4**2 * RBF(90) * Periodic(period=1, length=1.3, fixed={"period"})
    + 0.66**2 * RationalQuadratic(alpha=0.78, length=1.2)
    + 0.18**2 * RBF(0.134)
)


@pytest.mark.parametrize(
    ("record", "kernel", "data", "noise"),
    [
        ("co2_gp_fixed", CO2_KERNEL, CO2, 0.19**2),
        ("topo_gp_fixed_rbf", 3600 * RBF(2), TOPO, 25),
        ("topo_gp_fixed_rbf_ard", 3600 * RBF([1.5, 2.5]), TOPO, 25),
        ("topo_gp_fixed_matern12", 3600 * Matern(0.5, 2), TOPO, 25),
        ("topo_gp_fixed_matern32", 3600 * Matern(1.5, [2, 2]), TOPO, 25),
        ("topo_gp_fixed_matern52", 3600 * Matern(2.5, 2), TOPO, 25),
    ],
)
def test_fixed_hyperparameters(record, kernel, data, noise):
    (x, y), expected = data, answer(record)
    prior = GaussianProcess(kernel, mean=y.mean())
    posterior = prior.condition(x, y, noise=noise)
    loglik = prior.pdf(y, at=x, noise=noise, log=True)
    assert_allclose(loglik, expected["log_marginal_likelihood"], rtol=0, atol=1e-7)
    assert_allclose(posterior.mean(at=expected["at"]), expected["mean"], rtol=0, atol=1e-7)
    assert_allclose(posterior.std(at=expected["at"]), expected["sd"], rtol=1e-7)
