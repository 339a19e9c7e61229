"""Accuracy on a reference table, for us, R's C code (the accudist package) and scipy.stats.

python benchmarks/accuracy.py [table.jsonl]

Errors are relative, in units of what rounding the inputs costs: eps * (1 + cond + |log result|).
Ours is the worse of one value alone and the same value in a long array.
"""

import json
import math
import sys
import warnings
from collections import defaultdict
from pathlib import Path

import accudist
import numpy as np
from scipy import stats

import distributions as d

TESTS = Path(__file__).parent.parent / "tests"
sys.path.append(str(TESTS))
from scoring import EPS, LONG, agrees, groups, law_of  # noqa: E402

SCIPY = {
    "gamma": lambda shape, rate: stats.gamma(shape, scale=1 / rate),
    "t": stats.t,
    "beta": stats.beta,
    "norm": stats.norm,
    "pareto": lambda exponent, xmin: stats.pareto(exponent - 1, scale=xmin),
    "chisq": stats.chi2,
    "f": stats.f,
    "binom": stats.binom,
    "pois": stats.poisson,
    "nbinom": stats.nbinom,
    "geom": lambda prob: stats.geom(prob, loc=-1),
    "exp": lambda rate: stats.expon(scale=1 / rate),
    "lnorm": lambda meanlog, sdlog: stats.lognorm(sdlog, scale=math.exp(meanlog)),
    "weibull": lambda shape, scale: stats.weibull_min(shape, scale=scale),
    "logis": stats.logistic,
    "cauchy": stats.cauchy,
    "unif": lambda low, high: stats.uniform(low, high - low),
    "ncchisq": stats.ncx2,
    "nct": stats.nct,
    "ncf": stats.ncf,
}


def by_scipy(case):
    """None where scipy lacks the function: it has no quantile of a log probability."""
    kind, flags = case["fn"][0], case["flags"]
    in_logs, lower = flags.get("log", flags.get("log_p")), flags.get("lower_tail", True)
    if law_of(case) not in SCIPY or (kind == "q" and in_logs):
        return None
    law = SCIPY[law_of(case)](*case["params"].values())
    density = "pdf" if hasattr(law, "pdf") else "pmf"
    name = {"d": density, "p": "cdf" if lower else "sf", "q": "ppf" if lower else "isf"}[kind]
    return getattr(law, "log" * in_logs + name)(case["x"])


def by_r(case):
    if not hasattr(accudist, case["fn"]):
        return None
    flags = {"log" if name == "log_p" else name: value for name, value in case["flags"].items()}
    return getattr(accudist, case["fn"])(case["x"], **case["params"], **flags)


def verdict(peer, case):
    try:
        value = peer(case)
    except ArithmeticError, RuntimeError:
        return False
    return None if value is None else agrees(case, float(value))


def error(case, got):
    want = case["expected"]
    if want == 0:
        return abs(got) / EPS
    return abs(got / want - 1) / (EPS * (1 + case["cond"] + abs(math.log(abs(want)))))


def share(verdicts):
    known = [passed for passed in verdicts if passed is not None]
    return f"{100 * sum(known) / len(known):.1f}%" if known else ""


def main():
    table = Path(sys.argv[1]) if len(sys.argv) > 1 else TESTS / "reference/values.jsonl"
    rows = defaultdict(list)
    warnings.simplefilter("ignore")
    for group in groups([json.loads(line) for line in table.read_text().splitlines()]):
        first = group[0]
        function, keywords = getattr(d, first["fn"]), {**first["params"], **first["flags"]}
        in_array = function(np.resize([case["x"] for case in group], LONG), **keywords)
        for case, long in zip(group, in_array):
            both = function(case["x"], **keywords), float(long)
            ours = all(agrees(case, got) for got in both), max(error(case, got) for got in both)
            rows[law_of(case)].append((*ours, verdict(by_r, case), verdict(by_scipy, case)))
    rows["all"] = [row for law in rows.values() for row in law]
    print("| Law | Cases | We pass | Mean error | Peak error | R passes | scipy passes |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for law, results in rows.items():
        passed, errors, r, scipy = zip(*results)
        figures = f"{share(passed)} | {np.mean(errors):.2f} | {max(errors):.0f}"
        print(f"| {law} | {len(results):,} | {figures} | {share(r)} | {share(scipy)} |")


if __name__ == "__main__":
    main()
