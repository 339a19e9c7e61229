"""What every law does with bad, odd and extreme input, as a class and through its R functions."""

import copy
import inspect
import itertools
import pickle
import re

import numpy as np
import pandas as pd
import polars as pl
import pytest
from battery import SUITES, every_example, every_family, is_marginal, quietly

import distributions
from distributions import CountLaw

WITH_R = [suite for suite in SUITES if suite.r_suffix]
WITH_DOMAINS = [
    suite for suite in SUITES if suite.examples[0].params.keys() <= suite.family.domains.keys()
]
every_r_family = pytest.mark.parametrize("suite", WITH_R, ids=lambda suite: suite.name)
every_plain_family = pytest.mark.parametrize(
    "suite", [s for s in WITH_DOMAINS if not is_marginal(s.family)], ids=lambda suite: suite.name
)


def r_functions(suite):
    """The d, p, q and r functions, and the parameters of the first example that they take."""
    functions = [getattr(distributions, letter + suite.r_suffix) for letter in "dpqr"]
    taken = inspect.signature(functions[0]).parameters
    return functions, {k: v for k, v in suite.examples[0].params.items() if k in taken}


def interfaces(suite):
    """pdf, cdf and ppf as functions of x alone: the methods, then the R functions."""
    law = suite.examples[0]
    yield law.pdf, law.cdf, law.ppf
    if suite.r_suffix:
        functions, params = r_functions(suite)
        yield [lambda x, f=f, **flags: f(x, **params, **flags) for f in functions[:3]]


def invalid_values(domain):
    """Values just outside a domain, and far outside."""
    near = [np.nextafter(domain.low, -np.inf), np.nextafter(domain.high, np.inf)]
    tried = [domain.low, domain.high, domain.low - 1, domain.high + 1, -np.inf, np.inf]
    tried += [domain.low + 0.5] if domain.whole else near
    return sorted({float(value) for value in tried if not domain.contains(float(value))})


@every_plain_family
def test_a_class_names_an_invalid_parameter_its_value_and_its_domain(suite):
    law = suite.examples[0]
    for name, valid in law.params.items():
        domain = law.domains[name]
        for value in [*invalid_values(domain), np.nan]:
            said = re.escape(f"{name} must be {domain}, got {value!r}")
            for given in (value, [valid, value]):
                with pytest.raises(ValueError, match=said):
                    law.replace(**{name: given})


@every_r_family
def test_r_functions_give_nan_and_one_warning_for_an_invalid_parameter(suite):
    functions, params = r_functions(suite)
    firsts = [functions[2](0.3, **params)] * 2 + [0.3, 2]
    for name, valid in params.items():
        domain = suite.family.domains[name]
        for value, (function, first) in itertools.product(
            invalid_values(domain), zip(functions, firsts)
        ):
            with pytest.warns(RuntimeWarning) as caught:
                result = function(first, **{**params, name: [valid, value]})
            assert len(caught) == 1 and caught[0].filename == __file__
            assert f"{name} must be {domain}, got {value!r}" in str(caught[0].message)
            assert np.isnan(result).tolist() == [False, True]
        for function, first in zip(functions, firsts):
            assert np.isnan(function(first, **{**params, name: [valid, np.nan]})).tolist() == [0, 1]
        for function in functions[:3]:  # a NaN in x is silent, whatever the parameters
            assert np.isnan(function(np.nan, **{**params, name: invalid_values(domain)[0]}))


@every_r_family
def test_r_functions_are_the_methods(suite):
    (d, p, q, r), params = r_functions(suite)
    law, flags = suite.family(**params), {"lower_tail": False, "log_p": True}
    x = law.rvs(7, rng=3)
    assert r(7, **params, rng=3).tolist() == x.tolist()
    assert d(x, **params, log=True).tolist() == law.pdf(x, log=True).tolist()
    assert p(x, **params, **flags).tolist() == law.cdf(x, **flags).tolist()
    assert q(-2.0, **params, **flags) == law.ppf(-2.0, **flags)
    for function, flag in ((d, "log"), (p, "lower_tail"), (p, "log_p"), (q, "log_p"), (r, "rng")):
        assert inspect.signature(function).parameters[flag].kind is inspect.Parameter.KEYWORD_ONLY
    with pytest.raises(TypeError, match="count"):
        r([4, 5], **params)


