"""How far a student has got: by question for the hand-in list, and by heading for the outline."""

from dataclasses import dataclass, field
from itertools import pairwise

from labs.blocks.base import Question, Status
from labs.blocks.prose import Prose
from labs.format.text import plain
from labs.public import block_view, title_of
from labs.work import Work


@dataclass(frozen=True)
class Step:
    question: Question
    title: str
    status: Status

    @property
    def is_done(self) -> bool:
        return self.status.tone == "good"

    @property
    def is_unfinished(self) -> bool:
        return not self.is_done and is_task(self.question)


@dataclass
class Heading:
    id: str
    title: str
    steps: list[Step] = field(default_factory=list)
    is_passed: bool = False
    """Whether the student has started on something further down. That is how mere reading gets its tick."""

    @property
    def is_started(self) -> bool:
        return any(step.status.tone != "plain" for step in self.steps)

    @property
    def status(self) -> Status:
        if (self.is_started or self.is_passed) and not any(step.is_unfinished for step in self.steps):
            return Status("good", "done")
        return Status("now", "started") if self.is_started else Status("plain", "not started")


def is_task(question: Question) -> bool:
    """Whether leaving it alone leaves the lab unfinished."""
    return bool(question.points) or question.required or question.is_checked


def steps(work: Work) -> list[Step]:
    """The questions that the student has reached."""
    reached = (block for block in work.visible if isinstance(block, Question))
    return [Step(q, title_of(work, q), q.status(q.draft_in(work.answers), work.runs_of(q.id))) for q in reached]


def tally(work: Work, reached: list[Step]) -> tuple[int, int]:
    """How many tasks are done, and how many the whole lab has."""
    done = sum(step.is_done and is_task(step.question) for step in reached)
    return done, sum(map(is_task, work.lab.questions.values()))


def headings(work: Work, reached: list[Step]) -> list[Heading]:
    found: list[Heading] = []
    step_of = {step.question.id: step for step in reached}
    for block in work.visible:
        if isinstance(block, Prose) and (title := block_view(work, block).get("heading")):
            found.append(Heading(block.id, plain(title)))
        elif found and block.id in step_of:
            found[-1].steps.append(step_of[block.id])
    for later, earlier in pairwise(reversed(found)):
        earlier.is_passed = later.is_started or later.is_passed
    return found
