"""One file per law, each with its class and its four R functions."""

from distributions.laws.beta import Beta, dbeta, pbeta, qbeta, rbeta
from distributions.laws.binomial import Binomial, dbinom, pbinom, qbinom, rbinom
from distributions.laws.cauchy import Cauchy, dcauchy, pcauchy, qcauchy, rcauchy
from distributions.laws.chi_squared import ChiSquared, dchisq, pchisq, qchisq, rchisq
from distributions.laws.discrete import Discrete
from distributions.laws.exponential import Exponential, dexp, pexp, qexp, rexp
from distributions.laws.fisher_f import FisherF, df, pf, qf, rf
from distributions.laws.gamma import Gamma, dgamma, pgamma, qgamma, rgamma
from distributions.laws.geometric import Geometric, dgeom, pgeom, qgeom, rgeom
from distributions.laws.hypergeometric import Hypergeometric, dhyper, phyper, qhyper, rhyper
from distributions.laws.log_normal import LogNormal, dlnorm, plnorm, qlnorm, rlnorm
from distributions.laws.logistic import Logistic, dlogis, plogis, qlogis, rlogis
from distributions.laws.negative_binomial import (
    NegativeBinomial,
    dnbinom,
    pnbinom,
    qnbinom,
    rnbinom,
)
from distributions.laws.noncentral import (
    NoncentralBeta,
    NoncentralChiSquared,
    NoncentralF,
    NoncentralT,
)
from distributions.laws.normal import Normal, dnorm, pnorm, qnorm, rnorm
from distributions.laws.pareto import Pareto, dpareto, ppareto, qpareto, rpareto
from distributions.laws.poisson import Poisson, dpois, ppois, qpois, rpois
from distributions.laws.student_t import StudentT, dt, pt, qt, rt
from distributions.laws.truncated import Truncated
from distributions.laws.tweedie import Tweedie, dtweedie, ptweedie, qtweedie, rtweedie
from distributions.laws.uniform import Uniform, dunif, punif, qunif, runif
from distributions.laws.weibull import Weibull, dweibull, pweibull, qweibull, rweibull

__all__ = [  # noqa: RUF022 (a row per law)
    "Beta", "dbeta", "pbeta", "qbeta", "rbeta",
    "Binomial", "dbinom", "pbinom", "qbinom", "rbinom",
    "Cauchy", "dcauchy", "pcauchy", "qcauchy", "rcauchy",
    "ChiSquared", "dchisq", "pchisq", "qchisq", "rchisq",
    "Exponential", "dexp", "pexp", "qexp", "rexp",
    "FisherF", "df", "pf", "qf", "rf",
    "Gamma", "dgamma", "pgamma", "qgamma", "rgamma",
    "Geometric", "dgeom", "pgeom", "qgeom", "rgeom",
    "Hypergeometric", "dhyper", "phyper", "qhyper", "rhyper",
    "LogNormal", "dlnorm", "plnorm", "qlnorm", "rlnorm",
    "Logistic", "dlogis", "plogis", "qlogis", "rlogis",
    "NegativeBinomial", "dnbinom", "pnbinom", "qnbinom", "rnbinom",
    "Normal", "dnorm", "pnorm", "qnorm", "rnorm",
    "Pareto", "dpareto", "ppareto", "qpareto", "rpareto",
    "Poisson", "dpois", "ppois", "qpois", "rpois",
    "StudentT", "dt", "pt", "qt", "rt",
    "Tweedie", "dtweedie", "ptweedie", "qtweedie", "rtweedie",
    "Uniform", "dunif", "punif", "qunif", "runif",
    "Weibull", "dweibull", "pweibull", "qweibull", "rweibull",
    "NoncentralBeta", "NoncentralChiSquared", "NoncentralF", "NoncentralT",
    "Discrete", "Truncated",
]  # fmt: skip
