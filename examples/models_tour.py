"""Distributions as models: describe two data sets, fit laws to them, and check the fits.

    python examples/models_tour.py

The data are the hearts of 144 cats, and the S&P 500's daily returns in the 1990s.
"""

import matplotlib.pyplot as plt
from datasets import column, save

from distributions import (
    Gamma,
    LogNormal,
    Normal,
    StudentT,
    Weibull,
    check_estimator,
    chisq_test,
    compare,
    fit,
    hist,
    holdout_test,
    ks_test,
    plot,
    quantile,
    summary,
    table,
    validate,
)


def heading(title):
    print(f"\n{title}\n{'=' * len(title)}")


def show(caption, result):
    print(f"\n{caption}\n")
    print("\n".join(f"  {line}".rstrip() for line in str(result).splitlines()))


hearts, sex = column("cats", "Hwt"), column("cats", "Sex")
returns = column("sp500", "return_pct")

heading("1. Describe the data")
show("Cats' heart weights, in grams:", summary(hearts))
show("The cats by sex:", table(sex))
show("Daily returns of the S&P 500, in percent:", summary(returns))

heading("2. A gamma law for the hearts")
by_moments = fit(Gamma, hearts, method="moments")
gamma = by_moments.law
print(f"\nMatching the mean and variance gives shape {gamma.shape:.4f}, scale {gamma.scale:.6f}.\n")
print("  quantile  observed  model")
for p in (0.01, 0.05, 0.25, 0.5, 0.75, 0.95, 0.99):
    print(f"  {p:8.0%}  {quantile(hearts, p):8.2f}  {gamma.ppf(p):5.2f}")

by_likelihood = fit(Gamma, hearts)
show("Maximum likelihood gives much the same law:", by_likelihood)
show("Against two rivals:", compare(hearts, [Gamma, LogNormal, Weibull]))
show(
    "Can the moment estimator be trusted? Refit samples from a known law:",
    check_estimator(Gamma(19, 1.8), sizes=(20, 144, 1000), method="moments", rng=1),
)

heading("3. A t law for the returns")
heavy, normal = fit(StudentT, returns), fit(Normal, returns)
show("The few degrees of freedom mean heavy tails:", heavy)

print("\nThe loss, in percent, that is exceeded on one day in a hundred (1% value at risk):\n")
print(f"  t law                       {-heavy.law.ppf(0.01):.3f}")
print(f"  a million draws from it     {-quantile(heavy.law.rvs(10**6, rng=1), 0.01):.3f}")
print(f"  observed                    {-quantile(returns, 0.01):.3f}")
print(f"  normal law                  {-normal.law.ppf(0.01):.3f}")
bad_days = (returns < normal.law.ppf(0.01)).sum()
print(f"\nThe normal's figure was exceeded on {bad_days} days, not {0.01 * returns.size:.0f}.")

heading("4. Test the fits")
show("Taking the fitted t law as known flatters it:", ks_test(returns, heavy.law))
show("Given the fit, the test allows for the estimation:", ks_test(returns, heavy, rng=1))
show(
    "Fitted to the first nine years, and tested on the tenth:",
    holdout_test(StudentT, returns, train=0.9, shuffle=False, replicates=199, rng=1),
)
show("The hearts against their gamma law:", ks_test(hearts, by_likelihood, rng=1))
bins = hist(hearts).breaks
show("And by counts in bins:", chisq_test(hearts, by_moments, breaks=bins, rng=1))
females, males = hearts[sex == "F"], hearts[sex == "M"]
show("One law for all cats hides a difference between the sexes:", ks_test(females, males))

heading("5. Check the library itself")
show("The gamma law's functions against each other, its draws and scipy:", validate.check(gamma))

heading("6. Figures")
print()
figure, ((a, b, c), (d, e, f)) = plt.subplots(2, 3, figsize=(14, 8), layout="constrained")
plot.hist(hearts, {"Gamma by moments": by_moments, "Gamma by likelihood": by_likelihood}, ax=a)
a.set(title="Cats' hearts", xlabel="Weight (g)")
plot.qq(by_likelihood, ax=b).set(title="Hearts against the gamma", ylabel="Weight (g)")
plot.qq(females, males, ax=c).set(title="By sex", xlabel="Females (g)", ylabel="Males (g)")
laws = {"Student's t": heavy, "Normal": normal}
plot.density(returns, laws, ax=d).set(title="S&P 500", xlabel="Daily return (%)")
plot.tail(returns, laws, side="lower", ax=e)
e.set(title="Its losses", xlabel="Loss (%)", ylabel="Share of days at least as bad", xlim=(0.2, 10))
plot.calibration(heavy, difference=True, ax=f).set(title="Calibration of the t law")
save(figure, "models_tour")
save(plot.diagnose(by_likelihood), "models_tour_diagnosis")
