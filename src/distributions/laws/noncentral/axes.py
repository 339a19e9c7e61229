"""An axis for tables of a law that has a slow power law at 0 and an exponential tail."""

from distributions._numeric.axes import HalfLine
from distributions._numeric.elementary import Real, asinh, expm1, log, log1p_exp, sinh, sqrt


class SlowStart(HalfLine):
    """log x for searches, which `centred` turns into an axis that needs fewer cells."""

    __slots__ = ()

    def centred(self, x: float) -> HalfLine:
        return _Squeezed(self.low, self.unit)


class _Squeezed(HalfLine):
    """t = asinh(log(exp(r) - 1)) at r = sqrt(x / unit): a double log below 1, a log above."""

    __slots__ = ()

    def forward(self, x: Real) -> Real:
        return asinh(log(expm1(sqrt(x / self.unit))))

    def inverse(self, t: Real) -> Real:
        return self.unit * log1p_exp(sinh(t)) ** 2

    def stretch(self, x: Real) -> Real:
        root = sqrt(x / self.unit)
        return -2.0 * self.unit * root * expm1(-root) * sqrt(1.0 + log(expm1(root)) ** 2)

    def centred(self, x: float) -> HalfLine:
        return self
