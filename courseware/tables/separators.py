"""Works out what separates a text file's cells, from its first rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby, islice

from courseware.refusals import Invalid
from courseware.tables.headers import Row, row_naming
from courseware.tables.limits import HEAD_ROWS
from courseware.tables.wording import listed

SEPARATORS = ",;\t|"
DECLARATION = re.compile(r'"?sep=([\t -!#-~])"?[,;\t]*$', re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True)
class Head:
    separator: str
    rows: list[Row]
    # Where each row ends in the text.
    ends: list[int]


def split_head(text: str, wanted: Sequence[str] | None) -> Head:
    if declared := DECLARATION.match(text):
        head = _split(text, declared[1])
        head.rows[0].clear()
        return head
    heads = [_split(text, separator) for separator in SEPARATORS]
    heads = [head for head in heads if _fit(head) > (0,)] or heads[:1]
    if wanted and len(heads) > 1:
        heads = [head for head in heads if row_naming(head.rows, wanted) is not None] or heads
    best = max(map(_fit, heads))
    heads = [head for head in heads if _fit(head) == best]
    if len(heads) > 1:
        choices = listed([head.separator for head in heads])
        raise Invalid(f"The cells could be separated by any of {choices}. Say which in a first line, such as sep=;")
    return heads[0]


def _split(text: str, separator: str) -> Head:
    stream = io.StringIO(text)
    head = Head(separator, [], [])
    # A wrong separator can make a quote run on past the size that the module allows a cell.
    with suppress(csv.Error):
        for row in islice(csv.reader(stream, delimiter=separator, skipinitialspace=True), HEAD_ROWS):
            head.rows.append(row)
            head.ends.append(stream.tell())
    return head


def _fit(head: Head) -> tuple[int, ...]:
    """The longest run of rows that the separator splits, then how many rows have the usual width, then that width.

    Decimal commas split every row too, but not the header.
    """
    widths = [len(row) for row in head.rows if any(cell.strip() for cell in row)]
    runs = [len(list(run)) for splits, run in groupby(widths, lambda width: width > 1) if splits]
    if not runs:
        return (0,)
    return max(runs), *max((count, width) for width, count in Counter(widths).items() if width > 1)
