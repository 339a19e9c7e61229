"""Properties of every law in the validate suites, so that a new law is tested by joining one."""

import importlib
import pkgutil

import numpy as np
import pytest
from battery import (
    EPS,
    EXAMPLES,
    FLAGS,
    every_example,
    is_marginal,
    noise,
    quietly,
    slack,
    spread_of,
    title,
)
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import distributions

ODD = [-np.inf, np.inf, np.nan, -1e300, 1e300, 0.0, -1.0]


def assert_within(got, wanted, allowed):
    got, wanted = np.broadcast_arrays(got, wanted)
    with np.errstate(all="ignore"):
        good = (got == wanted) | (abs(got - wanted) <= allowed) | np.isnan(got) & np.isnan(wanted)
    assert good.all(), f"got {got[~good][:3].tolist()}, wanted {wanted[~good][:3].tolist()}"


def probability_slack(law, x, p, flags):
    """How far cdf(x) may be from p: the kernel's noise, and the effect of rounding x."""
    with np.errstate(all="ignore"):
        log_tail = np.where(flags["log_p"], p, np.log(p))
        log_small = np.minimum(log_tail, np.log(-np.expm1(log_tail)))
        own = np.exp(log_small - flags["log_p"] * log_tail) * noise(law, log_small)
        reach = abs(x) * (not law.discrete) + abs(law.median()) * np.isinf(law.support()[0])
        moved = np.exp(quietly(law.pdf, x, log=True) - flags["log_p"] * log_tail) * reach
        return np.nan_to_num(own + 32 * EPS * moved + 4 * EPS * abs(p)) + 1e-307


def assert_round_trip(law, x, flags):
    p = law.cdf(x, **flags)
    back, (least, most) = law.ppf(p, **flags), (-np.inf, 0) if flags["log_p"] else (0, 1)
    telling = (p > least) & (p < most) & (abs(p) > 1e-300)
    if law.discrete:
        telling &= p != law.cdf_below(x, **flags)
        if isinstance(law, distributions.CountLaw):
            telling &= p != law.cdf(x + 1, **flags)
        assert_within(back[telling], x[telling], 0)
    else:
        assert_within(back[telling], x[telling], slack(law, x, p, flags)[telling])
    return telling


@every_example
def test_quantiles_invert_the_cdf(law):
    for flags in FLAGS:
        assert assert_round_trip(law, spread_of(law), flags).any()


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(st.sampled_from(EXAMPLES), st.floats(-300, -0.7), st.booleans(), st.sampled_from(FLAGS))
def test_quantiles_invert_the_cdf_anywhere(law, log_tail, lower_tail, flags):
    x = law.ppf([log_tail], lower_tail=lower_tail, log_p=True)
    assert_round_trip(law, x[np.isfinite(x)], flags)


@every_example
def test_the_tails_sum_to_one_and_match_their_logs(law):
    x = spread_of(law)
    lower, upper = law.cdf(x), law.sf(x)
    assert_within(lower + upper, 1.0, 1e-14)
    for value, log in ((lower, law.logcdf(x)), (upper, law.logsf(x)), (law.pdf(x), law.logpdf(x))):
        with np.errstate(all="ignore"):
            assert_within(np.exp(log), value, value * noise(law, log) + 1e-307)


@every_example
def test_the_cdf_and_the_quantiles_are_monotone(law):
    x = spread_of(law)
    x = np.unique([x, np.nextafter(x, np.inf), x + 1e-13 * abs(x), x + 1e-8 * abs(x)])
    p = np.unique(
        np.outer([1e-200, 1e-20, 1e-3, 0.3, 0.5, 0.9], 1 + EPS * np.array([0, 1, 9, 1e6]))
    )
    for flags in FLAGS:
        sign, values = 1 if flags["lower_tail"] else -1, law.cdf(x, **flags)
        highest = sign * np.maximum.accumulate(sign * values)
        assert_within(values, highest, probability_slack(law, x, values, flags))
        given = np.log(p) if flags["log_p"] else p
        quantiles = law.ppf(given, **flags)
        highest = sign * np.maximum.accumulate(sign * quantiles)
        assert_within(
            quantiles, highest, 0 if law.discrete else slack(law, quantiles, given, flags)
        )


def routes(method, values, body, flags):
    """The method at the values: one at a time, in a short array, and strewn in a long one."""
    long = body.copy()
    places = np.linspace(0, long.size - 1, values.size).astype(int)
    long[places] = values
    alone = np.array([method(value, **flags) for value in values.tolist()])
    return alone, method(values, **flags), method(long, **flags)[places]


