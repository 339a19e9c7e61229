"""Awkward parameters and inputs, ranked by our ratio to the fastest peer, worst first.

python benchmarks/wide.py [--size 1000000] [--rows 30]

The peers are scipy.special's bare ufuncs and R's C code (the accudist package). They are timed
on a slice of a long input, since their cost per value does not depend on its length.
"""

import argparse
from functools import partial

import accudist
import numpy as np
from scipy import special
from timing import race, report

import distributions as d

PEER_VALUES = 20_000

# For each law: parameter sets, then scipy.special's lower cdf, upper cdf and quantile.
LAWS = {
    "gamma": (
        [(0.01,), (0.7,), (37.0,), (1e6,)],
        (lambda x, a: special.gammainc(a, x), lambda x, a: special.gammaincc(a, x)),
        lambda p, a: special.gammaincinv(a, p),
    ),
    "t": (
        [(0.5,), (11.0,), (1e4,)],
        (lambda x, df: special.stdtr(df, x), lambda x, df: special.stdtr(df, -x)),
        lambda p, df: special.stdtrit(df, p),
    ),
    "beta": (
        [(0.01, 3.0), (0.4, 0.6), (80.0, 1e6), (1e6, 1e6)],
        (lambda x, a, b: special.betainc(a, b, x), lambda x, a, b: special.betaincc(a, b, x)),
        lambda p, a, b: special.betaincinv(a, b, p),
    ),
    "norm": (
        [(0.0,)],
        (lambda x, m: special.ndtr(x - m), lambda x, m: special.ndtr(m - x)),
        lambda p, m: special.ndtri(p + 0 * m),
    ),
    "pois": ([(0.01,), (300.0,), (1e6,), (1e11,)], (special.pdtr, special.pdtrc), None),
    "binom": ([(12.0, 0.9), (1e6, 0.01)], None, None),
}


def works(suffix, params, n):
    """Yield (label, function prefix, argument, parameters, flags, scipy's ufunc or None)."""
    _, tails, quantile = LAWS[suffix]
    lower, upper = tails or (None, None)
    rng, ppf = np.random.default_rng(0), getattr(d, "q" + suffix)
    p = rng.random(n)
    x, log_p = ppf(p, *params), -rng.uniform(10, 600, n)
    far = ppf(log_p, *params, lower_tail=False, log_p=True)
    logs = {"lower_tail": False, "log_p": True}
    yield "log density", "d", x, params, {"log": True}, None
    yield "cdf", "p", x, params, {}, lower
    yield "upper cdf, sorted", "p", np.sort(x), params, {"lower_tail": False}, upper
    yield "log cdf, far tail", "p", far, params, logs, None
    yield "ppf", "q", p, params, {}, quantile
    yield "ppf, far log tail", "q", log_p, params, logs, None
    if n >= 10_000:
        column = params[0] * np.linspace(1, 1 + 0.5 / np.sqrt(1 + params[0]), 100)[:, None]
        grid = (np.rint(column) if suffix == "binom" else column, *params[1:])
        yield "cdf, 100 laws by a row of x", "p", x[: n // 100], grid, {}, lower
        yield "ppf, 100 laws by a row of p", "q", p[: n // 100], grid, {}, quantile


def measure(suffix, n):
    for params in LAWS[suffix][0]:
        for label, prefix, x, args, flags, ufunc in works(suffix, params, n):
            share = max(1, n // PEER_VALUES)
            few = x[::share].copy()
            r_flags = {"log" if name == "log_p" else name: value for name, value in flags.items()}
            peers = {"R": partial(getattr(accudist, prefix + suffix), few, *args, **r_flags)}
            if ufunc:
                peers["ufunc"] = partial(ufunc, few, *args)
            ours = partial(getattr(d, prefix + suffix), x, *args, **flags)
            own, *theirs = race(ours, *peers.values(), seconds=0.02, rounds=2)
            best, name = min(zip(theirs, peers))
            shown = ", ".join(f"{value:g}" for value in params)
            yield f"{suffix}({shown}) {label}", own / n, name, best * share / n


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--size", type=int, default=1_000_000)
    parser.add_argument("--rows", type=int, default=30)
    parser.add_argument("--laws", default=",".join(LAWS))
    options = parser.parse_args()
    rows = [row for suffix in options.laws.split(",") for row in measure(suffix, options.size)]
    rows.sort(key=lambda row: row[3] / row[1])
    for row in rows[: options.rows]:
        report(*row)
    ratios = np.array([row[3] / row[1] for row in rows])
    print(
        f"{len(rows)} works: median {np.median(ratios):.1f}x, {(ratios >= 2).sum()} at 2x or more,"
    )
    print(f"{(ratios < 1).sum()} slower than the fastest peer")


if __name__ == "__main__":
    main()
