import pytest

from tests.labs.authoring.author import Author


@pytest.fixture
def author(instructor):
    return Author(instructor.seat)
