"""The Dirichlet process, its posterior and its band."""

import pickle

import mpmath as mp
import numpy as np
import pandas as pd
import pytest
from datasets import column
from scipy import stats
from shared_data import answer

from distributions import (
    Beta,
    DirichletProcess,
    Discrete,
    Gamma,
    Normal,
    Poisson,
    StudentT,
    Tweedie,
    Uniform,
    validate,
)

FLAGS = [{"lower_tail": lower, "log_p": log} for lower in (True, False) for log in (False, True)]
VELOCITIES = column("galaxies", "velocity")
POSTERIOR = DirichletProcess(5, Normal(20000, 5000)).condition(VELOCITIES)
DATA = [0, 1, 1, 2.5, 7]


def test_the_galaxies_record():
    record = answer("galaxies_dp_posterior")
    t = record["t"]
    found = {
        "mean": POSTERIOR.mean(at=t),
        "sd": POSTERIOR.std(at=t),
        "lower": POSTERIOR.ppf(0.025, at=t),
        "upper": POSTERIOR.ppf(0.975, at=t),
    }
    for name, values in found.items():
        np.testing.assert_allclose(values, record[name], rtol=1e-11)


@pytest.mark.parametrize(
    "dp",
    [
        DirichletProcess(1e-6, Normal()),
        DirichletProcess(1e3, StudentT(1)),
        DirichletProcess(2, Poisson(3)).condition(DATA),
        DirichletProcess(2, Discrete([0, 1])),
        DirichletProcess(0.5, Discrete(np.arange(200))),
        DirichletProcess(2, Tweedie(1, 1, 1.5)),
        DirichletProcess(2, Normal(1, 0)),
    ],
    ids=lambda dp: repr(dp)[17:60],
)
def test_any_base(dp):
    assert validate.check(dp).passed


def test_sticks_are_broken_down_to_the_tolerance():
    law = DirichletProcess(2000, Normal()).rvs(rng=1)
    assert abs(law.values.size - 2000 * np.log(1e12)) < 1200
    assert law.probs.sum() == pytest.approx(1, abs=1e-14) and law.probs.max() < 0.01
    coarse = DirichletProcess(2000, Normal()).rvs(rng=1, tolerance=1e-3)
    assert abs(coarse.values.size - 2000 * np.log(1e3)) < 600


def test_shapes_and_types_of_draws():
    dp = DirichletProcess(1, Poisson(3))
    assert type(dp.rvs(rng=1)) is Discrete and dp.rvs(0) == []
    assert [len(row) for row in dp.rvs((2, 3))] == [3, 3]
    assert dp.rvs(2, rng=5) == dp.rvs(2, rng=5)
    assert dp.rvs().rvs(3).dtype == dp.condition([1, 2]).rvs().rvs(3).dtype == np.int64


def test_data_may_come_in_batches_and_other_forms():
    prior, t = DirichletProcess(5, Normal(20000, 5000)), np.linspace(0, 40000, 50)
    masked = np.ma.array([*VELOCITIES, 1], mask=[0] * 82 + [1])
    for post in (
        prior.condition(pd.Series(VELOCITIES[:30])).condition([]).condition(list(VELOCITIES[30:])),
        prior.condition([*VELOCITIES, np.nan], na_rm=True),
        prior.condition(masked),
        pickle.loads(pickle.dumps(POSTERIOR)),
    ):
        assert post.alpha == 87
        np.testing.assert_allclose(post.mean(at=t), POSTERIOR.mean(at=t), rtol=1e-14)


def test_the_predictive_mixes_the_base_with_the_data():
    law, base = DirichletProcess(3, Gamma(2)).condition(DATA).predictive(), stats.gamma(2)
    x = np.array([-1, 0, 0.5, 1, 3, 7, 50])
    seen = np.array(DATA)[:, None]
    np.testing.assert_allclose(law.cdf(x), (3 * base.cdf(x) + (seen <= x).sum(0)) / 8, rtol=1e-14)
    np.testing.assert_allclose(law.cdf_below(x), (3 * base.cdf(x) + (seen < x).sum(0)) / 8)
    assert law.pdf([1, 1.5]) == pytest.approx([2 / 8, 3 / 8 * base.pdf(1.5)])
    assert law.logsf(1000) == pytest.approx(np.log(3 / 8 * 1001) - 1000, rel=1e-14)
    m1, m2, m3, m4 = ((3 * base.moment(r) + (seen**r).sum()) / 8 for r in (1, 2, 3, 4))
    var = m2 - m1**2
    third, fourth = m3 - 3 * m1 * m2 + 2 * m1**3, m4 - 4 * m1 * m3 + 6 * m1**2 * m2 - 3 * m1**4
    found = [law.mean(), law.var(), law.skewness(), law.kurtosis()]
    assert found == pytest.approx([m1, var, third / var**1.5, fourth / var**2 - 3], rel=1e-12)
    capped = 3 * base.expect(lambda x: x, ub=2) + 6 * base.sf(2) + np.minimum(DATA, 2).sum()
    assert law.limited_mean(2) == pytest.approx(capped / 8, rel=1e-9)
    assert validate.follows("draws", law.rvs(50_000, rng=1), law).passed


