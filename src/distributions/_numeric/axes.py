"""Increasing maps from a support onto the real line, along which a law's log odds are smooth.

Quantile searches step along an axis, and tables are evenly spaced on one.
"""

from typing import NamedTuple, TypeAlias

from distributions._numeric.elementary import (
    INF,
    Real,
    asinh,
    copysign,
    cosh,
    everywhere,
    exp,
    log,
    sinh,
    sqrt,
    where,
)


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
        return self.low + (x - self.low) * exp(step)

    def centred(self, x: float) -> "HalfLine":
        """An axis of this kind that is most precise near x."""
        return HalfLine(self.low, x - self.low)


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
        return self._divide((x - self.low) * exp(step), self.high - x)

    def centred(self, x: float) -> "Segment":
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

    def centred(self, x: float) -> "Line":
        return self


Axis: TypeAlias = HalfLine | Segment | Line


def axis_for(low: Real, high: Real) -> Axis:
    """The axis that suits a support."""
    if not everywhere(low > -INF):
        return Line()
    return Segment(low, high) if everywhere(high < INF) else HalfLine(low)
