"""Truncation of any law."""

from distributions.laws.truncated.law import Truncated

__all__ = ["Truncated"]
