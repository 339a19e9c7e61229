"""Check a model against data: tests, residuals and the bootstrap."""

from distributions.gof.kolmogorov import ks_critical_value
from distributions.gof.residuals import pit, quantile_residuals

__all__ = ["ks_critical_value", "pit", "quantile_residuals"]