@pytest.mark.parametrize("flags", FLAGS)
@pytest.mark.parametrize(
    ("base", "x"),
    [
        (Normal(), [-4, -0.3, 0, 0.5, 1, 2.5, 3]),
        (Poisson(3), [0, 1, 2, 2.5, 3, 4, 7, 8, 20]),
        (Uniform(-1, 2), [-0.5, 0, 1, 1.5, 2, 2.5, 7]),
    ],
)
def test_predictive_quantiles_undo_the_cdf(base, x, flags):
    law = DirichletProcess(3, base).condition(DATA).predictive()
    assert law.ppf(law.cdf(x, **flags), **flags) == pytest.approx(x, abs=1e-11)
    assert [law.ppf(law.cdf(v, **flags), **flags) for v in x] == pytest.approx(x, abs=1e-11)


def test_a_discrete_base_has_a_discrete_predictive():
    law = DirichletProcess(4, Poisson(3)).condition(DATA).predictive()
    assert law.pmf([1, 2.5]) == pytest.approx([(4 * stats.poisson.pmf(1, 3) + 2) / 9, 1 / 9])
    assert validate.check(law).passed


def test_a_degenerate_base_can_be_conditioned():
    law = DirichletProcess(2, Beta(0, 0)).condition([0.5, 2]).predictive()
    assert law.ppf([0.1, 0.3, 0.6, 0.9]).tolist() == [0, 0.5, 1, 2]


def test_density_keeps_small_cells_and_large_alphas():
    def wanted(shapes, masses):
        terms = [(a - 1) * mp.log(x) - mp.loggamma(a) for a, x in zip(shapes, masses)]
        return float(mp.loggamma(mp.fsum(shapes)) + mp.fsum(terms))

    with mp.workdps(50):
        masses = [0.25 + 2**-12, 0.25, 0.5 - 2**-12]
        found = DirichletProcess(1e6, Uniform()).pdf(masses, at=[0.25, 0.5], log=True)
        assert found == pytest.approx(wanted([25e4, 25e4, 5e5], masses), rel=1e-13)
        far, farther = mp.ncdf(-10), mp.ncdf(-11)
        found = DirichletProcess(1, Normal()).condition([12]).pdf(masses, at=[10, 11], log=True)
        assert found == pytest.approx(wanted([1 - far, far - farther, 1 + farther], masses))


def test_an_empty_cell_drops_out():
    dp = DirichletProcess(4, Uniform())
    assert dp.pdf([[0, 0.5, 0.5], [0.1, 0.4, 0.5]], at=[-1, 0.5]) == pytest.approx([1.5, 0])


def test_band_in_its_limits():
    """Kolmogorov's law for large alpha, one uniform jump for small, a beta for two atoms."""
    upper = DirichletProcess(1e6, Normal()).band(0.95, at=0)[1]
    assert stats.kstwobign.cdf(1e3 * (upper - 0.5)) == pytest.approx(0.95, abs=0.004)
    assert DirichletProcess(1e-6, Uniform()).band(0.5, at=0.1) == pytest.approx(
        (0, 0.85), abs=0.004
    )
    assert DirichletProcess(1e300, Normal()).band(0.95, at=0) == (0.5, 0.5)
    lower, upper = DirichletProcess(20, Discrete([0, 1])).band(0.9, at=[-1, 0, 1])
    assert stats.beta.cdf(upper[1], 10, 10) == pytest.approx(0.95, abs=0.003)
    assert (lower[[0, 2]].tolist(), upper[[0, 2]].tolist()) == ([0, 1], [0, 1])


def test_band_holds_the_whole_cdf_where_pointwise_intervals_do_not():
    t = np.unique([*np.linspace(5000, 40000, 300), *VELOCITIES, *(VELOCITIES - 1e-6)])
    below = 5 * stats.norm.cdf(t, 20000, 5000) + (VELOCITIES[:, None] <= t).sum(0)
    shapes = np.diff(below, prepend=0, append=87)
    paths = np.random.default_rng(1).dirichlet(shapes, 20_000).cumsum(1)[:, :-1]

    def coverage(lower, upper):
        return ((paths >= lower - 1e-12) & (paths <= upper + 1e-12)).all(1).mean()

    assert coverage(*POSTERIOR.band(0.95, at=t)) == pytest.approx(0.95, abs=0.006)
    assert coverage(*POSTERIOR.interval(0.95, at=t)) < 0.4
    assert POSTERIOR.replace().band(0.95, at=t[200]) == pytest.approx(
        [edge[200] for edge in POSTERIOR.band(0.95, at=t)], rel=1e-14
    )


PRIOR = DirichletProcess(1, Normal())


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: DirichletProcess(0, Normal()), "alpha"),
        (lambda: DirichletProcess(1, Normal), "base must be a law"),
        (lambda: DirichletProcess(1, Normal([0, 1])), "base must be one law"),
        (lambda: PRIOR.rvs(tolerance=0), "tolerance"),
        (lambda: PRIOR.pdf([0.5, 0.5], at=[0, 1]), "masses must number"),
        (lambda: PRIOR.pdf([0.5, 0.4], at=0), "masses must sum to 1"),
        (lambda: PRIOR.pdf([-0.5, 1.5], at=0), "masses .* -0.5"),
        (lambda: PRIOR.pdf([0.2, 0.3, 0.5], at=[1, 0]), "increasing"),
        (lambda: PRIOR.mean(at=[0, np.nan]), "at .* nan"),
        (lambda: PRIOR.condition([1, np.nan, np.nan]), "2 NaN"),
        (lambda: PRIOR.condition([1, np.inf]), "data .* inf"),
        (lambda: PRIOR.band(95, at=0), "level"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


def test_a_draw_too_large_is_refused():
    with pytest.raises(MemoryError, match=r"2.76e\+13 atoms needs 1.33 PB"):
        DirichletProcess(1e12, Normal()).rvs()
