"""Count how often each distinct value occurs."""

from collections import Counter
from collections.abc import Iterator, Mapping, Set
from functools import cached_property
from typing import Any

import numpy as np

from distributions._core.inputs import is_masked
from distributions.empirical.factors import Factor
from distributions.empirical.printing import abridged
from distributions.empirical.sample import counted, one_column


class Table(Mapping[Any, int]):
    """What `table` returns: a mapping from each level to its count, and as an array the counts.

    `left_out` counts the rows that had no level.

    >>> sexes = table(["M", "F", "M"])
    >>> sexes["M"], sexes.levels.tolist(), sexes.counts.tolist()
    (2, ['F', 'M'], [1, 2])
    """

    def __init__(self, levels: np.ndarray, counts: np.ndarray, left_out: int = 0) -> None:
        self.levels, self.counts, self.left_out = levels, counts, left_out

    @property
    def proportions(self) -> np.ndarray:
        """The counts as shares of their sum."""
        return self.counts / max(self.counts.sum(), 1)

    @cached_property
    def _by_level(self) -> dict[Any, int]:
        is_time = self.levels.dtype.kind in "mM"  # tolist would turn some of these into integers
        return dict(zip(self.levels if is_time else self.levels.tolist(), self.counts.tolist()))

    def __getitem__(self, level: Any) -> int:
        return self._by_level[level]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._by_level)

    def __len__(self) -> int:
        return self.counts.size

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self.counts, dtype, copy=copy)

    def __repr__(self) -> str:
        text = abridged([("level", "count"), *[(str(k), str(n)) for k, n in self.items()]])
        return text + (f"\n{counted(self.left_out, 'row')} left out" if self.left_out else "")


def table(x: Any, *, na_rm: bool = False) -> Table:
    """The count of each distinct value, in rising order: numbers, text, or what `cut` returns.

    >>> table(["M", "F", "M"])
    level  count
        F      1
        M      2
    """
    if isinstance(x, Factor):
        counts = np.bincount(x.codes + 1, minlength=len(x.levels) + 1)
        return Table(np.fromiter(x.levels, object), counts[1:], int(counts[0]))
    x = list(x) if isinstance(x, Iterator | Set) else x
    column = np.asarray(x)
    if column.dtype.kind == "U" and not isinstance(x, np.ndarray):
        column = np.asarray(x, object)  # or numpy would turn a NaN among words into "nan"
    column = one_column(column, "x")
    rows = column.size
    if is_masked(x):
        column = column[~np.ma.getmaskarray(x).reshape(-1)]
    levels, counts = _tally(column)
    if (missing := int(column.size - counts.sum())) and not na_rm:
        found = f"{missing} NaN or None among {counted(column.size, 'value')}"
        raise ValueError(f"x holds {found}; pass na_rm=True to drop them")
    if not levels.size:
        raise ValueError("x is empty" + (": every row is missing or masked" if rows else ""))
    return Table(levels, counts, rows - int(counts.sum()))


def _tally(column: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The sorted levels that are not missing, and their counts."""
    if column.dtype.kind not in "OUT":
        levels, counts = np.unique(column, return_counts=True)
        return levels[levels == levels], counts[levels == levels]
    tally = Counter(column.tolist())
    present = [level for level in tally if not _is_missing(level)]
    try:
        present.sort()
    except TypeError:
        kinds = ", ".join(sorted({type(level).__name__ for level in present}))
        raise TypeError(f"x must hold values that can be put in order, got {kinds}") from None
    return np.fromiter(present, object), np.array([tally[level] for level in present], np.intp)


def _is_missing(level: Any) -> bool:
    """None, or a value that does not equal itself: NaN, and pandas' NA and NaT."""
    same = level == level
    return level is None or not (isinstance(same, bool | np.bool_) and same)
