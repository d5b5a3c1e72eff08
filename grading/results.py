"""From an attempt's events to its grade: which submission counts, the late penalty, scaling, and rulings."""

from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal

from django.db.models import QuerySet

from courseware.batches import batches
from courseware.prepared import Prepared, Slot
from grading.grades import grades_of
from grading.models import Grade, Result, Ruling
from labs import access
from labs.access import Terms
from labs.models import Attempt, Lab
from labs.versions import document_of

DERIVED = ["state", "grade", "hundredths", "hundredths_possible", "days_late", "penalty", "unmarked"]
# Reading them would take longer than all else here.
BULKY = ("submission__answers", "submission__hints_shown")
_rulings_on_one = Prepared(lambda: _rulings(attempt=Slot("attempt")))


def _rulings(**on: object) -> QuerySet[Ruling]:
    return Ruling.objects.filter(**on).order_by("id")


def refresh(lab: Lab, attempts: Sequence[Attempt]) -> None:
    """Bring held attempts' results up to date. Every change to their events, dates or settings ends here."""
    for batch in batches(attempts):
        derived = derive_all(lab, batch, grades_of(batch, *BULKY))
        rows = list(filter(None, derived.values()))
        Result.objects.bulk_create(rows, update_conflicts=True, unique_fields=["attempt"], update_fields=DERIVED)


def derive_all(lab: Lab, attempts: Sequence[Attempt], grades: dict[int, list[Grade]]) -> dict[int, Result | None]:
    made = _rulings_on_one(attempt=attempts[0].pk) if len(attempts) == 1 else _rulings(attempt__in=attempts)
    rulings = {ruling.attempt_id: ruling for ruling in made}
    terms = terms_of(lab, attempts)
    return {a.pk: derive(lab, a, terms[a.pk], grades.get(a.pk, []), rulings.get(a.pk)) for a in attempts}


def terms_of(lab: Lab, attempts: Sequence[Attempt]) -> dict[int, Terms]:
    rules_of = access.rules_by_seat(lab) if len(attempts) > 1 else lambda seat: attempts[0].rules
    return {a.pk: Terms() if a.is_trial else access.terms_for(a.seat, rules_of(a.seat)) for a in attempts}


def contenders(lab: Lab, terms: Terms, grades: Sequence[Grade]) -> list[Grade]:
    """Those that could count: the last on-time submission, and then the latest if that is late."""
    on_time = [grade for grade in grades if not terms.days_late(grade.submission.submitted_at, lab.course.zone)]
    return on_time[-1:] + [grade for grade in grades[-1:] if not on_time or grade is not on_time[-1]]


def derive(lab: Lab, attempt: Attempt, terms: Terms, grades: Sequence[Grade], ruling: Ruling | None) -> Result | None:
    ruling = ruling if ruling and ruling.kind != Ruling.Kind.LIFTED else None
    if not grades and not ruling:
        return None
    result = Result(
        attempt=attempt, seat_id=attempt.seat_id, lab=lab, is_trial=attempt.is_trial, state=Result.State.GRADED
    )
    if could_count := contenders(lab, terms, grades):
        # Of equals `max` takes the first, so a late submission has to beat the on-time one.
        share, result.days_late, result.grade = max(
            (_share(lab, terms, grade) for grade in could_count), key=lambda one: one[0]
        )
        result.penalty = min(100, lab.late_penalty * result.days_late)
        _set_points(result, share, lab.worth or result.grade.max_score)
        unmarked = sorted(
            {
                id
                for grade in could_count
                if grade.awaiting_marking
                for id, points in grade.parts.items()
                if points is None
            }
        )
        if unmarked and lab.counts != Lab.Counting.COMPLETION and not ruling:
            result.state, result.unmarked = Result.State.AWAITING, f" {' '.join(unmarked)} "
    if ruling:
        result.state = Result.State.EXCUSED if ruling.points is None else Result.State.OVERRIDDEN
        result.penalty = 0
        _set_points(result, (ruling.points or Decimal(0)) / (ruling.out_of or 1), lab.worth or ruling.out_of)
    return result


def shown_result(attempt: Attempt) -> Result | None:
    """The result, if the attempt's owner may see it."""
    lab, result = attempt.lab, getattr(attempt, "result", None)
    if not result or result.is_excused or attempt.is_trial or attempt.seat.is_staff or attempt.is_released:
        return result
    is_shown_at_once = (lab.show_score or document_of(attempt.version).front.show_score) == Lab.Showing.SUBMIT
    return result if is_shown_at_once or (lab.released_at and not result.grade_id) else None


def _share(lab: Lab, terms: Terms, grade: Grade) -> tuple[Decimal, int, Grade]:
    submission = grade.submission
    if lab.counts == Lab.Counting.COMPLETION:
        share = Decimal(submission.tasks_attempted) / submission.tasks if submission.tasks else Decimal(1)
    else:
        share = grade.score / (grade.max_score or 1)
    days = terms.days_late(submission.submitted_at, lab.course.zone)
    return share * max(0, 100 - lab.late_penalty * days) / 100, days, grade


def _set_points(result: Result, share: Decimal, out_of: Decimal) -> None:
    # Rounding twice first drops what dividing left in the last digits, so that a true half goes up.
    exact = (share * out_of * 100).quantize(Decimal("1e-9"))
    result.hundredths, result.hundredths_possible = int(exact.to_integral_value(ROUND_HALF_UP)), int(out_of * 100)
