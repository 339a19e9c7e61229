"""Describe data: summaries, quantiles, tables, histograms and kernel densities."""
