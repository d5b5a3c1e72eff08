from django.db.models import CharField

from courseware.prepared import Prepared, Slot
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
