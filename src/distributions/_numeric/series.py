"""Polynomials, series, fractions and fixed rules, each summed in the way that suits the input.

On floats and long arrays they go term by term. On short arrays a numpy call costs more than
its arithmetic, so all the terms are formed at once, as the rows of a matrix.
"""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from numpy import ndarray

from distributions._numeric.elementary import Real

SHORT = 200  # the length at which a row of a matrix costs as much as a numpy call
_LARGEST_MATRIX = 100_000  # elements; the temporaries of a larger one leave the cache
_GROUP = 6
_ROW_NUMBERS = np.arange(1.0, 257.0)[:, None]


def horner(descending: Sequence[Real] | ndarray, x: Real) -> Real:
    """The polynomial with these coefficients (at least two), highest power first."""
    total = descending[0] * x + descending[1]
    for coefficient in descending[2:]:
        total *= x
        total += coefficient
    return total


def powers(x: ndarray, count: int) -> ndarray:
    """Rows 1, x, x^2, ..., `count` in all."""
    rows = np.empty((count, x.size))
    rows[0] = 1.0
    if x.size <= SHORT // 2:
        rows[1:] = x
        return np.multiply.accumulate(rows, 0, out=rows)
    for k in range(1, count):
        np.multiply(rows[k - 1], x, rows[k])
    return rows


class Polynomial:
    """A polynomial with fixed coefficients, lowest power first."""

    def __init__(self, ascending: Sequence[float]) -> None:
        self._descending = ascending[::-1]
        self._row = np.array(ascending)

    def __call__(self, x: Real) -> Real:
        if type(x) is float:
            total = 0.0
            for coefficient in self._descending:
                total = total * x + coefficient
            return total
        if type(x) is ndarray and x.ndim == 1:
            if self._row.size > 2 * _GROUP and SHORT // 4 < x.size <= 30 * SHORT:
                rows = powers(x, _GROUP + 1)
                return horner(self._groups.dot(rows[:-1]), rows[-1])
            if x.size <= SHORT:
                return self._row.dot(powers(x, self._row.size))
        return horner(self._descending, x)

    @cached_property
    def _groups(self) -> ndarray:
        """Rows of coefficients, for Horner's rule in x^6 (Paterson and Stockmeyer 1973)."""
        return (
            np.append(self._row, [0.0] * (-self._row.size % _GROUP))
            .reshape(-1, _GROUP)[::-1]
            .copy()
        )


class FixedRule:
    """A quadrature rule on [0, 1]."""

    def __init__(self, nodes: Sequence[float], weights: Sequence[float]) -> None:
        self._nodes, self._weights = np.array(nodes), np.array(weights)
        self._column = self._nodes[:, None]
        self._pairs = list(zip(nodes, weights))

    def __call__(
        self, integrand: Callable[[Real, Real], Real], at: Real, end: Real
    ) -> tuple[Real, Real]:
        """The integral of integrand(at, u) from u = 0 to `end`, and its value at the last node.

        `end` is an array if `at` is.
        """
        if type(end) is not ndarray:
            if len(self._pairs) > 8:
                values = integrand(at, end * self._nodes)
                return end * float(self._weights.dot(values)), values.item(-1)
        elif end.size * len(self._pairs) <= _LARGEST_MATRIX:
            values = integrand(at, self._column.dot(end[None]))
            return end * self._weights.dot(values), values[-1]
        total = 0.0
        for node, weight in self._pairs:
            value = integrand(at, end * node)
            total += weight * value
        return end * total, value


def _is_short(args: tuple[Real, ...], longest: int = SHORT) -> bool:
    for arg in args:
        if type(arg) is ndarray:
            return arg.size <= longest
    return False


def ratio_series(ratio: Callable[..., Real], terms: int, *args: Real) -> Real:
    """r(1) + r(1) r(2) + ..., to at most 256 terms, where r(k) = ratio(k, *args)."""
    if _is_short(args):
        return np.add.reduce(np.multiply.accumulate(ratio(_ROW_NUMBERS[:terms], *args)))
    total = ratio(float(terms), *args)
    if type(total) is float and terms > 30:
        return float(np.multiply.accumulate(ratio(_ROW_NUMBERS[:terms, 0], *args)).sum())
    for k in range(terms - 1, 0, -1):
        total += 1.0
        total *= ratio(float(k), *args)
    return total


def continued_fraction(level: Callable[..., tuple[Real, Real]], depth: int, *args: Real) -> Real:
    """a(1) / (b(1) + a(2) / (b(2) + ...)), from the bottom up; level(k, *args) is (a, b)."""
    if _is_short(args, 6 * SHORT):
        levels = zip(*level(_ROW_NUMBERS[depth - 1 :: -1], *args))
    else:
        levels = (level(float(k), *args) for k in range(depth, 0, -1))  # type: ignore[assignment]
    value = 0.0
    for numerator, denominator in levels:
        value = numerator / (denominator + value)
    return value
