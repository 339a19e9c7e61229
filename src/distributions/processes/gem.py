"""Stick-breaking weights: the law of Griffiths, Engen and McCloskey."""

import math
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.checks import checked_number, require_inside, require_unit_sum
from distributions._core.domains import PROBABILITY, Domain, first_offender
from distributions._core.inputs import Size, as_real, as_shape, common_shape
from distributions._core.limits import require_memory
from distributions._core.streams import Seed, generator
from distributions._numeric.blocks import batches, blockwise
from distributions._numeric.elementary import EPS, Real, times
from distributions._numeric.long_sums import long_sum
from distributions._numeric.roots import least_integer
from distributions._numeric.running import running_sum, sums_from_right
from distributions.processes.base import PlainProcess, as_asked, sum_of_logs
from distributions.processes.pitman_yor import OPEN_UNIT, checked_length, checked_parameters
from distributions.processes.stick_weight import StickWeight
from distributions.processes.sticks import break_sticks
from distributions.special.stirling import log_beta

MOST_STICKS = 1e300
ROUNDING_ALLOWED = 1e-6  # how far rounding in 1 - sum(weights) may move the log density


class GEM(PlainProcess):
    """The first k stick-breaking weights. They are never renormalised.

    Break i takes a Beta(1 - discount, alpha + i discount) share of what is left of a unit stick.
    `cdf`, `ppf`, `mean` and `var` are those of each weight, or of the one at `index`.

    >>> GEM(alpha=3, k=2).mean() * 16
    array([4., 3.])
    """

    def __init__(self, alpha: float, k: int, discount: float = 0.0) -> None:
        alpha, discount = checked_parameters("GEM", alpha, discount)
        super().__init__(alpha=alpha, k=checked_length(k, "GEM: k"), discount=discount)

    def rvs(self, size: Size = None, *, rng: Seed = None, return_rest: bool = False) -> Any:
        """Weights of shape (*size, k) and, with `return_rest`, the unbroken rest of each draw.

        >>> weights, rest = GEM(3, k=5).rvs(rng=1, return_rest=True)
        >>> float(weights.sum() + rest)
        1.0000000000
        """
        shape = as_shape(size)
        rows = math.prod(shape)
        require_memory(8.0 * rows * (self.k + return_rest), f"GEM: {rows} x {self.k} weights")
        rests = np.empty(rows) if return_rest else None
        weights = break_sticks(generator(rng), rows, self.k, self.alpha, self.discount, rests)
        weights = weights.reshape(*shape, self.k)
        if rests is None:
            return weights
        return weights, rests.reshape(shape) if shape else rests.item()

    def pdf(self, weights: ArrayLike, *, rest: ArrayLike | None = None, log: bool = False) -> Real:
        """The joint density of the k weights along the last axis.

        It depends on the unbroken rest, which 1 - sum(weights) often rounds away. Then `rest`
        must be given.

        >>> GEM(3, k=2).pdf([0.5, 0.25])
        1.12500000
        """
        given = np.atleast_1d(as_real(weights, "GEM: weights"))
        if given.shape[-1] != self.k:
            raise ValueError(f"GEM: weights must number k = {self.k}, got shape {given.shape}")
        require_inside(given, "GEM: weights", PROBABILITY)
        shape, rests = given.shape[:-1], None
        if rest is not None:
            rests = np.asarray(as_real(rest, "GEM: rest"))
            require_inside(rests, "GEM: rest", PROBABILITY)
            shape = common_shape(**{"the draws of weights": shape, "rest": rests.shape})
            rests = np.broadcast_to(rests, shape).reshape(-1)
        rows = np.broadcast_to(given, (*shape, self.k)).reshape(-1, self.k)
        logs = np.empty(len(rows))
        for band in batches(len(rows), self.k):
            logs[band] = self._log_density(rows[band], None if rests is None else rests[band])
        return as_asked(logs.reshape(shape), log)

    @np.errstate(all="ignore")
    def _log_density(self, given: np.ndarray, rest: np.ndarray | None) -> np.ndarray:
        """prod(w^-d) R(k)^(alpha + k d - 1) / (R(1) ... R(k - 1)), where R(i) is left after i."""
        weights, power = given.astype(float, copy=False), self.alpha + self.k * self.discount - 1
        if rest is None:
            left = self._left_by_subtraction(given, power)
        else:
            shares = np.column_stack([given, rest.astype(np.result_type(given, np.float32))])
            require_unit_sum(shares, "GEM: weights and rest")
            left = sums_from_right(np.column_stack([weights[:, 1:], rest]))
        broken, unbroken = weights.sum(1), left[:, -1]
        log_rest = np.where(broken < 0.5, np.log1p(-broken), np.log(unbroken))
        factors = [
            times(power, log_rest) + np.full(len(weights), self._log_constant),
            -np.log(left[:, :-1]).sum(1),
        ]
        if self.discount:
            factors.append(-self.discount * np.log(weights).sum(1))
        return sum_of_logs(np.column_stack(factors))

    def _left_by_subtraction(self, weights: np.ndarray, power: float) -> np.ndarray:
        left = running_sum(np.column_stack([np.ones(len(weights)), -weights.astype(float)]))[:, 1:]
        rounding = float(np.finfo(weights.dtype).eps) if weights.dtype.kind == "f" else EPS
        excess = left[:, -1] < -(4 + self.k) * rounding
        if excess.any():
            total = first_offender(1.0 - left[excess, -1][0], True)
            raise ValueError(f"GEM: weights must sum to at most 1, got a sum of {total}")
        left = np.maximum(left, 0.0)
        odds = (1.0 - left) / left  # the relative error of each, in roundings
        doubt = 0.5 * rounding * (odds[:, :-1].sum(1) + times(abs(power), odds[:, -1]))
        if (doubt > max(ROUNDING_ALLOWED, 1000 * rounding)).any():
            raise ValueError(
                f"GEM: rounding has lost the unbroken rest, as 1 - sum(weights) is "
                f"{left[:, -1].min():.3g}; pass rest=, which rvs(return_rest=True) gives"
            )
        return left

    @cached_property
    def _log_constant(self) -> float:
        d = self.discount
        return -long_sum(lambda i: blockwise(log_beta, 1.0 - d, self.alpha + d * (i + 1)), self.k)

    def marginal(self, index: ArrayLike | None = None) -> StickWeight:
        """The laws of the k weights side by side, or of those at `index`, as in weights[index].

        >>> GEM(1, k=4).marginal(1).cdf(0.5)
        0.84657359
        """
        if index is None:
            require_memory(24.0 * self.k, f"GEM: the laws of {self.k} weights", "give an index")
            return StickWeight(self.alpha, np.arange(self.k), self.discount)
        places = np.asarray(as_real(index, "GEM: index"), float)
        require_inside(places, "GEM: index", Domain(-self.k, self.k, "[)", whole=True))
        return StickWeight(self.alpha, np.rint(places) % self.k, self.discount)

    def expected_rest(self) -> float:
        """The mean of what the k weights leave unbroken.

        >>> GEM(15, k=25).expected_rest()
        0.199197
        """
        return math.exp(self._log_expected_rest(self.k))

    def sticks_needed(self, tolerance: float) -> int:
        """The least k whose expected unbroken rest is at most `tolerance`.

        >>> GEM(15, k=25).sticks_needed(1e-6)
        215
        """
        goal = math.log(checked_number(tolerance, "GEM: tolerance", OPEN_UNIT))
        goal *= 1.0 - 4 * EPS  # a rest that equals the tolerance but for rounding meets it
        if self._log_expected_rest(MOST_STICKS) > goal:
            raise OverflowError(f"GEM: a tolerance of {tolerance} needs over {MOST_STICKS} sticks")
        least = least_integer(lambda k: self._log_expected_rest(k) <= goal, 1.0, 1.0, MOST_STICKS)
        return int(least)

    @np.errstate(all="ignore")
    def _log_expected_rest(self, k: float) -> float:
        alpha, d = self.alpha, self.discount
        if not d:
            return -k * math.log1p(1.0 / alpha)
        return -long_sum(lambda i: np.log1p((1.0 - d) / (alpha + d * (i + 1))), k)
