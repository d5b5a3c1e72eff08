"""The endpoints of a lab that need its submissions."""

from typing import Any

from django.utils import timezone
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from courseware.roles import STAFF
from grading import release, review, serializers, submissions
from grading.grades import current_grade, shows_score
from grading.models import Grade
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


def _score(attempt: Attempt, grade: Grade | None) -> dict[str, Any]:
    return {
        "submitted_at": grade and grade.submission.submitted_at,
        "score": float(grade.score) if grade and shows_score(attempt) else None,
        "max_score": float(grade.max_score if grade else attempt.version.max_score),
        "awaiting_marking": bool(grade and grade.awaiting_marking),
    }
