"""The non-central laws, which the R functions reach through `ncp`."""

from distributions.laws.noncentral.beta import NoncentralBeta
from distributions.laws.noncentral.chi_squared import NoncentralChiSquared
from distributions.laws.noncentral.fisher_f import NoncentralF
from distributions.laws.noncentral.student_t import NoncentralT

__all__ = ["NoncentralBeta", "NoncentralChiSquared", "NoncentralF", "NoncentralT"]
