"""Four years of Seattle's daily rainfall as a Tweedie law: a mass at zero and a long tail."""

import numpy as np
from datasets import column, save

from distributions import Tweedie, dtweedie, fit, plot

rain = column("seattle_rain", "precipitation")
result = fit(Tweedie, rain)
law = result.law
print(result)

showers = law.poisson_gamma()
print(f"\nA day has {showers.rate:.2f} showers on average,", end=" ")
print(f"each of {showers.shape * showers.scale:.1f} mm on average.")
print(f"Dry days: {law.zero_mass():.1%} in the model, {np.mean(rain == 0):.1%} observed.")

print("\nDays with more than    model  observed")
for depth in (1, 5, 10, 25, 50):
    print(f"{depth:>16} mm {rain.size * law.sf(depth):8.1f} {np.sum(rain > depth):9}")

print("\nYears    exceeded once  mean beyond it")
for years in (1, 10, 100):
    p = 1 - 1 / (365.25 * years)
    print(f"{years:>5} {law.ppf(p):13.1f} mm {law.tail_mean(p, tail='upper'):12.1f} mm")

caught = law.limited_mean(10) / law.mean()
observed = np.minimum(rain, 10).sum() / rain.sum()
print(
    f"\nA tank that takes 10 mm a day catches {caught:.1%} of the rain ({observed:.1%} observed)."
)

# As in a GLM, each day may have its own mean: here, that of its calendar month.
month = np.array([int(date[5:7]) for date in column("seattle_rain", "date")])
means = np.array([rain[month == m].mean() for m in range(1, 13)])[month - 1]
seasonal = dtweedie(rain, means, law.phi, law.power, log=True).sum()
print(f"Log likelihood: {result.loglik:.1f} with one mean, {seasonal:.1f} with one for each month.")

save(plot.diagnose(result), "rainfall")
