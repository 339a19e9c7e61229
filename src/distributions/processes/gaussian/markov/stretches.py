"""The filter's covariance after every lane, and the likelihood, with no lane waiting for another.

Each lane's readings are summed up in a form that can be joined to the next. There are two.
Conditioning on the lane's start is the faster. But a far more precise reading just after a noisy
one then has a gain like 1 / gap^2, which cancels in the join; so where the noise is very uneven,
a lane is the joint law of its two ends instead.
"""

from collections.abc import Iterable
from functools import partial
from itertools import repeat
from typing import Any, NamedTuple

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

type Step = tuple[Matrix, Spread]


def spreads_leaving(model: Model, lanes: Lanes, steps: list[Step], noises: Any) -> Spread:
    """The spread of the state after each lane, given every reading up to there."""
    levels = np.real(noises)
    if model.size == 1 or levels.max() <= VERY_UNEVEN * levels.min():
        return lanes.scan(_join_stretches, _stretch(lanes, steps, noises)).spread
    prior, size = model.stationary(), model.size
    lower, variances = lanes.scan(partial(_join_ends, prior), _ends(prior, steps, noises))
    return Spread([row[:size] for row in lower[:size]], variances[:size])


def log_density_in_one_pass(
    lanes: Lanes, steps: Iterable[Step], noises: Any, values: Iterable[np.ndarray]
) -> np.ndarray:
    """The log-likelihood of each set of values, less its constant. The noise must not be tiny."""
    whole = lanes.reduce(_join_stretches, _stretch(lanes, steps, noises, values))
    return -0.5 * (whole.evidence.weights[0] + whole.log_determinant)[..., 0]


class Stretch(NamedTuple):
    """Some readings, given the state s before them (Sarkka and Garcia-Fernandez 2021).

    The state after them has mean `move` s and covariance `spread`. `evidence` is the sum of their
    squared surprises, as a form in s, which has a leading 1 if the values were given.
    """

    move: Matrix
    spread: Spread
    evidence: Evidence
    log_determinant: Any  # of the readings' covariance; 0 without their values


def _stretch(
    lanes: Lanes, steps: Iterable[Step], noises: Any, values: Iterable[Any] | None = None
) -> Stretch:
    log_determinant: Any = 0
    for step, ((move, shock), noise, y) in enumerate(zip(steps, noises, values or repeat(0))):
        if not step:
            size = len(move)
            responses = [[0] * size] * (values is not None) + identity(size)  # the move's columns
            evidence = Evidence(identity(len(responses)), [TINY] * len(responses))
            spread = Spread([[]] * size, [])
        spread, gain = read(propagated(spread, move, shock), noise)
        updates = [gain.update(apply(move, r), 0 if i else y) for i, r in enumerate(responses)]
        responses, weight = [column for column, _ in updates], 1 / gain.variance
        if values is not None:
            logs, padding = np.log(gain.variance), slice(lanes.filled(step).stop, None)
            weight[padding] = logs[padding] = 0
            log_determinant += logs
        absorb(evidence, [error for _, error in updates], weight)
    return Stretch([list(row) for row in zip(*responses)], spread, evidence, log_determinant)


def _join_stretches(first: Stretch, second: Stretch) -> Stretch:
    """The unknowns are the start, and the middle state's departure from its mean given that."""
    width, middle = len(first.move[0]), as_evidence(first.spread)
    lead = width - len(first.move)
    one = identity(width)[:lead]  # the row that carries a leading 1 along
    both = Evidence(
        first.evidence.rows + [[0] * width + row for row in middle.rows],
        first.evidence.weights + middle.weights,
    )
    rows, weights = second.evidence
    for on_start, row, weight in zip(product(rows, one + first.move), rows, weights):
        absorb(both, on_start + row[lead:], weight)
    lower = inverse([row[width:] for row in both.rows[width:]])
    pull = product(lower, [row[:width] for row in both.rows[width:]])
    move = [list(map(minus, *pair)) for pair in zip(first.move, pull)]
    spread = Spread(lower, [1 / weight for weight in both.weights[width:]])
    log_determinant = first.log_determinant + second.log_determinant
    for before, after in zip(middle.weights, both.weights[width:]) if lead else ():
        log_determinant += np.log(after / before)
    return Stretch(
        product(second.move, one + move),
        propagated(spread, [row[lead:] for row in second.move], second.spread),
        Evidence(both.rows[:width], both.weights[:width]),
        log_determinant,
    )


def _ends(prior: Spread, steps: list[Step], noises: Any) -> Spread:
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
