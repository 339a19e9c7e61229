"""Look for sizes at which one method hands over to another at a cost.

python benchmarks/cliffs.py [--laws gamma,t] [--rows 12]

Each function is timed on a ladder of sizes from 1 to 10^6, and on either side of every size at
which a route changes. A jump is the time for a size over the time for the size before it. A
growth is the time for ten times the input over ten times the time.
"""

import argparse
from functools import partial

import numpy as np
from timing import duration, race

import distributions as d

LAWS = {
    "gamma": [d.Gamma(0.01), d.Gamma(2.5), d.Gamma(1e6)],
    "t": [d.StudentT(0.5), d.StudentT(7.3), d.StudentT(1e4)],
    "beta": [d.Beta(0.4, 0.6), d.Beta(2.5, 3.7), d.Beta(80, 1e6)],
    "f": [d.FisherF(5, 17)],
    "closed": [d.Normal(), d.LogNormal(), d.Weibull(1.7), d.Geometric(0.2)],
    "pois": [d.Poisson(0.01), d.Poisson(7.5), d.Poisson(300), d.Poisson(1e6)],
    "binom": [d.Binomial(50, 0.3), d.Binomial(1e6, 0.01)],
    "nbinom": [d.NegativeBinomial(0.3, 0.01), d.NegativeBinomial(3.5, 0.3)],
    "hyper": [d.Hypergeometric(60, 90, 40), d.Hypergeometric(5000, 9000, 2000)],
    "noncentral": [d.NoncentralT(9, 2), d.NoncentralChiSquared(3, 8), d.NoncentralF(3, 20, 5)],
    "tweedie": [d.Tweedie(3, 1.5, 1.6), d.Tweedie(1, 0.5, 2.5)],
    "truncated": [d.Truncated(d.Normal(), 1, 4), d.Truncated(d.Gamma(2.5), 3)],
}
DECADES = [10**k for k in range(7)]
HANDOVERS = [2, 4, 6, 50, 100, 200, 400, 500, 800, 1500, 2000, 3000, 4000, 5000, 6000, 10_000]
HANDOVERS += [25_000, 30_000, 32_000, 40_000, 60_000, 100_000, 150_000, 200_000, 500_000, 600_000]


def measure(law, function):
    """Yield ("jump" or "growth", its ratio, a description)."""
    rng = np.random.default_rng(0)
    values = rng.random(DECADES[-1]) if function == "ppf" else law.rvs(DECADES[-1], rng=rng)

    def work(n):
        method = getattr(law, function)
        return partial(method, n, rng=rng) if function == "rvs" else partial(method, values[:n])

    def row(kind, sizes, times, expected):
        shown = " to ".join(f"{n:,} ({duration(t)})" for n, t in zip(sizes, times))
        return kind, times[1] / times[0] / expected, f"{law!r}.{function}: {shown}"

    for n in HANDOVERS:
        sizes = max(n - 1, 1), n + 1
        times = race(*map(work, sizes), seconds=0.002, rounds=2)
        yield row("jump", sizes, times, sizes[1] / sizes[0])
    times = race(*map(work, DECADES), seconds=0.002, rounds=2)
    for k in range(len(DECADES) - 1):
        yield row("growth", DECADES[k : k + 2], times[k : k + 2], 10)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--laws", default=",".join(LAWS))
    parser.add_argument("--rows", type=int, default=12)
    options = parser.parse_args()
    laws = [law for name in options.laws.split(",") for law in LAWS[name]]
    rows = [row for law in laws for f in ("pdf", "cdf", "ppf", "rvs") for row in measure(law, f)]
    for kind in ("jump", "growth"):
        found = sorted((row[1:] for row in rows if row[0] == kind), reverse=True)
        print(f"The worst of {len(found)} {kind}s, in cost for each value:")
        for ratio, description in found[: options.rows]:
            print(f"{ratio:6.2f}  {description}")


if __name__ == "__main__":
    main()
