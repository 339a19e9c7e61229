"""Check a model against data: tests, residuals and the bootstrap."""

from distributions.gof.chisq import chisq_test
from distributions.gof.edf import ad_test, cvm_test
from distributions.gof.holdout import holdout_test
from distributions.gof.intervals import BootstrapResult, bootstrap
from distributions.gof.kolmogorov import ks_critical_value
from distributions.gof.ks import ks_test
from distributions.gof.residuals import pit, quantile_residuals
from distributions.gof.result import GofResult
from distributions.gof.smooth import smooth_test

__all__ = [
    "BootstrapResult", "GofResult", "ad_test", "bootstrap", "chisq_test", "cvm_test",
    "holdout_test", "ks_critical_value", "ks_test", "pit", "quantile_residuals", "smooth_test",
]  # fmt: skip
