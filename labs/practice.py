from datetime import datetime

from courseware import audit
from courseware.models import User
from courseware.refusals import Forbidden
from labs.access import access_to, may_practise
from labs.attempts import Address, holding, lab_of
from labs.models import Attempt


def start_practice(*, actor: User, address: Address, now: datetime) -> None:
    """An ungraded attempt beside the graded one. It can reach every key, so graded answers become final."""
    with holding(actor, address, now) as graded:
        if not may_practise(access_to(graded, now), graded.lab):
            raise Forbidden("You can practise once the lab has closed for you and its keys are released.")
        graded.keys_shown = [id for id, question in lab_of(graded).questions.items() if question.has_secret_key]
        graded.save(update_fields=["keys_shown"])
    # In a transaction of its own: a new row waits for the lab's, which a lock holds while it waits for the graded one.
    same = {"version_id": graded.version_id, "seed": graded.seed, "earlier": graded.earlier}
    same |= {"is_trial": True, "started_at": now}
    if Attempt.objects.get_or_create(seat=graded.seat, lab=graded.lab, is_practice=True, defaults=same)[1]:
        audit.record(actor, "started practice", graded.lab, course=graded.lab.course, at=now)
