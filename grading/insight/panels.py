"""A tally as charts and lists."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

from analytics.figures import amounts
from analytics.figures.style import Drawing
from grading.insight.tally import Tally
from labs import attempts, outline
from labs.blocks.base import Question
from labs.blocks.choice import Choice
from labs.blocks.explore import Explore
from labs.blocks.figure import Figure
from labs.blocks.number import Number
from labs.blocks.options import OptionsQuestion
from labs.blocks.predict import Predict
from labs.blocks.verdicts import verdict_for
from labs.format.document import Document
from labs.format.schema import Text
from labs.formulas.scope import Scope
from labs.formulas.values import NotYet
from labs.models import Lab
from labs.problems import Problem
from labs.views.chart import chart_frame
from labs.work import Work

MOST_BARS = 20
# For each option of a prediction, this many students' own results are worked out.
SAMPLED = 12


@dataclass(frozen=True)
class Panels:
    lab: Lab
    document: Document
    tally: Tally
    shows_keys: bool

    def charts(self) -> Iterator[dict[str, Any]]:
        tally, tasks = self.tally, list(filter(outline.is_task, self.document.questions.values()))
        rows = [(self.title(q), tally.tried[q.id], str(tally.tried[q.id]), False) for q in tasks]
        yield _across("steps", "How far they have got", f"Of {tally.students} students", rows, tally.students)
        if judged := [q for q in tasks if tally.judged[q.id]]:
            shares = [(self.title(q), tally.right[q.id] / tally.judged[q.id], tally.judged[q.id]) for q in judged]
            marked = [(title, share, f"{share:.0%} of {count}", False) for title, share, count in shares]
            yield _across("right", "Who got it right", "A quick check counts its first answer", marked, 1)
        for question in (q for q in self.document.questions.values() if tally.answers.get(q.id)):
            if isinstance(question, Explore):
                yield self._positions(question)
            # On a projector, a quiz's favourite option gives its key away.
            elif (
                isinstance(question, OptionsQuestion)
                and not hasattr(question, "rows")
                and (self.shows_keys or not question.has_secret_key)
            ):
                yield self._options(question)

    def mistakes(self) -> list[tuple[str, str, int, int]]:
        """What the student is told, where, how many made it, and of how many."""
        return sorted(
            (
                (self.words(mistake.say), self.title(q), count, self.tally.tried[q.id])
                for q in self.document.questions.values()
                if isinstance(q, Number)
                for mistake in q.mistakes
                if (count := self.tally.mistakes[q.id, mistake.key.source])
            ),
            key=lambda row: -row[2],
        )

    def hints(self) -> list[tuple[str, list[int]]]:
        ladders = ((q, q.hints.rungs) for q in self.document.questions.values() if q.hints)
        return [(self.title(q), [self.tally.hints[q.id, n] for n in range(1, len(rungs) + 1)]) for q, rungs in ladders]

    def title(self, question: Question) -> str:
        return self.words(words) if (words := question.title or question.prompt) else question.id

    def words(self, text: Text) -> str:
        return text.gist(Scope(self.document.scope.names))

    def _options(self, question: OptionsQuestion) -> dict[str, Any]:
        counts = Counter[str]()
        for answer, count in self.tally.answers[question.id].items():
            value = json.loads(answer)
            value = value["option"] if isinstance(value, dict) else value
            counts.update(dict.fromkeys(value if isinstance(value, list) else [value], count))
        notes: dict[str, tuple[str, bool]] = {}
        if self.shows_keys and isinstance(question, Predict):
            notes = self._borne_out(question)
        elif self.shows_keys and isinstance(question, Choice) and question.key:
            notes = dict.fromkeys(question.key.options, (", right", True))
        rows = [
            (
                self.words(option.label),
                counts[id],
                f"{counts[id]}{notes.get(id, ('',))[0]}",
                id in notes and notes[id][1],
            )
            for id, option in question.options.items()
        ]
        return _across(
            f"q-{question.id}",
            self.title(question),
            f"{self.tally.tried[question.id]} answered",
            rows,
            max(counts.values(), default=1),
        )

    def _borne_out(self, call: Predict) -> dict[str, tuple[str, bool]]:
        """Sets each option against the results of some who chose it, by the verdict that each was given."""
        reads = self.document.reads
        later = (
            b for b in self.document.blocks.values() if type(b) is Figure and b.verdicts and call.id in reads[b.id]
        )
        if not (judge := call if call.verdicts else next(later, None)):
            return {}
        chosen = {id: self.tally.samples[call.id, json.dumps(id)][:SAMPLED] for id in call.options}
        sample = attempts.graded_attempts(self.lab).filter(pk__in=[pk for ids in chosen.values() for pk in ids])
        works, notes = attempts.works_of(list(sample)), {}
        for id, ids in chosen.items():
            if tones := list(filter(None, (_tone(works[pk], judge.id) for pk in ids))):
                is_right = tones.count("good") > len(tones) / 2
                notes[id] = (", held" if is_right else ", missed", is_right)
        return notes

    def _positions(self, question: Explore) -> dict[str, Any]:
        name, control = next(iter(question.controls.items()))
        scope, places = Scope(self.document.scope.names), Counter[int]()
        for answer, count in self.tally.answers[question.id].items():
            if (
                isinstance(value := json.loads(answer), dict)
                and (place := control.place_of(value.get(name))) is not None
            ):
                places[place] += count
        labels = (
            [self.words(text) for text in control.options.values()] if control.options else list(control.labels(scope))
        )
        width = -(-len(labels) // MOST_BARS)
        starts = range(0, len(labels), width)
        counts = [sum(places[place] for place in range(start, start + width)) for start in starts]
        names = [labels[start] for start in starts]
        ticks = [escape(words) if len(names) <= 8 or n % 3 == 0 else "" for n, words in enumerate(names)]
        drawing = amounts.bars(
            ticks,
            counts,
            labels=[str(n or "") for n in counts],
            tones=["plain"] * len(counts),
            lines=(),
            low=None,
            high=None,
            is_share=False,
        )
        axis = f"{self.words(control.label)}{', from' * (width > 1)}"
        note = f"{self.words(control.label)}, as {sum(counts)} last recorded it"
        return _panel(
            f"q-{question.id}",
            self.title(question),
            note,
            drawing,
            axis,
            list(zip(names, map(str, counts), strict=True)),
        )


def _tone(work: Work, id: str) -> str | None:
    block = work.lab.blocks.get(id)
    if not isinstance(block, Predict | Figure) or not all(map(work.runs_of, work.lab.reads[id])):
        return None
    try:
        return verdict.tone if (verdict := verdict_for(block.verdicts, work.scope(block))) else None
    except (Problem, NotYet):
        return None


def _across(
    id: str, title: str, note: str, rows: Sequence[tuple[str, float, str, bool]], most: float
) -> dict[str, Any]:
    drawing = amounts.ranked([(escape(name), value, label, is_picked) for name, value, label, is_picked in rows], most)
    return _panel(
        id,
        title,
        note,
        drawing,
        "What",
        [(name, label) for name, _, label, _ in rows],
        tall=24 + 40 * max(len(rows), 3),
    )


def _panel(
    id: str, title: str, note: str, drawing: Drawing, heading: str, rows: list[tuple[str, str]], tall: int = 0
) -> dict[str, Any]:
    view = chart_frame(drawing, [escape(heading), "Students"], [list(map(escape, row)) for row in rows], tall)
    return {"id": id, "title": title, "note": note, "view": view}
