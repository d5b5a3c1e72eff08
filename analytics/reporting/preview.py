"""The top of a file, and a guess at which column is which. The owner confirms the guess before anything is measured."""

import re
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from analytics.predictions import MAX_ROWS, PLAIN_LABELS
from courseware.refusals import Invalid
from courseware.tables import Column, Table, read_table
from courseware.tables.numerals import is_numeral

SAMPLED_ROWS = 1_000
SHOWN_ROWS = 6
SHOWN_COLUMNS = 40
SHOWN_LENGTH = 40
LONGEST_NAME = 500
LONGEST_LABEL = 200
# A label column with a slip or two in it still gets its values suggested.
MOST_LABELS = 4
MOST_GROUPS = 12
GUESSED_GROUPS = 2

LABEL_WORDS = {"label", "labels", "y", "target", "truth", "true", "actual", "outcome", "class", "observed", "gold"}
SCORE_WORDS = {"score", "scores", "p", "prob", "probs", "proba", "probability", "risk", "logit", "confidence"}
PREDICTION_WORDS = {"pred", "preds", "prediction", "predictions", "predicted", "hat", "yhat"}
ID_WORDS = {"id", "index", "row", "unnamed", "column"}


@dataclass(frozen=True)
class Profile:
    name: str
    words: set[str]
    values: list[str]
    """Distinct and not empty, from the commonest to the rarest."""
    numbers: np.ndarray | None

    @classmethod
    def of(cls, column: Column) -> Self:
        codes, texts = column.coded()
        values = [texts[code] for code in np.argsort(-np.bincount(codes), kind="stable") if texts[code]]
        words = set(re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column.name).lower()))
        try:
            numbers = column.numbers() if values else None
        except Invalid:
            # A bad cell does not stop it being the score. The report will name that cell.
            numbers = np.empty(0) if sum(map(is_numeral, values)) > len(values) / 2 else None
        return cls(column.name, words, values, numbers)

    @property
    def labels(self) -> list[str]:
        return (
            self.values if len(self.values) <= MOST_LABELS and all(len(v) <= LONGEST_LABEL for v in self.values) else []
        )

    @property
    def positive(self) -> str:
        """The value that says yes, or else the rarer of the two. Empty where the sample cannot tell."""
        meanings = {value: PLAIN_LABELS.get(value.lower().removesuffix(".0")) for value in self.labels}
        if yes := [value for value, meaning in meanings.items() if meaning]:
            return yes[0]
        return self.labels[1] if len(self.labels) > 1 and meanings[self.labels[1]] is None else ""

    def as_label(self) -> tuple[bool, ...]:
        is_predicted = bool(self.words & (SCORE_WORDS | PREDICTION_WORDS))
        is_plain = self.values[0].lower().removesuffix(".0") in PLAIN_LABELS
        return not is_predicted, bool(self.words & LABEL_WORDS), len(self.values) <= 2, is_plain

    def as_score(self) -> tuple[bool, ...]:
        is_share = self.numbers is not None and not ((self.numbers < 0) | (self.numbers > 1)).any()
        is_named = bool(self.words & (SCORE_WORDS | PREDICTION_WORDS))
        return not self.words & ID_WORDS, is_named, len(self.values) > 2, is_share, bool(self.words & SCORE_WORDS)

    def could_group(self) -> bool:
        is_outcome = self.words & (LABEL_WORDS | SCORE_WORDS | PREDICTION_WORDS | ID_WORDS)
        return self.numbers is None and 2 <= len(self.values) <= MOST_GROUPS and not is_outcome


def preview(data: bytes, sheet: str | None) -> dict[str, Any]:
    table = _sample(data, sheet)
    if not len(table):
        raise Invalid(f"There are no rows under the column names in row {table.header_row}.")
    if max(map(len, table.names)) > LONGEST_NAME:
        raise Invalid(f"A column's name in row {table.header_row} is over {LONGEST_NAME} characters long.")
    profiles = [Profile.of(table[name]) for name in table.names]
    shown = [table[name].texts()[:SHOWN_ROWS] for name in table.names[:SHOWN_COLUMNS]]
    return {
        "sheet": table.sheet,
        "sheets": list(table.sheets),
        "columns": table.names,
        "heading": [_clipped(name) for name in table.names[:SHOWN_COLUMNS]],
        "rows": [[_clipped(cell) for cell in row] for row in zip(*shown, strict=True)],
        "labels": [{"values": profile.labels, "positive": profile.positive} for profile in profiles],
        "guess": _guess(profiles, len(table)),
    }


def _sample(data: bytes, sheet: str | None) -> Table:
    try:
        return read_table(data, max_rows=MAX_ROWS, preview_rows=SAMPLED_ROWS, sheet=sheet)
    except Invalid as refusal:
        if sheet or not refusal.details.get("sheets"):
            raise
        # Several sheets hold a table. The page shows the first, and offers the others.
        return _sample(data, refusal.details["sheets"][0])


def _guess(profiles: list[Profile], rows: int) -> dict[str, Any]:
    # Of equals, the last: labels follow features, and the probability of class 1 follows that of class 0.
    backwards = profiles[::-1]
    label = max((one for one in backwards if one.labels), key=Profile.as_label, default=None)
    numeric = (one for one in backwards if one.numbers is not None and one is not label)
    score = max(numeric, key=Profile.as_score, default=None)
    groups = [one.name for one in profiles if one is not label and one.could_group() and len(one.values) < rows]
    return {
        "label": label and label.name,
        "score": score and score.name,
        "positive_label": label and label.positive,
        "groups": groups[:GUESSED_GROUPS],
    }


def _clipped(text: str) -> str:
    return text if len(text) <= SHOWN_LENGTH else f"{text[: SHOWN_LENGTH - 1]}…"
