"""Tables of the law of the number of tables, in logs, over ever wider windows of counts."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from distributions._core.limits import TooLargeError, require_memory
from distributions._numeric.elementary import INF, Real, clip, exp, log_product
from distributions._numeric.long_sums import long_sum
from distributions._numeric.regions import select
from distributions._numeric.running import running_sum, sums_from_right
from distributions._numeric.tails import SmallTail, Tails
from distributions.special.stirling_numbers import MOST_DISCOUNT, stirling_ratios

MOST_COUNTS = 10**8  # in one window
MOST_BY_RECURRENCE = 20_000

_UNDERFLOW = 900.0  # a window is cut only below exp(-this), so even its trusted ends underflow
_MARGIN = 60.0  # tails are trusted where the mass is this far, in logs, above that at a cut end


class _Window(NamedTuple):
    """Logs of the mass and of both tails at first, first + 1, ...; exact from `low` to `high`."""

    first: int
    log_mass: np.ndarray
    log_lower: np.ndarray
    log_upper: np.ndarray
    low: int
    high: int

    def place(self, k: Real) -> Any:
        return int(k) - self.first if np.ndim(k) == 0 else (k - self.first).astype(np.intp)


class CountWindows:
    """The law of the number of tables under one set of parameters, tabulated as it is needed."""

    def __init__(self, alpha: float, n: float, discount: float) -> None:
        self.alpha, self.n, self.discount = alpha, n, discount
        self._windows: dict[int, _Window] = {}

    @cached_property
    def _centre_and_reach(self) -> tuple[float, float]:
        return self.mean(), 50.0 * math.sqrt(max(self._rough_var()[0], 0.0)) + 400.0

    def _span(self, level: int) -> tuple[int, int]:
        """The counts around the mean. Each level reaches four times as far as the last."""
        mean, reach = self._centre_and_reach
        return int(max(mean - reach * 4**level, 1)), int(min(mean + reach * 4**level, self.n))

    def _window(self, level: int) -> _Window:
        if level not in self._windows:
            window = _tabulate(self.alpha, int(self.n), self.discount, *self._span(level))
            # A rare but long tail can outrun the variance, and then the normalisation is wrong.
            whole = _holds_everything(window, self.n)
            self._windows[level] = window if whole else self._window(level + 1)
        return self._windows[level]

    def _read(self, read: Callable[[_Window, Any], Any], k: Real, level: int = 0) -> Any:
        """Each k is answered by the narrowest window that is exact there, whatever came before."""

        def here(k: Real) -> Any:
            window = self._window(level)
            exact = (k >= window.low) & (k <= window.high)
            return select(exact, lambda k: read(window, window.place(k)), wider, k)

        def wider(k: Real) -> Any:
            return self._read(read, k, level + 1)

        # Wider windows come first, so that one past the limit is refused before any work.
        first, last = self._span(level)
        return select((k < first) | (k > last), wider, here, k)

    def drawn_in(self, k: Real, from_below: bool, from_above: bool) -> Real:
        """A count so far out that its mass and tail underflow gives way to the nearest such."""
        window = self._window(0)
        low = float(window.low) if from_below and window.low > 1 else -INF
        high = float(window.high) if from_above and window.high < self.n else INF
        return clip(k, low, high)

    def density(self, k: Real) -> Real:
        return exp(self.log_density(self.drawn_in(k, True, True)))

    def log_density(self, k: Real) -> Real:
        return self._read(lambda window, place: window.log_mass[place], k)

    def tails(self, k: Real) -> Tails:
        def smaller(window: _Window, place: Any) -> SmallTail:
            lower, upper = window.log_lower[place], window.log_upper[place]
            if type(place) is int:
                return SmallTail(bool(upper < lower), 1.0, float(min(lower, upper)))
            return SmallTail(upper < lower, 1.0, np.minimum(lower, upper))

        return self._read(smaller, k)

    def guess(self, p: Tails) -> Real:
        window = self._window(0)
        place = self._log_odds.searchsorted(p.log_odds)
        count = float(place + window.first) if np.ndim(place) == 0 else place + float(window.first)
        return clip(count, float(window.low), float(window.high))

    @cached_property
    def _log_odds(self) -> np.ndarray:
        return self._window(0).log_lower - self._window(0).log_upper

    @cached_property
    def _body(self) -> tuple[np.ndarray, np.ndarray]:
        """Every count whose mass does not underflow, and that mass."""
        window = self._window(0)
        return window.first + np.arange(float(window.log_mass.size)), np.exp(window.log_mass)

    def mean(self) -> Real:
        return expected_tables(self.alpha, self.n, self.discount)

    def _rough_var(self) -> tuple[float, float]:
        """The variance from two factorial moments, and the size of what cancels in it."""
        alpha, later, d = self.alpha, self.n - 1, self.discount
        if d == 0:
            terms = long_sum(lambda i: alpha / (alpha + (i + 1)) * (i + 1) / (alpha + i + 1), later)
            return terms, terms
        rate = (alpha + d) * (1.0 + d * _growth(d, lambda i: 1.0 / (alpha + (i + 1)), later))
        gain = rate * _growth(d, lambda i: 1.0 / (alpha + d + (i + 1)), later)
        loss = rate * _growth(-d * d, lambda i: (alpha + d + (i + 1)) ** -2.0, later) * rate
        return gain - loss, gain

    def var(self) -> Real:
        variance, size = self._rough_var()
        return variance if variance >= 1e-3 * size else self._central_moment(2)

    def _central_moment(self, order: int) -> float:
        counts, masses = self._body
        deviations = counts - counts[masses.argmax()]
        return masses @ (deviations - masses @ deviations) ** order

    def skewness(self) -> Real:
        return self._central_moment(3) / self._central_moment(2) ** 1.5

    def kurtosis(self) -> Real:
        return self._central_moment(4) / self._central_moment(2) ** 2 - 3.0

    def partial_mean(self, k: Real, upper: bool) -> Real:
        counts, masses = self._body
        terms = np.concatenate([[0.0], counts * masses, [0.0]])
        sums = sums_from_right(terms)[1:] if upper else running_sum(terms)
        return sums[counts.searchsorted(k, "right")]


@np.errstate(all="ignore")
def expected_tables(alpha: float, n: float, d: float) -> float:
    """The mean number of tables (Pitman 2006), in a form that holds at d = 0."""
    if alpha > 1e17 * n * n:
        return float(n)
    return min(1.0 + (alpha + d) * _growth(d, lambda i: 1.0 / (alpha + (i + 1)), n - 1), float(n))


def _growth(rate: float, term: Callable[[np.ndarray], np.ndarray], count: float) -> float:
    """(prod(1 + rate * term(i)) - 1) / rate, or its limit at a rate of 0."""
    if abs(rate) < 1e-30:
        return long_sum(term, count)
    return math.expm1(long_sum(lambda i: np.log1p(rate * term(i)), count)) / rate


def _holds_everything(window: _Window, n: float) -> bool:
    starts = window.first == 1 or window.log_mass[0] < -_UNDERFLOW
    return bool(starts and (window.high == n or window.log_mass[-1] < -_UNDERFLOW))


@np.errstate(all="ignore")
def _tabulate(alpha: float, n: int, d: float, first: int, last: int) -> _Window:
    """Multiply the ratios of neighbouring masses outward from the mode, and normalise."""
    _require_feasible(n, d, first, last)
    steps = log_product(alpha + d * np.arange(first, last), stirling_ratios(n, d, first, last))
    mode = int(np.append(0.0, steps.cumsum()).argmax())
    log_mass = np.concatenate([-sums_from_right(steps[:mode]), [0.0], running_sum(steps[mode:])])
    others = np.exp(log_mass)
    others[mode] = 0.0
    log_mass -= math.log1p(others.sum())
    log_lower = _log_running_sum(log_mass)
    log_upper = np.append(_log_running_sum(log_mass[:0:-1])[::-1], -INF)
    low = 1 if first == 1 else first + int(np.argmax(log_mass > log_mass[0] + _MARGIN))
    high = n if last == n else last - 1 - int(np.argmax(log_mass[::-1] > log_mass[-1] + _MARGIN))
    return _Window(first, log_mass, log_lower, log_upper, low, high)


def _log_running_sum(logs: np.ndarray) -> np.ndarray:
    """Summing in logs rounds at every step, so it serves only where the sums would underflow."""
    sums = np.log(running_sum(np.exp(logs)))
    tiny = np.count_nonzero(sums < -600)
    sums[:tiny] = np.logaddexp.accumulate(logs[:tiny])
    return sums


def _require_feasible(n: int, d: float, first: int, last: int) -> None:
    job = f"the law of the number of tables at n = {n} and discount {d!r}"
    most = MOST_BY_RECURRENCE if d > MOST_DISCOUNT else MOST_COUNTS
    needed = (n if d > MOST_DISCOUNT else last) - first + 1
    if needed > most:
        raise TooLargeError(f"{job} needs a table of {needed} counts here; the limit is {most}")
    require_memory(80 * needed, job)
