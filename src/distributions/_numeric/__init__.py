"""Numerical building blocks that run on Python floats and on arrays alike."""