def test_two_spellings_of_one_parameter_are_refused():
    d = distributions
    for call in (d.dgamma, d.pgamma, d.qgamma, d.rgamma, lambda _, **k: d.Gamma(**k)):
        with pytest.raises(TypeError, match="rate or scale"):
            call(1, shape=2, rate=2, scale=0.5)


@every_family
def test_a_probability_out_of_range_gives_nan_and_one_warning(suite):
    for _, _, ppf in interfaces(suite):
        for p, flags, n in ((0.4, {}, 1), (0.4, {}, 3000), (-0.4, {"log_p": True}, 3)):
            with pytest.warns(RuntimeWarning, match="NaN produced") as caught:
                result = ppf(np.tile([p, 1.5, -p], n), **flags)
            assert len(caught) == 1
            assert np.isnan(result).tolist() == [False, True, True] * n
        with pytest.warns(RuntimeWarning, match=r"\[0, 1\]"):
            assert np.isnan(ppf(-1e-9))


@every_family
def test_text_and_complex_numbers_are_type_errors(suite):
    law = suite.examples[0]
    for bad in ("0.5", ["0.5"], 0.5j, np.array([0.5 + 0j]), None):
        for function in (*itertools.chain(*interfaces(suite)), law.limited_mean):
            with pytest.raises(TypeError, match="real numbers"):
                function(bad)
    names = () if is_marginal(suite.family) else law.params
    for name, bad in itertools.product(names, ("0.5", 0.5j)):
        with pytest.raises(TypeError, match=name):
            law.replace(**{name: bad})


@every_family
def test_any_form_of_input_gives_the_same_floats(suite):
    x = np.array([0.0, 1.0, 1.0, 0.0, 1.0, 0.0])
    forms = [
        list(x),
        tuple(x),
        x.astype(int),
        x.astype(np.uint8),
        x.astype(np.float32),
        x.astype(">f8"),
    ]
    forms += [x.repeat(2)[::2], pd.Series(x), pd.Series(x, dtype="Int64"), pl.Series(x)]
    for function in itertools.chain(*interfaces(suite)):
        wanted = function(x)
        for form in forms:
            got = function(form)
            assert type(got) is np.ndarray and got.dtype == np.float64
            np.testing.assert_allclose(got, wanted, rtol=1e-13)
            assert list(form) == [0, 1, 1, 0, 1, 0]
        for scalar in (1, 1.0, np.float32(1), np.int64(1), np.array(1.0)):
            assert type(function(scalar)) is float
            assert function(scalar) == pytest.approx(wanted[1], rel=1e-11)
        np.testing.assert_allclose(function(range(2)), wanted[:2], rtol=1e-11)
        np.testing.assert_allclose(function(x.reshape(2, 3).T), wanted.reshape(2, 3).T, rtol=1e-13)
        assert function(np.empty((0, 3))).shape == (0, 3)
        assert np.isnan(function(np.nan))
        masked = function(np.ma.array([1.0, -7.5, 0.0], mask=[0, 1, 0]))
        assert masked.mask.tolist() == [False, True, False] and np.isnan(masked.data[1])


@every_plain_family
def test_parameters_broadcast_and_are_never_recycled(suite):
    law = suite.examples[0]
    for name, value in law.params.items():
        three = law.replace(**{name: [value] * 3})
        assert three.cdf(np.zeros((2, 1))).shape == three.rvs((2, 3), rng=1).shape == (2, 3)
        assert three.mean().shape == three.rvs(rng=1).shape == three.support()[0].shape == (3,)
        assert law.replace(**{name: []}).ppf(0.5).shape == (0,)
        with pytest.raises(ValueError, match="broadcast"):
            three.cdf(np.zeros(6))
        with pytest.raises(ValueError, match="shape"):
            three.rvs(6)
        with pytest.raises(ValueError, match=name):
            law.replace(**{name: np.ma.array([value] * 2, mask=[0, 1])})


