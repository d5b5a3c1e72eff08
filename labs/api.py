"""The endpoints under /api/v1/courses/COURSE/labs/LAB/ that need nothing of grading."""

import gzip
from typing import Any

from django.http import HttpResponse
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer
from rest_framework.views import APIView

from courseware.models import Role, User
from courseware.refusals import Invalid
from courseware.roles import signed_in
from labs import attempts, drafts, hints, locks, public, runs, serializers, simulations
from labs.access import access_to
from labs.bench import Setting
from labs.blocks.explore import Explore
from labs.format.text import plain
from labs.models import Attempt, Lab
from labs.problems import Problem
from labs.work import Work


def answers(ok: dict[int, type[Serializer]], *refusals: int) -> dict[int, type[Serializer]]:
    """An endpoint's responses, for the schema."""
    return ok | dict.fromkeys((400, 401, 403, 404, 413, 415, *refusals), serializers.Error)


def pulse(attempt: Attempt) -> dict[str, Any]:
    access = access_to(attempt, timezone.now())
    return {
        "revision": attempt.revision,
        "version": attempt.version.number,
        "open": access.is_open,
        "closed_reason": access.reason,
        "released": attempt.is_released,
        "rule": access.terms.in_words(attempt.lab),
    }


class LabEndpoint(APIView):
    @property
    def actor(self) -> User:
        return signed_in(self.request)

    @property
    def address(self) -> attempts.Address:
        return attempts.Address(self.kwargs["course"], self.kwargs["lab"], self.request.headers.get("X-Attempt"))

    def call(self, service: Any, body: type[Serializer], **more: Any) -> Any:
        """Call a service on the caller's attempt, with the request's body as its arguments."""
        return service(actor=self.actor, address=self.address, now=timezone.now(), **self.read(body), **more)

    def read(self, body: type[Serializer], data: Any = None) -> dict[str, Any]:
        serializer = body(data=self.request.data if data is None else data)
        serializer.is_valid(raise_exception=True)
        return serializer.validated_data

    def own_attempt(self) -> Attempt:
        return attempts.attempt_for(self.actor, self.address, timezone.now())

    def own_revision(self, lab: Lab) -> int:
        return (
            lab.attempts.filter(seat__user=self.actor, is_practice=False).values_list("revision", flat=True).first()
            or 0
        )

    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, Problem):
            attempts.work_of(self.own_attempt()).lab.log_fault(exc)
            exc = Invalid(
                f"This lab has a fault at line {exc.line}. It did not use a try. Please tell your instructor."
            )
        return super().handle_exception(exc)


class Draft(LabEndpoint):
    @extend_schema(operation_id="save", request=serializers.Save, responses=answers({200: serializers.Saved}, 409, 423))
    def patch(self, request: Request, **path: str) -> Response:
        """Save answers: all of them or none. A 409 holds both values of each conflict."""
        body = self.read(serializers.Save)
        attempt = drafts.save_answers(actor=self.actor, address=self.address, now=timezone.now(), **body)
        return Response({"revision": attempt.revision, "changed": drafts.changed_since(attempt, body["base_revision"])})


class Runs(LabEndpoint):
    @extend_schema(operation_id="run", request=serializers.Try, responses=answers({200: serializers.Tried}, 409, 423))
    def post(self, request: Request, **path: str) -> Response:
        """Evaluate a value and save it. This commits a prediction, and records a position."""
        outcome: runs.Outcome = self.call(runs.run_block, serializers.Try)
        made = outcome.work.runs_of(outcome.run.block)
        return Response(
            {
                "revision": outcome.attempt.revision,
                "result": outcome.run.result,
                "runs": len(made),
                "counted": outcome.counted,
                "tries_left": outcome.work.lab.questions[outcome.run.block].tries_left(made),
                "feedback": plain(outcome.run.feedback),
            }
        )


