"""Our speed against scipy.stats, for each law, function, size and interface.

python benchmarks/laws.py [--laws gamma,t] [--sizes 1,100,1000000,each]

Every timing builds a fresh law, so tables are paid for. On long arrays the peer is the faster
of scipy's classic and new-style objects; otherwise it is the classic one. The size "each" is
a million values with a parameter per element.
"""

import argparse
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import stats
from timing import duration, race

import distributions as d

MILLION = 1_000_000
FUNCTIONS = ("pdf", "cdf", "ppf", "rvs")
TABLE_FLOORS = {"pdf": 2, "cdf": 5, "ppf": 15, "rvs": 2}


class Case(NamedTuple):
    """Our class and parameters; scipy's law, its arguments from ours, and any class of its own."""

    family: str
    params: tuple
    classic: str
    shapes: object = lambda *params: params
    new_style: object = None
    closed_form: bool = False


CASES = {
    "gamma": Case("Gamma", (2.5,), "gamma"),
    "t": Case("StudentT", (4.3,), "t"),
    "chisq": Case("ChiSquared", (7.0,), "chi2"),
    "beta": Case("Beta", (2.5, 3.7), "beta"),
    "pois": Case("Poisson", (7.5,), "poisson"),
    "binom": Case(
        "Binomial", (50.0, 0.3), "binom", new_style=lambda n, p: stats.Binomial(n=n, p=p)
    ),
    "f": Case("FisherF", (5.0, 17.0), "f"),
    "nbinom": Case("NegativeBinomial", (3.5, 0.3), "nbinom"),
    "hyper": Case(
        "Hypergeometric",
        (60.0, 90.0, 40.0),
        "hypergeom",
        lambda m, n, k: (np.int64(m + n), np.int64(m), np.int64(k)),
    ),
    "norm": Case(
        "Normal",
        (1.5, 2.0),
        "norm",
        new_style=lambda mean, sd: stats.Normal(mu=mean, sigma=sd),
        closed_form=True,
    ),
    "unif": Case(
        "Uniform",
        (1.0, 5.0),
        "uniform",
        lambda a, b: (a, b - a),
        lambda a, b: stats.Uniform(a=a, b=b),
        True,
    ),
    "pareto": Case("Pareto", (3.5,), "pareto", lambda exponent: (exponent - 1,), closed_form=True),
    "exp": Case("Exponential", (2.0,), "expon", lambda rate: (0, 1 / rate), closed_form=True),
    "lnorm": Case(
        "LogNormal", (0.5, 0.8), "lognorm", lambda m, s: (s, 0, np.exp(m)), closed_form=True
    ),
    "weibull": Case("Weibull", (1.7,), "weibull_min", closed_form=True),
    "logis": Case("Logistic", (1.0, 2.0), "logistic", closed_form=True),
    "cauchy": Case("Cauchy", (1.0, 2.0), "cauchy", closed_form=True),
    "geom": Case("Geometric", (0.2,), "geom", lambda prob: (prob, -1), closed_form=True),
}


def peers(case, params, function, argument, long):
    """scipy's ways to do the work: classic, and on long arrays new-style too."""
    classic, shapes = getattr(stats, case.classic), case.shapes(*params)
    if case.classic == "binom":
        shapes = (np.int64(shapes[0]), shapes[1])
    name = "pmf" if function == "pdf" and hasattr(classic, "pmf") else function
    rng = np.random.default_rng(0)
    if function == "rvs":
        ways = [lambda: classic.rvs(*shapes, size=argument, random_state=rng)]
    else:
        ways = [lambda: getattr(classic, name)(argument, *shapes)]
    if long and (build := new_style_builder(case, classic, params, shapes)):
        if function == "rvs":
            ways.append(lambda: build().sample(() if np.ndim(params[0]) else argument, rng=rng))
        else:
            ways.append(lambda: getattr(build(), "icdf" if name == "ppf" else name)(argument))
    return ways


def new_style_builder(case, classic, params, shapes):
    if case.new_style:
        return partial(case.new_style, *params)
    if case.classic in (
        "hypergeom",
        "geom",
    ):  # make_distribution refuses one and cannot shift the other
        return None
    family, names = (
        stats.make_distribution(classic),
        (classic.shapes or "").replace(",", "").split(),
    )
    standard = partial(family, **dict(zip(names, shapes)))
    if len(shapes) == len(names):
        return standard
    loc, scale = shapes[len(names) :]
    return lambda: standard() * scale + loc if np.any(loc) else standard() * scale


def floor_for(case, function, size):
    if size == "each" or size >= MILLION:
        return 1 if size == "each" or case.closed_form else TABLE_FLOORS[function]
    return 2 if size == 1 else 0.5 if size <= 1000 else 0


def spread_out(params, n, rng):
    """A value per element, within a factor of two of the first parameter; counts stay whole."""
    first = params[0] * rng.uniform(0.5, 2, n)
    return (np.rint(first) if params[0] >= 50 else first, *params[1:])


def ratios(suffix, case, function, size, seconds):
    """Our time through the R function, and scipy's time over ours for each interface."""
    rng = np.random.default_rng(1)
    family, r_function = (
        getattr(d, case.family),
        getattr(d, "dpqr"[FUNCTIONS.index(function)] + suffix),
    )
    n = MILLION if size == "each" else size
    slow_peer = suffix == "hyper" and function != "rvs"  # it loops in Python: time fewer, and scale
    params = spread_out(case.params, n, rng) if size == "each" else case.params
    if function == "rvs":
        argument, flags = n, {"rng": rng}
    else:
        argument = rng.random(n) if function == "ppf" else family(*params).rvs(n, rng=rng)
        argument, flags = float(argument[0]) if n == 1 else argument, {}
    share = n // 2000 if slow_peer and n > 2000 else 1
    few = [value[::share] if np.ndim(value) else value for value in (argument, *params)]
    by_function, by_class, *theirs = race(
        lambda: r_function(argument, *params, **flags),
        lambda: getattr(family(*params), function)(argument, **flags),
        *peers(case, few[1:], function, few[0], n > 1000),
        seconds=seconds,
    )
    peer = min(theirs) * share
    return by_function / (n if n > 1000 else 1), peer / by_function, peer / by_class


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--laws", default=",".join(CASES))
    parser.add_argument("--sizes", default="1,10,100,1000,10000,1000000,each")
    parser.add_argument("--functions", default=",".join(FUNCTIONS))
    parser.add_argument("--seconds", type=float, default=0.05, help="for each cell")
    options = parser.parse_args()
    functions = options.functions.split(",")
    print("Each cell: scipy's time over ours, R function / class (our time; per value past 1,000).")
    print("A * marks a ratio under its floor.\n")
    print(f"{'law':8}{'size':>8}" + "".join(f"{function:>26}" for function in functions))
    for size in [size if size == "each" else int(size) for size in options.sizes.split(",")]:
        for suffix in options.laws.split(","):
            case, cells = CASES[suffix], []
            for function in functions:
                ours, by_function, by_class = ratios(suffix, case, function, size, options.seconds)
                mark = "*" if by_function < floor_for(case, function, size) else " "
                cells.append(f"{by_function:.3g} / {by_class:.3g}{mark}({duration(ours)})")
            print(f"{suffix:8}{size:>8}" + "".join(f"{cell:>26}" for cell in cells), flush=True)


if __name__ == "__main__":
    main()
