"""Ways to take a product of stationary kernels apart, so that its pieces can be drawn alone."""

import math

import numpy as np

from distributions.kernels import RBF, Constant, Kernel, Periodic, Product
from distributions.processes.gaussian.grid import covariances

MOST_HARMONICS = 2**12


def factors_of(kernel: Kernel) -> tuple[Kernel, ...]:
    return kernel.parts if isinstance(kernel, Product) else (kernel,)


def product_of(factors: list[Kernel]) -> Kernel:
    """The product, with any constant factors folded into the others."""
    scale = math.prod(each.variance for each in factors if type(each) is Constant)
    rest = [each for each in factors if type(each) is not Constant] or [Constant()]
    return scale * (Product(*rest) if len(rest) > 1 else rest[0])


def along_axes(kernel: Kernel, axes: list[int], d: int) -> Kernel | None:
    """For a kernel that is a product over its d axes, the factor for these, of variance 1."""
    found: list[Kernel] = []
    for factor in factors_of(kernel):
        if type(factor) is RBF:
            found.append(RBF(np.full(d, factor.length)[axes]))
        elif type(factor) is Periodic and factor._is_separable():
            found.append(Periodic(np.full(d, factor.period)[axes], np.full(d, factor.length)[axes]))
        else:
            return None
    return product_of(found)


def harmonics(kernel: Periodic) -> np.ndarray | None:
    """The variances a[j] in k = sum of a[j] cos(2 pi j d / period), unless there are too many."""
    count = 16 + math.ceil(9 / np.min(kernel.length))  # a[j] falls like exp(-(j length)^2 / 2)
    if count > MOST_HARMONICS:
        return None
    lags = np.arange(2 * count) / (2 * count) * kernel.period
    variances = np.fft.rfft(covariances(kernel, lags[:, None])).real / count
    variances[0] /= 2
    return variances[: np.argmax(variances < 1e-15 * kernel.variance) or count]
