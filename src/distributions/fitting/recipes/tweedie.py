"""Fitting the Tweedie law."""

from __future__ import annotations

import math
from collections.abc import Mapping

from distributions._core.domains import NON_NEGATIVE, POSITIVE, Domain
from distributions._numeric.elementary import (
    INF,
    clip,
    exp,
    log,
    where,
)
from distributions.fitting.problem import Params
from distributions.fitting.recipes.recipe import Named, Recipe
from distributions.fitting.sample import Moments, Sample
from distributions.fitting.space import Sheared

# Towards 1 the density of rounded data is unbounded, so the search stops just short.
POWERS = Domain(1.001, 2, "[]")


def start(sample: Sample, fixed: Params) -> Named:
    """The power from the share of zeros, which is exp(-rate), or failing that the skewness."""
    m, zeros = Moments(sample), sample.mean(lambda x: 1.0 * (x == 0))
    power = 2 + 1 / (log(zeros) * m.variation) if zeros > 0.02 else m.shape[0] * m.mean / m.sd
    power = fixed.get("power", clip(power, 1.25, 1.85))
    return {"mu": m.mean, "phi": m.variation * m.mean ** (2 - power), "power": power}


def by_moments(m: Moments) -> Named:
    power = m.shape[0] * m.mean / m.sd
    power = where((power > 1) & (power < 2), power, math.nan)
    return {"mu": m.mean, "phi": m.variation * m.mean ** (2.0 - power), "power": power}


class TweedieSpace(Sheared):
    """phi has the data's unit to the power 2 - power, so that unit is taken out."""

    def __init__(self, domains: Mapping[str, Domain], points: Sample, truncated: bool) -> None:
        super().__init__(domains, "phi", "power")
        typical = points.mean()
        self._log_unit = log(typical) if 0 < typical < INF else 0.0

    def _straight(self, phi: float, power: float) -> float:
        return phi * exp((power - 2) * self._log_unit)

    def _curved(self, straight: float, power: float) -> float:
        return straight * exp((2 - power) * self._log_unit)

    def _slopes(self, params: Mapping[str, float]) -> tuple[float, float]:
        place = list(self.domains).index("power")
        return 1.0, -self._log_unit * self.stretches(params)[place]


RECIPES = {
    "Tweedie": Recipe(
        NON_NEGATIVE,
        by_moments=by_moments,
        start=start,
        space=TweedieSpace,
        domains={"mu": POSITIVE, "phi": POSITIVE, "power": POWERS},
        mean="mu",
    ),
}
