"""How much a table may hold. Each limit is checked before the work that it bounds."""

from courseware.refusals import Invalid

MAX_BYTES = 250_000_000
MAX_COLUMNS = 2_000
# Short rows are padded, so a small file can stand for a very large table.
MAX_CELLS = 250_000_000
MAX_UNZIPPED_BYTES = 1_000_000_000
# A sheet is held whole, empty cells included, at 32 bytes a cell.
MAX_SHEET_CELLS = 30_000_000
MAX_SHEETS = 100
# The header is looked for in this many rows, which also show the separator and the decimal mark.
HEAD_ROWS = 200


def check_rows(rows: int, max_rows: int) -> None:
    if rows > max_rows:
        raise Invalid(f"The table has more than {max_rows:,} rows, which is the limit. Use a part of it.")


def check_columns(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise Invalid(f"The table has {columns:,} columns, and the limit is {MAX_COLUMNS:,}. Keep those you need.")
