"""Actions at a fixed rate. Each is timed from when it was due, so a site that falls behind cannot hide it."""

import asyncio
import random
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field

import numpy as np

from benchmarks.load.students import Action, Student


@dataclass
class Timings:
    seconds: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    errors: list[str] = field(default_factory=list)
    waiting: int = 0
    backlog: list[int] = field(default_factory=list)
    """How many actions were under way as each one arrived."""

    async def time(self, student: Student, action: Action, due: float) -> None:
        self.backlog.append(self.waiting)
        self.waiting += 1
        try:
            async with nullcontext() if action is Student.pulse else student.turn:
                await action(student)
            self.seconds[action.__name__].append(time.perf_counter() - due)
        except Exception as error:
            self.errors.append(repr(error))
        self.waiting -= 1

    def percentile(self, rank: int, *names: str) -> float:
        return float(np.percentile([one for name in names or self.seconds for one in self.seconds[name]], rank))

    @property
    def queue(self) -> tuple[float, float]:
        """The median backlog in the first third of the time, and in the last."""
        first, _, last = np.array_split(self.backlog, 3)
        return float(np.median(first)), float(np.median(last))


async def arrive(
    timings: Timings, students: Sequence[Student], mix: Mapping[Action, int], rate: float, seconds: float
) -> None:
    draw = random.Random(rate + seconds + len(mix))
    # Each comes round at the same pace, give or take a quarter.
    size, shuffled = len(students), draw.sample(list(students), len(students))
    turns = sorted(range(round(rate * seconds)), key=lambda turn: turn + draw.uniform(0, size / 4))
    order = (shuffled[turn % size] for turn in turns)
    actions, start = draw.choices(list(mix), list(mix.values()), k=round(rate * seconds)), time.perf_counter()
    async with asyncio.TaskGroup() as group:
        for number, action in enumerate(actions):
            due = start + number / rate
            if (early := due - time.perf_counter()) > 0:
                await asyncio.sleep(early)
            group.create_task(timings.time(next(order), action, due))


async def keep_pulse(timings: Timings, students: Sequence[Student], seconds: float) -> None:
    """Each open page looks at its clock twice a second."""
    start = time.perf_counter()
    async with asyncio.TaskGroup() as group:
        for tick in range(round(seconds * 100)):
            await asyncio.sleep((due := start + tick / 100) - time.perf_counter())
            for student in students[tick % 50 :: 50]:
                if student.is_pulse_due:
                    student.had_news = time.monotonic()
                    group.create_task(timings.time(student, Student.pulse, due))


def space_out(students: Sequence[Student]) -> None:
    """As if all had been at work until now. Otherwise each page's pulse would be overdue at the same instant."""
    for student in students:
        student.wrote, student.had_news = time.monotonic(), time.monotonic() - student.random.uniform(0, 60)
