"""The endpoints of a lab that need its submissions."""

from typing import Any

from django.http import HttpResponse
from django.utils import timezone
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from courseware.roles import STAFF, course_for, signed_in
from grading import exports, release, results, review, serializers, submissions
from grading.grades import current_grade
from grading.models import Grade
from grading.results import shown_result
from labs import attempts, public, simulations
from labs.api import Draft, LabEndpoint, answers, pulse
from labs.models import Attempt


class WholeAttempt(Draft):
    @extend_schema(operation_id="attempt", responses=answers({200: serializers.Attempt}))
    def get(self, request: Request, **path: str) -> Response:
        """The caller's answers, and all of the lab that they have earned."""
        attempt, jobs = simulations.collect(actor=self.actor, attempt=self.own_attempt(), now=timezone.now())
        work, grade = attempts.work_of(attempt), current_grade(attempt)
        return Response(
            {
                **pulse(attempt),
                **_score(attempt, grade),
                "answers": attempt.answers,
                "changed_since_submitted": bool(grade and submissions.has_changed(attempt, work, grade.submission)),
                "jobs": jobs,
                "blocks": public.blocks(work),
                "review": review.for_student(attempt, work, grade),
            }
        )


class Submissions(LabEndpoint):
    @extend_schema(
        operation_id="submit",
        request=serializers.HandIn,
        parameters=[OpenApiParameter("Idempotency-Key", str, "header", description="Makes a retry harmless.")],
        responses=answers({201: serializers.Submitted, 200: serializers.Submitted}, 409, 423),
    )
    def post(self, request: Request, **path: str) -> Response:
        """Hand in. A 400 lists the blocks that are still `required`."""
        key = request.headers.get("Idempotency-Key", "")
        receipt: submissions.Receipt = self.call(submissions.submit, serializers.HandIn, key=key)
        attempt, grade = receipt.attempt, receipt.grade
        if not receipt.is_new and (counting := attempt.result.grade) and counting.submission_id > grade.submission_id:
            # A request that is repeated after a later one is told what its own submission scored.
            terms = results.terms_of(attempt.lab, [attempt])[attempt.pk]
            attempt.result = results.derive(attempt.lab, attempt, terms, [grade], None)
        body = {"revision": attempt.revision, "number": grade.submission.number, **_score(attempt, grade)}
        return Response(body, status=201 if receipt.is_new else 200)


class Release(LabEndpoint):
    @extend_schema(operation_id="release", request=None, responses=answers({200: serializers.Released}))
    def put(self, request: Request, **path: str) -> Response:
        """Staff: release scores and keys. They reach each student once the lab is closed for them."""
        lab = attempts.lab_for(self.actor, self.address, *STAFF)
        release.release_scores(actor=self.actor, lab=lab, now=timezone.now())
        return Response({"revision": self.own_revision(lab), "released": True})

    @extend_schema(operation_id="withhold", responses=answers({200: serializers.Released}))
    def delete(self, request: Request, **path: str) -> Response:
        """Staff: withhold them again."""
        lab = attempts.lab_for(self.actor, self.address, *STAFF)
        release.withhold_scores(actor=self.actor, lab=lab, now=timezone.now())
        return Response({"revision": self.own_revision(lab), "released": False})


class Grades(APIView):
    @extend_schema(
        operation_id="grades", parameters=[serializers.Exporting], responses={(200, "text/csv"): str, **answers({})}
    )
    def get(self, request: Request, course: str) -> HttpResponse:
        """Staff: the course's grades as a file. `X-Left-Out` counts the students that it has no row for."""
        actor, asked = signed_in(request), serializers.Exporting(data=request.query_params)
        found = course_for(actor, course, *STAFF)
        asked.is_valid(raise_exception=True)
        return exports.export_grades(actor=actor, course=found, now=timezone.now(), **asked.validated_data).response()

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        # The answer is a file, whatever the caller says that it accepts. Errors are JSON.
        return super().perform_content_negotiation(request, force=True)


def _score(attempt: Attempt, grade: Grade | None) -> dict[str, Any]:
    result, shown = getattr(attempt, "result", None), shown_result(attempt)
    return {
        "submitted_at": grade and grade.submission.submitted_at,
        "score": float(shown.points) if shown and not shown.is_excused else None,
        "max_score": float(result.out_of if result else attempt.lab.worth or attempt.version.max_score),
        "awaiting_marking": bool(result and result.is_awaiting),
    }
