from typing import Annotated, Self

from pydantic import Field, model_validator

from labs.format.schema import Name, Points, Schema, Text


class Rung(Schema):
    after: Annotated[int, Field(ge=0, le=10_000)]
    say: Text
    title: Annotated[str, Field(max_length=100)] = ""
    price: Points = Points(0)


class Ladder(Schema):
    shorthand = "rungs"

    rungs: Annotated[list[Rung], Field(min_length=1, max_length=20)]
    counts: list[Name] = []

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if [rung.after for rung in self.rungs] != sorted(rung.after for rung in self.rungs):
            raise ValueError("Hints open in order, so `after` cannot fall from one to the next.")
        if len(set(self.counts)) < len(self.counts):
            raise ValueError("`counts` names a block twice.")
        return self
