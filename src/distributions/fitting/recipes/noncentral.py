"""Starting values for the non-central laws."""

from distributions._core.domains import POSITIVE, REAL
from distributions._numeric.elementary import clip
from distributions.fitting.problem import Params
from distributions.fitting.recipes import beta, student_t
from distributions.fitting.recipes.recipe import Named, Recipe
from distributions.fitting.sample import Sample


def chi_squared_start(sample: Sample, fixed: Params) -> Named:
    mean, sd = sample.mean_and_sd()
    ncp = clip(0.5 * sd * sd - mean, 0.1 * mean, 0.9 * mean)
    return {"df": mean - ncp, "ncp": ncp}


def t_start(sample: Sample, fixed: Params) -> Named:
    central = student_t.t_start(sample, {})
    return {"df": min(central["df"], 10.0), "ncp": central["loc"]}


def f_start(sample: Sample, fixed: Params) -> Named:
    middle = sample.rough_quantiles((0.5,))[0]
    central = beta.f_start(sample.mapped(lambda x: x / middle), {})
    return {**central, "ncp": central["df1"] * max(middle - 1, 0.2)}


def beta_start(sample: Sample, fixed: Params) -> Named:
    central = beta.beta_start(sample, {})
    return {**central, "shape1": 0.6 * central["shape1"], "ncp": 0.8 * central["shape1"]}


RECIPES = {
    "NoncentralT": Recipe(REAL, start=t_start),
    "NoncentralChiSquared": Recipe(POSITIVE, start=chi_squared_start),
    "NoncentralF": Recipe(POSITIVE, start=f_start),
    "NoncentralBeta": Recipe(beta.UNIT_INTERVAL, start=beta_start),
}
