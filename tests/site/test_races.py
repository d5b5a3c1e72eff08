"""Requests that arrive together, on real processes."""

import json
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from threading import Barrier, Event

from tests.files import lab_text

LAB = lab_text(
    "```text\nid: note\nprompt: Well?\n```\n\n```number\nid: one\nprompt: One?\nkey: 1\ntries: 1\npoints: 1\n```",
    front="show_score: submit",
)
PUBLISH = """
from django.utils import timezone
from courseware.roles import course_for
from labs.versions import publish
for slug in {slugs!r}:
    publish(actor=None, course=course_for(None, {course!r}), slug=slug, source={source!r}, now=timezone.now())
print("done")
"""
SUBMISSIONS = """
import json
from grading.models import Grade
fields = ["attempt__lab__slug", "answers__note", "is_automatic"]
grades = Grade.objects.oldest_first().filter(submission__attempt__lab__course__slug={course!r})
print(json.dumps(list(grades.values_list(*("submission__" + field for field in fields)))))
"""
MOST_WRITES = 200


def course_with(site, slugs):
    course = site.course()
    site.script(PUBLISH.format(course=course, slugs=slugs, source=LAB))
    return course


def together(*jobs):
    start = Barrier(len(jobs))

    def run(job):
        start.wait()
        return job()

    with ThreadPoolExecutor(len(jobs)) as pool:
        return list(pool.map(run, jobs))


def work_until_locked(client, name, submits, has_saved, is_locked):
    """Saves new text, and perhaps hands it in, until refused. Returns the notes acknowledged as saved and handed in."""
    saved, handed_in, revision = [], [], 0

    def write(method, path, body=None):
        was_locked = is_locked.is_set()
        response = client.request(method, path, json=body)
        assert response.status_code in ((423,) if was_locked else (200, 201, 423)), response.text
        return response.is_success and response.json()

    for number in range(MOST_WRITES):
        note = f"{name} {number}"
        if not (answer := write("PATCH", "attempt/", {"base_revision": revision, "answers": {"note": note}})):
            break
        revision = answer["revision"]
        saved.append(note)
        has_saved.set()
        if submits:
            if not write("POST", "attempt/submissions/"):
                break
            handed_in.append(note)
    return saved, handed_in


def lock(client, after, is_locked):
    assert after is None or after.wait(60)
    assert client.put("lock/").status_code == 200
    is_locked.set()


def test_a_lock_that_races_saves_and_submits_keeps_exactly_what_was_acknowledged(site):
    slugs = [f"round-{number}" for number in range(24)]
    course = course_with(site, slugs)
    tokens = site.students(course, 6)
    instructor = site.command("token", site.enroll(course, "instructor").login).stdout.strip()
    expected = {}
    for number, slug in enumerate(slugs):
        has_saved, is_locked = Event(), Event()
        clients = [site.client(token, course, slug) for token in tokens]
        students = [partial(work_until_locked, c, str(n), n % 2, has_saved, is_locked) for n, c in enumerate(clients)]
        # In every other round the lock races each student's very first request.
        locking = partial(lock, site.client(instructor, course, slug), has_saved if number % 2 else None, is_locked)
        for name, (saved, handed_in) in enumerate(together(*students, locking)[:-1]):
            with closing(clients[name]) as client:
                assert client.get("attempt/").json()["answers"] == ({"note": saved[-1]} if saved else {})
            if saved:
                expected[slug, name] = [(note, False) for note in handed_in] or [(saved[-1], True)]

    stored = defaultdict(list)
    for slug, note, is_automatic in json.loads(site.script(SUBMISSIONS.format(course=course))):
        stored[slug, int(note.split()[0])].append((note, is_automatic))
    assert stored == expected
    assert {notes[-1][1] for notes in stored.values()} == {True, False}


def test_of_requests_sent_at_the_same_moment_exactly_one_counts(site):
    course = course_with(site, ["lab"])
    for token in site.students(course, 8):
        with site.client(token, course, "lab") as ada:
            tries = together(*(partial(ada.post, "attempt/runs/", json={"block": "one", "value": v}) for v in "123"))
            assert sorted(response.status_code for response in tries) == [200, 409, 409]

            bodies = ({"base_revision": 1, "answers": {"note": note}} for note in "ABC")
            saves = together(*(partial(ada.patch, "attempt/", json=body) for body in bodies))
            assert sorted(response.status_code for response in saves) == [200, 409, 409]

            submits = together(*[partial(ada.post, "attempt/submissions/", headers={"Idempotency-Key": "k"})] * 4)
            assert sorted(response.status_code for response in submits) == [200, 200, 200, 201]
            receipts = {(response.json()["number"], response.json()["score"]) for response in submits}
            assert receipts == {(1, 1 if tries[0].is_success else 0)}
