"""Compound and nonparametric laws: Tweedie, stick-breaking, restaurants and Gaussian processes.

python examples/processes_tour.py
"""

import matplotlib.pyplot as plt
import numpy as np
from datasets import column, save

from distributions import (
    CRP,
    GEM,
    DirichletProcess,
    GaussianProcess,
    Normal,
    Tweedie,
    fit,
    fit_gp,
    plot,
)
from distributions.kernels import RBF, Matern, Periodic


def heading(title):
    print(f"\n{title}\n{'=' * len(title)}\n")


def compare_with_draws(*rows):
    print(f"  {'':24}{'exact':>10}{'simulated':>11}")
    for name, exact, simulated in rows:
        print(f"  {name:24}{exact:10.4f}{simulated:11.4f}")


def panels(rows, columns):
    return plt.subplots(rows, columns, figsize=(4.8 * columns, 3.9 * rows), layout="constrained")


rng = np.random.default_rng(1)

heading("1. Tweedie: a Poisson number of gamma amounts, which may be none")
mu, phi, power = 3, 1.5, 1.6
law = Tweedie(mu, phi, power)
amounts = law.rvs(10**6, rng=rng)
print(f"A million draws from {law}:\n")
compare_with_draws(
    ("mean, mu", mu, amounts.mean()),
    ("variance, phi mu^power", phi * mu**power, amounts.var()),
    ("mass at zero", np.exp(-(mu ** (2 - power)) / (phi * (2 - power))), np.mean(amounts == 0)),
)
rain = column("seattle_rain", "precipitation")
months = [date[:7] for date in column("seattle_rain", "date")]
rain_fit = fit(Tweedie, rain)
print(f"\nFour years of Seattle's daily rain, dry days and all:\n\n{rain_fit}\n")

figure, (a, b, c) = panels(1, 3)
plot.hist(amounts, law, ax=a).set(title="A million draws", xlim=(-0.5, 16))
plot.ecdf(rain, {"Tweedie": rain_fit}, label="Days", ax=b)
b.set(title="Seattle's rain", xlabel="Rain in a day (mm)")
plot.variance_power({"Tweedie": rain_fit}, rain, by=months, ax=c).set(title="Month by month")
save(figure, "processes_tour_tweedie")

heading("2. Stick-breaking and the Dirichlet process")
gem = GEM(alpha=3, k=20)
weights, rest = gem.rvs(10**5, rng=rng, return_rest=True)
print(f"Each break takes a random share of what is left. {gem}:\n")
compare_with_draws(
    ("mean first weight", gem.mean(index=0), weights[:, 0].mean()),
    ("mean fifth weight", gem.mean(index=4), weights[:, 4].mean()),
    ("mean unbroken rest", gem.expected_rest(), rest.mean()),
)
velocities = column("galaxies", "velocity") / 1000
prior = DirichletProcess(alpha=5, base=Normal(20, 5))
posterior = prior.condition(velocities)
print("\nPut those weights on draws from a base law, and the result is a random law.")
print("The share of galaxies that recede at under 20,000 km/s, with a 95% interval:\n")
for name, process in (("before the data", prior), (f"given {velocities.size} galaxies", posterior)):
    low, high = process.interval(0.95, at=20)
    print(f"  {name:24}{process.mean(at=20):.2f}  ({low:.2f} to {high:.2f})")

heading("3. The Chinese restaurant: how many clusters?")
crp = CRP(alpha=5, n=1995)
tables = crp.rvs(2000, rng=rng).max(axis=1) + 1
print(f"The number of tables grows like alpha log n. {crp}:\n")
compare_with_draws(
    ("mean", crp.mean(), tables.mean()),
    ("variance", crp.var(), tables.var()),
    ("chance of 25 or fewer", crp.cdf(25), np.mean(tables <= 25)),
)
print()

figure, ((a, b, c), (d, e, f)) = panels(2, 3)
plot.sticks(gem, rng=rng, ax=a).set(title="Stick-breaking")
speed = "Velocity (1,000 km/s)"
plot.dp_draws(prior, rng=rng, ax=b).set(title="Dirichlet process prior", xlabel=speed)
plot.dp_draws(posterior, rng=rng, ax=c).set(title="Given the galaxies", xlabel=speed)
plot.curve(prior.rvs(rng=rng), label="Atoms", ax=d).set(
    title="One draw from the prior", xlabel=speed
)
plot.table_counts(crp, rng=rng, ax=e).set(title="Tables as customers arrive")
plot.table(tables, {"Exact": crp.marginal()}, label="Simulated", ax=f)
f.set(title="Tables at closing time", xlabel="Tables")
save(figure, "processes_tour_dirichlet")

heading("4. Gaussian processes: random functions")
grid = np.linspace(0, 10, 300)
x = rng.uniform(0, 10, 12)
y = np.sin(x) + Normal(0, 0.2).rvs(x.size, rng=rng)
regression = GaussianProcess(RBF(length=1.3)).condition(x, y, noise=0.2**2)
inside = abs(regression.mean(at=grid) - np.sin(grid)) < 1.96 * regression.std(at=grid)
print(
    f"Given {x.size} noisy values of sin(x), the 95% band holds {inside.mean():.0%} of the curve."
)

places = np.column_stack([column("topo", "x"), column("topo", "y")])
terrain = fit_gp(Matern(nu=1.5), places, column("topo", "z"))
print(f"\nA surface through {len(places)} surveyed heights:\n\n{terrain}\n")

figure, ((a, b, c), (d, e, f)) = panels(2, 3)
plot.gp_draws(GaussianProcess(RBF()), grid, draws=3, rng=rng, ax=a).set(title="RBF prior: smooth")
plot.gp_draws(GaussianProcess(Matern(nu=0.5)), grid, draws=3, rng=rng, ax=b)
b.set(title="Matern 1/2 prior: rough")
plot.gp_band(regression, grid, draws=3, rng=rng, ax=c).set(title="Regression", ylim=(-3.2, 2))
plot.kernel_matrix(Periodic(period=3) * RBF(length=6), grid, ax=d).set(title="A fading cycle")
plot.gp_surface(terrain, ax=e).set(title="Terrain (ft)")
plot.gp_surface(terrain, kind="std", ax=f).set(title="Its uncertainty (ft)")
save(figure, "processes_tour_gaussian")
