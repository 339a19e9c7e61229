"""Run replicates in seeded batches, here or on an executor, with a progress bar."""

import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, as_completed
from functools import partial
from importlib.util import find_spec

import numpy as np

from distributions._core.checks import checked_count
from distributions._core.limits import require_memory
from distributions._core.streams import Seed, generator

REPLICATES = 999


class Runner:
    """How many replicates to make, from which seed, and where."""

    def __init__(
        self, replicates: int, rng: Seed, executor: Executor | None, progress: bool | None
    ) -> None:
        self.replicates = checked_count(replicates, "replicates")
        require_memory(32 * self.replicates, f"a run of {self.replicates} replicates")
        if executor is not None and not isinstance(executor, Executor):
            hint = "; pass client.get_executor()" if hasattr(executor, "get_executor") else ""
            found = type(executor).__name__
            raise TypeError(f"executor must be a concurrent.futures.Executor, not {found}{hint}")
        self._stream, self._executor, self._progress = generator(rng), executor, progress

    def run[Batch](
        self, work: Callable[[int, np.random.Generator], Batch], most: int
    ) -> list[Batch]:
        """`work(count, rng)` for batches of at most `most` replicates, in order.

        The batches and their seeds are settled first, so that it does not matter who runs them.
        """
        number = -(-self.replicates // max(1, most))
        counts = [(self.replicates + i) // number for i in range(number)]
        entropy = self._stream.integers(2**63, size=2).tolist()
        jobs = [partial(_seeded, work, count, [*entropy, i]) for i, count in enumerate(counts)]
        if self._executor is None:
            return [jobs[i]() for i in self._tracked(range(number), counts)]
        futures = {self._executor.submit(job): i for i, job in enumerate(jobs)}
        try:
            ordered = list(futures)
            for i in self._tracked((futures[done] for done in as_completed(futures)), counts):
                ordered[i].result()  # a failure ends the run at once
            return [future.result() for future in ordered]
        finally:
            for future in futures:
                future.cancel()

    def _tracked(self, batches: Iterable[int], counts: list[int]) -> Iterator[int]:
        if not self._shows_bar():
            yield from batches
            return
        from tqdm.auto import tqdm

        with tqdm(total=self.replicates, desc="Simulating", unit=" samples", leave=False) as bar:
            for i in batches:
                yield i
                bar.update(counts[i])

    def _shows_bar(self) -> bool:
        if self._progress is None:
            on_terminal = getattr(sys.stderr, "isatty", bool)()
            return (on_terminal or "ipykernel" in sys.modules) and find_spec("tqdm") is not None
        if self._progress and find_spec("tqdm") is None:
            raise ImportError("a progress bar needs tqdm; install it with: pip install tqdm")
        return self._progress


def _seeded[Batch](
    work: Callable[[int, np.random.Generator], Batch], count: int, seed: list[int]
) -> Batch:
    return work(count, np.random.default_rng(seed))


def require_most_fitted(failed: int, replicates: int) -> None:
    if 2 * failed > replicates:
        raise ValueError(
            f"{failed} of {replicates} simulated samples had no estimate, so the bootstrap would "
            "say little: the data are too few for this model"
        )
