"""Fit the tables in distributions/gof/quadratic_shifts.py to the exact laws (about a minute).

    python tools/derive_null_laws.py

For each n and x, it finds the point at which the limiting tail equals the exact one, and fits
that point by weighted least squares. It prints the errors, also at sizes left out of the fit.
"""

import math
import textwrap
from functools import cache
from pathlib import Path

import numpy as np
from numpy.polynomial import chebyshev
from scipy.optimize import brentq

from distributions.gof import quadratic_shifts
from distributions.gof.order_sums import Effort
from distributions.gof.quadratic import ANDERSON_DARLING, CRAMER_VON_MISES

FITTED_SIZES, CHECKED_SIZES = (10, 11, 13, 16, 21, 30, 50, 100, 300), (12, 25, 144)
DEGREES = (11, 7)
LEAST_P = 1e-290


def points(law, n):
    """Values of the statistic, from where its tail leaves 1 to where it ends or underflows."""
    if law is ANDERSON_DARLING:
        # At a larger n, the integrands farther out span more than the range of a double.
        far = np.geomspace(10, min(650, 40 * n), 10) if n <= 50 else (10, 15, 24)
        return [*np.geomspace(0.1, 8, 19), *far]
    far = [n * share for share in (0.17, 0.2, 0.23, 0.26, 0.29, 0.31, 0.325, 0.332) if n <= 100]
    return [*np.geomspace(0.013, 0.9, 19), *np.geomspace(1.1, 0.15 * n, 6), *far]


@cache
def exact(law, n):
    """Pairs of x and its tail."""
    pairs = []
    for x in points(law, n):
        terms = 16 + int(4 * math.sqrt(x)) * (law is CRAMER_VON_MISES)
        pairs.append((x, law.exact_tail(x, n, Effort(160 + n // 2, terms, 17))))
    return [(x, p) for x, p in pairs if LEAST_P < p < 1 - 1e-6]


def allowed(p):
    """The error to aim at: absolute in the body, and relative in the tail."""
    return min(1e-5, p * 1e-4 * (1 - math.log(p)))


def fitted_shifts(law):
    rows, goals = [], []
    for n in FITTED_SIZES:
        for x, p in exact(law, n):
            point = brentq(lambda y, p=p: law.limiting_tail(y) / p - 1, 0, 800, maxiter=500)
            density = (law.limiting_tail(point * 0.9999) - p) / (1e-4 * point)
            base, scale, v, w = law.shift_terms(x, n)
            weight = density / allowed(p)
            rows.append(weight * scale * chebyshev.chebvander2d(v, w, DEGREES)[0])
            goals.append(weight * (point - base))
    # A ridge keeps the polynomial tame in the corners that no sample size reaches.
    ridge = np.diag([3.0 * (1 + j + k) for j, k in np.ndindex(*np.add(DEGREES, 1))])
    solution = np.linalg.lstsq(np.vstack([rows, ridge]), np.append(goals, 0 * ridge[0]))[0]
    return solution.reshape(np.add(DEGREES, 1)).round(8).tolist()


def print_errors(law):
    print(type(law).__name__, "n, absolute error, relative error above 1e-15 and anywhere")
    for n in sorted(FITTED_SIZES + CHECKED_SIZES):
        p, found = np.array([(p, law.tail(x, n)) for x, p in exact(law, n)]).T
        ratio = abs(found / p - 1)
        print(f"{n:5} {abs(found - p).max():9.1e} {ratio[p > 1e-15].max():9.1e} {ratio.max():9.1e}")


def main():
    lines = ['"""Chebyshev coefficients for quadratic.py. Written by tools/derive_null_laws.py."""']
    lines += ["", "# fmt: off"]
    laws = {"CRAMER_VON_MISES": CRAMER_VON_MISES, "ANDERSON_DARLING": ANDERSON_DARLING}
    for name, law in laws.items():
        law.shifts = fitted_shifts(law)
        print_errors(law)
        indents = {"initial_indent": " " * 4, "subsequent_indent": " " * 5}
        lines += [f"{name} = [", *(textwrap.fill(f"{r},", 100, **indents) for r in law.shifts), "]"]
    Path(quadratic_shifts.__file__).write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
