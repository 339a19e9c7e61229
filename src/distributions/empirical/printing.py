"""Numbers and small tables as text."""

import math
from collections.abc import Sequence

MOST_ROWS = 24  # a longer table prints its two ends


def distinct_texts(numbers: Sequence[float], digits: int, resolution: float = 0.0) -> list[str]:
    """The numbers to `digits` figures, or to as many more as tell them apart.

    With a positive `resolution`, as many as put each text within that distance of its number.
    """
    for figures in range(digits, 18):
        rounded = [float(f"{number:.{figures}g}") + 0.0 for number in numbers]
        if resolution > 0:
            if all(abs(near - number) <= resolution for near, number in zip(rounded, numbers)):
                break
        elif len(set(rounded)) == len(set(numbers)):
            break
    return [f"{near:.{max(figures, 7)}g}" for near in rounded]


def aligned(rows: Sequence[Sequence[str]], *, labelled: bool = True) -> list[str]:
    """Lines of columns set flush right, except for a first column of labels."""
    widths = [max(map(len, column)) for column in zip(*rows)]
    first = str.ljust if labelled else str.rjust
    return [
        "  ".join([first(row[0], widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip()
        for row in rows
    ]


def abridged(rows: Sequence[Sequence[str]]) -> str:
    """A heading and rows of numbers as text, leaving out the middle if they are many."""
    if len(rows) > MOST_ROWS + 1:
        rows = [*rows[: MOST_ROWS // 2 + 1], ["..."] * len(rows[0]), *rows[-MOST_ROWS // 2 :]]
    return "\n".join(aligned(rows, labelled=False))


def beside_error(value: float, error: float) -> str:
    """Six figures, or as many more as it takes to show the digits that the error leaves sure."""
    figures = 6
    if 0 < error < abs(value) < math.inf:
        figures = min(max(figures, 3 + int(math.log10(abs(value)) - math.log10(error))), 15)
    return f"{value:.{figures}g}"
