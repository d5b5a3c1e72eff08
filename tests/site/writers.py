"""Students who keep writing while something breaks, and retry as the page does."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from threading import Event

import httpx

from tests.files import JOBS_LAB, lab_text
from tests.live import until

LAB = lab_text("```text\nid: note\nprompt: Well?\n```\n\n```number\nid: n\nprompt: N?\nkey: -1\npoints: 1\n```")
STORED = """
import json
from labs.models import Attempt
print(json.dumps([
    [a.answers["note"], [r.value for r in a.runs.order_by("id")],
     [s.answers["note"] for s in a.submissions.order_by("id")]]
    for a in Attempt.objects.filter(lab__course__slug={course!r}, lab__slug="notes").order_by("seat")
]))
"""


class Writer:
    def __init__(self, client):
        self.client, self.rounds, self.retries = client, 0, 0

    def keep_writing(self, stop):
        revision = 0
        while not stop.is_set():
            note = str(self.rounds)
            self.send("PATCH", "attempt/", {"base_revision": revision, "answers": {"note": note}})
            self.send("POST", "attempt/runs/", {"block": "n", "value": note})
            revision = self.send("POST", "attempt/submissions/", {}, **{"Idempotency-Key": note})["revision"]
            self.rounds += 1
            time.sleep(0.1)

    def send(self, method, path, body, **headers):
        for _ in range(1_200):
            with suppress(httpx.TransportError):
                if (response := self.client.request(method, path, json=body, headers=headers)).status_code < 500:
                    assert response.is_success, response.text
                    return response.json()
            self.retries += 1
            time.sleep(0.1)
        raise AssertionError("The site did not come back.")

    @property
    def acknowledged(self):
        notes = list(map(str, range(self.rounds)))
        return [notes[-1], notes, notes]


class Class:
    def __init__(self, site, size=4):
        (file := site.directory / "notes.md").write_text(LAB)
        self.site, self.course = site, site.course(file, JOBS_LAB)
        self.tokens = site.students(self.course, size)
        self.writers = [Writer(site.client(token, self.course, "notes")) for token in self.tokens]
        self.simulating = Writer(site.client(self.tokens[0], self.course, "jobs"))

    @contextmanager
    def writing(self):
        stop = Event()
        with ThreadPoolExecutor(len(self.writers)) as pool:
            self.futures = [pool.submit(writer.keep_writing, stop) for writer in self.writers]
            try:
                self.goes_on()
                yield self
                self.goes_on()
            finally:
                stop.set()

    def goes_on(self):
        wanted = [writer.rounds + 3 for writer in self.writers]
        until(
            lambda: (
                any(f.done() for f in self.futures) or all(map(int.__le__, wanted, (w.rounds for w in self.writers)))
            )
        )
        assert not [future.result() for future in self.futures if future.done()]

    def is_refused(self):
        before = sum(writer.retries for writer in self.writers)
        until(lambda: sum(writer.retries for writer in self.writers) > before + len(self.writers))

    def start_job(self):
        self.simulating.send("POST", "attempt/jobs/", {"block": "leak", "value": {"forest": "large", "again": 1}})

    def job_finishes(self):
        until(lambda: not self.simulating.send("GET", "attempt/jobs/", None)["jobs"], 180)

    def stored(self, site=None):
        return json.loads((site or self.site).script(STORED.format(course=self.course)))

    def assert_stored_exactly_once(self):
        assert [future.result() for future in self.futures] == [None] * len(self.writers)
        assert self.stored() == [writer.acknowledged for writer in self.writers]
