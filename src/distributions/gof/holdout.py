"""Fit on one part of the data, and test on the rest."""

from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import replace
from typing import Any

from numpy.typing import ArrayLike

from distributions._core.checks import checked_count
from distributions._core.streams import Seed, generator
from distributions.empirical.sample import as_sample
from distributions.fitting import fit
from distributions.gof.ks import ks_test
from distributions.gof.result import GofResult
from distributions.gof.runner import REPLICATES
from distributions.gof.subject import FittedElsewhere


def holdout_test(
    family: Any,
    x: ArrayLike,
    train: float = 0.5,
    *,
    shuffle: bool = True,
    test: Callable[..., GofResult] = ks_test,
    classical: bool = False,
    replicates: int = REPLICATES,
    rng: Seed = None,
    executor: Executor | None = None,
    progress: bool | None = None,
    na_rm: bool = False,
    **options: Any,
) -> GofResult:
    """Fit `family` to a part of x, and `test` the rest against that fit: the result's `fit`.

    `train` is the share of x to fit to, or a count. The part is drawn at random; without `shuffle`
    it is the start of x, as suits a series. Other `options` go to `fit`.

    The fitted law misses the true one by its estimation error, which a test of new data detects
    too. So the p-value is simulated, by repeating both steps. With `classical`, it is that of the
    fitted law taken as known, and asks whether this very law describes the rest.

    >>> from distributions import Normal
    >>> x = Normal(10, 2).rvs(100, rng=1)
    >>> holdout_test(Normal, x, train=0.8, rng=1).n
    20
    """
    if "weights" in options:
        raise TypeError("weighted rows cannot be split; repeat each value as often as it occurs")
    values, stream = as_sample(x, na_rm=na_rm, at_least=2), generator(rng)
    size = (
        round(train * values.size) if 0 < train < 1 else checked_count(train, "train, if no share,")
    )
    if not 0 < size < values.size:
        raise ValueError(
            f"train={train!r} leaves none of the {values.size} values to fit or to test"
        )
    if shuffle:
        values = stream.permutation(values)
    fitted, rest = fit(family, values[:size], **options), values[size:]
    model = fitted.observed_law if classical else FittedElsewhere(fitted)
    found = test(
        rest, model, replicates=replicates, rng=stream, executor=executor, progress=progress
    )
    return replace(found, fit=fitted)
