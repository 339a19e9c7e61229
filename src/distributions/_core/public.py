"""The core's names that the package exports."""

from distributions._core.continuous import ClosedFormLaw, ContinuousLaw
from distributions._core.count import CountLaw
from distributions._core.law import DiscreteLaw, Law
from distributions._core.streams import set_seed

__all__ = ["ClosedFormLaw", "ContinuousLaw", "CountLaw", "DiscreteLaw", "Law", "set_seed"]
