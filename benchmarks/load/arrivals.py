"""Actions at a fixed rate. Each is timed from when it was due, so a site that falls behind cannot hide it."""

import asyncio
import random
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from itertools import cycle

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
    order: Iterator[Student] = cycle(draw.sample(list(students), len(students)))
    actions, start = draw.choices(list(mix), list(mix.values()), k=round(rate * seconds)), time.perf_counter()
    async with asyncio.TaskGroup() as group:
        for number, action in enumerate(actions):
            due = start + number / rate
            if (early := due - time.perf_counter()) > 0:
                await asyncio.sleep(early)
            group.create_task(timings.time(next(order), action, due))
