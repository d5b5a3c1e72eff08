from collections.abc import Sequence

from courseware.refusals import Invalid
from courseware.tables.limits import MAX_BYTES
from courseware.tables.table import Request, Table
from courseware.tables.wording import quoted

# A file's name says little: Blackboard calls its tab-separated text .xls.
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_table(
    data: bytes,
    *,
    max_rows: int,
    columns: Sequence[str] | None = None,
    numeric: Sequence[str] = (),
    preview_rows: int | None = None,
    sheet: str | None = None,
    as_shown: bool = False,
) -> Table:
    """Read a CSV or Excel file, or raise `Invalid` with the cause. Only rows with nothing in them are left out.

    `columns` names those to read, in any letter case, and helps to find the header and the sheet. `numeric` names
    those of them whose `numbers()` are wanted, which makes that several times quicker but forgets their spelling.
    With `preview_rows`, only the start of the file is read or checked. With `as_shown`, a workbook's whole numbers
    get the leading zeros that their cells' formats show.

    >>> table = read_table(b"Results\\n\\nID;Score\\n007;0,25\\n", max_rows=10, columns=["id", "score"])
    >>> table["id"].texts(), table["score"].numbers().tolist(), table.rows.tolist()
    (['007'], [0.25], [4])
    """
    if len(data) > MAX_BYTES:
        raise Invalid(f"The file is larger than {MAX_BYTES // 10**6} MB. Keep only the columns that you need.")
    request = Request(max_rows, columns, numeric, preview_rows, as_shown)
    # The readers are imported here, so that a web process loads pandas only once it is given a table.
    if data.startswith(WORKBOOK_SIGNATURES):
        from courseware.tables.workbooks import read_workbook

        return read_workbook(data, request, sheet or None)
    if sheet:
        raise Invalid(f"There is no sheet {quoted(sheet)}: this file is text, not a workbook.")
    from courseware.tables.delimited import read_delimited

    return read_delimited(data, request)
