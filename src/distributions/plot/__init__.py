"""Plots of laws, data, fits and processes. Each takes `ax=` and returns what it drew on."""

from distributions.plot.checks import calibration, qq
from distributions.plot.counts import table
from distributions.plot.cumulative import ecdf, tail
from distributions.plot.curves import curve
from distributions.plot.diagnosis import diagnose
from distributions.plot.samples import density, hist

__all__ = ["calibration", "curve", "density", "diagnose", "ecdf", "hist", "qq", "table", "tail"]
