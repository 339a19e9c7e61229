"""What one reading does to the state.

The function leads the state and covariances are held as L D L', so a reading changes only the
first D, by a product. Nothing cancels, however close the points or small the noise.
"""

from typing import Any, NamedTuple

from distributions.processes.gaussian.markov.algebra import Spread, Vector, minus, plus, times


class Gain(NamedTuple):
    """How a reading moves the state's mean, and the variance of its surprise."""

    shares: Vector
    kept: Any  # 1 - shares[0], without the subtraction
    variance: Any

    def update(self, state: Vector, y: Any) -> tuple[Vector, Any]:
        """The state after reading y, and the predicted value less y."""
        error = minus(state[0], y)
        value = plus(times(self.kept, state[0]), times(self.shares[0], y))
        rest = [minus(a, times(share, error)) for a, share in zip(state[1:], self.shares[1:])]
        return [value, *rest], error


def read(spread: Spread, noise: Any) -> tuple[Spread, Gain]:
    """The spread after a reading of the state's first entry."""
    before, *others = spread.variances
    variance = before + noise
    share, kept = before / variance, noise / variance
    gain = Gain([times(row[0], share) for row in spread.loadings], kept, variance)
    return Spread(spread.loadings, [share * noise, *others]), gain
