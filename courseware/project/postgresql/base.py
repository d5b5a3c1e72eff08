"""Django's PostgreSQL backend, with a health check that costs no round trip."""

import select

from django.db.backends.postgresql import base


class DatabaseWrapper(base.DatabaseWrapper):
    def is_usable(self) -> bool:
        """A server that has stopped has closed the socket, which makes it readable. Only then is it asked."""
        if self.connection is None or self.connection.closed:
            return False
        (socket := select.poll()).register(self.connection.fileno(), select.POLLIN)
        return (not socket.poll(0) and not self.errors_occurred) or super().is_usable()
