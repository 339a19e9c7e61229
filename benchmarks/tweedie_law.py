"""The Tweedie law against the PyPI packages tweedie, glum and statsmodels.

Times are per value on long arrays, where a slow peer is given fewer values, and per call
otherwise. Each of our calls makes a new law, so building its tables is counted.
"""

import warnings

import numpy as np
from glum import TweedieDistribution
from statsmodels.genmod import families
from timing import duration, race, report
from tweedie import tweedie

from distributions import dtweedie, ptweedie, qtweedie, rtweedie

LONG = 10**6
FLOORS = {
    "log density": 20,
    "log density, mu and phi per element": 20,
    "cdf": 50,
    "cdf, mu per element": 2,
    "ppf": 10_000,
    "draws": 2,
}
PEER_SIZES = {"ppf": 5, "draws": LONG}  # 20,000 for the rest
RAIN = (3.02943, 6.75666, 1.56562)


def works(n, mu, phi, power):
    """For each piece of work on n values: our call, and each peer's."""
    rng = np.random.default_rng(1)
    size = None if n == 1 else n
    mus, phis = mu * rng.lognormal(0, 0.5, size), phi / rng.uniform(0.1, 1, size)
    x, y, w = (rtweedie(size, *at, power, rng=rng) for at in [(mu, phi), (mus, phis), (mus, phi)])
    u = rng.random(size)
    if n == 1:
        x, y, w, u = mu, mu, mu, 0.97

    def densities(x, mu, phi):
        vector, means = np.atleast_1d(x), np.full(n, mu)
        family = families.Tweedie(var_power=power)
        peers = {
            "tweedie": lambda: tweedie.logpdf(x, power, mu, phi),
            "statsmodels": lambda: family.loglike_obs(vector, means, var_weights=1 / phi),
        }
        if power < 2:  # glum gives only the total, and only for one dispersion
            glum, common = TweedieDistribution(power), float(np.mean(phi))
            peers["glum"] = lambda: glum.log_likelihood(vector, means, dispersion=common)
        else:  # statsmodels has no exact density above power 2
            del peers["statsmodels"]
        return lambda: dtweedie(x, mu, phi, power, log=True), peers

    def both(ours, theirs, at, mu):
        return lambda: ours(at, mu, phi, power), {"tweedie": lambda: theirs(at, power, mu, phi)}

    def draws(mu):
        peer = {"tweedie": lambda: tweedie.rvs(power, mu, phi, size=n, random_state=rng)}
        return lambda: rtweedie(size, mu, phi, power, rng=rng), peer

    return {
        "log density": densities(x, mu, phi),
        "log density, mu and phi per element": densities(y, mus, phis),
        "cdf": both(ptweedie, tweedie.cdf, x, mu),
        "cdf, mu per element": both(ptweedie, tweedie.cdf, w, mus),
        "ppf": both(qtweedie, tweedie.ppf, u, mu),
        "draws": draws(mu),
        "draws, mu per element": draws(mus),
    }


def compare(n, mu, phi, power):
    print(f"\nn = {n:,}, mu {mu:g}, phi {phi:g}, power {power:g}")
    for work, (ours, _) in works(n, mu, phi, power).items():
        fewer = min(n, PEER_SIZES.get(work.split(",")[0], 20_000))
        peers = works(fewer, mu, phi, power)[work][1]
        mine, *theirs = race(ours, *peers.values(), seconds=0.1, rounds=3)
        time, name = min(zip(theirs, peers))
        per = n if n == LONG else 1
        floor = FLOORS.get(work) if n == LONG else None
        report(work, mine / per, name, time / fewer * n / per, floor)


def above_two(mu, phi, power):
    """The peers have only the log density here, so ours stand alone."""
    print(f"\nmu {mu:g}, phi {phi:g}, power {power:g}: one value, 1,000 values, each of 10^6")
    sizes = {n: works(n, mu, phi, power) for n in (1, 1000, LONG)}
    for work in sizes[1]:
        # With a mu per element the cdf has no table, so its cost per value does not change.
        ns = (1, 1000) if work == "cdf, mu per element" else sizes
        times = race(*[sizes[n][work][0] for n in ns], seconds=0.05, rounds=2)
        cells = [duration(time / (n if n == LONG else 1)) for n, time in zip(ns, times)]
        print(f"{work:<52}", *[f"{cell:>9}" for cell in cells], flush=True)
    ours, peers = sizes[1000]["log density"]
    mine, theirs = race(ours, peers["tweedie"], seconds=0.1)
    report("log density, 1,000 values", mine, "tweedie", theirs)


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # the peers leak floating-point warnings
    for parameters in ((3.0, 1.5, 1.6), (1.0, 1.0, 1.5), RAIN):
        compare(LONG, *parameters)
    compare(1000, *RAIN)
    compare(1, *RAIN)
    above_two(1.0, 1.0, 2.5)
