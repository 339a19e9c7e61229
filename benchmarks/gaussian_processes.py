"""Gaussian processes against scikit-learn and celerite2: python benchmarks/gaussian_processes.py"""

import tracemalloc

import celerite2
import numpy as np
from celerite2.terms import Matern32Term, RealTerm
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process import kernels as theirs
from timing import duration, race, report

from distributions import GaussianProcess, fit_gp
from distributions.kernels import RBF, Matern, Periodic, RationalQuadratic

NOISE = 0.01
rng = np.random.default_rng(1)


def dense():
    x, z = rng.uniform(0, 5, (2, 2000, 3))
    y = np.sin(x).sum(axis=1) + rng.normal(0, NOISE**0.5, len(x))
    pairs = {
        "RBF": (RBF(1.0), theirs.RBF(1.0)),
        "RBF, 3 lengths": (RBF([1, 0.7, 1.5]), theirs.RBF([1, 0.7, 1.5])),
        "Matern-5/2": (Matern(2.5, 1.0), theirs.Matern(1.0, nu=2.5)),
    }
    for name, (kernel, peer) in pairs.items():
        likelihood_and_gradient(name, GaussianProcess(kernel), peer, x, y)
    for name in ("RBF", "Matern-5/2"):
        prediction(name, GaussianProcess(pairs[name][0]), pairs[name][1], x, y, z)


def likelihood_and_gradient(name, prior, peer, x, y):
    whole = theirs.ConstantKernel() * peer + theirs.WhiteKernel(NOISE)
    model = GaussianProcessRegressor(whole, optimizer=None).fit(x, y)
    ours, other = race(
        lambda: prior.logpdf_and_gradient(y, at=x, noise=NOISE),
        lambda: model.log_marginal_likelihood(whole.theta, eval_gradient=True),
    )
    report(f"likelihood and gradient, 2,000 x 3, {name}", ours, "scikit-learn", other, 2.5)


def prediction(name, prior, peer, x, y, z):
    model = GaussianProcessRegressor(theirs.ConstantKernel() * peer, alpha=NOISE, optimizer=None)

    def predict():
        posterior = prior.condition(x, y, NOISE)
        return posterior.mean(at=z), posterior.std(at=z)

    ours, other = race(predict, lambda: model.fit(x, y).predict(z, return_std=True))
    report(f"condition, mean and sd at 2,000, {name}", ours, "scikit-learn", other, 1.5)
    posterior = prior.condition(x, y, NOISE)
    ours, other = race(lambda: posterior.rvs(5, at=z), lambda: model.sample_y(z, 5), rounds=2)
    report(f"five posterior draws at 2,000, {name}", ours, "scikit-learn", other, 10)


def few_points(n):
    x, z = rng.uniform(0, 5, (2, n, 1))
    y = np.sin(x[:, 0])
    for name, kernel, peer in [
        ("RBF", RBF(), theirs.RBF()),
        ("Matern-3/2", Matern(1.5), theirs.Matern(nu=1.5)),
    ]:
        prior = GaussianProcess(kernel)
        model = GaussianProcessRegressor(peer, alpha=NOISE, optimizer=None)
        ours, other = race(
            lambda prior=prior: prior.condition(x, y, NOISE).marginal(at=z),
            lambda model=model: model.fit(x, y).predict(z, return_std=True),
        )
        report(f"condition, mean and sd at {n}, {name}", ours, "scikit-learn", other)


def markov(nu, term, floor):
    x, y = np.sort(rng.uniform(0, 1e4, 10**6)), rng.standard_normal(10**6)

    def peer():
        process = celerite2.GaussianProcess(term)
        process.compute(x, diag=NOISE)
        return process.log_likelihood(y)

    prior = GaussianProcess(Matern(nu))
    ours, other = race(lambda: prior.pdf(y, at=x, noise=NOISE, log=True), peer, rounds=7)
    report(f"likelihood, 10^6 points, Matern-{2 * nu:g}/2", ours, "celerite2", other, floor)


def grids():
    line, side = np.linspace(0, 1, 10**6), np.linspace(0, 1, 1000)
    square = np.stack(np.meshgrid(side, side), axis=-1).reshape(-1, 2)
    cases = [
        ("10^6", line, "RBF, short", RBF(1e-5)),
        ("10^6", line, "Matern-5/2", Matern(2.5, 0.1)),
        ("10^6", line, "periodic", Periodic(1e-3)),
        ("1,000^2", square, "RBF, long", RBF(0.5)),
        ("1,000^2", square, "Matern-3/2, short", Matern(1.5, 0.02)),
        ("1,000^2", square, "Matern-1/2, long", Matern(0.5, 1.0)),
        ("1,000^2", square, "rational quadratic", RationalQuadratic(1, 0.02)),
    ]
    for size, at, name, kernel in cases:
        (ours,) = race(lambda at=at, k=kernel: GaussianProcess(k).rvs(at=at), rounds=2, seconds=0)
        report(f"one draw on a grid of {size}, {name}", ours, "limit", 2.0, 1)


def without_peers():
    x = rng.uniform(0, 1e3, 10**5)
    y = GaussianProcess(Matern(1.5, 3)).rvs(at=x, noise=NOISE, rng=rng)
    (seconds,) = race(lambda: fit_gp(Matern(1.5), x, y), rounds=1, seconds=0)
    print(f"fit_gp, 10^5 points, Matern-3/2: {duration(seconds)}")
    posterior = GaussianProcess(RBF(3)).condition(x[:500], y[:500], NOISE)
    tracemalloc.start()
    posterior.var(at=x)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(f"variances at 10^5 points given 500, peak memory: {peak / 1e6:.0f} MB")


if __name__ == "__main__":
    dense()
    few_points(1)
    few_points(100)
    markov(0.5, RealTerm(a=1, c=1), 1)
    markov(1.5, Matern32Term(sigma=1, rho=1), 1)
    grids()
    without_peers()
