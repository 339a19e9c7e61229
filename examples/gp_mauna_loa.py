"""Forecast carbon dioxide at Mauna Loa, after Rasmussen and Williams (2006), section 5.4.3."""

import matplotlib.pyplot as plt
import numpy as np
from datasets import column, save

from distributions import fit_gp, plot
from distributions.kernels import RBF, Periodic, RationalQuadratic

year, co2 = column("co2", "time"), column("co2", "co2")
trend = 66**2 * RBF(length=67)
seasons = 2.4**2 * RBF(length=90) * Periodic(period=1, length=1.3, fixed={"period"})
irregularities = 0.66**2 * RationalQuadratic(alpha=0.78, length=1.2)
weather = 0.18**2 * RBF(length=0.134)

# The book's values are a good start, so no others are tried.
kernel = trend + seasons + irregularities + weather
result = fit_gp(kernel, year, co2, mean=co2.mean(), restarts=0)
print(result)
low, high = result.law.interval(0.95, at=2010)
print(f"\nJanuary 2010: {result.law.mean(at=2010):.1f} ppm, 95% band {low:.1f} to {high:.1f}")

figure, (whole, recent) = plt.subplots(1, 2, figsize=(13, 4.5), layout="constrained")
plot.gp_band(result, np.linspace(1959, 2015, 1500), ax=whole)
whole.set(title="Mauna Loa, 1959 to 1997, and a forecast", xlabel="Year", ylabel="CO₂ (ppm)")
plot.gp_band(result, np.linspace(1994, 2002, 400), ax=recent)
recent.set(title="Where the data end", xlabel="Year", ylabel="", xlim=(1994, 2002), ylim=(354, 376))
save(figure, "gp_mauna_loa")
