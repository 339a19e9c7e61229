"""The empirical distribution function."""

import numpy as np
from numpy.typing import ArrayLike

from distributions._numeric.elementary import Real
from distributions.empirical.sample import as_weighted_sample
from distributions.laws.discrete import Discrete, merged


class Ecdf(Discrete):
    """What `ecdf` returns: a `Discrete` law that gives its cdf when called.

    >>> Ecdf([1, 2], [0.25, 0.75])(1)
    0.25
    """

    def __call__(self, q: ArrayLike) -> Real:
        return self.cdf(q)


def ecdf(x: ArrayLike, *, weights: ArrayLike | None = None, na_rm: bool = False) -> Ecdf:
    """The law that gives each observation an equal share, or one in proportion to its weight.

    Its `ppf` is the type 1 quantile, its `var` divides by n, and its `rvs` resamples the data.

    >>> observed = ecdf([1, 2, 3, 5, 20])
    >>> observed(3), observed.ppf(0.8), observed.mean()
    (0.6, 5.0, 6.2000000)
    """
    values, weights = as_weighted_sample(x, weights, na_rm=na_rm)
    if weights is None:
        atoms, counts = np.unique(values, return_counts=True)
        return Ecdf._of(atoms, counts.astype(float))
    scaled = np.ldexp(weights, -np.frexp(weights.max())[1])  # exact, and their sum stays finite
    return Ecdf._of(*merged(values.copy(), scaled))
