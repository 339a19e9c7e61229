"""Sums of a smooth function over 0, 1, ..., count - 1, at a cost that grows as log(count)."""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np

_NODES = 14  # a panel converges like 4.6^(-2 * nodes) at worst


def long_sum(term: Callable[[np.ndarray], np.ndarray], count: float) -> float:
    """term(0) + ... + term(count - 1), for a term whose singularities lie left of 0.

    >>> long_sum(lambda i: 1 / (i + 1), 1e12)
    28.2082367808306
    """
    nodes, weights = sum_rule(count)
    return float(weights @ term(nodes))


def sum_rule(count: float, clearance: float = 0.0) -> tuple[np.ndarray, np.ndarray]:
    """Nodes and weights that stand for those whole numbers: Gauss rules on doubling panels.

    The term's singularities must lie at least `clearance` from 0, and at least 45 degrees from
    the positive axis.
    """
    length = 2.0 ** math.floor(math.log2(max(clearance / 2, _NODES)))
    start, nodes, weights = 0.0, [np.empty(0)], [np.empty(0)]
    while start < count:
        offsets, shares = gram_rule(min(length, count - start))
        nodes.append(start + offsets)
        weights.append(shares)
        start = length = start + length
    return np.concatenate(nodes), np.concatenate(weights)


@lru_cache(maxsize=2048)
def gram_rule(length: float, nodes: int = _NODES) -> tuple[np.ndarray, np.ndarray]:
    """The Gauss rule for a sum over 0, 1, ..., length - 1, by Golub and Welsch (1969)."""
    if length <= nodes + 2:
        return np.arange(length), np.ones(int(length))
    k = np.arange(1.0, nodes)
    couplings = 0.5 * k * np.sqrt((1.0 - (k / length) ** 2) / (4.0 * k * k - 1.0))
    roots, vectors = np.linalg.eigh(np.diag(couplings, -1))
    shares = vectors[0] ** 2
    return length * (roots + 0.5) - 0.5, length * (shares / shares.sum())
