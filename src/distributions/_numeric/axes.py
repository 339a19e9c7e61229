"""Increasing maps from a support onto the real line, along which a law's log odds are smooth.

Quantile searches step along an axis, and tables are evenly spaced on one.
"""

from typing import NamedTuple

from distributions._numeric.elementary import (
    INF,
    Real,
    anywhere,
    asinh,
    copysign,
    cosh,
    everywhere,
    exp,
    expm1,
    log,
    maximum,
    sinh,
    sqrt,
    where,
)

_OUT_OF_REACH = 1e12  # an axis hung from ends this far off could not tell points near 0 apart


class HalfLine(NamedTuple):
    """t = log((x - low) / unit)."""

    low: Real
    unit: Real = 1.0

    def forward(self, x: Real) -> Real:
        return log((x - self.low) / self.unit)

    def inverse(self, t: Real) -> Real:
        return self.low + self.unit * exp(t)

    def stretch(self, x: Real) -> Real:
        """dx/dt."""
        return x - self.low

    def move(self, x: Real, step: Real) -> Real:
        """The point `step` along the axis from x, with no digits lost to rounding t."""
        moved = self.low + (x - self.low) * exp(step)
        if not anywhere(self.low < 0):
            return moved
        return where(step > -0.5, x + (x - self.low) * expm1(step), moved)  # low may dwarf x

    def grain(self, t: Real) -> Real:
        """About twice the rounding error of t, in units of eps."""
        return maximum(abs(t), 1.0)

    def centred(self, x: float) -> HalfLine:
        """An axis of this kind that is most precise near x."""
        return HalfLine(self.low, x - self.low)


class Mirrored(NamedTuple):
    """t = -log((high - x) / unit): the half line on which -x lies, run backwards."""

    image: HalfLine

    def forward(self, x: Real) -> Real:
        return -self.image.forward(-x)

    def inverse(self, t: Real) -> Real:
        return -self.image.inverse(-t)

    def stretch(self, x: Real) -> Real:
        return self.image.stretch(-x)

    def move(self, x: Real, step: Real) -> Real:
        return -self.image.move(-x, -step)

    def grain(self, t: Real) -> Real:
        return self.image.grain(t)

    def centred(self, x: float) -> Mirrored:
        return Mirrored(self.image.centred(-x))


class Segment(NamedTuple):
    """t = log((x - low) / (high - x) / unit)."""

    low: Real
    high: Real
    unit: Real = 1.0

    def forward(self, x: Real) -> Real:
        return log((x - self.low) / ((self.high - x) * self.unit))

    def inverse(self, t: Real) -> Real:
        return self._divide(self.unit * exp(t), 1.0)

    def stretch(self, x: Real) -> Real:
        return (x - self.low) * ((self.high - x) / (self.high - self.low))

    def move(self, x: Real, step: Real) -> Real:
        moved = self._divide((x - self.low) * exp(step), self.high - x)
        if not anywhere(self.low < 0):
            return moved
        gain, share = expm1(step), (x - self.low) / (self.high - self.low)
        return where(abs(step) < 0.5, x + self.stretch(x) * gain / (1.0 + share * gain), moved)

    def grain(self, t: Real) -> Real:
        return maximum(abs(t), 1.0)

    def centred(self, x: float) -> Segment:
        return Segment(self.low, self.high, (x - self.low) / (self.high - x))

    def _divide(self, left: Real, right: Real) -> Real:
        share = (self.high - self.low) / (left + right)
        return where(left < right, self.low + left * share, self.high - right * share)


class Line(NamedTuple):
    """t = asinh((x - centre) / unit)."""

    centre: Real = 0.0
    unit: Real = 1.0

    def forward(self, x: Real) -> Real:
        return asinh((x - self.centre) / self.unit)

    def inverse(self, t: Real) -> Real:
        return self.centre + self.unit * sinh(t)

    def stretch(self, x: Real) -> Real:
        distance = abs(x - self.centre)
        z = distance / self.unit
        return where(z < 1e100, self.unit * sqrt(1.0 + z * z), distance)

    def move(self, x: Real, step: Real) -> Real:
        near = self.centre + ((x - self.centre) * cosh(step) + self.stretch(x) * sinh(step))
        t = self.forward(x)
        far = where(abs(t) < 400, self.inverse(t + step), x * exp(copysign(1.0, t) * step))
        return where(abs(step) < 1, near, far)

    def grain(self, t: Real) -> Real:
        return abs(t)

    def centred(self, x: float) -> Line:
        return self


type Axis = HalfLine | Mirrored | Segment | Line


def axis_for(low: Real, high: Real) -> Axis:
    """The axis that suits a support."""
    if anywhere((low < -_OUT_OF_REACH) & (high > _OUT_OF_REACH)):
        return Line()
    if everywhere(low > -INF):
        return Segment(low, high) if everywhere(high < INF) else HalfLine(low)
    return Mirrored(HalfLine(-high)) if everywhere(high < INF) else Line()
