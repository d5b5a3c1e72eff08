"""The one reader for uploaded tables: CSV and Excel files, as people save them. Nothing here needs Django."""

from courseware.tables.columns import Column
from courseware.tables.limits import MAX_BYTES, MAX_COLUMNS
from courseware.tables.reading import read_table
from courseware.tables.table import Table

__all__ = ["MAX_BYTES", "MAX_COLUMNS", "Column", "Table", "read_table"]
