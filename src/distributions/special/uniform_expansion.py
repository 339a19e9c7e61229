"""Temme's uniform expansion (DLMF 8.12, 8.18), for the incomplete gamma and beta alike.

In the variable w = +-sqrt(2 deviance) either density is the normal's times a power series.
Integrating that by parts gives the normal tail plus a polynomial, at a cost that does not
grow with the shapes.
"""

import numpy as np

from distributions._numeric.elementary import Mask, Real, maximum, sqrt, where
from distributions._numeric.series import Polynomial, horner, powers
from distributions._numeric.tails import SmallTail
from distributions.special.coefficients import UNIFORM_EXPANSION
from distributions.special.normal import scaled_normal_tail
from distributions.special.stirling import SQRT_2PI

# Within these limits the terms kept give full precision; past them continued fractions are short.
LEAST_SHAPE = 20.0
MOST_DEVIANCE = 6.0

_TERMS = len(UNIFORM_EXPANSION)
_ORDERS = np.arange(_TERMS)
_TAYLOR = np.zeros((_TERMS, _TERMS))
for _order, _row in enumerate(UNIFORM_EXPANSION):
    _TAYLOR[_order, _order % 2 : _order + 1 : 2] = _row


def uniform_tails(is_upper: Mask, deviance: Real, variance: Real, skew: Real) -> SmallTail:
    """The tail beyond a point at this deviance, above the peak or below it.

    For beta shapes a and b, variance = 1/a + 1/b and skew = (b - a) / (a + b). The gamma is
    the limit of infinite b.
    """
    if type(skew) is np.ndarray:
        taylor = list(_TAYLOR @ powers(skew, _TERMS))
    else:
        taylor = _TAYLOR.dot(skew**_ORDERS).tolist()
    descending = [taylor[-1], taylor[-2]]
    for k in range(_TERMS - 3, 0, -1):
        descending.append(taylor[k] + (k + 1.0) * variance * descending[-2])
    w = sqrt(2.0 * maximum(deviance, 0.0))
    spread = sqrt(variance)
    signed = where(is_upper, spread, -spread)
    if type(variance) is float and type(w) is np.ndarray:
        series = Polynomial(descending[::-1])(signed * w)
    else:
        series = horner(descending, signed * w)
    total = SQRT_2PI * (1.0 + variance * descending[-2])
    return SmallTail(is_upper, scaled_normal_tail(w) + signed * series / total, -deviance)
