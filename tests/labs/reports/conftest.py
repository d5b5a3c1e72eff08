import pytest

from tests.labs.reports.owner import Owner


@pytest.fixture
def owner(room):
    return Owner(room.seat("owner"))
