"""The file: gzip around a series of MessagePack values.

First comes a header with the migrations that had been applied, which say what the rows mean. Then come batches of rows,
each as `[model, fields, rows]`, and last the count of all rows, so that a file which was cut short is known.
"""

import gzip
import zlib
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import IO, Any, NamedTuple

import msgpack

from courseware.refusals import Invalid

MARK, FORMAT = "baserate backup", 1
DAMAGED = "This backup is damaged or cut short, so nothing was restored."


class Batch(NamedTuple):
    model: str
    fields: list[str]
    rows: list[Any]


def write(file: IO[bytes], migrations: Iterable[tuple[str, str]], batches: Iterable[Batch]) -> int:
    packer, rows = msgpack.Packer(datetime=True, default=_plain), 0
    with gzip.GzipFile("", "wb", 1, file) as zipped:
        zipped.write(packer.pack([MARK, FORMAT, sorted(migrations)]))
        for batch in batches:
            zipped.write(packer.pack(batch))
            rows += len(batch.rows)
        zipped.write(packer.pack(rows))
    return rows


def read(file: IO[bytes]) -> tuple[list[tuple[str, str]], Iterator[Batch]]:
    """The migrations, and the batches. Going through those raises `Invalid` unless the file turns out whole."""
    values = _values(file)
    try:
        mark, format, migrations = next(values)
    except (Invalid, StopIteration, TypeError, ValueError):
        mark = None
    if mark != MARK:
        raise Invalid("This is not a backup of a Baserate site, or it is damaged or cut short.")
    if format != FORMAT:
        raise Invalid("This backup is from a later release of Baserate. Upgrade this site first.")
    return list(map(tuple, migrations)), _batches(values)


def _batches(values: Iterator[Any]) -> Iterator[Batch]:
    rows, stated = 0, None
    for value in values:
        if isinstance(value, int):
            stated = value
        else:
            yield (batch := Batch(*value))
            rows += len(batch.rows)
    if stated != rows:
        raise Invalid(DAMAGED)


def _values(file: IO[bytes]) -> Iterator[Any]:
    try:
        yield from msgpack.Unpacker(gzip.GzipFile(fileobj=file, mode="rb"), timestamp=3, max_buffer_size=2**30)
    except (gzip.BadGzipFile, EOFError, zlib.error, ValueError, msgpack.UnpackException):
        raise Invalid(DAMAGED) from None


def _plain(value: object) -> str:
    if isinstance(value, Decimal):
        return str(value)
    raise TypeError(f"A backup cannot hold {type(value).__name__}.")
