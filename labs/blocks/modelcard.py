from collections.abc import Callable, Sequence
from functools import partial
from html import escape
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from labs.bench import Bench
from labs.blocks import written
from labs.blocks.base import Facts, Question, Run, Sample, Status, latest
from labs.format.schema import Name, Schema, Text
from labs.formulas.scope import Scope
from labs.formulas.values import Record
from labs.views import AnyView
from labs.views.base import html_of

# The answer's key for saying, on the card, which questions stay open.
OPEN = "open"
MAX_LENGTH = 4_000


class CardItem(Schema):
    title: Text
    say: Text | None = None
    show: Annotated[list[AnyView], Field(max_length=4)] = []
    write: Text | None = None
    closes: Annotated[list[Text], Field(min_length=1, max_length=10)]

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if bool(self.write) == bool(self.say or self.show):
            raise ValueError("An item has `say` or `show`, which the lab fills in, or else `write`.")
        if any(view.kind != "table" for view in self.show):
            raise ValueError("A card is a document to hand over, so the only view that it shows is a table.")
        return self

    def public(self, scope: Scope) -> dict[str, Any]:
        at = Bench(scope, {}, {}).at(())
        return {
            "title": self.title.html(scope),
            "say": html_of(self.say, scope),
            "tables": [view.frame(at) for view in self.show],
            "write": html_of(self.write, scope),
            "closes": [question.html(scope) for question in self.closes],
        }


class ModelCard(Question):
    """Items that the student puts on a card, each closing some of the next owner's questions."""

    kind = "modelcard"

    title: Text
    items: Annotated[dict[Name, CardItem], Field(min_length=1, max_length=30)]
    open: Annotated[list[Text], Field(max_length=20)] = []

    @model_validator(mode="after")
    def _sound(self) -> Self:
        if OPEN in self.items:
            raise ValueError(f"An item cannot be called `{OPEN}`, which is the list of open questions.")
        if self.tries:
            raise ValueError("A card is never right or wrong, so it has no `tries`.")
        return self

    @property
    def inputs_possible(self) -> float:
        return written.MAX_COMMITS

    @property
    def is_marked_by_staff(self) -> bool:
        return any(item.write for item in self.items.values())

    @property
    def has_secret_key(self) -> bool:
        return False

    def has_try_left(self, runs: Sequence[Run]) -> bool:
        return len(runs) < self.most_runs

    def public(self, scope: Scope) -> dict[str, Any]:
        return {
            **super().public(scope),
            "items": [{"id": id, **item.public(scope)} for id, item in self.items.items()],
            "open": [question.html(scope) for question in self.open],
            "questions": self._questions,
            "max_length": MAX_LENGTH,
        }

    def clean(self, value: Any) -> Any:
        ids = [*self.items, *[OPEN] * bool(self.open)]
        if not isinstance(value, dict) or value.keys() - ids:
            raise self.refuse(f"The answer to `{self.id}` must be an object with any of: {', '.join(ids)}.")
        return {id: entry for id in ids if id in value and (entry := self._clean_entry(id, value[id]))}

    def evaluate(self, value: Any, scope: Scope) -> Run:
        if not self.held(value):
            return self.run(value, "unreadable", "Put something on the card first.")
        return self.run(value, "recorded", f"<b>Recorded.</b> Your card closes {self._tally(value)} questions.")

    def samples(self, scope: Scope) -> list[Sample]:
        whole = {id: "A sample answer." if item.write else True for id, item in self.items.items()}
        cards = [whole | ({OPEN: True} if self.open else {}), dict(list(whole.items())[:1])]
        return [*(Sample(card, "recorded") for card in cards[: 1 + (cards[0] != cards[1])]), Sample({}, "unreadable")]

    def facts(self, runs: Sequence[Run], scope: Callable[[], Scope]) -> Facts:
        def has(id: str) -> bool:
            return id in self.held(latest(runs).value)

        return {
            "closed": lambda: self._closed(latest(runs).value),
            "questions": lambda: self._questions,
            "has": lambda: Record({id: partial(has, id) for id in [*self.items, OPEN]}),
        }

    def earns(self, draft: Any, runs: Sequence[Run], scope: Scope) -> bool | None:
        held = self.held(draft)
        if self.is_marked_by_staff:
            return None if any(isinstance(entry, str) for entry in held.values()) else False
        return held.keys() >= self.items.keys()

    def counted_answer(self, draft: Any, runs: Sequence[Run]) -> Any:
        return draft

    def is_answered(self, draft: Any, runs: Sequence[Run]) -> bool:
        return bool(self.held(draft))

    def status(self, draft: Any, runs: Sequence[Run]) -> Status:
        if not (held := self.held(draft)):
            return Status("plain", "Empty")
        return Status("good" if held.keys() >= self.items.keys() else "now", f"Closes {self._tally(draft)}")

    def describe(self, value: Any, scope: Scope) -> str:
        held = self.held(value)
        titles = {id: item.title.html(scope) for id, item in self.items.items() if id in held}
        ticked = [title for id, title in titles.items() if held[id] is True] + ["Open questions"] * (OPEN in held)
        words = [f"<b>{title}:</b> {escape(held[id])}" for id, title in titles.items() if held[id] is not True]
        return "\n".join([f"Closes {self._tally(value)}. {'; '.join(ticked)}", *words])

    def held(self, value: Any) -> dict[str, Any]:
        """What is on the card. A blank closes nothing."""
        return {id: entry for id, entry in (value or {}).items() if entry is True or entry.strip()}

    @property
    def _questions(self) -> int:
        return sum(len(item.closes) for item in self.items.values()) + len(self.open)

    def _closed(self, value: Any) -> int:
        return sum(len(self.items[id].closes) for id in self.held(value) if id in self.items)

    def _tally(self, value: Any) -> str:
        return f"{self._closed(value)} of {self._questions}"

    def _clean_entry(self, id: str, entry: Any) -> Any:
        if id in self.items and self.items[id].write:
            return self.clean_text(entry, MAX_LENGTH)
        if not isinstance(entry, bool):
            raise self.refuse(f"`{id}` is on the card or not, so it takes true or false.")
        return entry
