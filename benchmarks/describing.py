"""Time the descriptions of data against KDEpy, numpy and scipy: python benchmarks/describing.py"""

import numpy as np
from KDEpy import FFTKDE
from scipy import stats
from timing import race, report

from distributions import bw_nrd0, density, dnorm, ecdf, hist, quantile, summary


def side_by_side(work, ours, peer_name, peer, floor=None):
    our_time, peer_time = race(ours, peer, seconds=0.6)
    report(work, our_time, peer_name, peer_time, floor)


def kdepy(x, bw, weights=None, points=512):
    return FFTKDE(bw=bw).fit(x, weights).evaluate(points)


def time_density(name, x, floor):
    bw = bw_nrd0(x)
    label = f"density, {x.size:,} {name}"
    side_by_side(label, lambda: density(x), "KDEpy", lambda: kdepy(x, "silverman"), floor)
    side_by_side(f"{label}, bw given", lambda: density(x, bw), "KDEpy", lambda: kdepy(x, bw), floor)
    if (points := int(np.ptp(x) / bw)) > 512:  # KDEpy's grid must be this fine to see the peak
        work = f"  the same, KDEpy at {points:,} points"
        side_by_side(work, lambda: density(x, bw), "KDEpy", lambda: kdepy(x, bw, None, points))


def print_errors(name, x):
    """Each estimate's curve against the plain sum, at the deciles."""
    ours, at = density(x), quantile(x, np.arange(1, 10) / 10)
    exact = np.array([dnorm(x, t, ours.bw).mean() for t in at])
    errors = [abs(y / exact - 1).max() for y in (ours(at), np.interp(at, *kdepy(x, ours.bw)))]
    print(f"relative error of density, {name}: {errors[0]:.1e}, KDEpy {errors[1]:.1e}")


def time_the_rest(x, w):
    n, probs, bw = f"{x.size:,}", [0.01, 0.25, 0.5, 0.75, 0.99], bw_nrd0(x)
    for work, ours, peer_name, peer in [
        ("density, SJ", lambda: density(x, "sj"), "KDEpy ISJ", lambda: kdepy(x, "ISJ")),
        ("density, weighted", lambda: density(x, bw, weights=w), "KDEpy", lambda: kdepy(x, bw, w)),
        ("quantile", lambda: quantile(x, probs), "numpy", lambda: np.quantile(x, probs)),
        ("hist", lambda: hist(x), "numpy", lambda: np.histogram(x, "sturges")),
        ("summary", lambda: summary(x), "scipy", lambda: stats.describe(x)),
        ("ecdf", lambda: ecdf(x)(probs), "scipy", lambda: stats.ecdf(x).cdf.evaluate(probs)),
    ]:  # fmt: skip
        side_by_side(f"{work}, {n}", ours, peer_name, peer)


if __name__ == "__main__":
    rng = np.random.default_rng(1)
    samples = {
        "normal": rng.normal(size=10**6),
        "lognormal": rng.lognormal(size=10**6),
        "Cauchy": rng.standard_cauchy(10**6),
    }
    for name, x in samples.items():
        time_density(name, x, floor=1)
    for size in (100, 10**4):
        time_density("normal", samples["normal"][:size], floor=None)
    for size in (100, 10**6):
        time_the_rest(samples["normal"][:size], rng.random(size))
    for name, x in samples.items():
        print_errors(name, x)
