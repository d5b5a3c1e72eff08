from django.db.models import CharField
from django.utils import timezone

from courseware.prepared import Prepared, Slot, update
from labs.models import Attempt


def test_a_prepared_query_gives_what_its_queryset_gives_for_each_value(past_gate, ta):
    def plain(seat, slug):
        return Attempt.objects.filter(seat=seat, lab__slug=slug, is_practice=False).select_related("lab", "result")

    def facts(rows):
        return [(row, row.answers, row.started_at, row.lab.worth, hasattr(row, "result")) for row in rows]

    ta.page()
    whole = Prepared(lambda: plain(Slot("seat"), Slot("slug", CharField)))
    part = Prepared(lambda: plain(Slot("seat"), "first-lab").values_list("answers", "started_at"))
    cases = [(past_gate.seat.pk, "first-lab"), (ta.seat.pk, "first-lab"), (ta.seat.pk, "' OR 1=1 --"), (0, "first-lab")]
    assert [len(whole(seat=seat, slug=slug)) for seat, slug in cases] == [1, 1, 0, 0]
    for seat, slug in cases:
        assert facts(whole(seat=seat, slug=slug)) == facts(plain(seat, slug))
        assert part(seat=seat) == list(plain(seat, "first-lab").values_list("answers", "started_at"))


def test_a_prepared_update_writes_the_named_fields_of_one_row(past_gate, ta):
    ta.page()
    own, other = Attempt.objects.order_by("pk")
    own.answers, own.saved_at, own.revision = {"why": "100% 'sure'", "n": [1.5, None]}, timezone.now(), 99
    update(own, ["answers", "saved_at"])
    stored = list(Attempt.objects.order_by("pk").values_list("answers", "saved_at", "revision"))
    assert stored == [(own.answers, own.saved_at, 1), (other.answers, None, 0)]
