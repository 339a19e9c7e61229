"""Seat every customer of a Chinese restaurant at once.

Customer i picks a point uniformly on (-alpha, i), where each earlier customer owns a unit of
length. Below 0 the point opens a table. Otherwise it joins its owner, except that the first
`discount` of the unit of a customer who opened a table opens another. So a table of m has weight
m - discount, and a new one alpha + discount * tables. The points are independent, and what each
one means is found by following pointers.
"""

import numpy as np

from distributions._numeric.blocks import BLOCK
from distributions.processes.pitman_yor import tiles


def seat(rng: np.random.Generator, rows: int, n: int, alpha: float, d: float) -> np.ndarray:
    """`rows` partitions of n customers, as tables numbered in order of opening."""
    labels = np.empty((rows, n), np.int64)
    # Who opened a table, in a row that spans several tiles.
    opened = np.zeros(n if rows else 0, bool)
    tables = 0
    for band, start, stop in tiles(rows, n):
        tile = labels[band, start:stop]
        point = _points(rng, len(tile), start, stop, alpha)
        owner = np.maximum(point, 0.0).astype(np.intp)
        opens = point < 0
        if start == 0:
            tile[:] = _first_customers(point, owner, opens, d)
            tables = int(tile[0].max()) + 1 if n > BLOCK else 0
        else:
            earlier = labels[band.start, :start]
            tile[0] = _later_customers(point[0], owner[0], opens[0], d, earlier, opened, tables)
            tables += int(np.count_nonzero(opens))
        opened[start:stop] = opens[0]
    return labels


def _points(rng: np.random.Generator, rows: int, start: int, stop: int, alpha: float) -> np.ndarray:
    customers = np.arange(float(start), stop)
    point = rng.random((rows, stop - start))
    point *= -alpha - customers
    customers *= 1.0 - 2.0**-52  # so that no customer can pick their own unit
    point += customers
    if start == 0:
        point[:, 0] = -1.0
    return point


def _first_customers(
    point: np.ndarray, owner: np.ndarray, opens: np.ndarray, d: float
) -> np.ndarray:
    """The tables in a tile whose rows begin with customer 0. It completes `opens`."""
    own = np.arange(point.size).reshape(point.shape)
    pointer = owner + own[:, :1]
    if d:
        defers = (point - owner < d) & ~opens
        opens[:] = opens.take(_roots(own + defers * (pointer - own)))
    numbers = opens.cumsum().reshape(point.shape)
    return numbers.take(_roots(pointer + opens * (own - pointer))) - numbers[:, :1]


def _later_customers(
    point: np.ndarray,
    owner: np.ndarray,
    opens: np.ndarray,
    d: float,
    earlier: np.ndarray,
    opened: np.ndarray,
    tables: int,
) -> np.ndarray:
    """The tables of the customers who follow `earlier` in one row. It completes `opens`."""
    inner = (owner >= earlier.size).nonzero()[0]  # few: most point to someone already seated
    if d:
        defers = point - owner < d
        opens |= defers & opened.take(owner)
        waiting = inner[defers[inner]]
        _inherit(opens, waiting, owner[waiting] - earlier.size)
        inner = inner[~opens[inner]]
    labels = earlier.take(owner, mode="clip")
    openers = opens.nonzero()[0]
    labels[openers] = np.arange(tables, tables + openers.size)
    _inherit(labels, inner, owner[inner] - earlier.size)
    return labels


def _roots(pointer: np.ndarray) -> np.ndarray:
    """Where each chain of flat indices ends, by pointer doubling (Wyllie 1979)."""
    while True:
        further = pointer.take(pointer)
        if (further == pointer).all():
            return pointer
        pointer = further


def _inherit(values: np.ndarray, children: np.ndarray, parents: np.ndarray) -> None:
    """Give each child its parent's value, in as many rounds as there are generations."""
    while True:
        passed = values[parents]
        if (values[children] == passed).all():
            return
        values[children] = passed
