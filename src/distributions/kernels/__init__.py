"""Covariance functions for Gaussian processes. They add, multiply and scale.

>>> kernel = 2.0 * RBF(length=1.3) + Matern(nu=1.5, length=[1, 2], variance=0.5)
>>> kernel([[0, 0]], [[0, 0], [1, 1]])
array([[2.5       , 1.31848803]])
"""

from distributions.kernels.base import Kernel
from distributions.kernels.combinations import Product, Sum
from distributions.kernels.custom import Custom
from distributions.kernels.nonradial import Constant, Linear, Periodic
from distributions.kernels.radial import RBF, Matern, RationalQuadratic

__all__ = [
    "RBF",
    "Constant",
    "Custom",
    "Kernel",
    "Linear",
    "Matern",
    "Periodic",
    "Product",
    "RationalQuadratic",
    "Sum",
]
