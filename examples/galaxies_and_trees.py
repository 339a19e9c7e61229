"""Bayesian nonparametric priors on two data sets: galaxy velocities and a tropical forest."""

import matplotlib.pyplot as plt
import numpy as np
from datasets import column, save

from distributions import CRP, GEM, DirichletProcess, Normal, fit_crp, plot

figure, axes = plt.subplots(2, 2, figsize=(11, 8), layout="constrained")

velocities = column("galaxies", "velocity")
print(f"{velocities.size} galaxies in the Corona Borealis region")

clusters = CRP.with_expected_tables(5, n=velocities.size)
low, high = clusters.interval(0.95)
print(f"  To expect 5 clusters, take alpha = {clusters.alpha:.4f}.")
print(f"  That prior puts at least 95% on {low:.0f} to {high:.0f} clusters.")

sticks = GEM(clusters.alpha, k=10)
print(f"  A mixture cut at 10 components leaves out {sticks.expected_rest():.2%} of the weight;")
print(f"  leaving out a millionth takes {sticks.sticks_needed(1e-6)} components.")
plot.sticks(sticks, rng=1, ax=axes[0, 0]).set_title("One draw of the mixture weights")

posterior = DirichletProcess(5, Normal(20_000, 5_000)).condition(velocities)
speeds = np.array([10_000, 15_000, 20_000, 22_000, 25_000, 30_000])
print("\n  The share of galaxies slower than each velocity, under DP(5, Normal(20000, 5000)):")
print("     km/s    mean   95% pointwise   95% for the whole cdf")
for row in zip(
    speeds,
    posterior.mean(at=speeds),
    *posterior.interval(0.95, at=speeds),
    *posterior.band(0.95, at=speeds),
):
    print("  {:7d}  {:.4f}  {:.4f}  {:.4f}  {:.4f}  {:.4f}".format(*row))
medians = [law.median() for law in posterior.rvs(2000, rng=1)]
low, high = np.quantile(medians, [0.025, 0.975])
print(f"  From 2,000 drawn laws, the median velocity lies between {low:.0f} and {high:.0f} km/s.")
plot.dp_draws(posterior, rng=1, ax=axes[0, 1]).set_title("The posterior cdf of velocity")

counts = column("bci", "count")
trees, species = int(counts.sum()), counts.size
print(f"\n{trees:,} trees of {species} species on Barro Colorado Island")

forest = fit_crp(counts).law
labels = np.arange(species).repeat(counts)
print(f"  The likeliest alpha is {forest.alpha:.4f}.")
print(f"  The next tree is of a new species with probability {forest.predictive(labels)[-1]:.5f}.")
more = forest.replace(n=2 * trees).mean() - forest.mean()
print(f"  As many trees again would add {more:.1f} species.")
low, high = forest.interval(0.95)
print(f"  Another plot of this size would hold {low:.0f} to {high:.0f} species (95%).")
plot.table_counts(forest, rng=1, ax=axes[1, 0]).set_title("Species as trees are counted")

simulated = [np.bincount(partition) for partition in forest.rvs(200, rng=1)]
singletons = np.array([np.count_nonzero(sizes == 1) for sizes in simulated])
seen = np.count_nonzero(counts == 1)
print(f"  {seen} species have a single tree. The model expects {singletons.mean():.0f}, and")
print(f"  {np.count_nonzero(singletons <= seen)} of 200 simulated forests have so few.")

abundance = axes[1, 1]
for sizes in simulated[:20]:
    abundance.plot(np.arange(1, sizes.size + 1), np.sort(sizes)[::-1], color="0.8", linewidth=0.8)
abundance.plot(np.arange(1, species + 1), np.sort(counts)[::-1], label="observed")
abundance.set(yscale="log", xlabel="rank", ylabel="trees", title="Abundance in 20 model forests")
abundance.legend()
save(figure, "galaxies_and_trees")
