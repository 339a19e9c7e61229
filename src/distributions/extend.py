"""What a law of your own is built from. See docs/adding-a-law.md."""

from distributions._core.continuous import ClosedFormLaw, ContinuousLaw
from distributions._core.count import CountLaw
from distributions._core.domains import (
    COUNT,
    NON_NEGATIVE,
    POSITIVE,
    PROBABILITY,
    REAL,
    Constraint,
    Domain,
)
from distributions._numeric.axes import Line
from distributions._numeric.elementary import (
    exp,
    expm1,
    log,
    log1p,
    maximum,
    minimum,
    sqrt,
    times,
    where,
)
from distributions._numeric.regions import select
from distributions._numeric.tails import BothTails, LogOdds, OneTail, SmallTail, Tails

__all__ = [
    "COUNT",
    "NON_NEGATIVE",
    "POSITIVE",
    "PROBABILITY",
    "REAL",
    "BothTails",
    "ClosedFormLaw",
    "Constraint",
    "ContinuousLaw",
    "CountLaw",
    "Domain",
    "Line",
    "LogOdds",
    "OneTail",
    "SmallTail",
    "Tails",
    "exp",
    "expm1",
    "log",
    "log1p",
    "maximum",
    "minimum",
    "select",
    "sqrt",
    "times",
    "where",
]
