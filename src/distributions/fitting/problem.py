"""A function of named parameters, to be maximised."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from distributions._numeric.elementary import INF
from distributions.fitting.newton import Surface
from distributions.fitting.space import Space

type Params = Mapping[str, float]


class Problem(NamedTuple):
    """A log-likelihood, or a function on the same scale, and where its parameters may go."""

    function: Callable[[Params], float]  # anything but a finite value counts as impossible
    space: Space
    size: float  # the number of observations
    edges: tuple[str, ...] = ()  # parameters whose closed end is set by the data
    is_smooth: bool = False  # known to have no kinks

    def at(self, params: Params) -> float:
        value = self.function(params)
        return value if value < INF else -INF

    def holding(self, **held: float) -> Problem:
        """The problem in the other parameters."""
        function = self.function
        return self._replace(
            function=lambda params: function({**params, **held}), space=self.space.without(*held)
        )

    def surface(self, root: np.ndarray | None = None) -> Surface:
        space = self.space
        return Surface(lambda u: self.at(space.params(u)), self.size, space.logarithmic(), root)
