"""Neyman's smooth test, with its order chosen by the data."""

import math
from concurrent.futures import Executor
from functools import partial
from typing import Any

import numpy as np

from distributions._core.checks import checked_count
from distributions._core.streams import Seed
from distributions.gof.result import GofResult
from distributions.gof.runner import REPLICATES, Runner
from distributions.gof.simulation import Distance, Simulation, monte_carlo
from distributions.gof.statistics import neyman_smooth, selected_order, smooth_components
from distributions.gof.subject import Subject
from distributions.laws.chi_squared import ChiSquared
from distributions.laws.uniform import Uniform

MOST_ORDER = 30
NORMAL_FROM = 500  # with this many values, the components are as good as normal


def smooth_test(
    x: Any,
    model: Any,
    *,
    max_order: int = 10,
    replicates: int = REPLICATES,
    rng: Seed = None,
    executor: Executor | None = None,
    progress: bool | None = None,
    na_rm: bool = False,
    **params: Any,
) -> GofResult:
    """Neyman's smooth test: N is the sum of the first `order` squared `components`.

    The kth component is the sum of the kth orthonormal Legendre polynomial of F(x), over root n.
    The first four respond to location, spread, skewness and kurtosis. The order maximises
    N - order log n, up to `max_order` (Ledwina 1994), and the p-value allows for that choice.

    The model and the other options are those of `ks_test`. The p-value is simulated unless the law
    is known and continuous and there are 500 values or more.

    >>> from distributions import Normal
    >>> too_wide = Normal(0, 1.2).ppf(np.arange(0.5, 500) / 500)
    >>> test = smooth_test(too_wide, Normal())
    >>> test.order, test.p_value < 1e-4
    (2, True)
    """
    most = checked_count(max_order, "max_order")
    if most > MOST_ORDER:
        raise ValueError(f"max_order must be at most {MOST_ORDER}, got {max_order!r}")
    subject = Subject(x, model, params, na_rm, at_least=2)
    runner, n = Runner(replicates, rng, executor, progress), subject.n
    with np.errstate(all="ignore"):
        components = smooth_components(subject.cells, most)
    order = int(selected_order(components, n)[0])
    value, statistic = float((components[0, :order] ** 2).sum()), partial(neyman_smooth, most=most)
    if not subject.is_known_and_continuous:
        fields = subject.simulated_distance(statistic, value, runner)
    elif n < NORMAL_FROM:
        simulation = Simulation(Uniform(), n, Distance(statistic))
        fields = {"method": "simulated", **monte_carlo(simulation, value, runner)}
    else:
        fields = {"method": "asymptotic", "p_value": selected_sum_tail(value, math.log(n), most)}
    return subject.result("Smooth", "N", value, order=order, components=components[0], **fields)


def selected_sum_tail(t: float, penalty: float, most: int) -> float:
    """P(S_K > t), where S_k sums k squared normals and K <= `most` maximises S_k - k penalty.

    K is m + 1 if the walk S_k - k penalty never rises after that step, and its m steps before,
    taken backwards, keep it above 0. Each follows from a recurrence of Spitzer's (1956).
    """
    if t > 1400 + 10 * most:
        return 0.0
    sizes, square = np.arange(1.0, most), ChiSquared(1)
    sinks, stays_down = ChiSquared(sizes).cdf(sizes * penalty), [1.0]
    for m in range(1, most):
        stays_down.append(sinks[:m] @ stays_down[::-1] / m)

    # Densities of the height after m steps, times exp(sum of squares / 2) to keep them in range.
    reach = 60.0 + 4 * most
    height, spacing = np.linspace(0.0, t + reach, 500, retstep=True)
    sums = height + sizes[:, None] * penalty
    free = np.exp(ChiSquared(sizes[:, None]).pdf(sums, log=True) + 0.5 * sums)
    stays_up: list[np.ndarray] = []
    for m in range(1, most):
        total = free[m - 1].copy()
        for f, g in zip(free, stays_up[::-1]):  # the trapezoidal rule
            total += spacing * (np.convolve(f, g)[: height.size] - 0.5 * (f[0] * g + g[0] * f))
        stays_up.append(total / m)

    nodes, weights = np.polynomial.legendre.leggauss(48)
    nodes, weights = 0.5 * (nodes + 1.0), 0.5 * weights
    p = stays_down[-1] * square.sf(t)
    for m, density in enumerate(stays_up, 1):
        short = max(t - m * penalty, 0.0)  # below this height, the first square must make up t
        points = np.append(short * (1.0 - nodes**2), short + reach * nodes**2)
        widths = 2 * np.append(short * nodes * weights, reach * nodes * weights)
        log_rest = square.logsf(t - m * penalty - points) - 0.5 * (points + m * penalty)
        log_terms = np.log(np.interp(points, height, density)) + log_rest
        p += stays_down[most - 1 - m] * (np.exp(log_terms) @ widths)
    return min(1.0, float(p))
