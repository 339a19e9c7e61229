"""validate passes what is sound, and fails what is not."""

import dataclasses
import pickle
import subprocess
import sys

import numpy as np
import pytest
from battery import title
from scipy import stats

import distributions as d
from distributions import validate
from distributions.extend import POSITIVE, ContinuousLaw, OneTail, log
from distributions.validate import run

SUBJECTS = [example for suite in validate.all_suites() for example in suite.examples]
TARGETS = [d.Gamma(2.5), d.Normal(), d.StudentT(1.5), d.Pareto(2.5), d.Tweedie(1, 1, 1.5)]


def failures(subject, **options):
    return {row.name for row in validate.check(subject, **options).failures}


def planted(law, method, change):
    """The law, with one public method's results changed."""

    def faulty(self, *args, **flags):
        result = getattr(type(law), method)(self, *args, **flags)
        return result if flags.get("log") or flags.get("log_p") else change(result)

    return type("Faulty", (type(law),), {method: faulty})(**law.params)


class Rayleigh(ContinuousLaw):
    domains = {"scale": POSITIVE}

    def __init__(self, scale):
        super().__init__(scale=scale)

    def _support(self, scale):
        return 0.0, np.inf

    def _log_density(self, x, scale):
        return log(x / scale**2) - (x / scale) ** 2 / 2

    def _tails(self, x, scale):
        return OneTail(-((x / scale) ** 2) / 2, is_upper=True, in_logs=True)


@pytest.mark.parametrize("subject", SUBJECTS, ids=title)
def test_every_example_passes(subject):
    report = validate.check(subject)
    assert report.passed, report
    assert report.false_alarm < 1e-3 / len(SUBJECTS)  # its share of a full run's budget


@pytest.mark.parametrize(
    "law",
    [
        Rayleigh(2), Rayleigh([1, 1e-9]), d.Normal(1e16, 1), d.Normal(0, 1e-200), d.Normal(2, 0),
        d.Normal(np.arange(20_000), 1), d.Gamma(1e-20), d.Gamma(1e12), d.Beta(1e-4, 1e-4),
        d.Beta(0, 0), d.StudentT(0.01), d.StudentT(2), d.Pareto(shape=1e-4), d.LogNormal(0, 30),
        d.Poisson(1e-30), d.Poisson([0, 3, 1e12]), d.Poisson(1e16), d.Geometric(1e-20),
        d.Tweedie(2, 0.3, 1), d.Tweedie(1e-3, 100, 1.5), d.Discrete([0, 1e30], [1, 1e-20]),
    ],
    ids=title,
)  # fmt: skip
def test_sound_laws_pass_at_hard_parameters(law):
    report = validate.check(law, draws=20_000)
    assert report.passed, report


@pytest.mark.parametrize("law", [*TARGETS, d.Cauchy(), d.Poisson(400), Rayleigh(2)], ids=title)
def test_draws_scaled_by_two_percent_are_caught(law):
    assert "draws against cdf" in failures(planted(law, "rvs", lambda x: 1.02 * x))


@pytest.mark.parametrize("law", [*TARGETS[::2], d.Poisson(3), Rayleigh([1, 2])], ids=title)
@pytest.mark.parametrize(
    ("method", "change", "row"),
    [
        ("cdf", lambda p: p + 1e-6, "lower tail + upper tail"),
        ("cdf", lambda p: p + 1e-6 * p * (1 - p) * (1 - 2 * p), "of pdf against cdf"),
        ("pdf", lambda f: f * (1 + 1e-6), "exp of the logs"),
        ("ppf", lambda x: x + 1e-6 * abs(x) + 1.0 * (x == 3), "cdf(ppf(p)) against p"),
        ("var", lambda v: np.minimum(1.0001 * v, 1e9), "var against integration"),
        ("mean", lambda m: m + 1e-5, "mean against integration"),
        ("limited_mean", lambda m: m * 1.00001, "limited_mean against integration"),
    ],
)
def test_a_small_fault_in_one_method_is_caught(law, method, change, row):
    assert any(row in name for name in failures(planted(law, method, change), draws=1000))


def test_atoms_inside_a_density():
    law = d.DirichletProcess(4, d.Gamma(2)).condition([0.5, 0.5, 1.25, 7.5]).predictive()
    for each in (law, d.Truncated(law, 0.5, 5)):
        assert not failures(each, draws=100_000)


def test_a_wrong_variance_is_caught_by_the_sample_too():
    assert "sample var" in failures(planted(d.StudentT(5), "var", lambda v: 1.05 * v))


def test_a_cdf_that_is_consistently_off_is_caught_by_the_density():
    class Shifted(Rayleigh):
        def _tails(self, x, scale):
            return OneTail(np.minimum(super()._tails(x, scale).lower + 1e-6, 1.0))

    assert "integral of pdf against cdf" in failures(Shifted(2), draws=1000)


