"""Condense a sample to the moments of its offsets from the nodes of a lattice."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from distributions._numeric.blocks import BLOCK
from distributions.empirical.sample import in_order

TERMS = 12  # an offset is at most 0.2 bandwidths, and 0.2^12 / sqrt(12!) is 2e-13
SORTED_UP_TO = 50_000  # more values are tallied where they are dense, which beats sorting
SLICES = 64  # to a cell; three moments in each leave an error under 1e-8 of a kernel's height
DENSE_CELLS = 1024  # their slices fit in the cache
_ROUNDER = np.float64(1.5 * 2**52)  # floats near this are the integers
_BLOCK = 2 * BLOCK  # scattered sums set the pace, so fewer calls gain more than the cache would


class Observations(NamedTuple):
    """Checked values in any order, how many times each occurs, and their extremes and number."""

    values: np.ndarray
    counts: np.ndarray | None
    low: float
    high: float
    n: float


class Cells(NamedTuple):
    """Values gathered at the nearest multiples of `step`, a power of two so that this is exact.

    `nodes` holds those multiples that have data, in steps and in order; one may repeat.
    `moments[k]` holds each node's sum of count * offset^k.
    """

    step: float
    nodes: np.ndarray
    moments: np.ndarray


def gather(data: Observations, step: float) -> Cells:
    """The cells of a sample."""
    in_range = 1e-100 < step < 1e100 and max(-data.low, data.high) / step <= 2**43
    if data.values.size <= SORTED_UP_TO or not in_range:
        return _by_sorting(data.values, data.counts, step)
    first, last = math.floor(data.low / step) - 1, math.ceil(data.high / step) + 1
    covers_all = last - first < 2 * DENSE_CELLS  # cheaper than looking for strays
    size = last - first + 1 if covers_all else DENSE_CELLS
    if not covers_all:
        middle = round(np.sort(data.values[:: data.values.size // 200])[100] / step)
        first = min(max(middle - size // 2, first), last - size + 1)
    dense, strays = _by_tallying(data, step, first, size, covers_all)
    if not strays.size:
        return dense
    counts = None if data.counts is None else data.counts[strays]
    sparse = _by_sorting(data.values[strays], counts, step)
    split = sparse.nodes.searchsorted(first, "right")
    nodes = np.concatenate([sparse.nodes[:split], dense.nodes, sparse.nodes[split:]])
    moments = np.hstack([sparse.moments[:, :split], dense.moments, sparse.moments[:, split:]])
    return Cells(step, nodes, moments)


def _by_sorting(values: np.ndarray, counts: np.ndarray | None, step: float) -> Cells:
    offsets, terms = in_order(values, counts)
    offsets *= 1 / step
    nearest = np.rint(offsets)
    offsets -= nearest
    firsts = np.append(0, (nearest[1:] != nearest[:-1]).nonzero()[0] + 1)
    terms = np.ones(offsets.size) if terms is None else terms
    moments = np.empty((TERMS, firsts.size))
    for row in moments:
        np.add.reduceat(terms, firsts, out=row)
        terms *= offsets
    return Cells(step, nearest[firsts], moments)


def _by_tallying(
    data: Observations, step: float, first: int, size: int, covers_all: bool
) -> tuple[Cells, np.ndarray]:
    """The `size` cells from node `first` on, and the places of the values outside them."""
    slices, strays = size * SLICES, [np.empty(0, np.intp)]
    # (root + i offset)^2 holds both the offset and its square. The squares sum to less than
    # root^2, so one pass of sums counts the values too. Strays go to the last slice.
    sums, counts, width = np.zeros(slices + 1, complex), np.zeros(slices + 1), step / SLICES
    root = width * 2.0 ** (data.values.size.bit_length() // 2 if data.counts is None else -40)
    # Adding `shift` rounds a value to a whole slice, whose number then stands in the low bits.
    shift = width * (_ROUNDER - (first * SLICES - SLICES // 2))
    high_bits = (width * _ROUNDER).view(np.int64)
    buffers = [np.empty(_BLOCK, kind) for kind in ("float64", "int64", "complex128")]
    roots = np.full(_BLOCK, root, complex)
    for start in range(0, data.values.size, _BLOCK):
        values = data.values[start : start + _BLOCK]
        nearest, places, terms, roots = [each[: values.size] for each in (*buffers, roots)]
        np.add(values, shift, out=nearest)
        np.subtract(nearest.view(np.int64), high_bits, out=places)
        np.subtract(values, np.subtract(nearest, shift, out=nearest), out=roots.imag)
        if not covers_all:
            outside = (places.view(np.uint64) >= slices).nonzero()[0]
            places[outside] = slices
            strays.append(outside + start)
        np.square(roots, out=terms)
        if data.counts is not None:
            weights = data.counts[start : start + _BLOCK]
            np.add.at(counts, places, weights)
            terms *= weights
        np.add.at(sums, places, terms)
    if data.counts is None:
        np.ceil(np.multiply(sums.real, root**-2, out=counts), out=counts)
    sums.real -= counts * root**2
    from_counts, from_sums = _from_slices()
    moments = counts[:-1].reshape(size, -1) @ from_counts
    from_sums = from_sums * [[-1 / width**2], [0.5 / (root * width)]]
    moments += sums[:-1].view(float).reshape(size, -1) @ from_sums.reshape(-1, TERMS)
    used = moments[:, 0].nonzero()[0]
    return Cells(step, used + float(first), moments[used].T), np.concatenate(strays)


@cache
def _from_slices() -> tuple[np.ndarray, np.ndarray]:
    """The binomial theorem: matrices that take slices' counts and sums to a cell's moments."""
    centres, k = np.arange(SLICES)[:, None] / SLICES - 0.5, np.arange(TERMS)
    zeroth, first, second = (
        choices * centres ** np.maximum(k - j, 0) / SLICES**j
        for j, choices in enumerate([np.ones(TERMS), k, k * (k - 1) / 2])
    )
    return zeroth, np.stack([second, first], axis=1)
