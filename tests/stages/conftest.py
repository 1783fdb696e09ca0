from tests.story import server  # noqa: F401
