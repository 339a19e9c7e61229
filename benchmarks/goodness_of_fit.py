"""The bootstrap tests against scipy.stats.goodness_of_fit, and the plain tests against scipy's.

python benchmarks/goodness_of_fit.py
"""

import sys
from functools import partial
from pathlib import Path

import numpy as np
from scipy import stats
from timing import race, report

import distributions as d

sys.path.insert(0, str(Path(__file__).parent.parent / "examples"))
from datasets import column

REPLICATES = 999
SLOW_REPLICATES = 49  # scipy's t refits are timed on this many, and scaled


def bootstrap(name, x, family, peer, known, statistic, peer_replicates, floor):
    """Each side fits the data, then simulates and refits."""
    test = {"ks": d.ks_test, "ad": d.ad_test, "cvm": d.cvm_test}[statistic]
    ours, theirs = race(
        lambda: test(x, d.fit(family, x), replicates=REPLICATES, rng=1, progress=False),
        lambda: stats.goodness_of_fit(
            peer, x, known_params=known, statistic=statistic, n_mc_samples=peer_replicates
        ),
        seconds=1.0,
        rounds=2,
    )
    theirs *= (REPLICATES + 1) / (peer_replicates + 1)
    report(f"{test.__name__}, {REPLICATES} refits, {name}", ours, "scipy", theirs, floor)


def known_law(n):
    rng = np.random.default_rng(1)
    x, y = d.Gamma(2.5).rvs((2, n), rng=rng)
    law, cdf = d.Gamma(2.5), stats.gamma(2.5).cdf
    counts = rng.poisson(50, min(n, 10_000))
    exact = partial(stats.ks_1samp, method="exact")
    for work, ours, theirs in [
        ("ks_test", lambda: d.ks_test(x, law), lambda: stats.ks_1samp(x, cdf)),
        ("ks_test, exact", lambda: d.ks_test(x, law, exact=True), lambda: exact(x, cdf)),
        ("ks_test, two samples", lambda: d.ks_test(x, y), lambda: stats.ks_2samp(x, y)),
        ("cvm_test", lambda: d.cvm_test(x, law), lambda: stats.cramervonmises(x, cdf)),
        ("chisq_test, counts", lambda: d.chisq_test(counts), lambda: stats.chisquare(counts)),
    ]:
        mine, peer = race(ours, theirs)
        report(f"{work}, n = {counts.size if 'counts' in work else n:,}", mine, "scipy", peer)


def main():
    returns, hearts = column("sp500", "return_pct"), column("cats", "Hwt")
    for statistic in ("ks", "ad"):
        bootstrap("t, returns", returns, d.StudentT, stats.t, {}, statistic, SLOW_REPLICATES, 20)
    for statistic in ("ks", "ad", "cvm"):
        bootstrap("gamma, cats", hearts, d.Gamma, stats.gamma, {"loc": 0}, statistic, REPLICATES, 5)
    for n in (50, 1000, 1_000_000):
        known_law(n)


if __name__ == "__main__":
    main()
