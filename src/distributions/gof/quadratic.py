"""The laws of the Cramer-von Mises and Anderson-Darling statistics under a continuous law.

Below `LEAST_TABULATED` values the tail comes from the exact Laplace transform. From there on it
is the limiting tail at a shifted point. tools/derive_null_laws.py fits that shift to the exact
laws, as a polynomial in functions of x and x / n, so that it holds in the far tail too.
"""

import math
from functools import cached_property

import numpy as np
from numpy.polynomial import chebyshev

from distributions.gof import order_sums, quadratic_shifts
from distributions.gof.order_sums import Effort

LEAST_TABULATED = 10


class QuadraticLaw:
    """A statistic that tends to the sum of Z_k^2 / root(k), for independent normal Z_k."""

    negligible: float  # the limiting law has under 1e-17 of its mass below this
    shifts: list[list[float]]

    def tail(self, x: float, n: int) -> float:
        """P(statistic >= x) for n values."""
        least, most = self.support(n)
        if not least < x < most:
            return float(x <= least)
        if n == 1:
            return self._tail_of_one(x)
        if n < LEAST_TABULATED:
            return min(1.0, self.exact_tail(x, n, Effort()))
        base, scale, v, w = self.shift_terms(x, n)
        return self.limiting_tail(base + scale * float(chebyshev.chebval2d(v, w, self.shifts)))

    def limiting_tail(self, x: float) -> float:
        """The tail as n grows, by Smirnov's (1937) integrals between alternate roots."""
        if x <= self.negligible:
            return 1.0
        rates, weights = self._smirnov_rule
        return min(1.0, math.exp(-rates[0] * x) * float(np.exp((rates[0] - rates) * x) @ weights))

    @cached_property
    def _smirnov_rule(self) -> tuple[np.ndarray, np.ndarray]:
        nodes, k = 160, np.arange(28)[:, None]
        angle = (np.arange(nodes) + 0.5) * math.pi / nodes
        offset = np.sin(0.5 * angle) ** 2  # this absorbs the singularity at each root
        root, slope, divisor = self._spectrum(2 * k + 1 + offset)
        determinant = np.sin(math.pi * np.minimum(offset, offset[::-1])) / divisor
        weights = (-1.0) ** k * np.sin(angle) / (2 * nodes) * slope / (root * np.sqrt(determinant))
        return 0.5 * root.ravel(), weights.ravel()

    def _spectrum(self, k: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """root(k) at real k, its slope, and sin(pi k) over the Fredholm determinant there."""
        raise NotImplementedError

    def support(self, n: int) -> tuple[float, float]:
        raise NotImplementedError

    def _tail_of_one(self, x: float) -> float:
        raise NotImplementedError

    def exact_tail(self, x: float, n: int, effort: Effort) -> float:
        """The tail by inversion, at a cost that grows with n."""
        raise NotImplementedError

    def shift_terms(self, x: float, n: int) -> tuple[float, float, float, float]:
        """(base, scale, v, w): the shifted point is base + scale * polynomial(v, w)."""
        raise NotImplementedError


class CramerVonMises(QuadraticLaw):
    """W^2 = 1 / (12 n) + the sum of (U_(i) - r_i)^2, where r_i = (i - 1/2) / n."""

    negligible = 0.003
    shifts = quadratic_shifts.CRAMER_VON_MISES

    def _spectrum(self, k: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return (math.pi * k) ** 2, 2 * math.pi**2 * k, math.pi * k

    def support(self, n: int) -> tuple[float, float]:
        return 1 / (12 * n), n / 3

    def _tail_of_one(self, x: float) -> float:
        return 1.0 - 2.0 * math.sqrt(x - 1 / 12)

    @staticmethod
    def term(r: float, t: np.ndarray) -> np.ndarray:
        return (1.0 / (1.0 + np.exp(-t)) - r) ** 2

    def exact_tail(self, x: float, n: int, effort: Effort) -> float:
        least, most = self.support(n)
        if x < 0.5 * most:
            tilt = math.pi**2 / 2 + 7 * x / n  # about the slope of -log(tail); so is n / gap below
            return order_sums.tail(self.term, n, x - least, True, tilt, 30.0, effort)

        def shortfall(r: float, t: np.ndarray) -> np.ndarray:
            return (most - least) / n - self.term(r, t)

        gap = max(most - x, min(0.1, 0.01 * n))  # any nearer the end, the integrands overflow
        p = order_sums.tail(shortfall, n, gap, False, -n / gap, 30.0, effort)
        if most - x >= gap:
            return p
        # All the values crowd at one end, where the tail is nearly the volume of two simplices.
        volume = 2.0 / math.prod(n - j * j / n for j in range(n))
        return volume * (most - x) ** n * (p / (volume * gap**n)) ** ((most - x) / gap)

    def shift_terms(self, x: float, n: int) -> tuple[float, float, float, float]:
        share, widened = min(3 * x / n, 1 - 1e-16), x + 0.2
        base = x - 2 * n / math.pi**2 * (math.log1p(-share) + share)
        return base, widened**2 / n, 1 - 0.4 / widened, 6 * widened / (n + 0.6) - 1


class AndersonDarling(QuadraticLaw):
    """A^2 = -n - 2 times the sum of r_i log U_(i) + (1 - r_i) log(1 - U_(i))."""

    negligible = 0.028
    shifts = quadratic_shifts.ANDERSON_DARLING

    def _spectrum(self, k: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return k * (k + 1), 2 * k + 1, math.pi * k * (k + 1)

    def support(self, n: int) -> tuple[float, float]:
        if n > 1000:  # the least value is then `negligible`
            return 0.0, math.inf
        r = (np.arange(n) + 0.5) / n
        return float(-4 * r @ np.log(r)) - n, math.inf

    def _tail_of_one(self, x: float) -> float:
        product = 4 * math.exp(-1 - x)
        return product / (1.0 + math.sqrt(max(0.0, 1.0 - product)))

    @staticmethod
    def term(r: float, t: np.ndarray) -> np.ndarray:
        entropy = -r * math.log(r) - (1 - r) * math.log1p(-r)
        return 2 * (np.logaddexp(0.0, t) - r * t - entropy)

    def exact_tail(self, x: float, n: int, effort: Effort) -> float:
        if x > 14 * n:  # the transform's first pole is all that is left
            return 2 * math.exp(n * math.log(n) - n - math.lgamma(n + 1) - x)
        excess, reach = x - self.support(n)[0], 25.0 + 3 * x / n
        return order_sums.tail(self.term, n, excess, True, 1.0, reach, effort)

    def shift_terms(self, x: float, n: int) -> tuple[float, float, float, float]:
        widened = x + 1.0
        share = widened / (widened + 2 * n)
        return x - 0.5 * math.log1p(2 * x / (3 * n)), share, 1 - 2 / widened, 2 * share - 1


CRAMER_VON_MISES, ANDERSON_DARLING = CramerVonMises(), AndersonDarling()
