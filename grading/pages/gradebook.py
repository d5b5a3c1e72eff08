from collections import Counter
from decimal import Decimal
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.safestring import mark_safe
from django.views.decorators.http import require_POST, require_safe

from courseware.compression import gzip_page
from courseware.models import Enrollment
from courseware.roles import STAFF, course_for, signed_in
from courseware.templatetags.look import points
from grading import gradebook, marking, release
from grading.lti import passback
from grading.models import Result
from grading.pages.staff import chosen_students, staff_lab
from labs.access import Terms
from labs.models import Attempt, Lab, Rule

PAGE_SIZE = 100


@require_safe
@login_required
@gzip_page
def gradebook_page(request: HttpRequest, course: str) -> HttpResponse:
    found, search = course_for(signed_in(request), course, *STAFF), request.GET.get("q", "").replace("\0", "").strip()
    students, context = chosen_students(request, found)
    seats = students
    for word in search.replace("’", "'").split()[:10]:
        seats = seats.filter(
            Q(name__icontains=word)
            | Q(login__icontains=word)
            | Q(student_id__icontains=word)
            | Q(email__icontains=word)
        )
    page = Paginator(seats, PAGE_SIZE).get_page(request.GET.get("page"))
    book = gradebook.read(found, seats[max(page.start_index() - 1, 0) : page.end_index()], gradebook.labs_of(found))
    context |= {"course": found, "labs": _labs(book, students), "rows": _rows(book), "page": page, "search": search}
    context["refused"] = passback.cells_of(students).filter(passback.TROUBLE).count()
    return render(request, "grading/gradebook.html", context)


@require_POST
@login_required
def set_release(request: HttpRequest, course: str, lab: str) -> HttpResponse:
    actor, found = signed_in(request), staff_lab(request, course, lab)
    if "withhold" in request.POST:
        release.withhold_scores(actor=actor, lab=found, now=timezone.now())
        messages.success(request, f"Scores for {found} are withheld.")
    else:
        release.release_scores(actor=actor, lab=found, now=timezone.now())
        messages.success(request, f"Scores for {found} are released. Each student sees theirs once the lab has closed.")
    return redirect("gradebook", course)


def _labs(book: gradebook.Gradebook, students: QuerySet[Enrollment]) -> list[dict[str, Any]]:
    results = Result.objects.filter(lab__in=book.labs, is_trial=False, seat__in=students.order_by())
    handed_in = Counter(dict(results.exclude(grade=None).values_list("lab").annotate(Count("pk"))))
    queues = marking.queue_sizes(results.filter(state=Result.State.AWAITING))
    rules = {(r.lab_id, r.kind): r for r in Rule.objects.filter(lab__in=book.labs, seat=None, section=None)}

    def row(lab: Lab) -> dict[str, Any]:
        dates = rules.get((lab.pk, Rule.Kind.SCHEDULE))
        terms = Terms.of(dates.opens_at, dates.due_at, dates.closes_at) if dates else Terms()
        return {
            "lab": lab,
            "handed_in": handed_in[lab.pk],
            "state": "Locked" if (lab.pk, Rule.Kind.LOCK) in rules else terms.state_at(timezone.now()),
            "due": terms.due_at and book.course.local_time(terms.due_at),
            "queues": [(block, size) for (id, block), size in sorted(queues.items()) if id == lab.pk],
        }

    return list(map(row, book.labs))


def _rows(book: gradebook.Gradebook) -> list[tuple[gradebook.Student, list[str], str]]:
    """Cells are built here because a template takes ten times as long over a thousand of them."""
    worked = Attempt.objects.filter(seat__in=[s.seat_id for s in book.students], revision__gt=0, is_trial=False)
    started = set(worked.values_list("seat_id", "lab_id"))
    results = {(result.seat_id, result.lab_id): result for result in book.results}
    records = {lab.pk: reverse("record", args=[book.course.slug, lab.slug, 0]).removesuffix("0/") for lab in book.labs}
    counted = [lab for lab in book.labs if lab.counts != Lab.Counting.NONE]

    def html(seat: int, lab: Lab) -> str:
        note, result = "", results.get((seat, lab.pk))
        if result is None:
            text = (
                '<span class="is-now">In progress</span>'
                if (seat, lab.pk) in started
                else '<span class="note">Not started</span>'
            )
        elif result.is_excused:
            text = "Excused"
        else:
            text = points(result.points) + f" of {points(result.out_of)}" * (result.out_of != lab.out_of)
            text += ", awaiting marking" * result.is_awaiting
            note = "set by staff" if result.is_overridden else "late" * bool(result.days_late)
        return mark_safe(f'{note and f"<small>{note}</small> "}<a href="{records[lab.pk]}{seat}/">{text}</a>')

    def total(seat: int) -> str:
        found = [(lab, results.get((seat, lab.pk))) for lab in counted]
        owed = [(lab, result) for lab, result in found if not (result and result.is_excused)]
        earned = sum((r.points * lab.out_of / r.out_of for lab, r in owed if r and r.out_of), Decimal(0))
        return f"{points(round(earned, 2))} of {points(sum((lab.out_of for lab, _ in owed), Decimal(0)))}"

    return [(s, [html(s.seat_id, lab) for lab in book.labs], total(s.seat_id)) for s in book.students]
