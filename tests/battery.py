"""The laws of the validate suites, and the tolerances that the tests of every law share."""

import warnings

import numpy as np
import pytest

import distributions
from distributions import validate

EPS = np.finfo(float).eps
FLAGS = [{"lower_tail": lower, "log_p": log} for lower in (True, False) for log in (False, True)]

SUITES = [suite for suite in validate.all_suites() if issubclass(suite.family, distributions.Law)]
EXAMPLES = [law for suite in SUITES for law in suite.examples if not law.batch_shape]


def is_marginal(kind):
    """Whether a process makes this law, so that it has the process's rules for its parameters."""
    return kind.__module__.startswith("distributions.processes")


def title(subject):
    return "".join(repr(subject).split())[:70]


every_example = pytest.mark.parametrize("law", EXAMPLES, ids=title)
every_family = pytest.mark.parametrize("suite", SUITES, ids=lambda suite: suite.name)


def quietly(function, *args, **keywords):
    """Call without the warning that a count law gives at a fraction."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*non-integer")
        return function(*args, **keywords)


def spread_of(law):
    """Points from the far lower tail, through the body, to the far upper tail."""
    logs = -np.array([2000, 600, 200, 70, 30, 12, 5, 2.5, 1.5, 1, 0.7])
    x = np.unique([law.ppf(logs, lower_tail=lower, log_p=True) for lower in (True, False)])
    return x[(abs(x) < 1e300) & ((abs(x) > 1e-300) | (law.mass(x) > 0))]


def noise(law, log_value):
    """The relative error allowed in a value: the reference tables' floor, and its exponent's."""
    is_series = "ncp" in law.params or "power" in law.params
    exponent = abs(np.nan_to_num(log_value, posinf=0, neginf=0))
    if isinstance(law, distributions.Truncated):  # a ratio of two values of the law beneath
        exponent = exponent + 16 * abs(law.law.logpdf(law.median()))
    return (1e-11 if is_series else 1e-13) + 8 * EPS * exponent


@np.errstate(all="ignore")
def slack(law, x, p, flags):
    """How far a continuous law's quantile at p may be from x, given its conditioning."""
    log_tail = p if flags["log_p"] else np.log(p)
    log_small = np.minimum(log_tail, np.log(-np.expm1(log_tail)))
    log_density = law.logpdf(x)
    from_noise = noise(law, log_small) * np.exp(log_small - log_density)
    rounding = np.log(abs(p)) + flags["log_p"] * log_tail
    moved = np.nan_to_num(from_noise + 16 * EPS * np.exp(rounding - log_density), posinf=np.inf)
    return moved + np.nan_to_num(noise(law, np.log(abs(x))) * abs(x), posinf=0) + 1e-300
