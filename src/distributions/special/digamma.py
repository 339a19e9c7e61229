"""The first two derivatives of log Gamma, for a > 0.

Both come from the asymptotic series (DLMF 5.11.2 and 5.15.8) after the recurrence (5.5.2) has
carried the argument past 10. Estimators need what is left when the leading term is taken away,
so that remainder is what is summed.
"""

import math

from distributions._numeric.elementary import Real, exp, largest, log, log1p, where
from distributions._numeric.series import Polynomial
from distributions.special.coefficients import STIRLING_SERIES

EULER = 0.5772156649015329

_SHIFT = 10.0
_STEPS = tuple(map(float, range(10)))
_FIRST_SERIES = Polynomial([(2 * k + 1) * c for k, c in enumerate(STIRLING_SERIES[:8])])
_SECOND_SERIES = Polynomial(
    [(2 * k + 1) * (2 * k + 2) * c for k, c in enumerate(STIRLING_SERIES[:8])]
)


def digamma_remainders(a: Real) -> tuple[Real, Real]:
    """log(a) - digamma(a) and trigamma(a) - 1 / a: about 1 / 2a and 1 / 2a^2 when a is large."""
    first = second = 0.0
    shortfall = largest(_SHIFT - a)
    if shortfall > 0:
        steps = _STEPS[: math.ceil(min(shortfall, _SHIFT))]
        for k in steps:
            inverse = 1.0 / (a + k)
            first += inverse
            second += inverse * inverse
        ratio, a = len(steps) / a, a + len(steps)
        first, second = first - log1p(ratio), second - ratio / a
    inverse = 1.0 / a
    square = inverse * inverse
    return (
        first + 0.5 * inverse + square * _FIRST_SERIES(square),
        second + square * (0.5 + inverse * _SECOND_SERIES(square)),
    )


def digamma(a: Real) -> Real:
    """The derivative of log Gamma(a). Near its zero at 1.46, the error is absolute."""
    return log(a) - digamma_remainders(a)[0]


def trigamma(a: Real) -> Real:
    """The second derivative of log Gamma(a)."""
    return 1.0 / a + digamma_remainders(a)[1]


def inverse_digamma(y: Real) -> Real:
    """The a whose digamma is y, by Newton's method from the start of Minka (2000, appendix C)."""
    a = where(y >= -2.22, exp(y) + 0.5, -1.0 / (y + EULER + (y >= -2.22) * 1e3))
    for _ in range(6):
        first, second = digamma_remainders(a)
        a = a - (log(a) - first - y) / (1.0 / a + second)
    return a


def digamma_steps(a: Real, step: Real) -> tuple[Real, Real]:
    """digamma(a + step) - digamma(a), and the same for trigamma, without their cancellation."""
    (first, second), (next_first, next_second) = digamma_remainders(a), digamma_remainders(a + step)
    return log1p(step / a) + (first - next_first), (next_second - second) - step / a / (a + step)
