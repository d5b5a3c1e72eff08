"""The real site in processes of its own, set up through its commands as an operator would."""

import itertools
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass

import httpx
import psutil

from tests import programs
from tests.files import ROOT
from tests.programs import free_port

SEAT_STUDENTS = """
from django.utils import timezone
from courseware import accounts, roles, seats
course, now = roles.course_for(None, {course!r}), timezone.now()
users = [seats.enroll(actor=None, course=course, login=login, now=now).seat.user for login in {logins!r}]
print(*(accounts.issue_token(actor=None, user=user, now=now) for user in users))
"""
# Making a TLS context takes longer than a request does.
TLS = httpx.create_ssl_context()


def until(found, seconds=90):
    """Ask until the answer is true, and return it."""
    deadline = time.monotonic() + seconds
    while not (answer := found()):
        assert time.monotonic() < deadline, "It did not happen in time."
        time.sleep(0.05)
    return answer


def _is_worker(process):
    with suppress(psutil.Error):
        return "--supervised" in process.cmdline()
    return False


@dataclass(frozen=True)
class Person:
    login: str
    password: str


class Site:
    """On the run's kind of database, unless it is given one. An empty `database_url` means SQLite."""

    def __init__(self, directory, database_url=None, redis_url=None):
        self.directory, self.port, self.process = directory, free_port(), None
        self.url = f"http://127.0.0.1:{self.port}"
        self.env = {**os.environ, "BASERATE_DATA_DIR": str(directory / "data")}
        if database_url is None and programs.ON_POSTGRESQL:
            database_url = programs.shared_postgresql().new_database()
        if database_url:
            self.env["DATABASE_URL"] = database_url
        if redis_url:
            self.env["REDIS_URL"] = redis_url
        self.celery = None
        self._numbers = itertools.count(1)

    def command(self, *args, check=True, typed=""):
        # With no terminal of its own, a command cannot stop to ask the person who runs the tests.
        unattended = {"input": typed, "start_new_session": True, "timeout": 120}
        done = subprocess.run(self.command_line(*args), env=self.env, capture_output=True, text=True, **unattended)
        assert not check or done.returncode == 0, done.stderr
        return done

    def command_line(self, *args):
        return [sys.executable, ROOT / "manage.py", *map(str, args)]

    def start(self, *wrapper):
        with (self.directory / "log").open("a") as log:
            serve = [*wrapper, *self.command_line("serve", "--port", self.port)]
            self.process = subprocess.Popen(serve, env=self.env, stdout=log, stderr=log, start_new_session=True)
        deadline = time.monotonic() + 90
        while not self._is_healthy():
            assert self.process.poll() is None, self.log
            assert time.monotonic() < deadline, self.log
            time.sleep(0.05)
        if "REDIS_URL" in self.env:
            self._start_celery()

    def _start_celery(self):
        command = [sys.executable, "-m", "celery", "-A", "courseware.project", "worker"]
        # It would otherwise take the tests' settings, and so other data.
        env = {name: value for name, value in self.env.items() if name != "DJANGO_SETTINGS_MODULE"}
        with (self.directory / "celery-log").open("a") as log:
            self.celery = subprocess.Popen(command, env=env, cwd=ROOT, stdout=log, stderr=log, start_new_session=True)

    def worker(self):
        """The Celery worker's process, once there is one."""
        if self.celery:
            return psutil.Process(self.celery.pid)
        started = psutil.Process(self.process.pid).children
        return until(lambda: next((child for child in started(recursive=True) if _is_worker(child)), None))

    def kill_worker(self):
        """Another takes its place: by itself where `serve` runs it, and otherwise as an operator's supervisor would."""
        self.worker().kill()
        if self.celery:
            self.celery.wait()
            self._start_celery()

    def kill(self):
        """As a power cut would: the server and its workers, with no chance to finish anything."""
        if self.process:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
            self.process = None
        if self.celery:
            os.killpg(self.celery.pid, signal.SIGKILL)
            self.celery.wait()
            self.celery = None

    @property
    def log(self):
        return (self.directory / "log").read_text()

    @property
    def crashes(self):
        return [line for line in self.log.splitlines() if "Traceback" in line or '"stack"' in line]

    def course(self, *labs):
        """A new course with these lab files, unvaried. Returns its slug."""
        slug = f"course-{next(self._numbers)}"
        self.command("create_course", slug, "--title", "Judging models")
        for lab in labs:
            self.command("load_lab", slug, lab, "--no-variants")
        return slug

    def enroll(self, course, role="student"):
        login = f"{role}-{next(self._numbers)}"
        printed = self.command("enroll", course, login, "--role", role).stdout
        return Person(login, re.search(r"Password: (\S+)", printed)[1])

    def api(self, person, course, lab):
        """A client for one lab's endpoints, with a token."""
        token = self.command("token", person.login).stdout.splitlines()[-1]
        return self.client(token, course, lab)

    def client(self, token, course, lab):
        base = f"{self.url}/api/v1/courses/{course}/labs/{lab}/"
        headers = {"Authorization": f"Token {token}"}
        return httpx.Client(base_url=base, headers=headers, timeout=60, trust_env=False, verify=TLS)

    def script(self, code):
        """Run Python on the site's database, for set-up that would take too many commands. Returns the last line."""
        return self.command("shell", "--no-imports", "--command", code).stdout.splitlines()[-1]

    def students(self, course, count):
        """Seat this many students at once, and return their tokens."""
        logins = [f"student-{next(self._numbers)}" for _ in range(count)]
        return self.script(SEAT_STUDENTS.format(course=course, logins=logins)).split()

    def _is_healthy(self):
        try:
            return httpx.get(f"{self.url}/healthz", trust_env=False).status_code == 200
        except httpx.TransportError:
            return False
