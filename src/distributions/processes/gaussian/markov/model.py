"""A Matern kernel, or a sum of them, as a linear system driven by white noise.

With time in units of length / sqrt(2 nu), the state is f, (1 + D) f, (1 + D)^2 f for the
derivative D. Over a gap t it moves by exp(-t) t^j / j! on the j-th superdiagonal.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from distributions.kernels import Constant, Kernel, Matern, Product, Sum
from distributions.processes.gaussian.markov.algebra import (
    TINY,
    Matrix,
    Spread,
    block_diagonal,
    identity,
    product,
    times,
    triangular,
)

FORGOTTEN = 1000.0  # a gap over which exp(-t) is exactly 0
LARGEST_STATE = 9


class Term(NamedTuple):
    """One Matern kernel, with nu = size - 1/2. A constant has a `length` of None."""

    size: int
    length: Any
    variance: Any


def terms_of(kernel: Kernel) -> list[Term] | None:
    """The kernel as a sum of terms, if it is one."""
    if type(kernel) is Matern:
        return [Term(round(kernel.nu + 0.5), np.ravel(kernel.length)[0], kernel.variance)]
    if type(kernel) is Constant:
        return [Term(1, None, kernel.variance)]
    if not isinstance(kernel, Sum | Product):
        return None
    levels = [p for p in kernel.parts if type(p) is Constant and isinstance(kernel, Product)]
    groups = [terms_of(p) for p in kernel.parts if not any(p is level for level in levels)]
    if not all(groups) or (isinstance(kernel, Product) and len(groups) != 1):
        return None
    scale = math.prod(level.variance for level in levels)
    return [t._replace(variance=scale * t.variance) for group in groups for t in group or ()]


class Model:
    """The system, scaled to a variance of 1. The first entry of its state is the function."""

    def __init__(self, terms: Sequence[Term]) -> None:
        self.variance = sum(term.variance for term in terms)
        self.terms = [term._replace(variance=term.variance / self.variance) for term in terms]
        self.size = sum(term.size for term in terms)
        # In a sum, the total takes the place of the first term's own value.
        self._into, self._out_of = identity(self.size), identity(self.size)
        for head in np.cumsum([term.size for term in terms[:-1]], dtype=int):
            self._into[0][head], self._out_of[0][head] = 1, -1

    def step(self, gap: np.ndarray) -> tuple[Matrix, Spread]:
        """How the state moves over these gaps, and the shock that it gets. inf starts afresh."""
        steps = [_step(term, gap) for term in self.terms]
        if len(steps) == 1:
            return steps[0]
        loadings = product(self._into, block_diagonal([shock.loadings for _, shock in steps]))
        variances = [variance for _, shock in steps for variance in shock.variances]
        return self._joined([move for move, _ in steps]), Spread(loadings, variances)

    def stationary(self) -> Spread:
        """The spread of the state before any reading."""
        return triangular(self.step(np.array([np.inf]))[1])

    def reversal(self) -> Matrix:
        """The state for time running backwards, where 1 + D becomes 2 - (1 + D)."""
        whole: Matrix = [[1, 0, 0], [2, -1, 0], [4, -4, 1]]
        return self._joined([[row[: t.size] for row in whole[: t.size]] for t in self.terms])

    def _joined(self, blocks: list[Matrix]) -> Matrix:
        return product(product(self._into, block_diagonal(blocks)), self._out_of)


def _step(term: Term, gap: np.ndarray) -> tuple[Matrix, Spread]:
    size = term.size
    if term.length is None:
        fresh = np.isinf(gap)
        return [[1.0 - fresh]], Spread([[1]], [term.variance * fresh + TINY])
    t = gap * (math.sqrt(2 * size - 1) / term.length)
    longest = t.real.max()
    if not longest < FORGOTTEN:
        t, longest = np.where(t.real < FORGOTTEN, t, FORGOTTEN), FORGOTTEN
    if size == 1:
        return [[np.exp(-t)]], Spread([[1]], [TINY - term.variance * np.expm1(-2 * t)])
    responses = [np.exp(-t)]
    for j in range(1, size):
        responses.append(responses[-1] * (t if j == 1 else t / j))
    move: Matrix = [[0] * i + responses[: size - i] for i in range(size)]
    return move, _shock(size, _incomplete_gammas(2 * size - 2, t, responses[0], longest), term)


def _incomplete_gammas(top: int, t: np.ndarray, fall: np.ndarray, longest: float) -> list[Any]:
    """P(k + 1, 2t) for k from `top` down to 0, as sums of positive Poisson terms (DLMF 8.7.1).

    The shared incomplete gamma gives one order at a time, and takes no complex step.
    """
    x, masses = t + t, [fall * fall]
    for k in range(1, top + 1):
        masses.append(masses[-1] * (x if k == 1 else x * (1 / k)))
    reach, coefficients = min(2 * longest, top / 2), [1 / (top + 1)]
    while coefficients[-1] * reach ** (len(coefficients) - 1) > 1e-17:
        coefficients.append(coefficients[-1] / (top + 1 + len(coefficients)))
    tail = coefficients.pop() * x
    for coefficient in reversed(coefficients):
        tail += coefficient
        tail *= x
    tail *= masses[top]
    if 2 * longest > reach:
        tail = np.where(x.real > reach, 1 - sum(masses[1:], masses[0]), tail)
    tails = [tail]
    for mass in masses[:0:-1]:
        tails.append(tails[-1] + mass)
    return tails


def _shock(size: int, tails: list[Any], term: Term) -> Spread:
    """L D L' of the integral, over the gap, of the impulse response's outer product."""
    last = size - 1

    def entry(i: int, j: int) -> Any:
        share = math.comb(2 * last - i - j, last - i) * 2 ** (i + j) / math.comb(2 * last, last)
        scale = share * term.variance
        value = times(1 if scale == 1 else scale, tails[i + j])
        return value + TINY if i == j else value

    rest = [[entry(i, j) for j in range(i + 1)] for i in range(size)]
    lower = identity(size)
    for j in range(size):
        for i in range(j + 1, size):
            lower[i][j] = rest[i][j] / rest[j][j]
            for k in range(j + 1, i + 1):
                rest[i][k] = rest[i][k] - lower[i][j] * rest[k][j]
    return Spread(lower, [rest[i][i] for i in range(size)])
