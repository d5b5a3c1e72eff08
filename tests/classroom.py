"""A course inside the test's own process, for tests that go through Django's client."""

import json

from django.test import Client
from django.utils import timezone

from courseware.courses import save_course
from courseware.models import Course, Enrollment, Role, User
from labs.versions import publish
from tests.files import FIRST_LAB


class Classroom:
    def __init__(self, slug):
        course = Course(slug=slug, title=f"Course {slug}")
        self.course = save_course(actor=None, course=course, now=timezone.now())

    def seat(self, login, role=Role.STUDENT, **details):
        user = User.objects.create(username=login)
        return Enrollment.objects.create(
            course=self.course, user=user, role=role, **{"name": login.title(), "login": login, **details}
        )

    def publish(self, source=None, slug="first-lab"):
        source = source or FIRST_LAB.read_text()
        return publish(actor=None, course=self.course, slug=slug, source=source, now=timezone.now())[0]


def refusal(response):
    return response.status_code, response.json()["code"]


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client


class AtLab:
    """One person at one lab, signed in by cookie. Each method returns the response."""

    def __init__(self, seat, lab):
        self.seat, self.lab, self.client = seat, lab, signed_in(seat.user)
        self.page_url = f"/courses/{lab.course.slug}/labs/{lab.slug}/"
        self.api_url = f"/api/v1{self.page_url}"

    def send(self, method, path, body=None, **headers):
        data = "" if body is None else json.dumps(body)
        return self.client.generic(method, self.api_url + path, data, "application/json", headers=headers)

    def page(self):
        return self.client.get(self.page_url)

    def attempt(self):
        return self.send("GET", "attempt/")

    def save(self, base_revision=None, /, **answers):
        base = self.attempt().json()["revision"] if base_revision is None else base_revision
        return self.send("PATCH", "attempt/", {"base_revision": base, "answers": answers})

    def run(self, block, value, **more):
        return self.send("POST", "attempt/runs/", {"block": block, "value": value, **more})

    def start_job(self, block, **value):
        return self.send("POST", "attempt/jobs/", {"block": block, "value": value})

    def cancel_job(self, block):
        return self.send("DELETE", f"attempt/jobs/?block={block}")

    def jobs(self):
        return self.send("GET", "attempt/jobs/").json()["jobs"]

    def hint(self, block, **more):
        return self.send("POST", "attempt/hints/", {"block": block, **more})

    def lock(self, **body):
        return self.send("PUT", "lock/", body)

    def unlock(self):
        return self.send("DELETE", "lock/")

    def release(self):
        return self.send("PUT", "release/")

    def withhold(self):
        return self.send("DELETE", "release/")

    def state(self):
        return self.attempt().json()

    def block(self, id):
        return next(block for block in self.state()["blocks"] if block["id"] == id)

    def submit(self, key=None):
        return self.send("POST", "attempt/submissions/", **({"Idempotency-Key": key} if key else {}))
