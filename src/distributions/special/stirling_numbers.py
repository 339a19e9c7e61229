"""Ratios of the generalised Stirling numbers that count partitions by their number of blocks.

S(n + 1, k) = (n - k d) S(n, k) + S(n, k - 1), with S(1, 1) = 1 (Pitman 2006). At
d = 0 they are the unsigned Stirling numbers of the first kind.

S(n, k) is a divided difference of the rising factorial, and so a contour integral:

    S(n, k) = 1 / (2 pi i) * integral of F(x) dx,
    F(x) = (x + 1 - d) (x + 2 - d) ... (x + n - 1 - d) / (x (x + d) ... (x + (k - 1) d)).

On a hyperbola through F's saddle point the trapezoid rule converges geometrically (Weideman and
Trefethen 2007), and a run of neighbouring k can share one contour.
"""

import math

import numpy as np

from distributions._numeric.long_sums import sum_rule

SHORT = 1000  # up to this n, F does not die away along the hyperbola for every k
NEAR_TOP = 200  # nor does it for k within this of n
MOST_DISCOUNT = 0.9999  # the integral cancels by a factor of 1 / (1 - d)

_NEGLIGIBLE = 45.0
_LONGEST_RUN = 2000
_NODES_AT_ONCE = 24
_BEND = math.sqrt(0.5) / (1.0 - math.sqrt(0.5))  # gives the hyperbola asymptotes at 135 degrees


@np.errstate(all="ignore")
def stirling_ratios(n: int, d: float, first: int, last: int) -> np.ndarray:
    """S(n, k + 1) / S(n, k) for first <= k < last, where 1 <= first and last <= n."""
    by_contour = 0 if n <= SHORT or d > MOST_DISCOUNT else min(last, n - NEAR_TOP)
    ratios, k = np.empty(last - first), first
    while k < by_contour:
        run = _run_from(k, n, d, by_contour - k)
        ratios[k - first : k - first + run.size] = run
        k += run.size
    if k < last:
        ratios[k - first :] = _from_top(n, d, n - k)[::-1][: last - k]
    return ratios


def _from_top(n: int, d: float, count: int) -> np.ndarray:
    """The ratios at k = n - 1, ..., n - count, in count^2 steps whatever n is.

    S(n, n - j) is split by b, the number of blocks with two members or more. Those hold j + b
    members, and the last of them either joins a block or makes a pair.
    """
    ratios, log_shares = np.empty(count), np.zeros(1)
    for j in range(1, count + 1):
        b = np.arange(1.0, min(j, n - j) + 1)
        members = j + b
        common = (n - members + 1.0) / members
        before = np.append(log_shares, -np.inf)[: b.size + 1]
        joins = before[1:] + np.log(common * (j - 1.0 + b * (1.0 - d)))
        pairs = before[:-1] + np.log(common * (n - members + 2.0) * (1.0 - d))
        terms = np.logaddexp(joins, pairs)
        top = terms.max()
        total = np.exp(terms - top).sum()
        ratios[j - 1] = math.exp(-top) / total
        log_shares = np.append(-np.inf, (terms - top) - math.log(total))
    return ratios


def _run_from(k: int, n: int, d: float, most: int) -> np.ndarray:
    """The ratios from k on, for as long as one contour passes near all their saddle points."""
    spread = _saddle(k, n, d)[1]
    length = int(min(3.5 * spread + 1, 0.4 * min(k, n - k) + 1, _LONGEST_RUN, most))
    saddle, spread = _saddle(k + 0.5 * length, n, d)
    # From the run's end back to its start, F gains a factor of 1 + shift * nearness each step.
    nearness = 1.0 / (saddle + d * np.arange(k + length - 1, k - 1, -1))[:, None]
    step = min(0.07, 0.55 * (saddle + d * k) / (saddle * spread * _BEND))
    shift, logs = np.empty(0, complex), np.empty(0, complex)
    while True:
        v = step * np.arange(shift.size + _NODES_AT_ONCE)
        more = saddle * _BEND * (1j * np.sinh(v) - 2.0 * np.sinh(0.5 * v) ** 2)[shift.size :]
        shift = np.append(shift, more)
        logs = np.append(logs, _log_integrand(more, saddle, k + length, n, d))
        gain = length * np.log(abs(1.0 + shift * nearness[length // 2]))
        sizes = logs.real + np.maximum(gain, 0.0) + v
        if sizes.min() < -_NEGLIGIBLE or v[-1] > 15:
            break
    kept = np.argmax(sizes <= max(-_NEGLIGIBLE, sizes.min()))
    terms = (np.exp(logs) * (1j * np.cosh(v) - np.sinh(v)))[:kept]
    terms[0] *= 0.5
    factors = nearness * shift[:kept]
    factors += 1.0
    integrals = np.append(terms.sum().imag, (factors.cumprod(0, out=factors) @ terms).imag)
    return (integrals[:-1] / integrals[1:] * nearness[:, 0])[::-1]


def _saddle(k: float, n: int, d: float) -> tuple[float, float]:
    """Roughly, F's saddle point, and the standard deviation in k of the integral through it."""
    low, high = 1e-6, float(n) ** 2
    while abs(miss := _count_at(x := math.sqrt(low * high), n, d) - k) > 0.01 and low < x < high:
        low, high = (low, x) if miss > 0 else (x, high)
    slope = (_count_at(1.005 * x, n, d) - _count_at(0.995 * x, n, d)) / (0.01 * x)
    return x, math.sqrt((x + k * d) * slope)


def _count_at(x: float, n: int, d: float) -> float:
    """The k whose saddle is x, with all but the first term of each sum in F'/F as an integral."""
    excess = math.log1p((n - 2.0) / (x + 1.5 - d)) - (1.0 - d) / (x * (x + 1.0 - d))
    return 1.0 + (x + 0.5 * d) * (math.expm1(d * excess) / d if d > 1e-20 else excess)


def _log_integrand(shift: np.ndarray, saddle: float, k: int, n: int, d: float) -> np.ndarray:
    """log(F(saddle + shift) / F(saddle)). Each pole is paired with a zero, lest they cancel."""
    i, weights = sum_rule(k, saddle)
    gap = (1.0 - d) * (i + 1.0)
    pole = saddle + d * i
    paired = _log1p(shift[:, None] / (pole + gap + shift[:, None]) * (gap / pole), weights)
    first_free = saddle + k + 1.0 - d
    i, weights = sum_rule(n - 1 - k, first_free)
    return _log1p(shift[:, None] / (first_free + i), weights) - paired


def _log1p(z: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Weighted sums of log(1 + z) along rows. numpy's complex log1p rounds 1 + z first."""
    a, b = z.real, z.imag
    return 0.5 * np.log1p(a * (2.0 + a) + b * b) @ weights + 1j * (np.arctan2(b, 1.0 + a) @ weights)
