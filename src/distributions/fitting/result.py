"""The one kind of result that every fit returns."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from distributions._core.checks import require_level
from distributions.empirical.printing import aligned, beside_error
from distributions.fitting.estimate import Estimate, JTest
from distributions.fitting.likelihood import LogLikelihood
from distributions.fitting.observations import Observations
from distributions.fitting.profile import Likelihood, critical_value, profile_interval
from distributions.fitting.replicator import Estimator, Experiment, Replicator, observed
from distributions.laws.normal import Normal

METHODS = {
    "mle": "maximum likelihood",
    "moments": "the method of moments",
    "quantiles": "matching quantiles",
    "summaries": "matching summaries",
    "gmm": "the generalised method of moments",
}


class _Estimated(dict[str, Any]):
    """The estimated parameters. A fixed one is not listed, but can be looked up."""

    fixed: Mapping[str, Any]

    def __missing__(self, name: str) -> Any:
        return self.fixed[name]


class FitResult:
    """A fitted model: its `law`, the estimated `params`, their `se`, and how they were found.

    `fixed` holds the parameters that were not estimated, and `n` counts the observations.
    `at_boundary` names the estimates that lie on a boundary; their standard errors are NaN.

    >>> from distributions import Gamma, fit
    >>> result = fit(Gamma, [1, 2, 3, 5, 20])
    >>> result
    Gamma fitted by maximum likelihood to 5 observations
    <BLANKLINE>
           estimate  std. error
    shape   1.05254      0.5888
    rate   0.169765      0.1204
    <BLANKLINE>
    log-likelihood -14.119   AIC 32.237   BIC 31.456
    """

    def __init__(
        self,
        law: Any,
        estimate: Estimate,
        n: float,
        method: str = "mle",
        fixed: Mapping[str, Any] | None = None,
        name: str | None = None,
        experiment: Experiment | None = None,
        *,
        likelihood: Likelihood | None = None,
        notes: Sequence[str] = (),
        details: Mapping[str, float] | None = None,
    ) -> None:
        if law is not None:  # else it is built from the experiment when it is first wanted
            self.law = law
        self.n, self.method, self.fixed = n, method, {**fixed} if fixed else {}
        self.name, self.notes = name or type(law).__name__, notes
        self.details = details or {}
        self._estimate, self._likelihood, self._experiment = estimate, likelihood, experiment

    @cached_property
    def law(self) -> Any:
        """The fitted law, without any truncation."""
        assert self._experiment is not None
        return self._experiment.estimator.family.member(self._estimate.params)

    @property
    def data(self) -> Observations | None:
        """What was fitted: `x`, `weights` and `truncated`. None for a process."""
        return self._experiment.data if self._experiment else None

    @property
    def j_test(self) -> JTest | None:
        """For GMM with more conditions than parameters, the test that they all hold."""
        return self._estimate.j_test

    @property
    def params(self) -> dict[str, float]:
        """The estimates, by name."""
        params = _Estimated(self._estimate.params)
        params.fixed = self.fixed
        return params

    @property
    def se(self) -> dict[str, float]:
        """Their standard errors, by name."""
        return dict(zip(self._estimate.params, self._estimate.se))

    @property
    def cov(self) -> np.ndarray:
        """Their covariance matrix, in the order of `params`."""
        return self._estimate.covariance()

    @property
    def at_boundary(self) -> tuple[str, ...]:
        """The names of the estimates that lie on a boundary."""
        return self._estimate.at_boundary

    @property
    def n_params(self) -> int:
        """How many parameters were estimated."""
        return len(self._estimate.params)

    @property
    def loglik(self) -> float:
        """The log-likelihood at the estimate."""
        experiment = self._experiment
        if self._estimate.loglik is None and experiment:
            with np.errstate(all="ignore"):
                return LogLikelihood(experiment.estimator.family, experiment.data).of(self.law)
        return self._estimate.loglik

    @property
    def aic(self) -> float:
        """Akaike's criterion, 2 k - 2 loglik. Only likelihood fits have it."""
        return self._criterion("aic", 2.0)

    @property
    def bic(self) -> float:
        """Schwarz's criterion, k log n - 2 loglik. Only likelihood fits have it."""
        return self._criterion("bic", math.log(self.n))

    def _criterion(self, name: str, penalty: float) -> float:
        if self.method != "mle":
            found = METHODS[self.method]
            raise AttributeError(f"only a likelihood fit has {name}; this one is by {found}")
        return penalty * self.n_params - 2 * self.loglik

    def confint(
        self,
        level: float = 0.95,
        params: str | Iterable[str] | None = None,
        *,
        method: str | None = None,
    ) -> dict[str, tuple[float, float]]:
        """Confidence intervals by name, for all the estimates or for those in `params`.

        `method` is "profile" (the default for a likelihood fit) or "wald": the estimate plus
        and minus a multiple of its standard error.

        >>> from distributions import Exponential, fit
        >>> fit(Exponential, [1, 2, 3, 5, 20]).confint(0.95)
        {'rate': (0.0578, 0.3467)}
        """
        require_level(level)
        names = self._chosen(params)
        if method not in (None, "profile", "wald"):
            raise ValueError(f'method must be "profile" or "wald", got {method!r}')
        likelihood = None if method == "wald" else self._profiled()
        if likelihood is not None:
            return {k: profile_interval(likelihood, self._estimate, k, level) for k in names}
        if method == "profile":
            raise ValueError("profile intervals need a likelihood fit")
        z, best, se = Normal().isf(0.5 - 0.5 * level), self.params, self.se
        return {k: (best[k] - z * se[k], best[k] + z * se[k]) for k in names}

    def profile(self, **held: float) -> float:
        """The highest log-likelihood with these parameters held at these values.

        >>> from distributions import Gamma, fit
        >>> fit(Gamma, [1, 2, 3, 5, 20]).profile(shape=1)
        -14.1227
        """
        likelihood = self._profiled()
        if likelihood is None:
            raise ValueError("only a likelihood fit has a profile")
        values = {name: float(held[name]) for name in self._chosen(held)}
        domains = likelihood.problem.space.domains
        for name, value in values.items():
            if name not in domains or math.isnan(value):
                raise ValueError(f"the likelihood has no profile at {name} = {value}")
            if not domains[name].contains(value):
                return -math.inf
        with np.errstate(all="ignore"):
            peaks = self._estimate, *self._estimate.other_peaks
            return float(max(likelihood.profile(values, peak.params, peak)[0] for peak in peaks))

    def covers(self, level: float = 0.95, /, **values: float) -> bool:
        """Whether `confint(level)` would hold each of these values. It is much quicker to ask.

        >>> from distributions import Gamma, fit
        >>> fit(Gamma, [1, 2, 3, 5, 20]).covers(shape=1)
        True
        """
        require_level(level)
        if self._profiled() is None or self._estimate.other_peaks:
            intervals = self.confint(level, values)
            return all(intervals[k][0] <= value <= intervals[k][1] for k, value in values.items())
        falls = {k: 2 * (self.loglik - self.profile(**{k: value})) for k, value in values.items()}
        return all(fall <= critical_value(self._estimate, k, level) for k, fall in falls.items())

    @np.errstate(all="ignore")
    def refit(self, x: Any, weights: Any = None) -> FitResult:
        """The same family, method, fixed parameters and truncation, on other data.

        >>> from distributions import Normal, fit
        >>> fit(Normal, [1, 2, 6], sd=2).refit([3, 5]).law
        Normal(mean=4.0, sd=2.0)
        """
        if self._experiment is None or self._estimate.selected:
            raise ValueError(f"this fit cannot be repeated: {self.irreproducible}")
        return fitted(self._experiment.estimator, x, weights, self._experiment.data.truncated)

    def _profiled(self) -> Likelihood | None:
        return self._experiment.likelihood if self._experiment else self._likelihood

    def _chosen(self, params: str | Iterable[str] | None) -> list[str]:
        known = self._estimate.params
        names = [params] if isinstance(params, str) else list(known if params is None else params)
        for name in names:
            if name not in known:
                raise ValueError(f"{name!r} was not estimated; choose from {', '.join(known)}")
        return names

    @property
    def observed_law(self) -> Any:
        """The law of the data as they were seen: `law`, truncated if they were."""
        return observed(self.law, self.data.truncated if self.data else None)

    @property
    def irreproducible(self) -> str | None:
        """Why a like sample cannot be simulated and refitted, or None if it can."""
        if self._experiment:
            return self._experiment.irreproducible
        return f"a {self.name} fit is not a law fitted to independent values"

    def replicator(self) -> Replicator:
        """What a parametric bootstrap needs: it simulates like samples and refits them."""
        if self.irreproducible or self._experiment is None:
            raise ValueError(
                f"this fit cannot be repeated on simulated data: {self.irreproducible}"
            )
        return Replicator(self._experiment, self._estimate.params)

    def __repr__(self) -> str:
        count = f"{self.n:,.10g} observation{'' if self.n == 1 else 's'}"
        rows = [("", "estimate", "std. error")]
        for (name, value), se in zip(self.params.items(), self._estimate.se):
            error = "selected" if name in self._estimate.selected else f"{se:.4g}"
            error = "at boundary" if name in self.at_boundary else error
            rows.append((name, beside_error(value, se), error))
        for name, value in self.fixed.items():
            rows.append((name, f"{value:.6g}" if isinstance(value, float) else "", "fixed"))
        lines = [f"{self.name} fitted by {METHODS[self.method]} to {count}", "", *aligned(rows)]
        footer = self._footer()
        return "\n".join([*lines, "", *footer] if footer else lines)

    def _footer(self) -> list[str]:
        lines, data = [], self.data
        if data and data.censored is not None:
            lines.append(
                f"{data.censored_weights.sum():,.10g} observations are censored or binned."
            )
        if data and data.truncated:
            lines.append("Only values in [{:g}, {:g}] could be seen.".format(*data.truncated))
        if self.method == "mle":
            lines.append(
                f"log-likelihood {self.loglik:.3f}   AIC {self.aic:.3f}   BIC {self.bic:.3f}"
            )
        if self.j_test:
            statistic, df, p_value = self.j_test
            lines.append(f"J = {statistic:.4g} on {df} df, p = {p_value:.4g}")
        if self.at_boundary:
            lines.append(
                f"The optimum is on the boundary of {' and '.join(self.at_boundary)}, "
                "where a standard error has no meaning."
            )
        for peak in self._estimate.other_peaks:
            if (fall := self.loglik - peak.loglik) < 2:
                place = ", ".join(f"{name} = {value:.4g}" for name, value in peak.params.items())
                way = "lower" if fall > 0 else "higher, as chance allows"
                lines.append(f"Another peak is only {abs(fall):.2g} {way}, at {place}.")
        return [*lines, *self.notes]


def fitted(
    estimator: Estimator, x: Any, weights: Any, truncated: Any, na_rm: bool = False
) -> FitResult:
    """The result of one estimator on a user's data. The caller silences numpy's warnings."""
    family = estimator.family
    data = Observations.checked(x, weights, truncated, na_rm, family.wanted)
    family.require_support(data)
    estimate = estimator(data)
    experiment = Experiment(estimator, data)
    return FitResult(
        None, estimate, data.n, estimator.method, family.fixed, family.name, experiment
    )
