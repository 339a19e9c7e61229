"""The non-central laws against scipy.stats.

python benchmarks/noncentral.py [--sizes 1,10,100,1000,100000,each] [--large | --small-df]

Every timing goes through the R function, so tables are paid for. The size "each" gives every
value its own ncp. On long arrays scipy's cost per value is constant, so it is timed on a part.
scipy has no non-central beta; its peer is the non-central F at the matching points.
"""

import argparse

import numpy as np
from scipy import stats
from timing import race, report

import distributions as d

EACH, PEER_PART = 50_000, 3000
PEERS = {"t": stats.nct, "chisq": stats.ncx2, "f": stats.ncf, "beta": stats.ncf}
USUAL = {"t": (12.0, 1.5), "chisq": (5.0, 8.0), "f": (4.0, 20.0, 8.0), "beta": (2.0, 10.0, 8.0)}
LARGE = {"t": (12.0, 30.0), "chisq": (5.0, 1e3), "f": (4.0, 20.0, 1e3), "beta": (2.0, 10.0, 1e3)}
SMALL_DF = {"t": (0.3, 1.0), "chisq": (0.1, 1.0), "f": (0.1, 10.0, 1.0), "beta": (0.05, 0.5, 1.0)}
METHODS = {"d": "pdf", "p": "cdf", "q": "ppf", "r": "rvs"}


def floor_for(kind, size):
    if size == "each":
        return 1
    if size >= 100_000:
        return 5 if kind in "pq" else None
    return 2 if size == 1 else 0.5 if size <= 1000 else None


def compare(suffix, params, kind, size):
    rng = np.random.default_rng(1)
    n = EACH if size == "each" else size
    label = f"{kind}{suffix}{params}, {size}"
    if size == "each":
        params = (*params[:-1], params[-1] * rng.uniform(0.5, 2, n))
    x = rng.random(n) if kind == "q" else getattr(d, "r" + suffix)(n, *params, rng=rng)
    part = n if kind == "r" else min(n, PEER_PART)
    their_x, *theirs = (value[:part] if np.ndim(value) else value for value in (x, *params))
    if suffix == "beta":
        a, b, ncp = theirs
        theirs = 2 * a, 2 * b, ncp
        their_x = their_x if kind == "q" else their_x / (1 - their_x) * (b / a)
    if n == 1:
        x, their_x = float(x[0]), float(their_x[0])
    function, method = getattr(d, kind + suffix), getattr(PEERS[suffix], METHODS[kind])
    if kind == "r":
        works = (
            lambda: function(n, *params, rng=rng),
            lambda: method(*theirs, size=n, random_state=rng),
        )
    else:
        works = lambda: function(x, *params), lambda: method(their_x, *theirs)
    ours, peer = race(*works, seconds=0.06, rounds=3)
    report(label, ours, "scipy", peer * n / part, floor_for(kind, size))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--sizes", default="1,10,100,1000,100000,each")
    parser.add_argument("--large", action="store_true", help="take ncp of 1,000 (30 for the t)")
    parser.add_argument("--small-df", action="store_true", help="take df well under 1")
    options = parser.parse_args()
    laws = LARGE if options.large else SMALL_DF if options.small_df else USUAL
    for size in [size if size == "each" else int(size) for size in options.sizes.split(",")]:
        for suffix, params in laws.items():
            for kind in METHODS:
                compare(suffix, params, kind, size)
        print()


if __name__ == "__main__":
    main()
