"""Plots of laws, data, fits and processes. Each takes `ax=` and returns what it drew on."""

from distributions.plot.calibrating import calibration
from distributions.plot.counts import table
from distributions.plot.cumulative import ecdf, tail
from distributions.plot.curves import curve
from distributions.plot.diagnosis import diagnose
from distributions.plot.gaussian import gp_band, gp_draws, gp_surface, kernel_matrix
from distributions.plot.partitions import dp_draws, sticks, table_counts
from distributions.plot.quantiles import qq
from distributions.plot.samples import density, hist
from distributions.plot.variance import variance_power

__all__ = [
    "calibration",
    "curve",
    "density",
    "diagnose",
    "dp_draws",
    "ecdf",
    "gp_band",
    "gp_draws",
    "gp_surface",
    "hist",
    "kernel_matrix",
    "qq",
    "sticks",
    "table",
    "table_counts",
    "tail",
    "variance_power",
]
