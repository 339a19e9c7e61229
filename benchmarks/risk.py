"""Truncation and risk measures against scipy: python benchmarks/risk.py"""

import numpy as np
from scipy import stats
from timing import race, report

from distributions import Gamma, Normal, Truncated


def compare(work, ours, peer_name, peer):
    mine, theirs = race(ours, peer, seconds=0.1)
    report(work, mine, peer_name, theirs)


def truncated_normal(low, high, n):
    p = np.random.default_rng(1).random(n) if n > 1 else 0.3
    x = Truncated(Normal(), low, high).ppf(p)
    for method, given in (("pdf", x), ("cdf", x), ("ppf", p), ("rvs", n)):
        compare(
            f"normal on [{low:g}, {high:g}], {method}, {n:,}",
            lambda m=method, g=given: getattr(Truncated(Normal(), low, high), m)(g),
            "truncnorm",
            lambda m=method, g=given: (
                stats.truncnorm.rvs(low, high, size=g)
                if m == "rvs"
                else getattr(stats.truncnorm, m)(g, low, high)
            ),
        )


def main():
    for low, high in ((-1, 2), (0, np.inf), (40, np.inf)):
        for n in (1, 100, 200_000):
            truncated_normal(low, high, n)
    law, twin = Gamma(2.5), stats.gamma(2.5)
    compare(
        "gamma tail mean",
        lambda: law.tail_mean(0.99, tail="upper"),
        "expect",
        lambda: twin.expect(lb=twin.ppf(0.99), conditional=True),
    )
    compare(
        "truncated gamma mean, by closed form",
        lambda: Truncated(law, 1, 9).mean(),
        "expect",
        lambda: twin.expect(lb=1, ub=9, conditional=True),
    )
    compare(
        "truncated gamma variance, by quadrature",
        lambda: Truncated(law, 1, 9).var(),
        "expect",
        lambda: twin.expect(np.square, lb=1, ub=9, conditional=True),
    )


if __name__ == "__main__":
    main()
