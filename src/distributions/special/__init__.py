"""Special functions, written once for Python floats and one-dimensional float64 arrays.

They are the laws' kernels: they check nothing, and expect numpy's warnings to be off.
"""
