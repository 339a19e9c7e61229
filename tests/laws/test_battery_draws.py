"""Seeds, types, workers and threads, for the draws of every law."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from battery import every_example, every_family

from distributions import Beta, CountLaw, Poisson, set_seed, validate


@every_example
def test_a_seed_fixes_the_draws_whatever_came_before(law):
    first = law.rvs(50, rng=7)
    law.cdf(law.rvs(5000, rng=8))
    assert law.rvs(50, rng=7).tolist() == first.tolist()
    assert law.rvs(50, rng=np.random.default_rng(7)).tolist() == first.tolist()
    set_seed(7)
    assert law.rvs(50).tolist() == first.tolist()


@every_example
def test_draws_have_their_shape_and_type(law):
    dtype = law.rvs(3, rng=1).dtype
    assert (
        dtype == (np.int64 if isinstance(law, CountLaw) else np.float64) or "values" in law.params
    )
    assert type(law.rvs(rng=1)) is (int if dtype == np.int64 else float)
    for size, shape in ((0, (0,)), (4.0, (4,)), ((2, 3), (2, 3)), ((2, 0), (2, 0))):
        draws = law.rvs(size, rng=1)
        assert (draws.shape, draws.dtype) == (shape, dtype)
    for size in (-1, 2.5):
        with pytest.raises(ValueError, match="whole number"):
            law.rvs(size)


@every_example
def test_short_runs_follow_the_law(law):
    """validate takes a million draws, which go through a table; these take the other route."""
    rng = np.random.default_rng(5)
    row = validate.follows("draws", [law.rvs(3000, rng=rng) for _ in range(7)], law)
    assert row.passed, row


@every_family
def test_threads_can_share_a_law(suite):
    def work(law, seed):
        x = law.rvs(300 if seed else 5000, rng=seed)
        return np.concatenate([x, law.pdf(x), law.ppf(law.cdf(x))]).tolist()

    shared = suite.examples[0].replace()
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(work, [shared] * 4, range(4)))
    assert together == [work(suite.examples[0].replace(), seed) for seed in range(4)]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_forked_workers_do_not_repeat_one_another():
    script = """
import os
from distributions import runif, set_seed
set_seed(1)
for _ in range(3):
    if not os.fork():
        print(runif(1)[0], flush=True)
        os._exit(0)
    os.wait()
print(runif(1)[0])
"""
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout
    assert len(set(printed.split())) == 4


@pytest.mark.parametrize("n", [5000, 300_000])
def test_beta_draws_with_tiny_shapes_split_between_the_ends(n):
    draws = Beta(1e-4, 3e-4).rvs(n, rng=1)
    counts = [(draws > 0.5).sum(), (draws <= 0.5).sum()]
    assert sum(counts) == n and validate.frequencies("ends", counts, [0.25, 0.75]).passed


def test_poisson_draws_keep_their_variance_at_a_huge_mean():
    z = (Poisson(1e16).rvs(20_000, rng=1) - 10**16) / 1e8
    assert validate.mean_matches("moments", np.stack([z, z * z], 1), [0, 1]).passed


def test_counts_past_int64_are_floats():
    assert Poisson(1e19).rvs(3, rng=1) == pytest.approx(1e19, rel=1e-8)