def test_a_cdf_that_is_off_over_a_short_stretch_is_caught():
    class Dented(Rayleigh):
        def _tails(self, x, scale):
            return OneTail(super()._tails(x, scale).lower + 1e-6 * ((x > 1.5) & (x < 1.56)))

    assert "integral of pdf against cdf" in failures(Dented(2), draws=1000)


def test_a_coherent_but_different_law_is_caught_by_outside_evidence():
    class Other(d.ChiSquared):
        def _arguments(self, df):
            return 0.5 * df + 0.1, 0.5

    names = failures(Other(4))
    assert {"cdf against scipy", "built as a sum of squared normals"} <= names
    assert all("scipy" in name or "built" in name for name in names)


def test_nan_draws_and_exceptions_are_failed_rows():
    def one_nan(x):
        return np.append(x[1:], np.nan)

    assert "draws in the support" in failures(planted(d.Normal(), "rvs", one_nan), draws=1000)
    names = failures(planted(d.Normal(), "var", lambda v: 1 / 0), draws=1000)
    assert any("raised ZeroDivisionError" in name for name in names)


def test_draws_that_mix_up_their_parameters_are_caught():
    swapped = planted(d.Normal([0, 1]), "rvs", lambda x: x[:, ::-1] if x.ndim > 1 else x)
    assert "draws of element [0]" in failures(swapped, draws=10_000)


def test_only_public_methods_are_used():
    class Public:
        def __getattr__(self, name):
            assert not name.startswith("_")
            return getattr(law, name)

    for law in (d.Gamma(2.5), d.Poisson(3)):
        assert validate.check(Public(), draws=10_000).passed, law


def test_the_statistical_rows_can_fail():
    rng = np.random.default_rng(1)
    z, other = rng.standard_normal((2, 50_000))
    assert validate.same_law("", z, other[:9000]).passed
    assert not validate.same_law("", z, 1.15 * other).passed
    assert not validate.mean_matches("", z, 0.05).passed
    assert not validate.frequencies("", [5500, 4500], [0.5, 0.5]).passed
    assert not validate.frequencies("", [1, 9999], [0, 1]).passed


@pytest.mark.parametrize("n", [10, 1000, 10**6])
@pytest.mark.parametrize("p", [1e-7, 1e-3, 0.5])
def test_a_frequency_fails_by_chance_no_more_often_than_stated(n, p):
    allowed = validate.frequencies("", [0], [p], n).tolerance
    chance = stats.binom.sf(np.floor(n * (p + allowed)), n, p)
    chance += stats.binom.cdf(np.ceil(n * (p - allowed)) - 1, n, p)
    assert chance < validate.FALSE_ALARM


def test_a_report_is_a_table_and_a_value():
    rows = [validate.close("a", [1, 2.5], [1, 2], rtol=0.1), validate.close("b", np.nan, 1)]
    report = pickle.loads(pickle.dumps(validate.Report([*rows, validate.close("c", 1, 1)])))
    lines = [line.split() for line in str(report).splitlines()]
    assert lines[0] == ["check", "observed", "expected", "tolerance", "verdict"]
    assert lines[1] == ["a", "2.5", "2", "0.2", "FAIL"]
    assert not report and len(report.failures) == 2 and not validate.Report([]).passed


def test_a_seed_fixes_the_report():
    first, again, other = (str(validate.check(d.Normal(), rng=s, draws=1000)) for s in (1, 1, 2))
    assert first == again != other


def test_bad_arguments():
    for subject in (d.Gamma, 3.0, "gamma"):
        with pytest.raises(TypeError, match="check needs a law"):
            validate.check(subject)
    with pytest.raises(ValueError, match="at least 1000"):
        validate.check(d.Normal(), draws=10)


def test_a_failure_fails_check_all_and_the_command(monkeypatch, capsys):
    suite = next(suite for suite in validate.all_suites() if suite.name == "Normal")
    examples = [d.Normal(), planted(d.Normal(), "var", lambda v: 2 * v)]
    monkeypatch.setattr(run, "all_suites", lambda: [dataclasses.replace(suite, examples=examples)])
    assert {row.subject for row in validate.check_all(draws=1000).failures} == {repr(examples[1])}
    assert run.main(["--quiet"]) == 1
    assert "FAILED Faulty(mean=0.0, sd=1.0): var against integration" in capsys.readouterr().out


def test_the_command():
    command = [sys.executable, "-m", "distributions.validate", "Uniform"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0 and "observed" in done.stdout and "FAIL" not in done.stdout
    with pytest.raises(SystemExit, match="2"):
        run.main(["Gama"])
