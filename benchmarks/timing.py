import statistics
import time
from collections.abc import Callable

Job = Callable[[], object]


def medians(*jobs: Job, rounds: int) -> list[float]:
    """Each job's median seconds. The jobs take turns, so that a noisy moment slows them all alike."""
    seconds: list[list[float]] = [[] for _ in jobs]
    for _ in range(rounds + 1):
        for job, times in zip(jobs, seconds, strict=True):
            start = time.perf_counter()
            job()
            times.append(time.perf_counter() - start)
    # The first round fills the caches.
    return [statistics.median(times[1:]) for times in seconds]


def heading(title: str, other: str, ratio: str) -> None:
    print(f"\n| {title} | Baserate | {other} | {ratio} |\n|---|--:|--:|--:|")


def row(name: str, ours: float, other: float, ratio: float, *more: str) -> None:
    times = f"{ratio:,.{0 if ratio >= 100 else 1 if ratio >= 0.1 else 2}f}×"
    print(f"| {' | '.join([name, _milliseconds(ours), _milliseconds(other), times, *more])} |", flush=True)


def against_floor(name: str, job: Job, floor: Job, *, rounds: int) -> None:
    ours, bare = medians(job, floor, rounds=rounds)
    row(name, ours, bare, ours / bare)


def _milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.{0 if seconds >= 0.1 else 1 if seconds >= 0.001 else 2}f} ms"
