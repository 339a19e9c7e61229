"""The Chinese restaurant process."""

import math
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.checks import checked_number, checked_vector
from distributions._core.domains import REAL, ParameterError
from distributions._core.inputs import Size, as_shape
from distributions._core.limits import require_memory
from distributions._core.streams import Seed, generator
from distributions._numeric.blocks import BLOCK, batches, blockwise
from distributions._numeric.elementary import Real
from distributions.processes.base import PlainProcess, as_asked
from distributions.processes.count_windows import expected_tables
from distributions.processes.partitions import as_labels, log_probabilities, table_sizes
from distributions.processes.pitman_yor import DISCOUNT, LENGTH, checked_length, checked_parameters
from distributions.processes.seating import seat
from distributions.processes.table_count import TableCount
from distributions.special.stirling import log_gamma


class CRP(PlainProcess):
    """The Chinese restaurant process: a random partition of n customers among tables.

    After i customers at k tables, the next opens a table with probability
    (alpha + k discount) / (alpha + i), or joins one of m with (m - discount) / (alpha + i).
    `cdf`, `ppf`, `mean` and `var` are those of the number of tables.

    >>> CRP(alpha=5, n=1995).mean()
    30.4726739
    """

    def __init__(self, alpha: float, n: int, discount: float = 0.0) -> None:
        alpha, discount = checked_parameters("CRP", alpha, discount)
        super().__init__(alpha=alpha, n=checked_length(n, "CRP: n"), discount=discount)

    @classmethod
    def with_expected_tables(cls, tables: float, n: int, discount: float = 0.0) -> Self:
        """The process whose mean number of tables is `tables`, strictly between 1 and n.

        >>> CRP.with_expected_tables(5, n=82).alpha
        1.00297382
        """
        from scipy.optimize import brentq

        n, d = checked_length(n, "CRP: n"), checked_number(discount, "CRP: discount", DISCOUNT)
        wanted = checked_number(tables, "CRP: tables", REAL)
        if not 1 < wanted < n:
            raise ParameterError(f"CRP: tables must be above 1 and below n = {n}, got {wanted!r}")

        def miss(log_lead: float) -> float:
            return expected_tables(math.exp(log_lead) - d, n, d) - wanted

        lead = math.exp(brentq(miss, -100.0, 150.0, xtol=1e-15, maxiter=500))
        return cls(max(lead - d, math.nextafter(-d, 1)), n, d)

    def rvs(self, size: Size = None, *, rng: Seed = None) -> np.ndarray:
        """Partitions, of shape (*size, n): each customer's table, numbered in order of opening.

        >>> CRP(2, n=6).rvs(4, rng=1)[:, 0]
        array([0, 0, 0, 0])
        """
        shape = as_shape(size)
        rows = math.prod(shape)
        require_memory(
            (8.0 * rows + bool(rows)) * self.n, f"CRP: seating {rows} x {self.n} customers"
        )
        labels = seat(generator(rng), rows, self.n, self.alpha, self.discount)
        return labels.reshape(*shape, self.n)

    def pdf(self, labels: ArrayLike, *, log: bool = False) -> Real:
        """The probability of the partition that groups equal labels, along the last axis.

        >>> CRP(1, n=3).pdf(["b", "a", "b"])
        0.16666667
        """
        given = as_labels(labels, "CRP: labels")
        if given.shape[-1] != self.n:
            raise ValueError(f"CRP: labels must number n = {self.n}, got shape {given.shape}")
        rows = given.reshape(-1, self.n)
        logs = np.empty(len(rows))
        for band in batches(len(rows), self.n, 8 * BLOCK):
            logs[band] = self._log_probabilities(*table_sizes(rows[band]))
        return as_asked(logs.reshape(given.shape[:-1]), log)

    def pdf_of_sizes(self, sizes: ArrayLike, *, labelled: bool = True, log: bool = False) -> float:
        """The probability of one partition whose tables have these sizes.

        Without `labelled`, of all such partitions together: Ewens's sampling formula.

        >>> CRP(1, n=3).pdf_of_sizes([2, 1], labelled=False)
        0.50000000
        """
        counts = np.rint(checked_vector(sizes, "CRP: sizes", LENGTH).astype(float))
        if counts.sum() != self.n:
            raise ValueError(f"CRP: sizes must sum to n = {self.n}, got {counts.sum():.0f}")
        value = self._log_probabilities(counts.astype(np.int64), np.zeros(1, np.intp))[0]
        if not labelled:
            value = min(value + _log_arrangements(counts), 0.0)
        return as_asked(value, log)

    def _log_probabilities(self, sizes: np.ndarray, starts: np.ndarray) -> np.ndarray:
        return log_probabilities(sizes, starts, self.n, self.alpha, self.discount)

    def predictive(self, labels: ArrayLike) -> np.ndarray:
        """Where the next customer sits: each table in the order of its label, then a new one.

        `labels` are the tables of those seated so far, who need not number n.

        >>> CRP(1, n=3).predictive([0, 0, 1])
        array([0.5 , 0.25, 0.25])
        """
        given = as_labels(labels, "CRP: labels")
        if given.ndim != 1:
            raise ValueError(f"CRP: labels must be one partition, got shape {given.shape}")
        if not given.size:
            return np.ones(1)
        sizes = table_sizes(given[None])[0]
        weights = np.append(sizes - self.discount, self.alpha + self.discount * sizes.size)
        return weights / (self.alpha + given.size)

    def marginal(self) -> TableCount:
        """The law of the number of tables.

        >>> CRP(1, n=10).marginal().pdf(3)
        0.32316468
        """
        return self._table_count

    @cached_property
    def _table_count(self) -> TableCount:
        return TableCount(self.alpha, self.n, self.discount)


def _log_arrangements(sizes: np.ndarray) -> float:
    """The log of the number of partitions whose tables have these sizes."""
    repeats = np.unique(sizes, return_counts=True)[1]
    orders = blockwise(log_gamma, np.concatenate([sizes, repeats]) + 1.0)
    return log_gamma(float(sizes.sum()) + 1.0) - math.fsum(orders)
