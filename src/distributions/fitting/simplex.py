"""A search that needs no derivatives, for maxima at a kink or an edge."""

import numpy as np

from distributions._numeric.elementary import INF
from distributions.fitting.newton import Peak, Surface, rounding_noise


def simplex(surface: Surface, peak: Peak) -> Peak:
    """Nelder and Mead's search, restarted until it gains nothing. It needs no derivatives."""
    from scipy.optimize import minimize

    point, value = peak.point, surface.value(peak.point)
    for _ in range(6):
        lengths = unit_falls(surface, point, value)
        corners = np.vstack([np.zeros(point.size), np.eye(point.size)])
        options = {"initial_simplex": corners, "xatol": 1e-10, "fatol": INF}
        found = minimize(
            lambda z, point=point, lengths=lengths: -surface.value(point + z * lengths),
            corners[0],
            method="Nelder-Mead",
            options={**options, "maxfev": 400 * point.size},
        )
        point, value, gain = point + found.x * lengths, -found.fun, -found.fun - value
        if gain < 1e-9 + 10 * rounding_noise(value, surface.size):
            return Peak(point, value, "converged", np.diag(lengths))
    return Peak(point, value, "drifting", np.diag(lengths))


def unit_falls(surface: Surface, point: np.ndarray, value: float) -> np.ndarray:
    """For each coordinate, a signed step over which the value falls by about a half."""
    lengths = []
    for i, axis in enumerate(np.eye(point.size)):
        length = 0.1 if surface.logarithmic[i] or not point[i] else 0.1 * abs(point[i])
        for attempt in range(40):
            ahead, behind = (surface.value(point + way * length * axis) for way in (1, -1))
            fall = value - max(ahead, behind)
            if 0.25 < fall < 1 or (fall < 1 and surface.logarithmic[i] and length > 1):
                break
            length *= (
                min(max(0.5 / fall, 1e-2), 10.0) ** 0.5 if fall > 0 else 3.0 / (1 + attempt / 20)
            )
        lengths.append(length if ahead >= behind else -length)
    return np.array(lengths)
