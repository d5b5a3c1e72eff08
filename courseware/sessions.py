"""Django's database sessions, with the query that every request makes prepared once."""

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import CharField
from django.utils import timezone

from courseware.prepared import Prepared, Slot

_with_key = Prepared(lambda: Session.objects.filter(pk=Slot("key", CharField)))


class SessionStore(db.SessionStore):
    def _get_session_from_db(self) -> Session | None:
        found = _with_key(key=self.session_key) if self.session_key and self.session_key.isalnum() else []
        if found and found[0].expire_date > timezone.now():
            return found[0]
        self._session_key = None
        return None
