"""One file per law, each with its class and its four R functions."""

from distributions.laws.cauchy import Cauchy, dcauchy, pcauchy, qcauchy, rcauchy
from distributions.laws.exponential import Exponential, dexp, pexp, qexp, rexp
from distributions.laws.fisher_f import FisherF, df, pf, qf, rf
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
from distributions.laws.weibull import Weibull, dweibull, pweibull, qweibull, rweibull

__all__ = [  # noqa: RUF022 (a row per law)
    "Cauchy", "dcauchy", "pcauchy", "qcauchy", "rcauchy",
    "Exponential", "dexp", "pexp", "qexp", "rexp",
    "FisherF", "df", "pf", "qf", "rf",
    "Geometric", "dgeom", "pgeom", "qgeom", "rgeom",
    "Hypergeometric", "dhyper", "phyper", "qhyper", "rhyper",
    "LogNormal", "dlnorm", "plnorm", "qlnorm", "rlnorm",
    "Logistic", "dlogis", "plogis", "qlogis", "rlogis",
    "NegativeBinomial", "dnbinom", "pnbinom", "qnbinom", "rnbinom",
    "Weibull", "dweibull", "pweibull", "qweibull", "rweibull",
]  # fmt: skip
