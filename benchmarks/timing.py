"""Side-by-side timing, shared by every benchmark."""

import time


def race(*works, seconds=0.3, rounds=3):
    """Each function's best time per call, in seconds. They take turns, to share any noise."""
    best, calls = [float("inf")] * len(works), [1] * len(works)
    deadline = time.perf_counter() + seconds
    while rounds > 0 or time.perf_counter() < deadline:
        for i, work in enumerate(works):
            if best[i] < 0.05:
                work()  # so that none pays for the memory that its rival has just given back
            start = time.perf_counter()
            for _ in range(calls[i]):
                work()
            each = (time.perf_counter() - start) / calls[i]
            best[i], calls[i] = min(best[i], each), max(1, int(5e-4 / each))
        rounds -= 1
    return best


def duration(seconds):
    """A time to three figures, in a unit that suits it."""
    for unit, size in (("s", 1), ("ms", 1e-3), ("us", 1e-6)):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds / 1e-9:.3g} ns"


def report(work, ours, peer_name, peer, floor=None):
    """Print one row: both times, their ratio, and whether it reaches its floor."""
    ratio = peer / ours
    verdict = "" if floor is None else f"floor {floor:g}x {'met' if ratio >= floor else 'MISSED'}"
    times = f"{duration(ours):>9}  {peer_name} {duration(peer):>9}"
    print(f"{work:<52} {times} {ratio:8.2f}x  {verdict}", flush=True)
