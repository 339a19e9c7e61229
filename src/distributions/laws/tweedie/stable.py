"""Powers above 2: a positive stable law, tilted by an exponential."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from distributions._core.continuous import ContinuousLaw
from distributions._numeric.elementary import INF, Real, clip, maximum
from distributions._numeric.regions import select, subset
from distributions._numeric.tails import Tails
from distributions.laws.tweedie import circle, zolotarev
from distributions.laws.tweedie.density import log_density
from distributions.laws.tweedie.saddle import exp_excess, jump_rate, saddle_at
from distributions.special.gamma import gamma_guess
from distributions.special.variates import log_gamma_variates

Proposal = Callable[..., tuple[np.ndarray, np.ndarray]]


class TiltedStable(ContinuousLaw):
    """The kernels in (mu, phi, power)."""

    def _support(self, *args: Real) -> tuple[Real, Real]:
        return 0.0, INF

    def _log_density(self, x: Real, *args: Real) -> Real:
        return log_density(x, *args)

    def _tails(self, x: Real, mu: Real, phi: Real, power: Real) -> Tails:
        saddle = saddle_at(x, mu, phi, power)
        narrow = circle.applies(saddle.count, power)
        return select(narrow, circle.tails, zolotarev.tails, saddle, power)

    def _guess(self, p: Tails, mu: Real, phi: Real, power: Real) -> Real:
        """The gamma with the same variance, kept above the steep lower tail of the stable law."""
        tilt = jump_rate(mu, phi, power)
        shape = tilt * (power - 2.0)
        count = (tilt - p.log_lower) * (power - 1.0)
        least = (count * phi * (power - 2.0)) ** (1.0 / (2.0 - power))
        return maximum(mu * gamma_guess(p.log_odds, shape) / shape, least)

    def _draw(self, rng: np.random.Generator, n: int, mu: Real, phi: Real, power: Real) -> Real:
        log_tilt = (2.0 - power) * np.log(mu) - np.log(phi * (power - 2.0))
        log_tilt = np.broadcast_to(clip(log_tilt, -INF, 600.0), n)
        index, rest = zolotarev.indices(power)

        def by(propose: Proposal) -> Callable[..., np.ndarray]:
            return lambda *args: _by_rejection(rng, propose, *args)

        logs = select(log_tilt < 0, by(_stable), by(_gamma_and_angle), log_tilt, index, rest)
        return np.where(abs(logs) < 700, mu * np.exp(logs), np.exp(np.log(mu) + logs))


def _by_rejection(rng: np.random.Generator, propose: Proposal, *args: Real) -> np.ndarray:
    """Draws of log(Y / mu). A proposal is kept with probability exp(-loss)."""
    draws, waiting = np.empty(args[0].size), np.arange(args[0].size)
    while waiting.size:
        draws[waiting], loss = propose(rng, waiting.size, *args)
        rejected = (~(loss <= rng.standard_exponential(waiting.size))).nonzero()[0]
        waiting, args = waiting[rejected], subset(args, rejected)
    return draws


def _level(share: np.ndarray, index: Real, rest: Real) -> np.ndarray:
    return zolotarev.path_at(np.pi * share, np.pi * (1.0 - share), index, rest).level


def _stable(
    rng: np.random.Generator, n: int, log_tilt: np.ndarray, index: Real, rest: Real
) -> tuple[np.ndarray, np.ndarray]:
    """Kanter's (1975) stable draw. Below a tilt of 1, over 1/e of them are kept."""
    level = _level(rng.random(n), index, rest)
    spread = np.log(rng.standard_exponential(n) / rest) - log_tilt
    logs = (level - rest * spread) / index
    return logs, index * np.exp(log_tilt + logs)


def _gamma_and_angle(
    rng: np.random.Generator, n: int, log_tilt: np.ndarray, index: Real, rest: Real
) -> tuple[np.ndarray, np.ndarray]:
    """A proposal for Kanter's two variables together, as in Qu, Dassios and Zhao (2021).

    With zeta = exp(level), Y = mu zeta exp(v) and w = -v index / rest, their density is in
    proportion to zeta exp(w - tilt zeta psi), where psi = rest exp(w) + index exp(v). Both
    zeta and psi are at least 1, so a half normal in the angle times a gamma lies above it.
    """
    tilt = np.exp(log_tilt)
    # The level is at least index rest angle^2 / 2.
    curvature = np.pi**2 * (tilt - 1.0) * index * rest
    bell = curvature > 1.6  # from here a half normal wastes less than a uniform does
    share = np.where(bell, abs(rng.standard_normal(n)) / np.sqrt(curvature), rng.random(n))
    level = _level(share, index, rest)
    # The heavier of psi's two terms gets the gamma, and the other its tangent.
    in_w = index > rest
    base = tilt * maximum(in_w * rest, (1 - in_w) * index)
    drawn = log_gamma_variates(rng, n, base + in_w) - np.log(base)
    v = np.where(in_w, -drawn * rest / index, drawn)
    w = -v * index / rest
    along_v, along_w = tilt * index * exp_excess(v), tilt * rest * exp_excess(w)
    off_tangent = (tilt * rest + 1.0) * exp_excess(w - np.log1p(1.0 / (tilt * rest)))
    loss = np.where(in_w, along_v, off_tangent) + np.expm1(level) * (tilt + along_v + along_w)
    loss -= level + bell * 0.5 * curvature * share * share
    return level + v, np.where(share < 1, loss, INF)
