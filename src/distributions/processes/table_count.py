"""The number of tables in a Chinese restaurant process."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from numpy.typing import ArrayLike

from distributions._core.count import CountLaw
from distributions._core.domains import REAL, Domain
from distributions._numeric.elementary import INF, Real
from distributions._numeric.tails import Tails
from distributions.processes.count_windows import CountWindows
from distributions.processes.pitman_yor import ALPHA_RULE, DISCOUNT, one_set_at_a_time


class TableCount(CountLaw):
    """The law of the number of tables that n customers occupy: `CRP(...).marginal()`.

    With d the discount, the mass at k is S(n, k) (alpha + d) ... (alpha + (k - 1) d) over
    (alpha + 1) ... (alpha + n - 1), where S is a generalised Stirling number.

    >>> TableCount(alpha=5, n=[100, 1995]).mean().round(4)
    array([15.7154, 30.4727])
    """

    domains = {"alpha": REAL, "n": Domain(1, 1e12, "[]", whole=True), "discount": DISCOUNT}
    constraints = (ALPHA_RULE,)
    _shortcuts_from = INF  # the kernels read a table already

    def __init__(self, alpha: ArrayLike, n: ArrayLike, discount: ArrayLike = 0.0) -> None:
        super().__init__(alpha=alpha, n=n, discount=discount)

    @cached_property
    def _windows(self) -> dict[tuple[float, ...], CountWindows]:
        return {}

    def _ask(self, method: Callable[..., Any], *args: Any) -> Any:
        """A method of each element's own windows. The last three arguments are the parameters."""

        def kernel(*args: Any) -> Any:
            windows = self._windows.setdefault(args[-3:], CountWindows(*args[-3:]))
            return method(windows, *args[:-3])

        return one_set_at_a_time(kernel, args[:-3], *args[-3:])

    def cdf(self, q: ArrayLike, *, lower_tail: bool = True, log_p: bool = False) -> Real:
        """P(X <= q), or P(X > q) without `lower_tail`; its log with `log_p`."""
        # Only the log of a tail that underflows needs a table that reaches out to q.
        sides = not (log_p and lower_tail), not (log_p and not lower_tail)
        near = self._map(
            lambda q, *args: self._ask(CountWindows.drawn_in, q, *sides, *args), q, "q"
        )
        return super().cdf(near, lower_tail=lower_tail, log_p=log_p)

    def _support(self, alpha: Real, n: Real, discount: Real) -> tuple[Real, Real]:
        return 1.0, n

    def _density(self, k: Real, *args: Real) -> Real:
        return self._ask(CountWindows.density, k, *args)

    def _log_density(self, k: Real, *args: Real) -> Real:
        return self._ask(CountWindows.log_density, k, *args)

    def _tails(self, k: Real, *args: Real) -> Tails:
        return self._ask(CountWindows.tails, k, *args)

    def _guess(self, p: Tails, *args: Real) -> Real:
        return self._ask(CountWindows.guess, p, *args)

    def _mean(self, *args: Real) -> Real:
        return self._ask(CountWindows.mean, *args)

    def _var(self, *args: Real) -> Real:
        return self._ask(CountWindows.var, *args)

    def _skewness(self, *args: Real) -> Real:
        return self._ask(CountWindows.skewness, *args)

    def _kurtosis(self, *args: Real) -> Real:
        return self._ask(CountWindows.kurtosis, *args)

    def _partial_mean(self, k: Real, upper: bool, *args: Real) -> Real:
        return self._ask(CountWindows.partial_mean, k, upper, *args)
