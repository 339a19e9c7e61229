"""The filter's covariance at the end of every lane, without waiting for the lanes before it.

Each lane's readings are summed up in a form that can be joined to the next. There are two.
Conditioning on the lane's start is the faster. But a far more precise reading just after a noisy
one then has a gain like 1 / gap^2, which cancels in the join; so where the noise is very uneven,
a lane is the joint law of its two ends instead.
"""

from __future__ import annotations

from functools import partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from distributions.processes.gaussian.markov.algebra import (
    TINY,
    Evidence,
    Matrix,
    Spread,
    absorb,
    apply,
    as_evidence,
    block_diagonal,
    identity,
    inverse,
    minus,
    negative,
    product,
    propagated,
    triangular,
)
from distributions.processes.gaussian.markov.gains import read
from distributions.processes.gaussian.markov.lanes import Lanes
from distributions.processes.gaussian.markov.model import Model

VERY_UNEVEN = 1e4  # the ratio of two noise variances

Steps: TypeAlias = list[tuple[Matrix, Spread]]


def spreads_leaving(model: Model, lanes: Lanes, steps: Steps, noises: Any) -> Spread:
    """The spread of the state after each lane, given every reading up to there."""
    levels = np.real(noises)
    if model.size == 1 or levels.max() <= VERY_UNEVEN * levels.min():
        return lanes.scan(_join_stretches, _stretch(steps, noises)).spread
    prior, size = model.stationary(), model.size
    lower, variances = lanes.scan(partial(_join_ends, prior), _ends(prior, steps, noises))
    return Spread([row[:size] for row in lower[:size]], variances[:size])


class Stretch(NamedTuple):
    """Some readings, given the state s before them (Sarkka and Garcia-Fernandez 2021).

    The state after them has mean `move` s plus a constant, and covariance `spread`; `evidence`
    is what they say about s.
    """

    move: Matrix
    spread: Spread
    evidence: Evidence


def _stretch(steps: Steps, noises: Any) -> Stretch:
    size = len(steps[0][0])
    responses = identity(size)  # the columns of the stretch's move
    spread, evidence = Spread([[]] * size, []), Evidence(identity(size), [TINY] * size)
    for (move, shock), noise in zip(steps, noises):
        spread, gain = read(propagated(spread, move, shock), noise)
        updates = [gain.update(apply(move, column), 0) for column in responses]
        responses = [column for column, _ in updates]
        absorb(evidence, [error for _, error in updates], 1 / gain.variance)
    return Stretch([list(row) for row in zip(*responses)], spread, evidence)


def _join_stretches(first: Stretch, second: Stretch) -> Stretch:
    """The unknowns are the start, and the middle state's departure from its mean given that."""
    size, middle = len(first.move), as_evidence(first.spread)
    both = Evidence(
        first.evidence.rows + [[0] * size + row for row in middle.rows],
        first.evidence.weights + middle.weights,
    )
    rows, weights = second.evidence
    for on_start, on_middle, weight in zip(product(rows, first.move), rows, weights):
        absorb(both, on_start + on_middle, weight)
    lower = inverse([row[size:] for row in both.rows[size:]])
    pull = product(lower, [row[:size] for row in both.rows[size:]])
    move = [list(map(minus, *pair)) for pair in zip(first.move, pull)]
    spread = Spread(lower, [1 / weight for weight in both.weights[size:]])
    return Stretch(
        product(second.move, move),
        propagated(spread, second.move, second.spread),
        Evidence(both.rows[:size], both.weights[:size]),
    )


def _ends(prior: Spread, steps: Steps, noises: Any) -> Spread:
    """The joint spread of the states after and before each lane, given its readings alone."""
    size = len(prior.loadings)
    spread = Spread(prior.loadings * 2, prior.variances)
    for (move, shock), noise in zip(steps, noises):
        loadings = shock.loadings + [[0] * len(shock.variances)] * size
        both = block_diagonal([move, identity(size)])
        spread = read(propagated(spread, both, Spread(loadings, shock.variances)), noise)[0]
    return spread


def _join_ends(prior: Spread, first: Spread, second: Spread) -> Spread:
    """Make the two copies of the middle state agree, and take off one count of its prior."""
    size = len(prior.loadings)
    middle, start = first.loadings[:size], first.loadings[size:]
    end, copy = second.loadings[:size], second.loadings[size:]
    blank = [0] * size
    rows = [a + negative(b) + blank for a, b in zip(middle, copy)]
    rows += [a + blank * 2 + b for a, b in zip(middle, prior.loadings)]
    rows += [blank * 2 + row + blank for row in end] + [row + blank * 3 for row in start]
    weights = first.variances + second.variances + negative(prior.variances)
    return triangular(Spread(rows, weights)).given(2 * size)
