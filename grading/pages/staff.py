"""The gradebook and what it leads to."""

from collections import Counter

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.safestring import mark_safe
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_POST, require_safe

from courseware import spreadsheets
from courseware.models import Course
from courseware.refusals import NotFound
from courseware.roles import STAFF, course_for, signed_in
from courseware.templatetags.look import points
from grading import exports, gradebook, release, review
from grading.models import Grade
from labs import attempts
from labs.models import Attempt, Lab, Lock

PAGE_SIZE = 100
IN_PROGRESS = mark_safe('<span class="is-now">In progress</span>')
NOT_STARTED = mark_safe('<span class="note">Not started</span>')


@require_safe
@login_required
@gzip_page
def gradebook_page(request: HttpRequest, course: str) -> HttpResponse:
    found, search = course_for(signed_in(request), course, *STAFF), request.GET.get("q", "").replace("\0", "").strip()
    seats = gradebook.students_of(found)
    for word in search.split()[:10]:
        seats = seats.filter(Q(name__icontains=word) | Q(login__icontains=word) | Q(student_id__icontains=word))
    page = Paginator(seats, PAGE_SIZE).get_page(request.GET.get("page"))
    book = gradebook.read(found, seats[max(page.start_index() - 1, 0) : page.end_index()])
    rows = _rows(book)
    context = {"course": found, "labs": _labs(found, book), "rows": rows, "page": page, "search": search}
    return render(request, "grading/gradebook.html", context)


@require_safe
@login_required
def grades_file(request: HttpRequest, course: str) -> HttpResponse:
    actor = signed_in(request)
    found, layout = course_for(actor, course, *STAFF), request.GET.get("layout", "plain")
    text = exports.export_grades(actor=actor, course=found, layout=layout, now=timezone.now())
    return spreadsheets.csv_response(text, f"{found.slug}-grades.csv")


@require_safe
@login_required
def submission_page(request: HttpRequest, course: str, pk: int) -> HttpResponse:
    found = course_for(signed_in(request), course, *STAFF)
    events = Grade.objects.oldest_first().filter(submission__attempt__lab__course=found)
    grade = events.filter(submission=pk).select_related("submission__attempt__seat", "submission__attempt__lab").last()
    if grade is None:
        raise NotFound("This course has no such submission.")
    attempt = grade.submission.attempt
    others = {
        event.submission: event for event in events.filter(submission__attempt=attempt).select_related("submission")
    }
    history = [(other, event, found.local_time(other.submitted_at)) for other, event in others.items()]
    context = {
        "course": found,
        "attempt": attempt,
        "grade": grade,
        "submitted_at": found.local_time(grade.submission.submitted_at),
        "history": history[::-1],
        "reviews": review.for_staff(attempts.work_of(attempt), grade),
    }
    return render(request, "grading/submission.html", context)


@require_POST
@login_required
def set_release(request: HttpRequest, course: str, lab: str) -> HttpResponse:
    actor = signed_in(request)
    found = attempts.lab_for(actor, attempts.Address(course, lab), *STAFF)
    if "withhold" in request.POST:
        release.withhold_scores(actor=actor, lab=found, now=timezone.now())
        messages.success(request, f"Scores for {found} are withheld.")
    else:
        release.release_scores(actor=actor, lab=found, now=timezone.now())
        messages.success(request, f"Scores for {found} are released. Each student sees theirs once the lab is locked.")
    return redirect("gradebook", course)


def _labs(course: Course, book: gradebook.Gradebook) -> list[dict]:
    submitted = Attempt.objects.filter(seat__in=gradebook.students_of(course), submissions__number=1)
    counts = Counter(dict(submitted.values_list("lab_id").annotate(Count("id"))))
    locked = set(Lock.objects.filter(lab__course=course, seat=None).values_list("lab_id", flat=True))
    return [{"lab": lab, "handed_in": counts[lab.pk], "is_locked": lab.pk in locked} for lab in book.labs]


def _rows(book: gradebook.Gradebook) -> list[tuple[gradebook.Student, list[str]]]:
    """Cells are built here because a template takes ten times as long over a thousand of them."""
    worked = Attempt.objects.filter(seat__in=[student.seat_id for student in book.students], revision__gt=0)
    started = set(worked.values_list("seat_id", "lab_id"))
    submissions = reverse("submission", args=[book.course.slug, 0]).removesuffix("0/")

    def html(seat_id: int, lab: Lab) -> str:
        cell = book.cells.get((seat_id, lab.pk))
        if cell is None:
            return IN_PROGRESS if (seat_id, lab.pk) in started else NOT_STARTED
        text = points(cell.score)
        if cell.max_score != lab.live_version.max_score:
            text += f" of {points(cell.max_score)}"
        text += ", awaiting marking" * cell.awaiting_marking
        link = f'<a href="{submissions}{cell.submission_id}/">{text}</a>'
        return mark_safe(f'<span class="note">auto</span> {link}' if cell.is_automatic else link)

    return [(student, [html(student.seat_id, lab) for lab in book.labs]) for student in book.students]