@pytest.mark.parametrize(
    "suite", [s for s in SUITES if issubclass(s.family, CountLaw)], ids=lambda suite: suite.name
)
def test_a_count_that_is_not_whole(suite):
    k = suite.examples[0].median()
    for pdf, cdf, _ in interfaces(suite):
        with pytest.warns(RuntimeWarning, match="non-integer") as caught:
            assert pdf([k + 0.5, k + 1e-6]).tolist() == [0, 0]
        assert len(caught) == 1
        assert cdf(k + 0.9) == cdf(k + 5e-8) == cdf(k)
        assert pdf(k + 5e-8) == pdf(k) > 0
        assert cdf(k + 1 - 5e-8) == cdf(k + 1)
        assert cdf(-5e-8) == quietly(pdf, -5e-8) == 0


@pytest.mark.parametrize(
    ("name", "args", "point"),
    [
        ("Normal", (3, 0), 3), ("Gamma", (0,), 0), ("ChiSquared", (0,), 0), ("Uniform", (2, 2), 2),
        ("Beta", (0, 2), 0), ("Beta", (2, 0), 1), ("LogNormal", (0, 0), 1), ("Poisson", (0,), 0),
        ("Binomial", (5, 1), 5), ("Binomial", (0, 0.3), 0), ("Geometric", (1,), 0),
    ],
)  # fmt: skip
def test_a_degenerate_law_is_a_point_mass(name, args, point):
    law = getattr(distributions, name)(*args)
    assert law.pdf([point, point + 1]).tolist() == [1 if law.discrete else np.inf, 0]
    assert law.cdf([point - 1, point]).tolist() == [0, 1]
    assert law.ppf(0.3) == law.mean() == law.tail_mean(0.3, tail="upper") == point
    assert law.rvs(3, rng=1).tolist() == [point] * 3 and law.var() == 0
    assert law.limited_mean([point - 1, point + 1]).tolist() == [point - 1, point]


def extreme_laws(law):
    """The law with each parameter in turn, then all at once, pushed far toward its limits."""
    sizes = (1e-300, 1e-12, 1 + 1e-12, 1e15, 1e300, -1e300, np.inf)
    changes = [{name: size} for name in law.params for size in sizes]
    for change in changes + [dict.fromkeys(law.params, size) for size in sizes]:
        try:
            yield law.replace(**change)
        except ValueError:
            continue


@every_plain_family
def test_extreme_parameters_give_numbers_and_no_warnings(suite):
    x, p = (
        np.array([-1e300, -1, 0, 1, 3, 1e15, 1e300]),
        np.array([1e-300, 1e-9, 0.3, 0.7, 1 - 1e-9]),
    )
    for law in extreme_laws(suite.examples[0]):
        cdf, quantiles, (low, high) = law.cdf(x), law.ppf(p), law.support()
        assert (law.pdf(x) >= 0).all() and law.pdf(1.0) >= 0, law
        assert (cdf >= 0).all() and (np.diff(cdf) >= -1e-12).all() and cdf[-1] <= 1, law
        assert (quantiles >= low).all() and (quantiles <= high).all(), law
        assert low <= law.median() <= high, law
        draws = law.rvs(20, rng=1)
        assert ((draws >= low) & (draws <= high)).all(), law
        assert not law.var() < 0 and not law.mean() < low and not law.mean() > high, law


@every_example
def test_a_law_is_an_immutable_value(law):
    x = law.median()
    for twin in (pickle.loads(pickle.dumps(law)), copy.deepcopy(law), law.replace()):
        assert twin == law and hash(twin) == hash(law) and twin.cdf(x) == pytest.approx(law.cdf(x))
    name = next(iter(law.params))
    with pytest.raises(AttributeError, match="immutable"):
        setattr(law, name, 1.0)
    with pytest.raises(TypeError):
        law.params[name] = 1.0
    if "<" not in repr(law) and hasattr(distributions, type(law).__name__):
        names = {name: getattr(distributions, name) for name in re.findall(r"(\w+)\(", repr(law))}
        assert eval(repr(law), {**names, "inf": np.inf}).cdf(x) == pytest.approx(law.cdf(x))


@every_plain_family
def test_a_law_keeps_its_own_copy_of_an_array(suite):
    name, value = next(iter(suite.examples[0].params.items()))
    given = np.full(2, value)
    law = suite.examples[0].replace(**{name: given})
    given[0] = np.nan
    for each in (law, pickle.loads(pickle.dumps(law))):
        assert each.params[name].tolist() == [value] * 2
        with pytest.raises(ValueError, match="read-only"):
            each.params[name][0] = 0
