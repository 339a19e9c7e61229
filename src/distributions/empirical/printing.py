"""Numbers and small tables as text."""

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


def aligned(rows: Sequence[Sequence[str]]) -> str:
    """Rows of cells as right-aligned columns. The first row is the heading."""
    if len(rows) > MOST_ROWS + 1:
        rows = [*rows[: MOST_ROWS // 2 + 1], ["..."] * len(rows[0]), *rows[-MOST_ROWS // 2 :]]
    widths = [max(map(len, column)) for column in zip(*rows)]
    return "\n".join("  ".join(map(str.rjust, row, widths)) for row in rows)
