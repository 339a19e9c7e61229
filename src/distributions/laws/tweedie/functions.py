"""R's four functions for the Tweedie laws."""

from numpy.typing import ArrayLike

from distributions._core.inputs import Size
from distributions._core.lenient import lenient
from distributions._core.streams import Seed
from distributions._numeric.elementary import Real
from distributions.laws.tweedie.law import Tweedie


def dtweedie(
    x: ArrayLike, mu: ArrayLike, phi: ArrayLike, power: ArrayLike, *, log: bool = False
) -> Real:
    """The density of `Tweedie`, or the mass where x is an atom.

    >>> dtweedie(1, mu=3, phi=1.5, power=1.6)
    0.18684248
    """
    return lenient(Tweedie, mu, phi, power).pdf(x, log=log)


def ptweedie(
    q: ArrayLike,
    mu: ArrayLike,
    phi: ArrayLike,
    power: ArrayLike,
    *,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Real:
    """The distribution function of `Tweedie`.

    >>> ptweedie(10, mu=3, phi=1.5, power=1.6, lower_tail=False)
    0.03203448
    """
    return lenient(Tweedie, mu, phi, power).cdf(q, lower_tail=lower_tail, log_p=log_p)


def qtweedie(
    p: ArrayLike,
    mu: ArrayLike,
    phi: ArrayLike,
    power: ArrayLike,
    *,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Real:
    """The quantile function of `Tweedie`, which is 0 up to the mass at zero.

    >>> qtweedie([0.05, 0.96796552], mu=3, phi=1.5, power=1.6).round(5)
    array([ 0., 10.])
    """
    return lenient(Tweedie, mu, phi, power).ppf(p, lower_tail=lower_tail, log_p=log_p)


def rtweedie(n: Size, mu: ArrayLike, phi: ArrayLike, power: ArrayLike, *, rng: Seed = None) -> Real:
    """Random draws from `Tweedie`.

    >>> rtweedie(3, mu=3, phi=1.5, power=1.6, rng=1).shape
    (3,)
    """
    return lenient(Tweedie, mu, phi, power).rvs(n, rng=rng)
