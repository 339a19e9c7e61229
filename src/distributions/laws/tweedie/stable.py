"""Powers above 2: a positive stable law, tilted by an exponential."""

from collections.abc import Callable
from functools import partial

import numpy as np

from distributions._core.continuous import ContinuousLaw
from distributions._numeric.elementary import INF, Real, maximum, minimum, scaled_exp
from distributions._numeric.regions import select, subset
from distributions._numeric.tails import Tails
from distributions.laws.tweedie import circle, zolotarev
from distributions.laws.tweedie.density import log_density
from distributions.laws.tweedie.saddle import LEAST_DRAW, exp_excess, jump_rate, saddle_at
from distributions.special.gamma import gamma_guess
from distributions.special.variates import log_gamma_variates

type Proposal = Callable[..., tuple[np.ndarray, np.ndarray]]

_INVERSION_FROM = 200_000  # this many draws repay a table of quantiles


class TiltedStable(ContinuousLaw):
    """The kernels in (mu, phi, power)."""

    _fine_quantiles_from = 4_000_000  # each node costs several integrals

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
        log_tilt = (2.0 - power) * np.log(mu) - np.log(phi) - np.log(power - 2.0)
        log_tilt = np.broadcast_to(minimum(log_tilt, 600.0), n)  # from there on, Y rounds to mu
        logs = select(power == 3, _inverse_gaussian, _any_index, rng, log_tilt, power)
        return np.maximum(scaled_exp(mu, logs), LEAST_DRAW)

    def _tabulated_draws(self, rng: np.random.Generator, n: int, *args: float) -> np.ndarray | None:
        _, _, power = args
        # At a low tilt nearly every proposal is kept, and the quantiles span too much for a table.
        if n < _INVERSION_FROM or power == 3 or jump_rate(*args) * (power - 2.0) < 0.02:
            return None
        return super()._tabulated_draws(rng, n, *args)


# The samplers below return log(Y / mu).


def _inverse_gaussian(rng: np.random.Generator, log_tilt: np.ndarray, _: Real) -> np.ndarray:
    """Michael, Schucany and Haas (1976): one of the two roots of deviance = chi-squared."""
    half_root = abs(rng.standard_normal(log_tilt.size)) * (0.5 * np.exp(-0.5 * log_tilt))
    larger = 2.0 * np.arcsinh(half_root)
    return np.copysign(larger, 1.0 - rng.random(log_tilt.size) * (1.0 + np.exp(larger)))


def _any_index(rng: np.random.Generator, log_tilt: np.ndarray, power: Real) -> np.ndarray:
    low, high = (partial(_by_rejection, rng, propose) for propose in (_stable, _gamma_and_angle))
    return select(log_tilt < 0, low, high, log_tilt, *zolotarev.indices(power))


def _by_rejection(rng: np.random.Generator, propose: Proposal, *args: Real) -> np.ndarray:
    """A proposal is kept with probability exp(-loss)."""
    draws, waiting = np.full(args[0].size, np.nan), np.arange(args[0].size)
    while waiting.size:
        # The last few get several tries at once, which costs less than more rounds.
        owners = waiting.repeat(min(8, 1 + 600 // waiting.size))
        proposed, loss = propose(rng, owners.size, *subset(args, owners))
        kept = (loss <= rng.standard_exponential(owners.size)).nonzero()[0]
        draws[owners[kept]] = proposed[kept]
        waiting = waiting[np.isnan(draws[waiting])]
    return draws


def _level(share: np.ndarray, log_tilt: np.ndarray, index: Real, rest: Real) -> np.ndarray:
    narrow = zolotarev.is_narrow(log_tilt, index)
    return zolotarev.path_at(np.pi * share, np.pi * (1.0 - share), index, rest, narrow).level


def _stable(
    rng: np.random.Generator, n: int, log_tilt: np.ndarray, index: Real, rest: Real
) -> tuple[np.ndarray, np.ndarray]:
    """Kanter's (1975) stable draw. Below a tilt of 1, over 1/e of them are kept."""
    level = _level(rng.random(n), log_tilt, index, rest)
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
    level = _level(share, log_tilt, index, rest)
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
