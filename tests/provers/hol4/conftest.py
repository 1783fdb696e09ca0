import pytest

from agentic_research.provers.registry import open_prover
from tests.provers.hol4.replay import opened


@pytest.fixture(scope="module")
async def hol(request, no_accounts, anyio_backend):
    """HOL4, or the module's recording of it."""
    async with opened(request.module.__name__.rpartition("test_")[2]) as backend:
        yield backend


@pytest.fixture
async def fresh(tmp_path):
    """A real HOL4 of the test's own, with the test's folder as its project."""
    backend = await open_prover("hol4", tmp_path, tmp_path, lambda _: False)
    yield backend
    await backend.close()
