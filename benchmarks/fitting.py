"""Fits with standard errors, against scipy.stats (which gives none) and R's mgcv.

Run `python benchmarks/fitting.py`. The Tweedie row times mgcv if `Rscript` is on the PATH, and
otherwise uses its usual 0.15 s.
"""

import shutil
import subprocess
import sys
import time
import warnings
from pathlib import Path

import numpy as np
from scipy import stats
from timing import race, report

import distributions as d

EXAMPLES = Path(__file__).parent.parent / "examples"
sys.path.insert(0, str(EXAMPLES))
from datasets import column  # noqa: E402

MILLION = 10**6

# The law, what we hold fixed, scipy's law, and what it must hold fixed to fit the same model.
CLOSED_FORMS = [
    (d.Normal(3, 2), {}, stats.norm, {}),
    (d.LogNormal(1, 0.5), {}, stats.lognorm, {"floc": 0}),
    (d.Exponential(2), {}, stats.expon, {"floc": 0}),
    (d.Uniform(1, 3), {}, stats.uniform, {}),
    (d.Pareto(2.5, 2), {"xmin": 2}, stats.pareto, {"floc": 0, "fscale": 2}),
    (d.Gamma(2.5, 2), {}, stats.gamma, {"floc": 0}),
]
ITERATED = [
    (d.Beta(2, 3), {}, stats.beta, {"floc": 0, "fscale": 1}),
    (d.StudentT(4, 1, 2), {}, stats.t, {}),
    (d.Weibull(1.7, 3), {}, stats.weibull_min, {"floc": 0}),
    (d.Cauchy(1, 2), {}, stats.cauchy, {}),
    (d.Logistic(1, 2), {}, stats.logistic, {}),
    (d.ChiSquared(5), {}, stats.chi2, {"floc": 0, "fscale": 1}),
    (d.FisherF(4, 9), {}, stats.f, {"floc": 0, "fscale": 1}),
]
NONCENTRAL = [  # at 1,000 values only: scipy takes minutes over a million
    (d.NoncentralT(5, 1), {}, stats.nct, {"floc": 0, "fscale": 1}),
    (d.NoncentralChiSquared(4, 3), {}, stats.ncx2, {"floc": 0, "fscale": 1}),
    (d.NoncentralF(4, 9, 3), {}, stats.ncf, {"floc": 0, "fscale": 1}),
]
CENSORED = [
    (d.Weibull(1.7, 3), {}, stats.weibull_min, {"floc": 0}),
    (d.LogNormal(1, 0.5), {}, stats.lognorm, {"floc": 0}),
    (d.Gamma(2.5, 2), {}, stats.gamma, {"floc": 0}),
]

MGCV = """
suppressMessages(library(mgcv)); y <- read.csv(commandArgs(TRUE)[1])$precipitation
cat(min(replicate(4, system.time(gam(y ~ 1, family = tw(), method = "ML"))[["elapsed"]])))
"""


def exact(law, n):
    x = law.rvs(n, rng=1)
    return x, x


def right_censored(law, n):
    """Each row has its own limit, and about a third reach it."""
    x, limits = law.rvs(n, rng=1), 1.3 * law.rvs(n, rng=2)
    seen, hidden = np.minimum(x, limits), x > limits
    return d.Intervals.right_censored(seen, hidden), stats.CensoredData.right_censored(seen, hidden)


def once(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def compare(cases, make, kind, floor, sizes=(1000, MILLION)):
    for law, fixed, peer, held in cases:
        for n in sizes:
            ours, theirs = make(law, n)
            works = (
                lambda: d.fit(type(law), ours, **fixed).se,  # noqa: B023
                lambda: peer.fit(theirs, **held),  # noqa: B023
            )
            if n == MILLION and floor > 1:
                times = race(works[0], seconds=0, rounds=2)[0], once(works[1])
            else:
                times = race(*works, seconds=0.2)
            report(f"{type(law).__name__}{kind}, n = {n:,}", times[0], "scipy", times[1], floor)


def tweedie():
    rain = column("seattle_rain", "precipitation")
    (ours,) = race(lambda: d.fit(d.Tweedie, rain).se)
    name, peer = "mgcv, usual", 0.15
    if shutil.which("Rscript"):
        command = ["Rscript", "-e", MGCV, str(EXAMPLES / "data" / "seattle_rain.csv")]
        name, peer = "mgcv", float(subprocess.check_output(command, text=True, timeout=120))
    report("Tweedie on the Seattle rain", ours, name, peer, 2)


def tail():
    for name, law in (("Pareto", d.Pareto(2.5)), ("log-normal", d.LogNormal(0, 2))):
        x = law.rvs(10**5, rng=1)
        (ours,) = race(lambda: d.fit_tail(x), seconds=0, rounds=2)  # noqa: B023
        report(f"fit_tail, {name}, n = 100,000", ours, "limit", 2.0, 1)


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # scipy's searches leak overflow warnings
    compare(CLOSED_FORMS, exact, "", 1)
    compare(ITERATED, exact, "", 5)
    compare(NONCENTRAL, exact, "", 5, sizes=[1000])
    compare(CENSORED, right_censored, ", censored", 5)
    tweedie()
    tail()
