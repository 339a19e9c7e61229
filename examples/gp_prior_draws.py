"""What each kernel believes: three random functions from each of eight priors."""

import matplotlib.pyplot as plt
import numpy as np
from datasets import save

from distributions import GaussianProcess, plot
from distributions.kernels import RBF, Constant, Linear, Matern, Periodic, RationalQuadratic

kernels = {
    "RBF": RBF(),
    "Matern 5/2": Matern(nu=2.5),
    "Matern 3/2": Matern(nu=1.5),
    "Matern 1/2": Matern(nu=0.5),
    "Rational quadratic": RationalQuadratic(alpha=0.2, length=0.5),
    "Periodic": Periodic(period=2.5),
    "Periodic times RBF": Periodic(period=1.5) * RBF(length=4),
    "Linear plus constant": 0.05 * Linear() + Constant(),
}
x = np.linspace(0, 10, 800)
figure, axes = plt.subplots(2, 4, figsize=(13, 6), sharex=True, sharey=True, layout="constrained")
for ax, (name, kernel) in zip(axes.flat, kernels.items()):
    plot.gp_draws(GaussianProcess(kernel), x, draws=3, rng=3, ax=ax).set_title(name)
    ax.label_outer()
save(figure, "gp_prior_draws")
