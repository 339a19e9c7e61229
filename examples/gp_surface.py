"""A random surface on a 400 by 400 grid; then a real one, from 52 surveyed heights."""

import matplotlib.pyplot as plt
import numpy as np
from datasets import column, save

from distributions import GaussianProcess, fit_gp, plot
from distributions.kernels import Matern

figure, axes = plt.subplots(1, 3, figsize=(14, 4.2), layout="constrained")
side = np.linspace(0, 10, 400)
prior = GaussianProcess(Matern(nu=1.5, length=[2, 1]))
plot.gp_surface(prior, (side, side), rng=1, ax=axes[0]).set_title("A Matern 3/2 surface")

sites = np.column_stack([column("topo", "x"), column("topo", "y")])
result = fit_gp(Matern(nu=2.5), sites, column("topo", "z"))
print(result)
plot.gp_surface(result, kind="mean", ax=axes[1]).set_title("Surveyed ground: height (ft)")
plot.gp_surface(result, kind="std", ax=axes[2]).set_title("Its uncertainty (ft)")
save(figure, "gp_surface")