class Jobs(LabEndpoint):
    @extend_schema(operation_id="jobs", responses=answers({200: serializers.Jobs}))
    def get(self, request: Request, **path: str) -> Response:
        """How the caller's jobs stand."""
        return self._standing(self.own_attempt())

    @extend_schema(
        operation_id="start_job", request=serializers.Try, responses=answers({200: serializers.Jobs}, 409, 423, 429)
    )
    def post(self, request: Request, **path: str) -> Response:
        """Start a `simulate` block's job, or join the one that someone else has started."""
        return self._standing(self.call(simulations.start, serializers.Try))

    @extend_schema(
        operation_id="cancel_job", parameters=[serializers.WhichJob], responses=answers({200: serializers.Jobs})
    )
    def delete(self, request: Request, **path: str) -> Response:
        """Stop waiting for a job. It goes on if anyone else is waiting for it."""
        which = self.read(serializers.WhichJob, request.query_params)
        return self._standing(simulations.cancel(actor=self.actor, address=self.address, now=timezone.now(), **which))

    def _standing(self, attempt: Attempt) -> Response:
        attempt, jobs = simulations.collect(actor=self.actor, attempt=attempt, now=timezone.now())
        return Response({"revision": attempt.revision, "jobs": jobs})


class Hints(LabEndpoint):
    @extend_schema(operation_id="hint", request=serializers.AskHint, responses=answers({200: serializers.Hint}, 423))
    def post(self, request: Request, **path: str) -> Response:
        """Show the next hint. 403 while it is shut."""
        hint: hints.Hint = self.call(hints.reveal_hint, serializers.AskHint)
        return Response({"revision": hint.attempt.revision, "rung": hint.number, "text": plain(hint.html)})


class Frames(LabEndpoint):
    @extend_schema(
        operation_id="frames", parameters=[serializers.AskFrames], responses=answers({200: serializers.Frames})
    )
    def get(self, request: Request, **path: str) -> HttpResponse:
        """What an `explore` block displays at a setting and around it."""
        return frames_response(self.own_attempt(), request.query_params, request.headers.get("Accept-Encoding", ""))


def frames_response(attempt: Attempt, asked: Any, encodings: str) -> HttpResponse:
    query, work = serializers.AskFrames(data=asked), attempts.work_of(attempt)
    if not query.is_valid():
        raise Invalid(" ".join(f"{field}: {errors[0]}" for field, errors in query.errors.items()))
    block = attempts.answerable(work, attempts.question_in(attempt, query.validated_data["block"]))
    if not isinstance(block, Explore):
        raise Invalid(f"`{block.id}` has no controls.")
    zipped = public.zipped_frames(work, block, _setting(work, block, query.validated_data.get("setting")))
    if "gzip" in encodings:
        return HttpResponse(zipped, content_type="application/json", headers={"Content-Encoding": "gzip"})
    return HttpResponse(gzip.decompress(zipped), content_type="application/json")


class Pulse(LabEndpoint):
    @extend_schema(operation_id="pulse", responses=answers({200: serializers.Pulse}))
    def get(self, request: Request, **path: str) -> Response:
        """Whether the attempt has changed or closed. An open page asks every few seconds."""
        return Response(pulse(self.own_attempt()))


class ClassLock(LabEndpoint):
    @extend_schema(operation_id="lock", request=serializers.Locking, responses=answers({200: serializers.Locked}))
    def put(self, request: Request, **path: str) -> Response:
        """Instructors: lock the lab for the class. Drafts that were not handed in are handed in."""
        lab = attempts.lab_for(self.actor, self.address, Role.INSTRUCTOR)
        locks.lock_lab(actor=self.actor, lab=lab, now=timezone.now(), **self.read(serializers.Locking))
        return Response({"revision": self.own_revision(lab), "locked": True})

    @extend_schema(operation_id="unlock", responses=answers({200: serializers.Locked}))
    def delete(self, request: Request, **path: str) -> Response:
        """Instructors: remove the lock on the class."""
        lab = attempts.lab_for(self.actor, self.address, Role.INSTRUCTOR)
        locks.unlock_lab(actor=self.actor, lab=lab, now=timezone.now())
        return Response({"revision": self.own_revision(lab), "locked": False})


def _setting(work: Work, block: Explore, asked: str | None) -> Setting:
    bench = block.bench(work.scope(block))
    if not asked:
        return block.setting_of(work.answers[block.id]) if block.id in work.answers else bench.start
    setting = tuple(map(int, asked.split(",")))
    if len(setting) != len(bench.sizes) or any(place >= size for place, size in zip(setting, bench.sizes, strict=True)):
        raise Invalid(f"`{block.id}` has no setting {asked}.")
    return setting
