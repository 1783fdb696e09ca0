from tests.fixtures import server  # noqa: F401
