"""The Dirichlet process."""

import math
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.checks import (
    checked_number,
    checked_vector,
    require_inside,
    require_unit_sum,
)
from distributions._core.domains import POSITIVE, REAL, Domain, ParameterError
from distributions._core.inputs import Size, as_real, as_shape, is_masked
from distributions._core.law import Law
from distributions._core.streams import Seed, generator
from distributions._numeric.elementary import INF, Real, clip
from distributions.laws.beta import Beta
from distributions.laws.discrete import Discrete
from distributions.laws.gamma import Gamma
from distributions.processes.band import MOST_LEVEL, half_width
from distributions.processes.base import PlainProcess, as_asked, sum_of_logs
from distributions.processes.measures import draw_measures
from distributions.processes.pitman_yor import OPEN_UNIT
from distributions.processes.predictive import Predictive, updated

EXTENDED_LINE = Domain(-INF, INF, "[]")


class DirichletProcess(PlainProcess):
    """A random law whose mean is `base`, and which lies the nearer to it the larger `alpha` is.

    The masses that it gives to the cells of a partition are Dirichlet, with parameters alpha
    times the base's masses. `cdf`, `ppf`, `mean` and `var` are those of its cdf's value `at`.

    >>> from distributions import Normal
    >>> DirichletProcess(alpha=4, base=Normal()).var(at=0)
    0.05000000
    """

    def __init__(self, alpha: float, base: Law) -> None:
        alpha = checked_number(alpha, "DirichletProcess: alpha", POSITIVE)
        if not isinstance(base, Law):
            wanted = "base must be a law, such as Normal(0, 1)"
            raise TypeError(f"DirichletProcess: {wanted}, got {base!r:.80}")
        if base.batch_shape:
            shape = base.batch_shape
            raise ParameterError(f"DirichletProcess: base must be one law, not {shape} of them")
        super().__init__(alpha=alpha, base=base)

    def rvs(self, size: Size = None, *, rng: Seed = None, tolerance: float = 1e-12) -> Any:
        """A `Discrete` law, or with `size` a list of them (nested lists, for a shape).

        Sticks are broken until under `tolerance` is left, and one last atom takes that rest.

        >>> from distributions import Normal
        >>> float(DirichletProcess(100, Normal()).rvs(rng=1).probs.sum())
        1.0000000000
        """
        shape = as_shape(size)
        tolerance = checked_number(tolerance, "DirichletProcess: tolerance", OPEN_UNIT)
        laws = draw_measures(generator(rng), math.prod(shape), self.alpha, self.base, tolerance)
        return np.fromiter(laws, object, len(laws)).reshape(shape).tolist()

    def pdf(self, masses: ArrayLike, *, at: ArrayLike, log: bool = False) -> Real:
        """The Dirichlet density of the masses of (-inf, at[0]], (at[0], at[1]], ..., (at[-1], inf).

        A cell to which the base gives no mass must have none, and drops out.

        >>> from distributions import Uniform
        >>> DirichletProcess(3, Uniform(0, 3)).pdf([0.2, 0.3, 0.5], at=[1, 2])
        2.00000000
        """
        cuts = checked_vector(at, "DirichletProcess: the cuts in at", EXTENDED_LINE).astype(float)
        if not (cuts[1:] > cuts[:-1]).all():
            raise ValueError("DirichletProcess: the cuts in at must be strictly increasing")
        given = np.atleast_1d(as_real(masses, "DirichletProcess: masses"))
        if given.shape[-1] != cuts.size + 1:
            wanted = f"masses must number len(at) + 1 = {cuts.size + 1}"
            raise ValueError(f"DirichletProcess: {wanted}, got shape {given.shape}")
        require_inside(given, "DirichletProcess: masses", Domain(0, 1 + 1e-9, "[]"))
        require_unit_sum(given, "DirichletProcess: masses")
        shapes = self.alpha * _cell_masses(self.base, cuts)
        held, total = shapes > 0, float(shapes.sum())
        # Independent gammas, given that they sum to 1: their saddle-point forms do not cancel.
        factors = Gamma(shapes[held], total).pdf(given[..., held], log=True)
        logs = sum_of_logs(factors) - Gamma(total, total).pdf(1.0, log=True)
        return as_asked(np.where(given[..., ~held].any(-1), -INF, logs), log)

    def marginal(self, at: ArrayLike) -> Beta:
        """The law of the random cdf at each point: Beta(alpha H, alpha (1 - H)), for H the base's.

        >>> from distributions import Uniform
        >>> DirichletProcess(4, Uniform()).marginal(at=0.25)
        Beta(shape1=1.0, shape2=3.0)
        """
        points = _checked_points(at)
        return Beta(self.alpha * self.base.cdf(points), self.alpha * self.base.sf(points))

    def condition(self, data: ArrayLike, *, na_rm: bool = False) -> Self:
        """The posterior after observing `data` from the random law. `na_rm` drops NaN.

        >>> from distributions import Normal
        >>> DirichletProcess(2, Normal()).condition([0.5, 1.5]).mean(at=0)
        0.25000000
        """
        values = np.atleast_1d(as_real(data, "DirichletProcess: data"))
        if is_masked(data) and values.ndim == 1:
            values = values[~np.ma.getmaskarray(data)]  # type: ignore[arg-type]
        if missing := np.count_nonzero(np.isnan(values)):
            if not na_rm:
                raise ValueError(
                    f"DirichletProcess: data hold {missing} NaN; na_rm=True drops them"
                )
            values = values[~np.isnan(values)] if values.ndim == 1 else values
        values = checked_vector(values, "DirichletProcess: data", REAL).astype(float)
        if not values.size:
            return self
        return type(self)(self.alpha + values.size, updated(self.alpha, self.base, values))

    def predictive(self) -> Law:
        """The law of the next observation. It is the base, which `condition` updates.

        >>> from distributions import Normal
        >>> DirichletProcess(1, Normal()).condition([2, 2, 5]).predictive().mass(2)
        0.5
        """
        return self.base

    def band(self, level: float = 0.95, *, at: ArrayLike) -> tuple[Real, Real]:
        """(lower, upper) at these points, of a band that holds the whole cdf with chance `level`.

        It is the mean cdf plus and minus a constant, cut to [0, 1], and does not depend on which
        points are asked for. The constant is simulated from a fixed seed.

        >>> from distributions import Normal
        >>> DirichletProcess(1000, Normal()).band(0.95, at=0)
        (0.457, 0.543)
        """
        level = checked_number(level, "DirichletProcess: level", Domain(0, MOST_LEVEL, "(]"))
        points = _checked_points(at)
        if level not in self._half_widths:
            self._half_widths[level] = half_width(self.alpha, self.base, level)
        # Outside the base's support the random cdf is 0 or 1 for certain.
        low, high = self.base.support()
        centre = self.base.cdf(points)
        reach = self._half_widths[level] * (((points > low) | (centre > 0)) & (points < high))
        return clip(centre - reach, 0.0, 1.0), clip(centre + reach, 0.0, 1.0)

    @cached_property
    def _half_widths(self) -> dict[float, float]:
        return {}


def _checked_points(at: ArrayLike) -> Real:
    points = as_real(at, "DirichletProcess: at")
    require_inside(np.asarray(points), "DirichletProcess: the points in at", EXTENDED_LINE)
    return points


def _cell_masses(law: Law, cuts: np.ndarray) -> np.ndarray:
    """The mass between the cuts, with no small cell lost beside large ones."""
    if isinstance(law, Predictive):
        return law._mixed(_cell_masses(law._base, cuts), _cell_masses(law._data, cuts))
    if isinstance(law, Discrete):
        return np.bincount(cuts.searchsorted(law.values), law.probs, cuts.size + 1)
    edges = np.concatenate([[-INF], cuts, [INF]])
    below, above = law.cdf(edges), law.sf(edges)
    return np.maximum(np.where(below[1:] < above[:-1], np.diff(below), -np.diff(above)), 0.0)
