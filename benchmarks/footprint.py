"""Peak memory and time at ten million values, and the cost of the import.

python benchmarks/footprint.py
"""

import subprocess
import sys
import time
import tracemalloc
from functools import partial

import numpy as np
from timing import duration

import distributions as d

N = 10_000_000
LAWS = [
    d.Normal(),
    d.Gamma(2.5),
    d.StudentT(4.3),
    d.Beta(0.01, 3),
    d.Poisson(7.5),
    d.Poisson(1e10),
    d.Tweedie(3, 1.5, 1.6),
]


def footprint(work):
    """Time per value, and the peak memory beyond the output."""
    start = time.perf_counter()
    work()
    elapsed = time.perf_counter() - start
    tracemalloc.start()
    result = work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{duration(elapsed / N):>9} {(peak - result.nbytes) / 1e6:5.1f} MB"


def import_time(statement):
    code = (
        f"import time, numpy; t = time.perf_counter(); {statement}; print(time.perf_counter() - t)"
    )
    return min(float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(7))


def main():
    print("After numpy's import (limit for the first: 60 ms)")
    for what in (
        "import distributions",
        "from distributions import Gamma",
        "from distributions import fit",
    ):
        print(f"{what:44}{duration(import_time(what)):>11}")
    print("At 10^7 values: time for each, and memory beyond the output (limit 50 MB)")
    print(f"{'':44}" + "".join(f"{name:>20}" for name in ("pdf", "cdf", "ppf", "rvs")))
    rng = np.random.default_rng(0)
    p = rng.random(N)
    for law in LAWS:
        x = law.rvs(N, rng=rng)
        works = partial(law.pdf, x), partial(law.cdf, x), partial(law.ppf, p), partial(law.rvs, N)
        print(f"{law!r:44}" + "".join(f"{footprint(work):>20}" for work in works), flush=True)
    shape = rng.uniform(1, 5, N)
    arguments = zip((d.dgamma, d.pgamma, d.qgamma, d.rgamma), (5 * p, 5 * p, p, N))
    cells = [footprint(partial(function, x, shape)) for function, x in arguments]
    print(f"{'gamma, a shape for each value':44}" + "".join(f"{cell:>20}" for cell in cells))


if __name__ == "__main__":
    main()
