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
    if data.values.size <= SORTED_UP_TO or max(-data.low, data.high) / step > 2**43:
        return _by_sorting(data.values, data.counts, step)
    first, last = math.floor(data.low / step) - 1, math.ceil(data.high / step) + 1
    size = min(last - first + 1, DENSE_CELLS)
    covers_all = size == last - first + 1
    if not covers_all:
        middle = round(np.median(data.values[:: data.values.size // 500]) / step)
        first = min(max(middle - size // 2, first), last - size + 1)
    dense, strays = _by_tallying(data, step, first, size, covers_all)
    if not strays.size:
        return dense
    sparse = _by_sorting(
        data.values[strays], None if data.counts is None else data.counts[strays], step
    )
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
    slices = size * SLICES
    tallies = np.zeros((3, slices + 1))  # strays go to the last
    strays = [np.empty(0, np.intp)]
    # Adding this rounds a value to a whole slice, whose number then stands in the low bits.
    shift = 1.5 * 2**52 - (first * SLICES - SLICES // 2)
    bits_of_first = np.float64(1.5 * 2**52).view(np.int64)
    # Squared offsets sum to less than this, so one tally holds both them and the count of values.
    unit = 2.0 ** data.values.size.bit_length()
    for start in range(0, data.values.size, BLOCK):
        offsets = data.values[start : start + BLOCK] * (SLICES / step)
        nearest = offsets + shift
        places = nearest.view(np.int64) - bits_of_first
        nearest -= shift
        offsets -= nearest
        if not covers_all:
            outside = (places.view(np.uint64) >= slices).nonzero()[0]
            places[outside] = slices
            strays.append(outside + start)
        if data.counts is None:
            squares = np.square(offsets, out=nearest)
            squares += unit
            terms = [offsets, squares]
        else:
            counts = data.counts[start : start + BLOCK]
            offsets_counted = counts * offsets
            terms = [counts, offsets_counted, offsets_counted * offsets]
        for tally, term in zip(tallies[-len(terms) :], terms):
            np.add.at(tally, places, term)
    if data.counts is None:
        tallies[0] = np.floor(tallies[2] * (1 / unit))
        tallies[2] -= tallies[0] * unit
    moments = (tallies[:, :-1].reshape(3, size, SLICES) @ _from_slices()).sum(0).T
    used = moments[0].nonzero()[0]
    return Cells(step, used + float(first), moments[:, used]), np.concatenate(strays)


@cache
def _from_slices() -> np.ndarray:
    """The binomial theorem: [j, s, k] takes moment j of slice s to moment k of its cell."""
    centres = np.arange(SLICES)[:, None] / SLICES - 0.5
    k = np.arange(TERMS)
    choices = np.array([np.ones(TERMS), k, k * (k - 1) / 2])
    return np.array([choices[j] * centres ** np.maximum(k - j, 0) / SLICES**j for j in range(3)])
