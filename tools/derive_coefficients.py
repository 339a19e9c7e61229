"""Derive every table in distributions/special/coefficients.py, with mpmath.

python tools/derive_coefficients.py > src/distributions/special/coefficients.py
"""

import textwrap
from fractions import Fraction

import mpmath as mp

mp.mp.dps = 50


def chebyshev_fit(function, low, high, terms):
    """Ascending coefficients of the polynomial that matches `function` at Chebyshev nodes."""
    nodes = [
        (low + high + (high - low) * mp.cospi((k + 0.5) / mp.mpf(terms))) / 2 for k in range(terms)
    ]
    powers = mp.matrix([[t**k for k in range(terms)] for t in nodes])
    return list(mp.lu_solve(powers, mp.matrix([function(t) for t in nodes])))


def stirling_error(t):
    a = 1 / mp.sqrt(t)
    return a * (mp.loggamma(a) - (a - 0.5) * mp.log(a) + a - mp.log(2 * mp.pi) / 2)


def log_gamma_core(t):
    a = 2 * mp.exp(t)
    return mp.loggamma(a) / ((a - 1) * (a - 2))


def scaled_normal_tail(t):
    z = 5 * (1 + t) / (1 - t)
    return (z + 5) * mp.exp(z * z / 2) * mp.erfc(z / mp.sqrt(2)) / 2


def normal_quantile_body(t):
    spread = mp.sqrt(-mp.expm1(-(t + 3)))
    return mp.sqrt(2) * mp.erfinv(spread) / spread


def normal_quantile_tail(t):
    depth = mp.exp(t + 4.25)
    root = mp.sqrt(depth)
    return mp.findroot(lambda z: mp.log(mp.erfc(z / mp.sqrt(2)) / 2) + depth, root * 1.3) / root


def gauss_legendre(count):
    """Nodes and weights on [0, 1]."""
    roots, weights = mp.gauss_quadrature(count, "legendre")
    return [(1 + root) / 2 for root in roots], [weight / 2 for weight in weights]


def gauss_radau(count):
    """The same, with the last node at 1."""
    roots, weights = mp.gauss_quadrature(count - 1, "jacobi", alpha=1, beta=0)
    weights = [weight / (2 - 2 * root) for root, weight in zip(roots, weights)]
    return [*[(1 + root) / 2 for root in roots], 1], [*weights, mp.mpf(count) ** -2]


def crowded(nodes, weights, c=2):
    """A rule drawn toward 0 by an exponential map."""
    span = mp.expm1(c)
    return (
        [mp.expm1(c * u) / span for u in nodes],
        [w * c * mp.exp(c * u) / span for u, w in zip(nodes, weights)],
    )


def uniform_expansion(terms):
    """Taylor coefficients of z / u(z), where u u' = z (1 + r u - (1 - r^2) u^2 / 4).

    Each is a polynomial in r, held as a list of fractions.
    """

    def combine(*products):
        total = [Fraction(0)] * (terms + 3)
        for weight, left, right in products:
            for i, a in enumerate(left):
                for j, b in enumerate(right if a else []):
                    if b:
                        total[i + j] += weight * a * b
        return total

    u = [[0], [1]]
    for n in range(2, terms + 1):
        square = combine(*[(1, u[i], u[n - 1 - i]) for i in range(1, n - 1)])
        u.append(
            combine(
                (Fraction(1, n + 1), [0, 1], u[n - 1]),
                (Fraction(1, 4 * (n + 1)), [-1, 0, 1], square),
                *[(Fraction(-1, 2), u[i], u[n + 1 - i]) for i in range(2, n)],
            )
        )
    inverse = [combine((1, [1], [1]))]
    for n in range(1, terms):
        inverse.append(combine(*[(-1, u[i + 1], inverse[n - i]) for i in range(1, n + 1)]))
    return [row[n % 2 : n + 1 : 2] for n, row in enumerate(inverse)]


def numbers(values, indent):
    text = " ".join(f"{float(value)!r}," for value in values)
    return textwrap.fill(text, 100, initial_indent=indent, subsequent_indent=indent)


def main():
    print('"""Ascending coefficients, and rules. Written by tools/derive_coefficients.py."""\n')
    print("# fmt: off")
    one = mp.mpf(1)
    for name, meaning, values in [
        (
            "STIRLING_SERIES",
            "B(2k) / (2k (2k - 1)), DLMF 5.11.1",
            [mp.bernoulli(2 * k) / (2 * k * (2 * k - 1)) for k in range(1, 10)],
        ),
        (
            "STIRLING_ERROR",
            "a * stirling_error(a) against 1 / a^2, for a >= 4",
            chebyshev_fit(stirling_error, 0, one / 16, 10),
        ),
        (
            "LOG_GAMMA_CORE",
            "log Gamma(a) / ((a - 1) (a - 2)) against log(a / 2), for a from 1 to 4",
            chebyshev_fit(log_gamma_core, -mp.log(2), mp.log(2), 16),
        ),
        (
            "SCALED_NORMAL_TAIL",
            "(z + 5) exp(z^2 / 2) P(Z > z) against (z - 5) / (z + 5), for z >= 0",
            chebyshev_fit(scaled_normal_tail, -one, one, 23),
        ),
        (
            "NORMAL_QUANTILE_BODY",
            "z / (2p - 1) against w - 3, for w = -log(4p (1 - p)) <= 6",
            chebyshev_fit(normal_quantile_body, -3 * one, 3 * one, 24),
        ),
        (
            "NORMAL_QUANTILE_TAIL",
            "z / sqrt(d) against log(d) - 4.25, for d = -log P(Z > z) from 7 to 750",
            chebyshev_fit(normal_quantile_tail, -2.375 * one, 2.375 * one, 22),
        ),
    ]:
        print(f"# {meaning}\n{name} = (\n{numbers(values, ' ' * 4)}\n)")
    for name, meaning, rule in [
        ("NUDGE_RULE", "Gauss-Radau nodes and weights on [0, 1]", gauss_radau(4)),
        ("STEP_RULE", "The same with more nodes", gauss_radau(7)),
        ("WIDE_RULE", "The same, mapped by expm1(2u) / expm1(2)", crowded(*gauss_radau(64))),
        ("TAIL_RULE", "Gauss-Legendre under that map", crowded(*gauss_legendre(42))),
        ("NARROW_RULE", "The same with 1.5 for 2", crowded(*gauss_legendre(32), 1.5)),
    ]:
        rows = "".join(f"    (\n{numbers(row, ' ' * 8)}\n    ),\n" for row in rule)
        print(f"# {meaning}\n{name} = (\n{rows})")
    print("# Row k: the kth Taylor coefficient of Temme's integrand, over r^(k mod 2), against r^2")
    print("UNIFORM_EXPANSION = (")
    for row in uniform_expansion(23):
        print(f"    (\n{numbers(row, ' ' * 8)}\n    ),")
    print(")")


if __name__ == "__main__":
    main()
