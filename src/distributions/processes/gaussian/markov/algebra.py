"""Algebra on thousands of tiny matrices at once.

A matrix is a list of rows. Each entry is an array with one value for each lane, or a Python int,
which marks structure and costs no arithmetic. Nothing takes a square root or compares values, so
complex numbers pass through and carry derivatives.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

type Entry = Any
type Vector = list[Entry]
type Matrix = list[Vector]

TINY = 1e-100  # added to variances and weights, so that none is 0; the prior variance is 1


class Spread(NamedTuple):
    """The covariance C diag(variances) C'. After `triangular`, C is unit lower triangular."""

    loadings: Matrix
    variances: Vector

    def given(self, count: int) -> Spread:
        """Of a triangular spread: that of the other entries, when the first `count` are known."""
        return Spread([row[count:] for row in self.loadings[count:]], self.variances[count:])


class Evidence(NamedTuple):
    """The precision R' diag(weights) R, for unit lower triangular R."""

    rows: Matrix
    weights: Vector


def times(a: Entry, b: Entry) -> Entry:
    if type(a) is int and 0 <= a <= 1:
        return b if a else 0
    if type(b) is int and 0 <= b <= 1:
        return a if b else 0
    return a * b


def plus(a: Entry, b: Entry) -> Entry:
    if type(a) is int and not a:
        return b
    return a if type(b) is int and not b else a + b


def minus(a: Entry, b: Entry) -> Entry:
    return a if type(b) is int and not b else a - b


def negative(vector: Vector) -> Vector:
    return [-entry for entry in vector]


def dot(row: Iterable[Entry], column: Iterable[Entry]) -> Entry:
    total = 0
    for a, b in zip(row, column):
        total = plus(total, times(a, b))
    return total


def apply(matrix: Matrix, vector: Sequence[Entry]) -> Vector:
    return [dot(row, vector) for row in matrix]


def product(left: Matrix, right: Matrix) -> Matrix:
    columns = list(zip(*right))
    return [[dot(row, column) for column in columns] for row in left]


def identity(size: int) -> Matrix:
    return [[int(i == j) for j in range(size)] for i in range(size)]


def block_diagonal(blocks: list[Matrix]) -> Matrix:
    size, rows = sum(map(len, blocks)), list[Vector]()
    for block in blocks:
        before = len(rows)
        rows += [[0] * before + row + [0] * (size - before - len(row)) for row in block]
    return rows


def inverse(lower: Matrix) -> Matrix:
    """The inverse of a unit lower triangular matrix."""
    result = identity(len(lower))
    for i, row in enumerate(lower):
        for j in range(i):
            result[i][j] = minus(0, dot(row[j:i], [result[k][j] for k in range(j, i)]))
    return result


def triangular(spread: Spread) -> Spread:
    """The same covariance as L D L', by weighted Gram-Schmidt (Thornton and Bierman 1977).

    Each D is a sum of squares, so one that is 1e-30 of the others still has its digits.
    """
    rows, lower, variances = list(spread.loadings), identity(len(spread.loadings)), []
    for i in range(len(rows)):
        weighted = [times(a, w) for a, w in zip(rows[i], spread.variances)]
        variances.append(dot(weighted, rows[i]))
        for j in range(i + 1, len(rows)):
            share = lower[j][i] = dot(weighted, rows[j]) / variances[i]
            rows[j] = [minus(b, times(share, a)) for a, b in zip(rows[i], rows[j])]
    return Spread(lower, variances)


def propagated(spread: Spread, move: Matrix, shock: Spread) -> Spread:
    """The covariance of move @ state + an independent shock."""
    rows = [a + b for a, b in zip(product(move, spread.loadings), shock.loadings)]
    return triangular(Spread(rows, spread.variances + shock.variances))


def measured(
    mean: Vector, spread: Spread, matrix: Matrix, value: Vector, error: Spread, wanted: int
) -> tuple[Vector, Spread]:
    """The law of the state's first `wanted` entries, given value = matrix @ state + error."""
    count, padding = len(value), [0] * len(error.variances)
    rows = [a + b for a, b in zip(product(matrix, spread.loadings), error.loadings)]
    rows += [row + padding for row in spread.loadings[:wanted]]
    joint = triangular(Spread(rows, spread.variances + error.variances))
    lower, surprises = joint.loadings, list[Entry]()
    for row, seen, expected in zip(lower, value, apply(matrix, mean)):
        surprises.append(minus(minus(seen, expected), dot(row, surprises)))
    after = [plus(before, dot(row, surprises)) for before, row in zip(mean, lower[count:])]
    return after, joint.given(count)


def as_evidence(spread: Spread) -> Evidence:
    return Evidence(inverse(spread.loadings), [1 / variance for variance in spread.variances])


def absorb(evidence: Evidence, row: Vector, weight: Entry) -> None:
    """Add weight * row' row to the precision, in place, by Givens rotations (Gentleman 1973)."""
    for i in reversed(range(len(evidence.weights))):
        lead, old, kept = row[i], evidence.weights[i], evidence.rows[i]
        if type(lead) is int and not lead:
            continue
        pull = times(weight, lead)
        total = evidence.weights[i] = old + times(pull, lead)
        if i:
            stay, enter = old / total, pull / total
            mixed = [plus(times(stay, a), times(enter, b)) for a, b in zip(kept, row[:i])]
            row = [minus(b, times(lead, a)) for a, b in zip(kept, row[:i])]
            evidence.rows[i], weight = mixed + kept[i:], weight * stay
