"""Truncated laws, against mpmath and against direct sums."""

import pickle

import mpmath as mp
import numpy as np
import pytest

import distributions as d
from distributions import Normal, Poisson, Truncated, validate
from distributions.extend import POSITIVE, SmallTail

INF = np.inf


@pytest.mark.parametrize(
    ("low", "high"),
    [(40, INF), (-INF, -40), (0, INF), (-INF, 0), (-1, 2), (-30, INF), (8, 9), (40, 40.001),
     (1, 1 + 1e-9), (-1e-12, 3e-12), (-INF, INF)],
)  # fmt: skip
@mp.workdps(150)
def test_a_normal_on_any_interval(low, high):
    law, a, b = Truncated(Normal(), low, high), mp.mpf(low), mp.mpf(high)

    def between(left, right):
        return mp.ncdf(-left) - mp.ncdf(-right) if left > 0 else mp.ncdf(right) - mp.ncdf(left)

    mass, edge = between(a, b), [0 if mp.isinf(x) else x * mp.npdf(x) for x in (a, b)]
    mean = (mp.npdf(a) - mp.npdf(b)) / mass
    var = 1 + (edge[0] - edge[1]) / mass - mean**2
    assert law.mean() == pytest.approx(float(mean), rel=1e-14, abs=1e-14 * float(var**0.5))
    assert law.var() == pytest.approx(float(var), rel=1e-12, abs=0)
    p = np.array([1e-100, 1e-12, 1e-3, 0.1, 0.5, 0.9])
    for lower_tail in (True, False):
        for level, x in zip(p, law.ppf(p, lower_tail=lower_tail).tolist()):
            point = mp.mpf(x)
            tail = (between(a, point) if lower_tail else between(point, b)) / mass
            density = mp.npdf(point) / mass
            assert law.cdf(x, lower_tail=lower_tail) == pytest.approx(float(tail), 1e-12, 0)
            assert law.pdf(x) == pytest.approx(float(density), 1e-12, 0)
            assert abs(tail - level) <= 1e-13 * (density * abs(x) + level)
    q = mp.mpf(law.ppf(0.9))
    beyond = float((mp.npdf(q) - mp.npdf(b)) / between(q, b))
    assert law.tail_mean(0.9, tail="upper") == pytest.approx(beyond, rel=1e-12, abs=0)


@pytest.mark.parametrize(
    ("mean", "low", "high", "counts"),
    [(2, 1, INF, range(1, 60)), (2, 0.5, 3.9, range(1, 4)), (2, 500, INF, range(500, 520)),
     (1e8, 1e8, 1e8 + 3, range(10**8, 10**8 + 4)), (1e4, -INF, 3, range(4))],
)  # fmt: skip
@mp.workdps(40)
def test_a_count_law_keeps_both_bounds(mean, low, high, counts):
    law, k = Truncated(Poisson(mean), low, high), np.array(counts)
    weights = [mp.mpf(mean) ** n / mp.factorial(n) for n in counts]
    probs = np.array([float(weight / sum(weights)) for weight in weights])
    assert isinstance(law, d.CountLaw) and law.rvs(3, rng=1).dtype == np.int64
    np.testing.assert_allclose(law.pdf(k), probs, rtol=1e-11)
    np.testing.assert_allclose(law.cdf(k), probs.cumsum(), rtol=1e-11)
    assert law.pdf(k[0] - 1) == 0 and law.support()[0] == k[0]
    assert law.ppf(law.cdf(k[:3])).tolist() == k[:3].tolist()
    assert law.mean() == pytest.approx(k @ probs, rel=1e-12)
    steps = k - k[probs.argmax()]
    assert law.var() == pytest.approx(steps**2 @ probs - (steps @ probs) ** 2, rel=1e-10)


def test_a_finite_law_with_a_window_for_each_element():
    law = Truncated(d.Discrete([1, 2, 5, 9], [0.1, 0.2, 0.3, 0.4]), [0, 2, 2.5], [[9], [5]])
    np.testing.assert_allclose(law.mean(), [[5.6, 55 / 9, 51 / 7], [10 / 3, 3.8, 5]])
    np.testing.assert_allclose(law.cdf(2), [[0.3, 2 / 9, 0], [0.5, 0.4, 0]])
    assert law.support()[0].tolist() == [[1, 2, 5]] * 2 and law.rvs(rng=1).dtype == np.int64


def test_an_atom_on_a_bound_is_kept_and_one_outside_is_dropped():
    rain = d.Tweedie(1, 1, 1.5)
    assert Truncated(rain, 0, 2).pdf(0) == pytest.approx(np.exp(-2) / rain.cdf(2), rel=1e-13)
    assert Truncated(rain, 1e-300).mean() == pytest.approx(1 / -np.expm1(-2), rel=1e-13)
    assert Truncated(rain, 1e-300).mass(0) == 0 and Truncated(rain, upper=0).pdf(0) == 1


def test_a_lattice_is_a_scaled_count():
    law, counts = Truncated(d.Tweedie(2, 0.3, 1), 0.4, 3), Truncated(Poisson(2 / 0.3), 2, 10)
    assert law.support() == pytest.approx((0.6, 3)) and law.discrete
    assert law.std() == pytest.approx(0.3 * counts.std(), rel=1e-13)
    assert law.pdf(0.9) == pytest.approx(counts.pdf(3), rel=1e-13)


