"""GEM, the Chinese restaurant process and the Dirichlet process against textbook numpy."""

import tracemalloc

import numpy as np
from timing import duration, race, report

from distributions import CRP, GEM, DirichletProcess, Normal

rng = np.random.default_rng(1)


def seat_one_by_one(alpha, n, discount=0.0):
    """Each customer picks a table by its weight."""
    labels, weights, tables = np.empty(n, int), np.zeros(n), 0
    for i in range(n):
        table = weights[:tables].cumsum().searchsorted(rng.random() * (alpha + i))
        if table == tables:
            weights[table], tables = -discount, tables + 1
        weights[table] += 1
        labels[i] = table
    return labels


def sticks_by_beta(alpha, k, discount, size):
    shares = rng.beta(1 - discount, alpha + discount * np.arange(1, k + 1), (size, k))
    shares[:, 1:] *= np.cumprod(1 - shares[:, :-1], axis=1)
    return shares


def table_count_by_recurrence(alpha, n, discount=0.0):
    """The log mass of every count, one customer at a time."""
    logs = np.zeros(1)
    for i in range(1, n):
        opened = discount * np.arange(1, i + 1)
        stay, rise = logs + np.log(i - opened), logs + np.log(alpha + opened)
        logs = np.logaddexp(np.append(stay, -np.inf), np.append(-np.inf, rise)) - np.log(alpha + i)
    return logs


def measure_by_sticks(alpha, tolerance=1e-12):
    """Sorted atoms and their weights, with enough sticks for the tolerance."""
    mean = -alpha * np.log(tolerance)
    weights = sticks_by_beta(alpha, int(mean + 6 * mean**0.5 + 10), 0.0, 1)[0]
    atoms = rng.standard_normal(weights.size)
    order = atoms.argsort()
    return atoms[order], weights[order]


def whole_law(alpha, n, discount=0.0):
    law, counts = CRP(alpha, n, discount).marginal(), np.arange(1, n + 1)
    return law.pdf(counts, log=True), law.cdf(counts), law.cdf(counts, lower_tail=False, log_p=True)


def compare(work, ours, name, peer, floor=None, rounds=3):
    mine, theirs = race(ours, peer, rounds=rounds)
    report(work, mine, name, theirs, floor)


def alone(work, ours, limit=None):
    (seconds,) = race(ours, rounds=2)
    verdict = "" if limit is None else f"limit {limit:g} s {'met' if seconds < limit else 'MISSED'}"
    print(f"{work:<52} {duration(seconds):>9}  {verdict}", flush=True)


def partitions(alpha, n, discount, size, floor=None):
    # The slow side runs once, apart, so that it does not empty the cache for the fast one.
    (mine,) = race(lambda: CRP(alpha, n, discount).rvs(size, rng=rng))
    (loop,) = race(
        lambda: [seat_one_by_one(alpha, n, discount) for _ in range(size)], seconds=0, rounds=1
    )
    report(f"CRP({alpha}, {n}, {discount}).rvs({size})", mine, "loop", loop, floor)


def weights(alpha, k, discount, size, floor=None):
    gem = GEM(alpha, k, discount)
    compare(
        f"GEM({alpha}, {k}, {discount}).rvs({size})",
        lambda: gem.rvs(size, rng=rng),
        "beta",
        lambda: sticks_by_beta(alpha, k, discount, size),
        floor,
        rounds=2,
    )
    if floor:
        tracemalloc.start()
        output = gem.rvs(size, rng=rng).nbytes
        extra = (tracemalloc.get_traced_memory()[1] - output) / 1e6
        tracemalloc.stop()
        verdict = "met" if extra <= 50 else "MISSED"
        print(f"{'  memory beyond the output':<52} {extra:6.1f} MB  limit 50 MB {verdict}")


def measures(alpha, size):
    compare(
        f"DirichletProcess({alpha}, Normal()).rvs({size})",
        lambda: DirichletProcess(alpha, Normal()).rvs(size, rng=rng),
        "beta",
        lambda: [measure_by_sticks(alpha) for _ in range(size)],
    )


def main():
    partitions(5, 10**6, 0.0, 1, floor=50)
    partitions(5, 10**6, 0.25, 1, floor=50)
    partitions(5, 10, 0.0, 20_000)
    partitions(5, 100, 0.5, 2_000)
    weights(5, 300, 0.0, 10**5, floor=2)
    weights(5, 300, 0.5, 10**5, floor=2)
    weights(5, 20, 0.0, 1)
    weights(5, 20, 0.5, 100)
    alone("whole law of the table count, n = 10^5", lambda: whole_law(5, 10**5), limit=1)
    alone("  with a discount of 0.5", lambda: whole_law(5, 10**5, 0.5), limit=1)
    alone("  n = 10^6", lambda: whole_law(5, 10**6))
    alone("  one quantile at n = 10^6", lambda: CRP(5, 10**6).ppf(0.95))
    compare(
        "  n = 5,000",
        lambda: whole_law(5, 5000),
        "recurrence",
        lambda: table_count_by_recurrence(5, 5000),
    )
    alone("a quantile of each of 300 weights", lambda: GEM(5, 300, 0.5).ppf(0.95))
    measures(5, 1000)
    measures(10**4, 1)
    alone("a simultaneous band", lambda: DirichletProcess(87, Normal()).band(0.95, at=0))


if __name__ == "__main__":
    main()
