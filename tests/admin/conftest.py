import pytest

from courseware.models import Role, User
from tests.admin.desk import Desk
from tests.classroom import Classroom


@pytest.fixture
def desk(instructor):
    return Desk(instructor.seat.user)


@pytest.fixture
def root(db):
    """A site administrator, with no seat in any course."""
    return Desk(User.objects.create(username="root", is_superuser=True))


@pytest.fixture
def other_room(db):
    room = Classroom("elsewhere")
    room.seat("colleague", Role.INSTRUCTOR)
    return room
