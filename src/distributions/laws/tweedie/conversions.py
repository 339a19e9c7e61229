"""What the parameters mean: the jumps behind them, the mass at zero and the deviance."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.domains import POSITIVE, first_offender
from distributions._core.parameters import Parameterised
from distributions._numeric.elementary import (
    INF,
    Real,
    anywhere,
    exp,
    log_ratio,
    where,
)
from distributions._numeric.regions import select
from distributions.laws.tweedie.saddle import (
    exp_excess,
    jump_rate,
    jump_scale,
    jump_shape,
    saddle_at,
)


class PoissonGamma(NamedTuple):
    """A Poisson(rate) number of jumps, each gamma with this shape and scale."""

    rate: Real
    shape: Real
    scale: Real


class Jumps(Parameterised):
    """Checks and broadcasts the parameters of the jumps."""

    domains = {"rate": POSITIVE, "shape": POSITIVE, "scale": POSITIVE}


def from_poisson_gamma(rate: ArrayLike, shape: ArrayLike, scale: ArrayLike) -> tuple[Real, ...]:
    """mu, phi and power."""

    def phi(rate: Real, shape: Real, scale: Real) -> Real:
        return (1.0 + shape) * scale / (rate * shape * scale) ** (1.0 / (1.0 + shape))

    jumps = Jumps(rate=rate, shape=shape, scale=scale)
    mu = jumps._evaluate(lambda rate, shape, scale: rate * shape * scale)
    return mu, jumps._evaluate(phi), 1.0 + 1.0 / (1.0 + jumps.shape)


def to_poisson_gamma(law: Parameterised) -> PoissonGamma:
    outside = np.logical_not((law.power > 1) & (law.power < 2))
    if anywhere(outside):
        found = first_offender(law.power, outside)
        raise ValueError(f"Tweedie: only powers between 1 and 2 are Poisson-gamma, got {found}")
    shape = law._evaluate(lambda mu, phi, power: jump_shape(power))
    return PoissonGamma(law._evaluate(jump_rate), shape, law._evaluate(jump_scale))


def zero_mass(in_logs: bool, mu: Real, phi: Real, power: Real) -> Real:
    rate = select((power >= 1) & (power < 2), jump_rate, lambda *_: INF, mu, phi, power)
    return -rate if in_logs else exp(-rate)


def unit_deviance(y: Real, mu: Real, phi: Real, power: Real) -> Real:
    return select(power == 0, lambda y, mu, _: (y - mu) * (y - mu), _on_half_line, y, mu, power)


def _on_half_line(y: Real, mu: Real, power: Real) -> Real:
    def at_ends(y: Real, mu: Real, power: Real) -> Real:
        at_zero = -2.0 * zero_mass(True, mu, 1.0, power)
        return where(y == 0, at_zero, where(y == y, INF, y))

    return select((y > 0) & (y < INF), _at_positive, at_ends, y, mu, power)


def _at_positive(y: Real, mu: Real, power: Real) -> Real:
    def limiting(y: Real, mu: Real, power: Real) -> Real:
        offset = log_ratio(y, mu)
        poisson = where(offset > -700, y * exp_excess(-offset), mu)
        return where(power == 1, poisson, exp_excess(offset))

    def general(y: Real, mu: Real, power: Real) -> Real:
        return saddle_at(y, mu, 1.0, power, precise=True).fall

    return 2.0 * select((power == 1) | (power == 2), limiting, general, y, mu, power)
