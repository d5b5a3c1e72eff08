"""Django's SQLite backend, with a quicker wait for the write lock.

SQLite's own wait sleeps for 1, 2, 5 and up to 100 ms between tries, while a save holds the lock for about 2.
"""

import time
from sqlite3 import SQLITE_BUSY, OperationalError

from django.db.backends.sqlite3 import base

PAUSE = 0.0002
QUICK_TRIES = 100


class DatabaseWrapper(base.DatabaseWrapper):
    transaction_mode: str | None

    def _start_transaction_under_autocommit(self) -> None:
        begin, patience = f"BEGIN {self.transaction_mode or ''}", self.settings_dict["OPTIONS"]["timeout"]
        with self.wrap_database_errors:
            self.connection.execute("PRAGMA busy_timeout=0")
            try:
                for _ in range(QUICK_TRIES):
                    try:
                        self.connection.execute(begin)
                        return
                    except OperationalError as error:
                        if error.sqlite_errorcode != SQLITE_BUSY:
                            raise
                    time.sleep(PAUSE)
            finally:
                self.connection.execute(f"PRAGMA busy_timeout={patience * 1000}")
            self.connection.execute(begin)
