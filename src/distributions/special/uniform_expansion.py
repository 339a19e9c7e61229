"""Temme's uniform expansion (DLMF 8.12, 8.18), for the incomplete gamma and beta alike.

In the variable w = +-sqrt(2 deviance) either density is the normal's times a power series.
Integrating that by parts gives the normal tail plus a polynomial, at a cost that does not
grow with the shapes.
"""

import numpy as np

from distributions._numeric.elementary import Mask, Real, clip, largest, log, maximum, sqrt, where
from distributions._numeric.series import Polynomial, horner, powers
from distributions._numeric.tails import SmallTail
from distributions.special.coefficients import UNIFORM_EXPANSION
from distributions.special.normal import scaled_normal_tail
from distributions.special.stirling import SQRT_2PI

# Within these limits the terms kept give full precision; past them continued fractions are short.
LEAST_SHAPE = 20.0
MOST_DEVIANCE = 6.0

_TERMS = len(UNIFORM_EXPANSION)
_ORDERS = np.arange(_TERMS // 2 + 1)
_TAYLOR = np.array([row + (0.0,) * (_ORDERS.size - len(row)) for row in UNIFORM_EXPANSION])


def uniform_tails(is_upper: Mask, deviance: Real, variance: Real, skew: Real) -> SmallTail:
    """The tail beyond a point at this deviance, above the peak or below it.

    For beta shapes a and b, variance = 1/a + 1/b and skew = (b - a) / (a + b). The gamma is
    the limit of infinite b.
    """
    # Each term is smaller than the last by about the root of the variance.
    terms = int(clip(2.5 - 60.0 / log(min(largest(variance), 0.1)), 6.0, float(_TERMS)))
    if type(skew) is np.ndarray:
        columns = terms // 2 + 1
        series = list(_TAYLOR[:terms, :columns] @ powers(skew * skew, columns))
    else:
        series = _TAYLOR[:terms].dot((skew * skew) ** _ORDERS).tolist()
    for k in range(terms - 3, 0, -1):
        series[k] += (k + 1.0) * variance * series[k + 2]
    w = sqrt(2.0 * maximum(deviance, 0.0))
    spread = sqrt(variance)
    signed = where(is_upper, spread, -spread)
    z = signed * w
    if type(variance) is float and type(skew) is float:
        series[1::2] = [skew * term for term in series[1::2]]
        correction = Polynomial(series[1:])(z)
    else:
        square = z * z
        correction = skew * horner(series[1::2][::-1], square)
        correction += z * horner(series[2::2][::-1], square)
    total = SQRT_2PI * (1.0 + variance * series[2])
    return SmallTail(is_upper, scaled_normal_tail(w) + signed * correction / total, -deviance)
