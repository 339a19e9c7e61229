"""What fitting may know about a law. Every part is optional."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from distributions._core.domains import REAL, Domain
from distributions._numeric.elementary import Real
from distributions.fitting.estimate import Estimate
from distributions.fitting.newton import NEGLIGIBLE
from distributions.fitting.problem import Params
from distributions.fitting.sample import Moments, Sample
from distributions.fitting.space import Space

type Named = dict[str, Real]
type Height = Callable[[Params], float]


class Recipe(NamedTuple):
    """One law's estimators and starting values.

    `closed_form` and `newton` take a `Sample` of exact values and the fixed parameters by name.
    Where they return None, or a log-likelihood that is not finite, the shared optimiser takes
    over. `closed_form` and `by_moments` must also work on many samples at once.

    `start` takes points that stand for the data, and the fixed parameters. `rivals` gives starts
    for other peaks. It also takes the log-likelihood, the estimate to beat, and whether the data
    are exact and untruncated. `space` takes the domains, the points, and whether truncated.
    """

    support: Domain = REAL  # the values that some member gives a finite, positive likelihood
    closed_form: Callable[..., Estimate | None] | None = None
    newton: Callable[..., Estimate | None] | None = None
    by_moments: Callable[[Moments], Named] | None = None
    start: Callable[[Sample, Params], Named] | None = None  # by default, the closed form
    rivals: Callable[[Sample, Params, Height, Estimate, bool], Sequence[Named]] | None = None
    lead: float = NEGLIGIBLE  # in log-likelihood, by which a rival must top the first peak
    space: Callable[[Mapping[str, Domain], Sample, bool], Space] | None = None
    synonyms: Mapping[str, str] = {}  # a parameter that is not reported, and the one it stands for
    domains: Mapping[str, Domain] = {}  # where the search is narrower than the law
    mean: str = ""  # a parameter whose estimate is the sample mean, whatever the others are
    low_edge: str = ""  # the parameter that is the lower end of the support
    high_edge: str = ""
    needs_mean: bool = True  # whether to sum the data while they are being copied
