"""Describe data: summaries, quantiles, tables, histograms and kernel densities."""

from distributions.empirical.bandwidths import bw_nrd, bw_nrd0, bw_sj
from distributions.empirical.breaks import pretty
from distributions.empirical.cumulative import Ecdf, ecdf
from distributions.empirical.densities import Density, density
from distributions.empirical.factors import Factor, cut
from distributions.empirical.histograms import Histogram, hist
from distributions.empirical.quantiles import quantile
from distributions.empirical.summaries import Summary, summary
from distributions.empirical.tables import Table, table

__all__ = [
    "Density",
    "Ecdf",
    "Factor",
    "Histogram",
    "Summary",
    "Table",
    "bw_nrd",
    "bw_nrd0",
    "bw_sj",
    "cut",
    "density",
    "ecdf",
    "hist",
    "pretty",
    "quantile",
    "summary",
    "table",
]
