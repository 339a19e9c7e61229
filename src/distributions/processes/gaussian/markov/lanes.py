"""Run a recursion along a sequence by cutting it into lanes that advance side by side.

A first pass sums up each lane's effect on whatever state enters it. A prefix scan joins those
effects into each lane's true start, and a second pass runs from there (Blelloch 1990).
"""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from distributions.processes.gaussian.markov.algebra import Vector, apply, plus

WIDEST = 12_000  # values in one numpy call: enough to repay it, few enough to stay in the cache

# (step, state, whether to add the inputs) -> (next state, anything to report)
type Advance = Callable[[int, Vector, bool], tuple[Vector, Any]]


class Lanes:
    """n places as `count` lanes of `steps` each. Only the last lane may be padded."""

    def __init__(self, n: int, sequences: int = 1) -> None:
        wanted = max(1, min(int(10 * math.sqrt(n)), WIDEST // sequences))
        self.n, self.steps = n, -(-n // wanted)
        self.count = -(-n // self.steps)

    def fold(self, values: np.ndarray) -> np.ndarray:
        """Shape (..., n) as (steps, ..., count), padded with the last value."""
        rest, body = values.shape[:-1], (self.count - 1) * self.steps
        folded = np.empty((self.steps, *rest, self.count), values.dtype)
        view = np.moveaxis(folded, 0, -1)
        lanes = values[..., :body].reshape(*rest, self.count - 1, self.steps)
        for start in range(0, self.count - 1, 256):  # a transpose is faster in blocks
            block = slice(start, min(start + 256, self.count - 1))
            view[..., block, :] = lanes[..., block, :]
        view[..., -1, : self.n - body] = values[..., body:]
        view[..., -1, self.n - body :] = values[..., -1:]
        return folded

    def unfold(self, rows: Sequence[np.ndarray]) -> np.ndarray:
        """The inverse of `fold`, from one array for each step."""
        stacked = np.moveaxis(np.array(rows), 0, -1)
        return stacked.reshape(*stacked.shape[:-2], -1)[..., : self.n]

    def filled(self, step: int) -> slice:
        """The lanes that are not padding at this step."""
        return slice(self.count - ((self.count - 1) * self.steps + step >= self.n))

    def scan(self, join: Callable[[Any, Any], Any], effects: Any) -> Any:
        """For each lane, the joint effect of all the lanes up to and including it."""
        shift = 1
        while shift < self.count:
            joined = join(_part(effects, slice(-shift)), _part(effects, slice(shift, None)))
            effects, shift = mapped(_spliced, _part(effects, slice(shift)), joined), 2 * shift
        return effects

    def reduce(self, join: Callable[[Any, Any], Any], effects: Any) -> Any:
        """The joint effect of all the lanes, as that of a single one."""
        count = self.count
        while count > 1:
            joined = join(_part(effects, slice(0, -1, 2)), _part(effects, slice(1, None, 2)))
            if count % 2:
                joined = mapped(_spliced, joined, _part(effects, slice(-1, None)))
            effects, count = joined, (count + 1) // 2
        return effects

    def run_linear(self, advance: Advance, size: int) -> Iterator[Any]:
        """The reports of a linear recursion that starts from 0, step by step."""
        state: Vector = [0] * size
        if self.count > 1:
            response: Vector = list(np.eye(size)[:, :, None])
            for step in range(self.steps):
                response, state = advance(step, response, False)[0], advance(step, state, True)[0]
            state = entering(self.scan(_join_linear, [response, state])[1], 0.0)
        for step in range(self.steps):
            state, report = advance(step, state, True)
            yield report


def _part(effects: Any, lanes: slice) -> Any:
    return mapped(lambda values: values[..., lanes], effects)


def _spliced(head: np.ndarray, tail: np.ndarray) -> np.ndarray:
    return np.concatenate([head, tail], axis=-1)


def _join_linear(first: list[Vector], second: list[Vector]) -> list[Vector]:
    (response, shift), (then, later) = first, second
    return [apply(then, response), list(map(plus, apply(then, shift), later))]


def entering(leaving: Any, first: float) -> Any:
    """What enters each lane is what left the one before."""

    def delayed(values: np.ndarray) -> np.ndarray:
        return _spliced(np.full_like(values[..., :1], first), values[..., :-1])

    return mapped(delayed, leaving)


def mapped(function: Callable[..., Any], *nests: Any) -> Any:
    """The function over the arrays in like nests of lists and named tuples. Ints stay."""
    kind = type(nests[0])
    if kind is int:
        return nests[0]
    if kind is np.ndarray:
        return function(*nests)
    parts = [mapped(function, *group) for group in zip(*nests)]
    return parts if kind is list else kind(*parts)
