"""Plain-text tables for printed results."""

import math
from collections.abc import Sequence


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """Lines with the first column flush left and the others flush right."""
    widths = [max(map(len, cells)) for cells in zip(*rows)]
    return [
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip()
        for row in rows
    ]


def beside_error(value: float, error: float) -> str:
    """Six figures, or as many more as it takes to show the digits that the error leaves sure."""
    figures = 6
    if 0 < error < abs(value) < math.inf:
        figures = min(max(figures, 3 + int(math.log10(abs(value)) - math.log10(error))), 15)
    return f"{value:.{figures}g}"
