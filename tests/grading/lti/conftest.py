from urllib.parse import urlsplit

import pytest
from django.test import Client
from werkzeug import Request

from grading.lti import keys
from grading.lti.models import Link, Platform
from tests.lms import Lms


class Connected(Lms):
    """Registered with the site in the test's own process, and linked to a course."""

    def connect(self, course):
        self._registration.set_tool_key_set(keys.key_set())
        self.platform = Platform.objects.create(**self.details)
        self.link = Link.objects.create(platform=self.platform, deployment="1:a", context="course-9", course=course)
        return self

    def begin(self, browser, subject, lab="first-lab"):
        """The form that the platform would have the browser send."""
        sent = browser.post("/lti/login/", self.login(subject, lab))
        assert sent["Location"].startswith(f"{self.url}/auth?")
        return self.launch(Request.from_values(query_string=urlsplit(sent["Location"]).query))

    def open(self, subject, lab="first-lab", browser=None):
        browser = browser or Client()
        return browser.post("/lti/launch/", self.begin(browser, subject, lab))

    def seat_of(self, subject):
        return self.link.members.get(subject=subject).seat


@pytest.fixture
def connect(db):
    made = []
    yield lambda course, **options: (made.append(Connected(tool_url="http://testserver", **options)), made[-1])[
        1
    ].connect(course)
    for lms in made:
        lms.close()


@pytest.fixture
def lms(connect, room, lab):
    (lms := connect(room.course)).enrol("ada", email="ada@example.edu", lis_person_sourcedid="001")
    return lms
