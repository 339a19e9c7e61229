"""Random distributions: stick-breaking weights, partitions and measures."""

from distributions.processes.crp import CRP
from distributions.processes.dirichlet import DirichletProcess
from distributions.processes.gem import GEM
from distributions.processes.stick_weight import StickWeight
from distributions.processes.table_count import TableCount

__all__ = ["CRP", "GEM", "DirichletProcess", "StickWeight", "TableCount"]
