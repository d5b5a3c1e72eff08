import pytest
from hypothesis import settings

from courseware.models import Role
from tests import programs
from tests.classroom import AtLab, Classroom
from tests.live import Site

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def room(db):
    return Classroom("ml")


@pytest.fixture
def lab(room):
    return room.publish()


@pytest.fixture
def student(room, lab):
    return AtLab(room.seat("student"), lab)


@pytest.fixture
def past_gate(student):
    """The student, at revision 1, once their prediction has opened the rest of the lab."""
    student.run("call", "other")
    return student


@pytest.fixture
def ta(room, lab):
    return AtLab(room.seat("ta", Role.TA), lab)


@pytest.fixture
def instructor(room, lab):
    return AtLab(room.seat("instructor", Role.INSTRUCTOR), lab)


def _running(site):
    try:
        site.start()
        yield site
    finally:
        site.kill()
    assert not site.crashes


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The real site. Tests share it, and each makes a course of its own."""
    yield from _running(Site(tmp_path_factory.mktemp("site")))


@pytest.fixture(scope="session")
def redis():
    server = programs.Redis()
    server.start()
    yield server
    server.kill()


@pytest.fixture(scope="session")
def redis_site(tmp_path_factory, redis):
    """The site as a large class runs it: PostgreSQL, Redis and Celery's own command."""
    database = programs.shared_postgresql().new_database()
    yield from _running(Site(tmp_path_factory.mktemp("redis-site"), database, redis.url))


@pytest.fixture(params=["site", "redis_site"])
def each_broker(request):
    return request.getfixturevalue(request.param)
