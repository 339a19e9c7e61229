"""Running sums whose error does not grow with their length."""

import numpy as np


def running_sum(terms: np.ndarray) -> np.ndarray:
    """`cumsum` along the last axis, with each addition's rounding error added back.

    The errors come from Knuth's two-sum (Ogita, Rump and Oishi 2005). Terms must be finite.
    """
    sums = terms.cumsum(-1)
    before, after = sums[..., :-1], sums[..., 1:]
    added = after - before
    errors = (before - (after - added)) + (terms[..., 1:] - added)
    after += errors.cumsum(-1)
    return sums


def sums_from_right(terms: np.ndarray) -> np.ndarray:
    """For each term, its sum with all those after it."""
    return running_sum(terms[..., ::-1])[..., ::-1]
