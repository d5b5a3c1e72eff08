"""Reads a person's own file of labels and scores. A bad cell is refused by row and column, and no row is dropped."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from analytics.metrics.grouping import BLANK, Grouping
from courseware.refusals import Invalid
from courseware.tables import Column, read_table
from courseware.tables.wording import folded, listed, quoted

MAX_ROWS = 2_000_000
MAX_GROUP_COLUMNS = 20
MAX_GROUPS = 2_000
PLAIN_LABELS = {"1": True, "yes": True, "true": True, "0": False, "no": False, "false": False}
# What pandas, R, databases and spreadsheets write where they have no value.
MISSING = re.compile(r"|nan|na|n/a|<na>|null|\\n|\?|#[a-z/0]+[!?]?")
WHOLE_NUMBER = re.compile(r"(-?\d+)(?:[.,]0+)?")


@dataclass(frozen=True, eq=False)
class Predictions:
    labels: NDArray[np.bool_]
    scores: NDArray[np.float64]
    # Under the names that the caller gave.
    groups: dict[str, Grouping] = field(default_factory=dict)
    positive_label: str = "1"
    # Things that were read as written, but that may be slips.
    notes: Sequence[str] = ()

    def __len__(self) -> int:
        return len(self.labels)


def read_predictions(
    data: bytes,
    *,
    label: str,
    score: str,
    positive_label: str | None = None,
    groups: Sequence[str] = (),
    sheet: str | None = None,
) -> Predictions:
    """Read a CSV or Excel file. Labels other than 0/1, yes/no and true/false need `positive_label`."""
    if len(set(groups)) > MAX_GROUP_COLUMNS:
        raise Invalid(f"Choose at most {MAX_GROUP_COLUMNS} columns of groups.")
    table = read_table(data, max_rows=MAX_ROWS, columns=[label, score, *groups], numeric=[score], sheet=sheet)
    if any(table[name].name == table[score].name for name in (label, *groups)):
        raise Invalid(f"The column {quoted(table[score].name)} holds the scores, so it cannot hold labels or groups.")
    if not len(table):
        raise Invalid(f"There are no rows under the column names in row {table.header_row}.")
    labels, positive_label = _labels(table[label], positive_label)
    scores = table[score].numbers()
    if (empty := np.isnan(scores)).any():
        raise table[score].refusal(int(empty.argmax()), "the score is empty. Fill it in, or delete the row")
    one_each = {table[name].name: name for name in groups}
    groupings = {name: _grouping(table[name]) for name in one_each.values()}
    notes = [note for name, grouping in groupings.items() if (note := _lookalikes(name, grouping.values))]
    return Predictions(labels, scores, groupings, positive_label, notes)


def _labels(column: Column, positive_label: str | None) -> tuple[NDArray[np.bool_], str]:
    codes, texts = column.coded()
    if len(texts) > MAX_GROUPS:
        raise Invalid(f"The column {quoted(column.name)} has {len(texts):,} different values, and labels have two.")
    meanings = [_meaning(text) for text in texts]
    positive = _meaning(positive_label) if positive_label else True
    counts: dict[bool | str, int] = {}
    for meaning, count in zip(meanings, np.bincount(codes).tolist(), strict=True):
        counts[meaning] = counts.get(meaning, 0) + count

    def refusal(meaning: bool | str, problem: str) -> Invalid:
        code = meanings.index(meaning)
        return column.refusal(int(np.argmax(codes == code)), problem.replace("{}", quoted(texts[code]), 1))

    for meaning in counts:
        if isinstance(meaning, str) and meaning != positive and MISSING.fullmatch(meaning):
            problem = "{} marks a missing label" if meaning else "the label is empty"
            raise refusal(meaning, f"{problem}. Fill it in, or delete the row")
    # The usual labels are the commonest, so that the row that is named is the odd one.
    usual = sorted(counts, key=lambda meaning: (meaning != positive, not isinstance(meaning, bool), -counts[meaning]))
    if len(usual) > 2:
        pair = [quoted(texts[meanings.index(meaning)]) for meaning in usual[:2]]
        odd = next(meaning for meaning in counts if meaning not in usual[:2])
        raise refusal(odd, f"{{}} is a third label, after {pair[0]} and {pair[1]}. There must be only two")
    words = [meaning for meaning in counts if isinstance(meaning, str)]
    if words and not positive_label:
        problem = f"{{}} is not 0/1, yes/no or true/false. Say which label is the positive one, of {listed(texts)}"
        error = refusal(words[0], problem)
        error.details["labels"] = texts
        raise error
    if positive not in counts and (words or isinstance(positive, str)):
        raise Invalid(
            f"No row has the label {quoted(positive_label or '')}. The column {quoted(column.name)} has: "
            f"{listed(texts)}.",
            labels=texts,
        )
    spelling = texts[meanings.index(positive)] if positive in counts else positive_label or _opposite(texts[0])
    return np.array([meaning == positive for meaning in meanings])[codes], _without_point(spelling)


def _meaning(text: str) -> bool | str:
    word = _without_point(folded(text))
    return PLAIN_LABELS.get(word, word)


def _opposite(negative: str) -> str:
    return {"no": "yes", "false": "true"}.get(folded(negative), "1")


def _without_point(text: str) -> str:
    # pandas writes 1 as 1.0 once its column has held a missing value.
    return whole[1] if (whole := WHOLE_NUMBER.fullmatch(text)) else text


def _grouping(column: Column) -> Grouping:
    codes, texts = column.coded()
    if len(texts) > MAX_GROUPS:
        raise Invalid(
            f"The column {quoted(column.name)} has {len(texts):,} different values, and the limit is "
            f"{MAX_GROUPS:,} groups. Put its values into bands first."
        )
    if all(re.fullmatch(r"(-?\d+([.,]00?)?)?", text) for text in texts):
        texts = list(map(_without_point, texts))
    names = [text or BLANK for text in texts]
    values = sorted(set(names), key=_natural_order)
    places = {value: place for place, value in enumerate(values)}
    return Grouping(np.array([places[name] for name in names], dtype=np.int32)[codes], values)


def _natural_order(text: str) -> tuple[bool, list[str | tuple[int, str]], str]:
    """Band 2 before band 10, and the blank group last."""
    parts = re.split(r"([0-9]+)", text.casefold())
    return text == BLANK, [(len(part), part) if place % 2 else part for place, part in enumerate(parts)], text


def _lookalikes(name: str, values: list[str]) -> str | None:
    seen: dict[str, str] = {}
    for value in values:
        if (other := seen.setdefault(folded(value).rstrip("."), value)) != value:
            return f"In the column {quoted(name)}, {quoted(other)} and {quoted(value)} are counted as separate groups."
    return None