def test_atoms_that_are_neither_counts_nor_finite():
    mixture = d.DirichletProcess(2, Poisson(3)).condition([0.5, 2.5]).predictive()
    law, atoms = Truncated(mixture, 0.2, 2.7), np.array([0.5, 1, 2, 2.5])
    probs = mixture.pdf(atoms) / mixture.pdf(atoms).sum()
    assert law.support() == (0.5, 2.5) and law.pdf(atoms) == pytest.approx(probs, rel=1e-13)
    assert (
        law.ppf(probs.cumsum() - 0.01).tolist() == law.ppf(law.cdf(atoms)).tolist() == list(atoms)
    )
    assert law.mean() == pytest.approx(atoms @ probs, rel=1e-13)
    assert law.var() == pytest.approx((atoms - law.mean()) ** 2 @ probs, rel=1e-6)


def test_truncation_tames_a_heavy_tail_on_its_own_side_only():
    assert Truncated(d.Pareto(1.5), 2, 100).mean() == pytest.approx(200**0.5, rel=1e-14)
    assert Truncated(d.Cauchy(), -3, 3).var() == pytest.approx(3 / np.arctan(3) - 1, rel=1e-13)
    assert Truncated(d.Cauchy(), [0, -INF], [INF, 0]).mean().tolist() == [INF, -INF]


def test_a_kink_in_the_density_just_inside_a_bound():
    class Laplace(d.ContinuousLaw):
        domains = {"scale": POSITIVE}

        def _log_density(self, x, scale):
            return -abs(x) / scale - np.log(2 * scale)

        def _tails(self, x, scale):
            return SmallTail(x > 0, 0.5, -abs(x) / scale)

    low, x = -1e-6, np.geomspace(1e-7, 0.02, 9)
    below = -np.expm1(low)
    law, wanted = Truncated(Laplace(1), low), (below - np.expm1(-x)) / (below + 1)
    np.testing.assert_allclose(law.cdf(x), wanted, 1e-12)
    np.testing.assert_allclose(law.ppf(wanted), x, 1e-11)


def test_nested_windows_intersect():
    nested, plain = Truncated(Truncated(Normal(), 40), -5, 41), Truncated(Normal(), 40, 41)
    assert nested.support() == (40, 41) and nested.cdf(40.01) == plain.cdf(40.01)
    assert nested.law == Truncated(Normal(), 40) and nested.lower == -5


@pytest.mark.parametrize(
    "law",
    [
        Truncated(d.Gamma([1, 2]), [[0], [5]], 9),
        Truncated(Normal(), [-INF, 0, 40], [0, INF, 41]),
        Truncated(d.Tweedie(1, 1, 1.5), 0, 2),
        Truncated(d.Tweedie(2, 0.3, 1), 0.6),
        Truncated(d.Gamma(0.01), upper=1e-50),
        Truncated(Normal(5, 1e-9), upper=5),
        Truncated(d.Geometric(1e-9), 1e10, 1.0001e10),
        Truncated(Poisson(3), 2, 2),
    ],
    ids=lambda law: type(law.law).__name__,
)
def test_hard_windows_validate(law):
    report = validate.check(law, draws=10_000)
    assert report.passed, report


class HalfNormal(Truncated):
    def __init__(self, sd):
        super().__init__(Normal(0, sd), lower=0)


def test_a_subclass_works_and_pickles():
    law = pickle.loads(pickle.dumps(HalfNormal(2)))
    assert isinstance(law, HalfNormal) and isinstance(law, d.ContinuousLaw)
    assert law.mean() == pytest.approx(2 * np.sqrt(2 / np.pi), rel=1e-14)


def test_replacing_the_law_changes_the_kind():
    assert isinstance(Truncated(Normal(), 1).replace(law=Poisson(2)), d.CountLaw)


@pytest.mark.parametrize(
    ("args", "error", "said"),
    [
        ((Normal(), 2, 1), ValueError, "lower must not exceed upper, got lower = 2.0, upper = 1.0"),
        ((Normal(), 1, 1), ValueError, "must have mass"),
        ((Normal(), INF), ValueError, "must have mass"),
        ((Poisson(2), 1.2, 1.8), ValueError, "must have mass"),
        ((Poisson(2), INF), ValueError, "must have mass"),
        ((d.Discrete([1, 5]), 2, 4), ValueError, "must have mass"),
        ((d.Gamma(2), -3, [1, -1]), ValueError, "upper = -1.0 at index 1"),
        ((Truncated(Normal(), 0, 1), 2), ValueError, "must have mass"),
        ((Normal(), np.nan), ValueError, "lower must be"),
        ((Normal([1, 2]), [0, 1, 2]), ValueError, "do not broadcast"),
        ((Normal(), "0"), TypeError, "lower must hold real numbers"),
        ((Normal, 0), TypeError, "law must be a law"),
    ],
)
def test_bad_windows_are_refused(args, error, said):
    with pytest.raises(error, match=said):
        Truncated(*args)


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize("centre", [0.1, 130.0])
@pytest.mark.parametrize("n", [1, 3000])
def test_quantiles_keep_their_digits_next_to_a_bound_at_zero(side, centre, n):
    law = Truncated(d.Cauchy(side * centre, 0.03), *sorted([0, side * INF]))
    log_p = np.linspace(-100, -400, n)
    # So near the bound, the density is level.
    height = 0.03 / (0.03**2 + centre**2) / (np.pi / 2 + np.arctan(centre / 0.03))
    x = law.ppf(log_p, lower_tail=side > 0, log_p=True)
    np.testing.assert_allclose(x, side * np.exp(log_p) / height, rtol=1e-12)


def test_quantiles_that_round_onto_a_bound_do_not_spoil_their_neighbours():
    rng = np.random.default_rng(0)
    for low, depth in zip(rng.uniform(1, 5, 30), rng.uniform(100, 600, 30)):
        log_p = np.linspace(-depth, -1, 3000)
        exact = 1 / np.tan(np.arctan(1 / low) * -np.expm1(log_p))
        np.testing.assert_allclose(Truncated(d.Cauchy(), low).ppf(log_p, log_p=True), exact, 1e-13)
