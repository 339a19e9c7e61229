"""The Tweedie laws, whose variance is phi * mu^power."""

from distributions.laws.tweedie.functions import dtweedie, ptweedie, qtweedie, rtweedie
from distributions.laws.tweedie.law import Tweedie

__all__ = ["Tweedie", "dtweedie", "ptweedie", "qtweedie", "rtweedie"]
