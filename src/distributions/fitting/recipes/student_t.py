"""Fitting the t law, and the Cauchy, which is the t on 1 df."""

import math
from collections.abc import Sequence

import numpy as np

from distributions._core.domains import REAL
from distributions._numeric.elementary import INF, Real, log, maximum, sqrt, where
from distributions.fitting.estimate import Estimate
from distributions.fitting.exact_newton import Derivatives, solve_centred
from distributions.fitting.maximise import highest
from distributions.fitting.problem import Params
from distributions.fitting.recipes.normal import normal
from distributions.fitting.recipes.recipe import Named, Recipe
from distributions.fitting.sample import Moments, Sample, Total
from distributions.special.digamma import digamma_steps
from distributions.special.stirling import LOG_SQRT_2PI, log_rising_excess

NEARLY_NORMAL = 300.0  # a df past which, without excess kurtosis, the t only climbs to the normal

# log((q95 - q05) / (q75 - q25)), against 1 / df.
_TAIL_RATIOS = (0.891, 0.951, 1.057, 1.274, 1.843, 3.27)
_INVERSE_DFS = (0.02, 0.1, 0.25, 0.5, 1.0, 2.0)
_TWELFTHS = [min(i / 12, 0.9999) for i in range(13)]


class _BecomesNormal(Exception):
    """The climb is on its way to df = inf."""


def student_t(sample: Sample, **fixed: float) -> Estimate | None:
    start = {**t_start(sample, fixed), **fixed}
    at_infinity = None
    if start["df"] == INF or ("df" not in fixed and start["df"] > 5):
        at_infinity = _t_as_normal(sample, fixed)
    if start["df"] == INF:
        return at_infinity

    def derivatives(sample: Sample, df: float, loc: float, scale: float) -> Derivatives:
        if at_infinity and df > NEARLY_NORMAL:
            raise _BecomesNormal
        return _derivatives(sample, df, loc, scale)

    def peak(start: Params) -> Estimate | None:
        try:
            return solve_centred(derivatives, sample, ("df", "loc", "scale"), start, fixed)
        except _BecomesNormal:
            return at_infinity

    found = peak(start)
    if found and at_infinity and at_infinity.loglik > found.loglik:
        found = at_infinity
    return highest(found, t_rivals(sample, fixed), peak) if found else None


def _t_as_normal(sample: Sample, fixed: Params) -> Estimate | None:
    """The fit at df = inf, if df is held there or the likelihood has a local maximum there."""
    n, loc, scale = sample.n, fixed.get("loc"), fixed.get("scale")
    if loc is not None and scale is not None:
        return None
    limit = normal(sample, loc, scale)
    loc, scale = limit.params.get("mean", loc), limit.params.get("sd", scale)
    names = [name for name in ("loc", "scale") if name not in fixed]
    found = limit._replace(params=dict(zip(names, limit.params.values())))
    if "df" in fixed:
        return found

    def kernel(x: np.ndarray, total: Total) -> Sequence[Real]:
        squares = np.square((x - loc) / scale)
        return total(squares), total(squares, squares)

    second, fourth = sample.sums(kernel)
    rises_inwards = fourth - 2 * second - n > 0  # four times the score for 1 / df at 0
    return None if rises_inwards else found.with_boundary("df", INF, ("df", "loc", "scale"))


def _derivatives(sample: Sample, df: float, loc: float, scale: float) -> Derivatives:
    """With y = (x - loc) / (scale sqrt(df)), only sum(log(1 + y^2)) depends on the data."""
    n, root, half, power = sample.n, math.sqrt(df), 0.5 * df, 0.5 * df + 0.5
    shrink = 1.0 / (scale * root)

    def kernel(x: np.ndarray, total: Total) -> Sequence[Real]:
        y = x - loc
        y *= shrink
        square = y * y
        logs = total(np.log1p(square))
        square += 1.0
        pull = np.divide(y, square, square)  # y / (1 + y^2)
        y *= pull
        return logs, total(pull), total(y), total(pull, y), total(y, y)

    logs, pull, share, pull_share, share_squared = sample.sums(kernel)
    by_loc, by_scale = -2 * pull / root, -2 * share  # the derivatives of that sum
    loc_loc = 2 * (n - 3 * share + 2 * share_squared) / df
    loc_scale, scale_scale = 4 * (pull - pull_share) / root, 4 * (share - share_squared)
    first, second = digamma_steps(half, 0.5)
    df_loc = half * by_loc + 0.5 * power * loc_scale
    df_scale = half * by_scale + 0.5 * power * scale_scale
    df_df = half * (logs + by_scale - n * (first + half * second)) + 0.25 * power * scale_scale
    by_df = n * (half * first - 0.5) - half * logs - 0.5 * power * by_scale
    return (
        lambda: n * (log_rising_excess(half, 0.5) - LOG_SQRT_2PI - log(scale)) - power * logs,
        (by_df, -power * by_loc, -power * by_scale - n),
        (df_df, df_loc, df_scale, power * loc_loc, power * loc_scale, power * scale_scale),
        scale,
    )


