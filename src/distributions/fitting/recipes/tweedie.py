"""Fitting the Tweedie law."""

import math
from collections.abc import Mapping
from functools import partial
from operator import itemgetter

import numpy as np

from distributions._core.domains import NON_NEGATIVE, POSITIVE, Domain
from distributions._numeric.elementary import INF, clip, exp, log, where
from distributions.fitting.estimate import Estimate
from distributions.fitting.problem import Params
from distributions.fitting.recipes.recipe import Height, Named, Recipe
from distributions.fitting.sample import Moments, Sample
from distributions.fitting.space import Sheared

# Towards 1 the density of rounded data is unbounded, so the search stops just short.
POWERS = Domain(1.001, 2, "[]")

# Other peaks are sought at these numbers of jumps in a typical value, and these powers. Finer rows
# of spikes are left alone: among so many, one lines up with almost any small sample by chance.
_COUNTS = np.append(np.geomspace(0.1, 2, 20, endpoint=False), np.arange(2, 6.1, 0.25))
_SPIKY_POWERS = (1.03, 1.1)
MOST_RIVALS = 3
CHANCE = 3.0  # in log-likelihood: the best of these rows seldom gains more than this by luck


def start(sample: Sample, fixed: Params) -> Named:
    """The power from the share of zeros, which is exp(-rate), or failing that the skewness."""
    m, zeros = Moments(sample), sample.mean(lambda x: 1.0 * (x == 0))
    power = 2 + 1 / (log(zeros) * m.variation) if zeros > 0.02 else m.shape[0] * m.mean / m.sd
    power = fixed.get("power", clip(power, 1.25, 1.85))
    return {"mu": m.mean, "phi": m.variation * m.mean ** (2 - power), "power": power}


def rivals(
    sample: Sample, fixed: Params, function: Height, found: Estimate, is_plain: bool
) -> list[Named]:
    """Near power 1 the law is a row of spikes, and each spacing that suits the data is a peak."""
    moments, counts = Moments(sample), _COUNTS
    if is_plain:  # the variance then tells about how many jumps make up a typical value
        counts = counts[abs(np.log(counts * moments.variation)) < 5 / math.sqrt(sample.n)]
    mu, peaks = {"mu": moments.mean, **found.params, **fixed}["mu"], []
    powers = [fixed["power"]] if "power" in fixed else _SPIKY_POWERS
    for power in (power for power in powers if 1 < power < 1.2):
        phis = moments.mean / counts * mu ** (1 - power) / (2 - power)
        row = [{"mu": mu, "phi": phi, "power": power, **fixed} for phi in phis.tolist()]
        heights = [-INF, *map(function, row), -INF]
        peaks += [
            (b, s) for s, a, b, c in zip(row, heights, heights[1:], heights[2:]) if a < b >= c
        ]
    peaks.sort(key=itemgetter(0), reverse=True)
    least = found.loglik - (2.0 if is_plain else 10.0)  # a climb gains less than this on the grid
    return [start for height, start in peaks[:MOST_RIVALS] if height > least]


def by_moments(m: Moments) -> Named:
    power = m.shape[0] * m.mean / m.sd
    power = where((power > 1) & (power < 2), power, math.nan)
    return {"mu": m.mean, "phi": m.variation * m.mean ** (2.0 - power), "power": power}


def space(domains: Mapping[str, Domain], points: Sample, truncated: bool) -> Sheared:
    """phi has the data's unit to the power 2 - power, so that unit is taken out."""
    typical = points.mean()
    return Sheared(domains, "phi", "power", partial(_unit, log(typical) if typical > 0 else 0.0))


def _unit(log_typical: float, power: float) -> tuple[float, float]:
    return exp((2 - power) * log_typical), -log_typical


RECIPES = {
    "Tweedie": Recipe(
        NON_NEGATIVE,
        by_moments=by_moments,
        start=start,
        rivals=rivals,
        lead=CHANCE,
        space=space,
        domains={"mu": POSITIVE, "phi": POSITIVE, "power": POWERS},
        mean="mu",
    ),
}
