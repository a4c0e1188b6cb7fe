import pytest

from worldgen.people.society import people_of


@pytest.fixture
def people(world):
    return people_of(world)
