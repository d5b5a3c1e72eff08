import pytest

from tests.classroom import AtLab
from tests.files import FIRST_LAB


@pytest.fixture
def starting(room, lab):
    """Starts a student on the lab, republished with this setting in place of `show_score: submit`."""

    def start(front="", login="ada"):
        ada = AtLab(room.seat(login), room.publish(FIRST_LAB.read_text().replace("show_score: submit", front)))
        ada.run("call", "other")
        return ada

    return start
