"""The law of the Kolmogorov-Smirnov distance of n values from their own continuous law."""

import math

import numpy as np

from distributions._core.checks import checked_count, require_level
from distributions.laws.beta import Beta
from distributions.special.stirling import saddle_factor

ALTERNATIVES = ("two-sided", "less", "greater")

_MOST_FOR_MATRIX = 4000  # past this, the series of Pelz and Good is right to 1e-8
_END_TERMS = 4096


def checked_alternative(alternative: str) -> str:
    """One of `ALTERNATIVES`. R's spelling "two.sided" is accepted."""
    name = "two-sided" if alternative == "two.sided" else alternative
    if name not in ALTERNATIVES:
        wanted = '"two-sided", "less" or "greater"'
        raise ValueError(f"alternative must be {wanted}, got {alternative!r}")
    return name


def ks_critical_value(n: int, level: float = 0.95, alternative: str = "two-sided") -> float:
    """The distance that the ecdf of n values keeps within, with probability `level`.

    It is the half-width of a simultaneous band around the cdf. For a law with atoms, or one
    fitted to the same data, the band is wider than it need be.

    >>> ks_critical_value(20)
    0.29407531
    """
    n = checked_count(n, "n")
    require_level(level)
    return distance_for(1.0 - level, n, checked_alternative(alternative) == "two-sided")


def distance_for(p: float, n: int, two_sided: bool) -> float:
    """The inverse of `finite_tail`."""
    from scipy.optimize import brentq

    most = min(1.0, math.sqrt((1.0 - math.log(p)) / (2 * n)))  # by Massart's (1990) inequality
    return brentq(
        lambda d: math.sqrt(finite_tail(d, n, two_sided)) - math.sqrt(p), 0, most, xtol=1e-13 * most
    )


def limiting_tail(z: float, two_sided: bool) -> float:
    """P(sqrt(n) D >= z) as n grows."""
    if not two_sided:
        return math.exp(-2 * z * z)
    if z > 1:
        return 2 * sum((-1) ** (k + 1) * math.exp(-2 * (k * z) ** 2) for k in range(1, 6))
    return 1.0 - _pelz_good(z, math.inf)


def finite_tail(d: float, n: int, two_sided: bool) -> float:
    """P(D >= d), by the regions of Simard and L'Ecuyer (2011)."""
    if d >= 1:
        return 0.0
    if n * d <= (0.5 if two_sided else 1e-17):
        return 1.0
    if not two_sided:
        return _one_sided(d, n)
    # Beside the chance of crossing one side, that of crossing both is about exp(-6 n d^2).
    if d >= 0.5 or n * d * d > (4.5 if n <= _MOST_FOR_MATRIX else 3.0):
        return min(1.0, 2 * _one_sided(d, n))
    return 1.0 - (_durbin(d, n) if n <= _MOST_FOR_MATRIX else _pelz_good(d * math.sqrt(n), n))


def _one_sided(d: float, n: int) -> float:
    """Birnbaum and Tingey's (1951) sum of positive terms. A long one's middle is integrated."""
    if n * d * d > 380:
        return 0.0
    last = math.ceil(n * (1.0 - d)) - 1
    if last < 4 * _END_TERMS:
        j, weights = np.arange(last + 1.0), np.ones(last + 1)
    else:
        j, weights = _long_sum_rule(last)
    p = np.minimum(d + j / n, 1.0)
    log_binomial = Beta(j + 1.0, n - j + 1.0).pdf(p, log=True) - math.log(n + 1)
    return min(1.0, float(np.exp(log_binomial + np.log(d / p)) @ weights))


def _long_sum_rule(last: int) -> tuple[np.ndarray, np.ndarray]:
    """Points and weights that sum, over 0 to `last`, a function that is rough only at its ends."""
    ends, end_weights = np.arange(_END_TERMS + 1.0), np.ones(_END_TERMS + 1)
    end_weights[-2:] = 23 / 24, 1 / 24  # Euler and Maclaurin's correction to the midpoint rule
    nodes, weights = np.polynomial.legendre.leggauss(12)
    edges = np.linspace(math.log((_END_TERMS - 0.5) / (last - _END_TERMS + 0.5)), 0.0, 121)
    half_width = 0.5 * (edges[1] - edges[0])
    share = 1.0 / (1.0 + np.exp(-(edges[:-1, None] + half_width * (nodes + 1.0))))
    j = np.append(ends, last * share)
    weights = np.append(end_weights, last * share * (1.0 - share) * half_width * weights)
    return np.append(j, last - j), np.append(weights, weights)


def _durbin(d: float, n: int) -> float:
    """P(D < d) from a power of Durbin's (1973) matrix, scaled to hold Poisson probabilities."""
    k = math.ceil(n * d)
    size, h = 2 * k - 1, k - n * d
    steps = np.arange(1, size + 1)
    poisson = np.cumprod(np.append(math.exp(-1), 1.0 / steps))
    poisson[poisson < 1e-30] = 0.0  # their products would be subnormal, and slow
    jump = steps[:, None] - steps + 1
    matrix = np.where(jump >= 0, poisson[jump.clip(0)], 0.0)
    matrix[:, 0] -= h**steps * poisson[1:]
    matrix[-1] -= (h**steps * poisson[1:])[::-1]
    matrix[-1, 0] += max(0.0, 2 * h - 1) ** size * poisson[size]
    row, power = np.eye(1, size, k - 1)[0], n
    while power > 8:
        if power % 2:
            row = row @ matrix
        matrix, power = matrix @ matrix, power // 2
        matrix[matrix < 1e-100] = 0.0
    for _ in range(power):
        row = row @ matrix
    return float(row[k - 1]) * n / saddle_factor(float(n))


def _pelz_good(z: float, n: float) -> float:
    """P(sqrt(n) D < z) to order n^(-3/2) (Pelz and Good 1976)."""
    if z < 0.04:
        return 0.0
    s, k = z * z, np.arange(1.0, 9.0)
    a, b = (math.pi * (k - 0.5)) ** 2, (math.pi * k) ** 2
    odd, even = np.exp(-a / (2 * s)), np.exp(-b / (2 * s))
    second = 6 * s**3 + 2 * s**2 + (2 * s**2 - 5 * s) * a + (1 - 2 * s) * a**2
    third = (5 - 30 * s) * a**3 + (212 * s**2 - 60 * s) * a**2 + (135 * s**2 - 96 * s**3) * a
    third -= 30 * s**3 + 90 * s**4
    terms = (
        odd.sum() / z,
        (a - s) @ odd / (6 * z**4),
        second @ odd / (72 * z**7) - b @ even / (36 * z**3),
        third @ odd / (6480 * z**10) + (3 * s * b - b**2) @ even / (216 * z**6),
    )
    return math.sqrt(2 * math.pi) * float(sum(t * n ** (-i / 2) for i, t in enumerate(terms)))
