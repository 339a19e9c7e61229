"""How often each test rejects at the 5% level, when the model is right and when it is wrong.

python benchmarks/size_and_power.py     (a few minutes; prints a Markdown table)
"""

from typing import Any, NamedTuple

import numpy as np

import distributions as d

TESTS = (d.ks_test, d.ad_test, d.cvm_test, d.smooth_test, d.chisq_test)
LEVEL = 0.05
N = 100


class Case(NamedTuple):
    """A law, the options for fitting its family, and a rival that is no member of that family."""

    law: Any
    options: dict
    rival: Any


class ZeroOrLogNormal:
    """Zero a quarter of the time, and otherwise log-normal."""

    def rvs(self, size, rng):
        return d.LogNormal(0.3, 1.1).rvs(size, rng=rng) * (rng.random(size) > 0.25)


CASES = {
    "gamma": Case(d.Gamma(2, 1), {}, d.LogNormal(0.3, 0.9)),
    "Poisson": Case(d.Poisson(3), {}, d.NegativeBinomial(3, mu=3)),
    "Tweedie": Case(d.Tweedie(2, 2, 1.5), {}, ZeroOrLogNormal()),
}


def rejection_rates(source, model_for, trials, replicates, seed=1):
    """For each test, the share of samples from `source` on which it rejects `model_for(sample)`."""
    rng, rejected = np.random.default_rng(seed), np.zeros(len(TESTS))
    for x in source.rvs((trials, N), rng=rng):
        model, shared = model_for(x), int(rng.integers(2**62))
        tests = [
            test(x, model, replicates=replicates, rng=shared, progress=False) for test in TESTS
        ]
        rejected += [test.p_value <= LEVEL for test in tests]
    return rejected / trials


def refitting_once(result):
    """The tests share a seed, so they draw the same samples. Refit those only once."""
    replicator, estimates = result.replicator(), {}
    refit = replicator.refit

    def remembered(samples):
        key = samples.tobytes()
        if key not in estimates:
            estimates[key] = refit(samples)
        return estimates[key]

    replicator.refit, result.replicator = remembered, lambda: replicator
    return result


def rates(case, fitted, true, trials, replicates):
    def model_for(x):
        return refitting_once(d.fit(type(case.law), x, **case.options)) if fitted else case.law

    return rejection_rates(case.law if true else case.rival, model_for, trials, replicates)


def main():
    print("| Model | Data from | Samples | KS | AD | CvM | Smooth | Chi-squared |")
    print("|---|---|---|---|---|---|---|---|")
    for name, case in CASES.items():
        for fitted in (False, True):
            for true in (True, False):
                # With 19 replicates a test can still have a level of exactly 5%.
                trials, replicates = (750, 19) if fitted and name == "Tweedie" else (2000, 99)
                trials //= 1 if true else 5
                found = rates(case, fitted, true, trials, replicates)
                labels = f"{name}, {'fitted' if fitted else 'known'}", "it" if true else "a rival"
                cells = (*labels, f"{trials:,}", *(f"{100 * rate:.1f}" for rate in found))
                print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
