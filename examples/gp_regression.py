"""Recover a function from 40 noisy values, with a band that widens where there are none."""

import matplotlib.pyplot as plt
import numpy as np
from datasets import save

from distributions import fit_gp, plot
from distributions.kernels import Matern


def truth(x):
    return np.sin(x) + 0.4 * np.sin(2.3 * x)


rng = np.random.default_rng(1)
x = np.concatenate([rng.uniform(0, 5, 25), rng.uniform(7, 10, 15)])
y = truth(x) + rng.normal(0, 0.15, x.size)

result = fit_gp(Matern(nu=2.5), x, y)
print(result)
low, high = result.confint(0.95, "length")["length"]
print(f"\n95% profile interval for the length: {low:.2f} to {high:.2f}")

z = np.linspace(-0.5, 11.5, 500)
figure, ax = plt.subplots(figsize=(9, 4.5), layout="constrained")
ax.plot(z, truth(z), "k--", linewidth=1, label="Truth")
plot.gp_band(result, z, draws=4, rng=rng, ax=ax).set_title("Regression with a Matern 5/2 kernel")
save(figure, "gp_regression")