def t_start(sample: Sample, fixed: Params) -> Named:
    least, low, middle, high, most = sample.rough_quantiles((0.05, 0.25, 0.5, 0.75, 0.95))
    if not low < high:
        return {"df": 4.0, "loc": middle, "scale": sample.mean(lambda x: abs(x - middle))}
    inverse = float(np.interp(math.log((most - least) / (high - low)), _TAIL_RATIOS, _INVERSE_DFS))
    quartile = 0.6745 + inverse * (0.245 + 0.08 * inverse)
    return {"df": 1 / inverse, "loc": middle, "scale": 0.5 * (high - low) / quartile}


def t_rivals(sample: Sample, fixed: Params, *_: object) -> list[Named]:
    """Below 1 df, or with the scale held, each cluster of values can make a peak of its own."""
    if "scale" in fixed:
        centres = [] if "loc" in fixed else _clusters(sample, fixed["scale"])
        return [{"df": 1.0, "loc": centre, **fixed} for centre in centres]
    if fixed.get("df", 0) >= 1:
        return []
    ends, rivals = sample.rough_quantiles(_TWELFTHS), []
    for i in range(10):  # in one cluster, no quarter is much denser than the middle half
        width = ends[i + 3] - ends[i]
        if 0 < 4 * width < ends[9] - ends[3]:
            loc = 0.5 * (ends[i + 1] + ends[i + 2])
            rivals.append({"df": 0.5, "loc": loc, "scale": 0.7 * width, **fixed})
    return rivals


def t_by_moments(m: Moments) -> Named:
    kurtosis = m.shape[1]
    df = where(kurtosis > 0, 4.0 + 6.0 / maximum(kurtosis, 1e-300), INF)
    return {"df": df, "loc": m.mean, "scale": m.sd * sqrt(1.0 - 2.0 / df)}


def cauchy(sample: Sample, **fixed: float) -> Estimate | None:
    def peak(start: Params) -> Estimate | None:
        return solve_centred(_derivatives, sample, ("", "location", "scale"), start, fixed)

    found = peak(cauchy_start(sample, fixed))
    # Two values, or two halves of ties, leave a level ridge (Copas 1975).
    if found is None or (not fixed and max(found.se) > 100 * found.params["scale"]):
        return None
    return highest(found, cauchy_rivals(sample, fixed), peak)


def cauchy_start(sample: Sample, fixed: Params) -> Named:
    low, middle, high = sample.rough_quantiles((0.25, 0.5, 0.75))
    scale = 0.5 * (high - low) or sample.mean(lambda x: abs(x - middle))
    return {"location": middle, "scale": scale}


def cauchy_rivals(sample: Sample, fixed: Params, *_: object) -> list[Named]:
    centres = _clusters(sample, fixed["scale"]) if "scale" in fixed else []
    return [{"location": centre, **fixed} for centre in centres]


def _clusters(sample: Sample, scale: float) -> list[float]:
    """The values at the highest few local peaks of a Cauchy likelihood with this scale."""
    count = 400 if sample.weights is not None else min(sample.n, 400)
    points = np.array(sample.rough_quantiles(((np.arange(count) + 0.5) / count).tolist()))
    centres = np.unique(points)
    depths = np.log1p(np.square((points - centres[:, None]) / scale)).sum(1)
    # A value further than a scale from its neighbour may have a peak of its own.
    is_near = np.diff(centres) < scale
    is_peak = np.append(~is_near | (depths[:-1] <= depths[1:]), True)
    peaks = (is_peak & np.append(True, ~is_near | (depths[1:] <= depths[:-1]))).nonzero()[0]
    return centres[peaks[depths[peaks].argsort()[:8]]].tolist()


RECIPES = {
    "StudentT": Recipe(
        REAL, newton=student_t, by_moments=t_by_moments, start=t_start, rivals=t_rivals
    ),
    "Cauchy": Recipe(REAL, newton=cauchy, start=cauchy_start, rivals=cauchy_rivals),
}
