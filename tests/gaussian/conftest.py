"""References that share no code with the solvers."""

import mpmath
import numpy as np
import pytest


class Impulses(np.random.Generator):
    """Hands out unit vectors in place of normal draws, one per call of `rvs`.

    A draw is linear in its normals, so these give its covariance exactly, with no sampling error.
    """

    def __init__(self, hot):
        super().__init__(np.random.PCG64(0))
        self.hot, self.used = hot, 0

    def standard_normal(self, size=None):
        values = np.zeros(size)
        if self.used <= self.hot < self.used + values.size:
            values.flat[self.hot - self.used] = 1
        self.used += values.size
        return values


@pytest.fixture
def covariance_of_draws():
    def covariance(gp, at):
        counter = Impulses(-1)
        mean = gp.rvs(at=at, rng=counter)
        rows = np.array([gp.rvs(at=at, rng=Impulses(i)) - mean for i in range(counter.used)])
        return mean, rows.T @ rows

    return covariance


@pytest.fixture
def exact_matern():
    """The log-likelihood, and the posterior mean and covariance at z, in 120-digit arithmetic."""

    @mpmath.workdps(120)
    def solve(nu, length, x, y, noise, z):
        def k(a, b):
            t = mpmath.sqrt(2 * nu) * abs(mpmath.mpf(a) - b) / length
            return (1 + (nu > 1) * t + (nu > 2) * t * t / 3) * mpmath.exp(-t)

        n, points = len(x), [*map(float, x), *map(float, z)]
        matrix = np.array([[k(a, b) for b in points] for a in points])
        matrix[range(n), range(n)] += np.broadcast_to(noise, n).astype(float)
        rest, loglik = np.array([*map(mpmath.mpf, y), *[mpmath.mpf(0)] * len(z)]), 0
        for _ in range(n):
            pivot, column = matrix[0, 0], matrix[1:, 0]
            loglik -= (rest[0] ** 2 / pivot + mpmath.log(2 * mpmath.pi * pivot)) / 2
            rest = rest[1:] - column * (rest[0] / pivot)
            matrix = matrix[1:, 1:] - np.outer(column / pivot, column)
        return float(loglik), -rest.astype(float), matrix.astype(float)

    return solve
