import pytest

from tests.scripted import Scripted


@pytest.fixture
def server():
    with Scripted() as scripted:
        yield scripted