@every_example
def test_floats_short_arrays_and_long_arrays_agree(law):
    rng = np.random.default_rng(1)
    x, body = np.append(spread_of(law)[::3], ODD), law.rvs(6000, rng=rng).astype(float)
    for log in (False, True):
        alone, *others = quietly(routes, law.pdf, x, body, {"log": log})
        with np.errstate(all="ignore"):
            allowed = noise(law, alone) if log else alone * noise(law, np.log(alone))
        assert_within(others, alone, allowed + 1e-307)
    for flags in FLAGS:
        alone, *others = routes(law.cdf, x, body, flags)
        assert_within(others, alone, probability_slack(law, x, alone, flags))
        p, usual = (
            np.array([0, 1e-250, 1e-17, 0.0123, 0.4567, 1 - 1e-9, 1, np.nan]),
            rng.random(6000),
        )
        p, usual = (
            (np.log(p, where=p != 0, out=np.full(p.size, -np.inf)), np.log(usual))
            if flags["log_p"]
            else (p, usual)
        )
        alone, *others = routes(law.ppf, p, usual, flags)
        assert_within(others, alone, 0 if law.discrete else slack(law, alone, p, flags))


@pytest.mark.parametrize("law", [e for e in EXAMPLES if not is_marginal(type(e))], ids=title)
def test_a_parameter_set_for_each_element_agrees_with_one_for_all(law):
    x, numbers = spread_of(law), {k: v for k, v in law.params.items() if type(v) is float}
    each = law.replace(**{name: np.full(x.size, value) for name, value in numbers.items()})
    flags, p = FLAGS[0], np.linspace(0.0123, 0.9876, x.size)
    assert_within(each.cdf(x), law.cdf(x), probability_slack(law, x, law.cdf(x), flags))
    assert_within(each.ppf(p), law.ppf(p), 0 if law.discrete else slack(law, law.ppf(p), p, flags))
    np.testing.assert_allclose(each.pdf(x), law.pdf(x), rtol=1e-10)
    np.testing.assert_allclose(
        each.tail_mean(p, tail="upper"), law.tail_mean(p, tail="upper"), 1e-9
    )
    for moment in ("mean", "std", "skewness", "kurtosis"):
        np.testing.assert_allclose(getattr(each, moment)(), getattr(law, moment)(), 1e-9, 1e-12)


@every_example
def test_the_ends_of_the_line_and_of_the_support(law):
    ends, (low, high) = [-np.inf, np.inf], law.support()
    assert law.pdf(ends).tolist() == [0, 0]
    for flags in FLAGS:
        p = [-np.inf, 0] if flags["log_p"] else [0, 1]
        p = p if flags["lower_tail"] else p[::-1]
        assert law.cdf(ends, **flags).tolist() == p
        assert law.ppf(p, **flags).tolist() == [low, high]


@every_example
def test_risk_measures_at_their_ends(law):
    (low, high), mean = law.support(), law.mean()
    limited = law.limited_mean([-np.inf, low - 3, low, high, np.inf, np.nan])
    np.testing.assert_allclose(limited, [-np.inf, low - 3, low, mean, mean, np.nan], 1e-12, 1e-14)
    for tail, wanted in (("lower", [low, mean, np.nan]), ("upper", [mean, high, np.nan])):
        np.testing.assert_allclose(law.tail_mean([0, 1, np.nan], tail=tail), wanted, 1e-12, 1e-14)


@every_example
def test_scipy_takes_the_law_for_one_of_its_own(law):
    x = law.rvs(400, rng=2)
    (theory, observed), _ = stats.probplot(x, dist=law)
    assert stats.spearmanr(theory, observed).statistic > 0.5
    p_value = stats.kstest(x, law.cdf).pvalue
    assert p_value > 1e-5 or law.mass(x).any()


def test_the_examples_cover_every_public_law():
    parts = pkgutil.iter_modules(distributions.laws.__path__, "distributions.laws.")
    modules = [distributions, distributions.laws, *(importlib.import_module(p.name) for p in parts)]
    public = {
        getattr(module, name) for module in modules for name in getattr(module, "__all__", ())
    }
    laws = {
        kind for kind in public if isinstance(kind, type) and issubclass(kind, distributions.Law)
    }
    assert laws
    assert not [kind for kind in laws if not any(isinstance(law, kind) for law in EXAMPLES)]
